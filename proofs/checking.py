"""The commands `proofs check` and `proofs checker`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from proofs.checker.command import add_arguments, check_file, report

LAUNCHER = """\
import gc
import sys

from checker import main

status = main()
gc.freeze()  # which spares a last collection
sys.exit(status)
"""


def register(add_command: Callable[..., ArgumentParser]) -> None:
    """Add both commands to `proofs`."""
    check = add_command("check", help="verify certificates")
    add_arguments(check)
    check.add_argument("--model", metavar="MODEL", help="reject what is not about this model file")
    check.add_argument("--claim", metavar="TEXT", help="reject what is not about this claim")
    check.add_argument(
        "--assume", action="append", default=[], metavar="TEXT", help="a hypothesis of the claim"
    )
    check.add_argument("--models", metavar="CLASS", help="its class of models (default: coherent)")
    check.add_argument("--jobs", type=int, default=1, metavar="N", help="processes for the files")
    check.set_defaults(command=_check)

    archive = add_command(
        "checker",
        help="write the checker as one file",
        epilog="It needs only Python: python -I -S checker.pyz FILE...",
    )
    archive.add_argument("-o", "--output", default="checker.pyz", metavar="OUT")
    archive.set_defaults(command=_write_checker)


def _check(options: Namespace) -> int:
    if (
        options.jobs == 1
        and (options.model, options.claim, options.models) == (None, None, None)
        and not options.assume
    ):
        try:  # with nothing loaded but the checker
            return report(
                check_file(path, not options.no_limit, options.full) for path in options.files
            )
        except KeyboardInterrupt:
            return 130
    from exact.cli.running import run

    return run("proofs", partial(_check_and_compare, options))


def _check_and_compare(options: Namespace) -> int:
    from exact.core.batches import in_order, workers
    from exact.core.errors import InputError
    from proofs.comparison import Comparison

    if options.claim is None and (options.assume or options.models is not None):
        raise InputError("--assume and --models belong to a claim: give it with --claim")
    comparison = None
    if options.model is not None or options.claim is not None:
        models = "coherent" if options.models is None else options.models
        comparison = Comparison(options.model, options.claim, options.assume, models)
    checked = partial(
        check_file, limited=not options.no_limit, full=options.full, compare=comparison
    )
    with workers(options.jobs) as executor:
        return report(in_order(checked, options.files, executor))


def zip_application() -> bytes:
    """The source of the checker, as a file that Python runs. It is the same each time."""
    from io import BytesIO
    from pathlib import Path
    from zipfile import ZipFile, ZipInfo

    here, content = Path(__file__).parent, BytesIO()
    with ZipFile(content, "w") as archive:
        sources = {"__main__.py": LAUNCHER.encode()}
        for path in sorted((here / "checker").rglob("*.py")):
            sources[path.relative_to(here).as_posix()] = path.read_bytes()
        for name, source in sources.items():
            entry = ZipInfo(name)  # with a fixed date
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, source)
    return content.getvalue()


def _write_checker(options: Namespace) -> int:
    from exact.cli.running import run
    from exact.documents.disk import write_file

    def command() -> int:
        write_file(options.output, zip_application())
        return 0

    return run("proofs", command)
