"""The oversight arenas. Each is one folder, and none imports another."""
