"""The same as `sentinel-env train grpo`. On several GPUs, start it with `accelerate launch`."""

from sentinel_env.cli.console import run_command
from sentinel_env.cli.train_grpo import grpo

if __name__ == "__main__":
    run_command(grpo)
