"""Compare the baselines, and write the results and a chart under outputs/. See --help."""

from sentinel_env.cli.baselines import baselines
from sentinel_env.cli.console import run_command

if __name__ == "__main__":
    run_command(baselines)
