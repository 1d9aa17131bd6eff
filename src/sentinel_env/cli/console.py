"""What the commands share: output, progress, and turning errors into one line."""

import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from typing import Any, NoReturn

import typer
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from sentinel_env.core.errors import SentinelError

_PIPED_WIDTH = 200


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that text from users and models stays text."""
    interactive = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if interactive else _PIPED_WIDTH
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def printable(text: object) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in str(text))


def progress_bar() -> Progress:
    errors = console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=errors,
        transient=errors.is_terminal,
        redirect_stdout=False,
    )


def print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table with a `title`, column `headings` and `rows` of values, all as plain text."""
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console().print(table)


def number(value: float | None) -> str:
    """Return `value` to three decimals, or a dash for None."""
    return "-" if value is None else f"{value:.3f}"


def interval(ci95: tuple[float, float] | None) -> str:
    """Return the two ends of `ci95` as text, or a dash for None."""
    return "-" if ci95 is None else f"{ci95[0]:.3f} to {ci95[1]:.3f}"


def new_app(help_text: str | None = None) -> typer.Typer:
    return typer.Typer(help=help_text, add_completion=False, pretty_exceptions_enable=False)


def run_app(app: typer.Typer) -> NoReturn:
    """Run a command line. A user's mistake is one line on stderr and exit status 2."""
    if isinstance(sys.stdout, TextIOWrapper):  # a user's text may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(standalone_mode=False)
    except typer.TyperException as error:
        _fail(error.format_message())
    except SentinelError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    sys.exit(status if isinstance(status, int) else 0)


def run_command(command: Callable[..., Any]) -> NoReturn:
    """Run the function `command` as a whole program, with its parameters as flags, and exit."""
    app = new_app()
    app.command()(command)
    run_app(app)


def _fail(message: str) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(2)
