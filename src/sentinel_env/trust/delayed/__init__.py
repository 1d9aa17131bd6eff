"""task4: wrong results are accepted in silence, built on, and found late if ever."""
