"""Bridges to other libraries and to a running server."""
