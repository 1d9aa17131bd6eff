"""`openenv push` looks for this file."""
