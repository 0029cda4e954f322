"""The `exact` command: argument parsing and printing, one module a subcommand."""

from __future__ import annotations

import atexit
import gc
from argparse import ArgumentParser
from collections.abc import Sequence

from exact import __version__
from exact.cli import exercises, plot, polytopes, solve
from exact.cli.running import run

COMMANDS = solve, polytopes, plot, exercises
"""Each has `register(commands)`, which adds parsers whose default `command` does the work."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # Collecting the libraries' objects as the process ends would take a fifth of a short command.
    atexit.register(gc.freeze)
    parser = ArgumentParser(
        prog="exact",
        description="Exact answers about imprecise probabilities.",
        epilog="Exit status: 0 answered, 1 the model incurs loss, 2 bad input, 3 undecided.",
    )
    parser.add_argument("--version", action="version", version=f"exact {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        module.register(commands)
    for command in commands.choices.values():
        command.add_argument(
            "--time-limit", type=float, metavar="SECONDS", help="end as undecided after this time"
        )
    options = parser.parse_args(arguments)
    return run("exact", lambda: options.command(options), options.time_limit)
