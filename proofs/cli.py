"""The `proofs` command: argument parsing and printing, no mathematics."""

import argparse
from collections.abc import Sequence

from proofs import checker


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="proofs", description="Prove claims and check proofs.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    check = commands.add_parser("check", help="verify certificates")
    check.add_argument("files", nargs="+", metavar="FILE")
    return checker.main(parser.parse_args(arguments).files)
