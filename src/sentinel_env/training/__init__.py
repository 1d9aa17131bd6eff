"""Learners that train on the environments."""
