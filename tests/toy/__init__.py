"""A toy environment, laid out as an arena is: name the largest of a few sums."""
