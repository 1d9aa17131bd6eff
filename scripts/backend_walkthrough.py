"""Walk through one episode: the same as `sentinel-env play`. See --help."""

from sentinel_env.cli.console import run_command
from sentinel_env.cli.play import play

if __name__ == "__main__":
    run_command(play)
