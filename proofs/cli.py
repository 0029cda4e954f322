"""The `proofs` command: argument parsing and printing, no mathematics.

Each subcommand imports what it needs, so that `proofs check` loads the checker and nothing else.
"""

import atexit
import gc
from argparse import ArgumentParser
from collections.abc import Sequence

from polyhedra import __version__
from proofs import checking, proving
from proofs.catalogue.command import register
from proofs.lean import command as lean


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    atexit.register(gc.freeze)  # which spares a last collection, as in the `exact` command
    parser = ArgumentParser(
        prog="proofs",
        description="Prove claims about imprecise probability, and check certificates.",
        epilog="Exit status: 0 proved, 1 refuted or rejected, 2 bad input, 3 undecided.",
    )
    parser.add_argument("--version", action="version", version=f"proofs {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    checking.register(commands.add_parser)
    proving.register(commands.add_parser)
    lean.register(commands.add_parser)
    register(commands.add_parser)

    for command in commands.choices.values():
        command.add_argument(
            "--time-limit", type=float, metavar="SECONDS", help="end as undecided after this time"
        )
    options = parser.parse_args(arguments)
    if options.time_limit is None:
        return int(options.command(options))
    from exact.cli.running import run

    return run("proofs", lambda: options.command(options), options.time_limit)
