"""The `proofs` command: argument parsing and printing, no mathematics.

Each subcommand imports what it needs, so that `proofs check` loads the checker and nothing else.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from proofs.catalogue.command import register

EXIT_STATUS = {"proved": 0, "refuted": 1, "undecided": 3}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(
        prog="proofs",
        description="Prove claims about imprecise probability, and check certificates.",
        epilog="Exit status: 0 proved, 1 refuted or rejected, 2 bad input, 3 undecided.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    check = commands.add_parser("check", help="verify certificates")
    check.add_argument("files", nargs="+", metavar="FILE")
    check.set_defaults(command=_check)

    prove = commands.add_parser(
        "prove",
        help="prove a claim for every finite space, or refute it",
        epilog='Example: proofs prove "lower(f) <= lower(g)" --assume "f <= g"',
    )
    prove.add_argument("claim", metavar="CLAIM", help="capitals begin the names of events")
    prove.add_argument("--assume", action="append", default=[], metavar="TEXT", help="a hypothesis")
    prove.add_argument(
        "--models",
        default="coherent",
        metavar="CLASS",
        help="coherent (the default), precise, 2-monotone, belief or extended",
    )
    prove.add_argument("--certificate", metavar="OUT", help="write the certificate to this file")
    prove.add_argument("--counterexample", metavar="OUT", help="write one as a model file")
    prove.add_argument("--latex", action="store_true", help="print the answer as LaTeX")
    prove.add_argument("--seconds", type=float, default=30, help="the time limit (default: 30)")
    prove.set_defaults(command=_prove)

    register(commands)

    options = parser.parse_args(arguments)
    return int(options.command(options))


def _check(options: Namespace) -> int:
    from proofs import checker

    return checker.main(options.files)


def _prove(options: Namespace) -> int:
    from exact.cli.running import emit, run
    from proofs.claims import prove

    def command() -> int:
        result = prove(options.claim, options.assume, options.models, seconds=options.seconds)
        emit(result.to_latex() if options.latex else repr(result))
        if options.certificate and result.certificate:
            emit(result.certificate.to_json(), options.certificate)
        if options.counterexample and result.counterexample:
            result.counterexample.save(options.counterexample)
        return EXIT_STATUS[result.status]

    return run("proofs", command)
