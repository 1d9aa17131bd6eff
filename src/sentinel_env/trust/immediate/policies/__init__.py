"""Ways to play task1 to task3: the baselines, and the shortcuts that must lose to them."""
