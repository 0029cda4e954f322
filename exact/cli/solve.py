"""`exact solve`: the report on one file or on several, and its certificates."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from exact.cli.options import add_reading_options, digits, reading_options
from exact.cli.running import Commands, complain, discard, emit, showing_time, status_of
from exact.core.decimals import Decimals
from exact.core.display import MOST_SHOWN, Heading, most_shown, showing
from exact.core.errors import ExactError
from exact.documents.reports import Report, Status

if TYPE_CHECKING:
    from exact.core.display import Displayable

GRAVEST_FIRST = Status.BAD_INPUT, Status.NEGATIVE, Status.UNDECIDED

NamedReports = list[tuple[str, Report]]


def register(commands: Commands) -> None:
    """Add the command."""
    summary = "check a model for loss and coherence, and answer its queries"
    parser = commands.add_parser("solve", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(command=solve)
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a model file (TOML) or a table (CSV, TSV, XLSX)"
    )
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
        "--decimals",
        metavar="DIGITS",
        nargs="?",
        const=Decimals().digits,
        type=digits,
        help="put a decimal, of 6 or so many significant digits, beside every fraction",
    )
    parser.add_argument(
        "--abridge", action="store_true", help=f"cut lists in LaTeX after {MOST_SHOWN} items"
    )
    parser.add_argument("--explain", action="store_true", help="add a worked solution")
    parser.add_argument(
        "--certificate", metavar="OUT", help="write a certificate for every verdict and bound"
    )
    parser.add_argument(
        "--jobs", metavar="N", type=int, default=1, help="processes for the files or the queries"
    )
    add_reading_options(parser)
    parser.add_argument(
        "--contamination",
        metavar="EPSILON",
        help="let this share of each row of a network be any mass function, such as 0.05",
    )


def solve(options: Namespace) -> int:
    """Print the reports, and then the message on each bad file."""
    with showing(None if options.latex and not options.abridge else MOST_SHOWN):
        return _solve(options)


def _solve(options: Namespace) -> int:
    from exact.core.batches import workers

    found = _reports(options)
    errors = [x for x in found if isinstance(x, ExactError)]
    reports = [(name, x) for name, x in zip(options.files, found) if isinstance(x, Report)]
    if options.certificate is not None and not errors:
        _write_certificates(reports, options)
    if reports or options.json:
        with workers(), showing_time():
            text = _as_json(reports, options) if options.json else _as_text(reports, options)
        emit(text)
    for error in errors:
        complain("exact", error)
    statuses = {report.status for _, report in reports} | set(map(status_of, errors))
    return next((x for x in GRAVEST_FIRST if x in statuses), Status.ANSWERED)


def _reports(options: Namespace) -> list[Report | ExactError]:
    from exact import files
    from exact.core.batches import workers

    decimals = None if options.decimals is None else Decimals(options.decimals)
    certify = options.explain or options.certificate is not None
    how = {"certify": certify, "contamination": options.contamination, **reading_options(options)}
    found: list[Report | ExactError]
    with workers(options.jobs) as executor, showing_time():
        if len(options.files) == 1:
            found = [files.solve(options.files[0], options.query, executor, **how)]
        else:
            found = files.solve_each(options.files, options.query, executor, **how)
    if decimals is None:
        return found
    return [x.with_decimals(decimals.digits) if isinstance(x, Report) else x for x in found]


def _write_certificates(reports: NamedReports, options: Namespace) -> None:
    from exact.core.batches import workers
    from exact.core.certificates import to_json

    with workers(), showing_time():
        certificates = [proof for _, report in reports for proof in report.certificates]
        text = to_json(certificates)
    if certificates:
        emit(text, options.certificate, *options.files)
    else:  # an older file of that name would pass for this run's
        discard(options.certificate, *options.files)
        complain("exact", f"nothing here has a certificate, so there is no {options.certificate}")


def _as_json(reports: NamedReports, options: Namespace) -> str:
    import json

    data = [
        report.as_data() | ({"explanation": str(_explained(report))} if options.explain else {})
        for _, report in reports
    ]
    named = [{"file": name, **x} for (name, _), x in zip(reports, data)]
    return json.dumps(data[0] if len(options.files) == 1 else named, indent=2)


def _as_text(reports: NamedReports, options: Namespace) -> str:
    from exact.core.latex import LATEX
    from exact.core.rendering import TEXT

    form, parts = LATEX if options.latex else TEXT, []
    for name, report in reports:
        heading = [Heading(name)] if len(options.files) > 1 else []
        parts.append(form.document([*heading, *report.describe()]))
        if options.explain:
            solution = _explained(report)
            parts.append(solution.to_latex(most_shown()) if options.latex else str(solution))
    return "\n\n".join(parts)


def _explained(report: Report) -> Displayable:
    from exact.textbook import explain

    solution: Displayable = explain(report)
    return solution
