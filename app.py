"""The server, for `uvicorn app:app`."""

from sentinel_env.server import create_app

app = create_app()
