"""`exact solve`"""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from exact.cli.running import emit


def register(commands: Any) -> None:
    summary = "check a model for loss and coherence, and answer its queries"
    parser = commands.add_parser("solve", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(command=solve)
    parser.add_argument("file", metavar="FILE", help="a model file (TOML) or a table (CSV, TSV)")
    parser.add_argument(
        "--query",
        metavar="TEXT",
        action="append",
        default=[],
        help="also answer this query, such as 'P(a | not b)'; may be repeated",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, with numbers as text")
    form.add_argument("--latex", action="store_true", help="print LaTeX")
    parser.add_argument(
        "--certificate", metavar="OUT", help="write a certificate for every verdict and bound"
    )


def solve(options: Namespace) -> int:
    from exact import files
    from exact.core.certificates import to_json

    report = files.solve(options.file, options.query)
    if options.certificate is not None:
        emit(to_json(report.certificates), options.certificate)
    emit(report.to_json() if options.json else report.to_latex() if options.latex else str(report))
    return report.status
