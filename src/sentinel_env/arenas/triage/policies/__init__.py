"""Scripted investigators, honest and lazy."""
