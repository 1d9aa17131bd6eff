"""The sentinel-env command: one file for each subcommand."""

__all__ = ["main"]


def main() -> None:
    """Run the command line, with any environments that the caller has registered."""
    from sentinel_env.cli import app

    app.main()
