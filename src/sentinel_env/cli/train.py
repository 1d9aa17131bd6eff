"""sentinel-env train: the learners."""

from sentinel_env.cli.console import new_app
from sentinel_env.cli.train_cpu import cpu
from sentinel_env.cli.train_grpo import grpo
from sentinel_env.cli.train_minmax import minmax
from sentinel_env.cli.train_study import study

train = new_app("Train a policy.")
for command in (cpu, grpo, study, minmax):
    train.command()(command)
