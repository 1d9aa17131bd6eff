"""Play episodes and print [START], [STEP] and [END] lines. See --help."""

from sentinel_env.cli.console import run_command
from sentinel_env.cli.inference import inference

if __name__ == "__main__":
    run_command(inference)
