"""`exact exercises`"""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import Any

from exact.cli.running import emit


def register(commands: Any) -> None:
    summary = "make a sheet of problems, with an answer key"
    parser = commands.add_parser("exercises", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(command=exercises)
    parser.add_argument(
        "--topic",
        required=True,
        help="sure-loss, coherence, natural-extension, conditioning, desirability,"
        " exchangeability, extended or decisions",
    )
    parser.add_argument("--count", metavar="N", type=int, default=5, help="how many; by default 5")
    parser.add_argument(
        "--seed", metavar="S", type=int, default=0, help="which sheet; by default 0"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .json file; or a .tex or .md file, with the key beside it as NAME-key.tex or .md",
    )


def exercises(options: Namespace) -> int:
    from exact.textbook import sheets

    if options.output is not None:
        sheets.checked_suffix(options.output)
    sheet = sheets.exercises(options.topic, options.count, options.seed)
    if options.output is None:
        emit(f"{sheet}\n\n\nAnswer key\n\n{sheet.key()}")
    else:
        print("wrote", " and ".join(map(str, sheet.save(options.output))), file=sys.stderr)
    return 0
