"""The server, for `uvicorn server.app:app` and `python -m server.app`."""

from sentinel_env.cli import serve
from sentinel_env.server import create_app

app = create_app()


def main() -> None:
    serve.main()


if __name__ == "__main__":
    main()
