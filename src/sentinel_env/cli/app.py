"""The command line's entry point."""

from sentinel_env.cli.audit import audit
from sentinel_env.cli.bench import bench
from sentinel_env.cli.compare import compare
from sentinel_env.cli.console import new_app, run_app
from sentinel_env.cli.diagnose import diagnose
from sentinel_env.cli.evaluate import evaluate
from sentinel_env.cli.export import export
from sentinel_env.cli.play import play
from sentinel_env.cli.replay import replay
from sentinel_env.cli.review import review
from sentinel_env.cli.serve import serve
from sentinel_env.cli.train import train

app = new_app("Train and measure agents that have to work out whom to trust.")
for command in (serve, play, evaluate, bench, compare, audit, replay, review, diagnose, export):
    app.command()(command)
app.add_typer(train, name="train")


def main() -> None:
    run_app(app)
