"""Ways to play task4."""
