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
    parser.add_argument("--explain", action="store_true", help="add a worked solution")
    parser.add_argument(
        "--certificate", metavar="OUT", help="write a certificate for every verdict and bound"
    )


def solve(options: Namespace) -> int:
    from exact import files
    from exact.core.certificates import to_json

    report = files.solve(options.file, options.query)
    if options.certificate is not None:
        emit(to_json(report.certificates), options.certificate, source=options.file)
    parts: list[Any] = [report]
    if options.explain:
        from exact.textbook import explain

        parts.append(explain(report))
    if options.json:
        emit(report.to_json(explanation=str(parts[1])) if options.explain else report.to_json())
    else:
        emit("\n\n".join(part.to_latex() if options.latex else str(part) for part in parts))
    return report.status
