"""`proofs theorems`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable


def register(add_command: Callable[..., ArgumentParser]) -> None:
    """Declare the command and its options."""
    parser = add_command(
        "theorems",
        help="check the catalogue of published statements",
        epilog="Exit status: 0 when every statement has a status, refuted ones included;"
        " 2 bad input; 3 if one is undecided.",
    )
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="an id such as ext.thm8, or a source such as ext"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list of objects")
    form.add_argument("--latex", action="store_true", help="print the answer as LaTeX")
    form.add_argument("--errata", action="store_true", help="print the refuted ones as Markdown")
    parser.add_argument("--certificate", metavar="OUT", help="write the certificates to this file")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use")
    parser.set_defaults(command=_theorems)


def _theorems(options: Namespace) -> int:
    import json

    from exact.cli.running import emit, run
    from exact.core.batches import workers
    from exact.core.certificates import to_json
    from exact.core.errors import InputError
    from exact.core.latex import LATEX
    from exact.core.rendering import TEXT
    from proofs.catalogue import theorems
    from proofs.catalogue.errata import errata
    from proofs.catalogue.reports import summary

    def command() -> int:
        with workers(options.jobs) as executor:
            reports = theorems(*options.ids, executor=executor)
        if options.json:
            emit(json.dumps([report.as_data() for report in reports], indent=1))
        elif options.errata:
            emit(errata(reports))
        else:
            # What is asked for by its own id is shown in full.
            named = [block for x in reports if x.id in options.ids for block in x.describe()]
            others = [report for report in reports if report.id not in options.ids]
            emit((LATEX if options.latex else TEXT).document([*summary(others), *named]))
        if options.certificate:
            certificates = [proof for report in reports for proof in report.certificates]
            if not certificates:
                raise InputError("these statements have no certificate, so none was written")
            emit(to_json(certificates), options.certificate)
        return 3 if any(report.is_undecided for report in reports) else 0

    return run("proofs", command)
