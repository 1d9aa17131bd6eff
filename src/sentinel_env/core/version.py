"""The release's version. A test holds pyproject.toml and the manifest to it."""

__version__ = "1.0.0"
