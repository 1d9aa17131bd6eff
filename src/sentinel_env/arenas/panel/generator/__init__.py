"""The answers to play, simulated or recorded, and the dealing of an episode from them."""
