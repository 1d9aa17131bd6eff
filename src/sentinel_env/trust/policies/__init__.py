"""Ways to play the trust game: the baselines, and the shortcuts that must lose to them."""
