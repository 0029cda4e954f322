"""How every command ends: with its result or one sentence, and an exit status."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from exact.core.errors import ExactError, LossError, Undecided
from exact.files.reports import Status

INTERRUPTED, PIPE_CLOSED = 130, 141
"""What shells report for the signals SIGINT and SIGPIPE."""


def run(program: str, command: Callable[[], int]) -> int:
    """The exit status of a command. Errors and Ctrl-C become a sentence on standard error."""
    try:
        status = command()
        sys.stdout.flush()
        return int(status)
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except KeyboardInterrupt:
        status, message = INTERRUPTED, "interrupted"
    except LossError as error:
        status, message = Status.NEGATIVE, str(error)
    except Undecided as error:
        status, message = Status.UNDECIDED, f"undecided: {error}"
    except ExactError as error:
        status, message = Status.BAD_INPUT, str(error)
    except MemoryError:
        status, message = Status.BAD_INPUT, "there is not enough memory for this input"
    except OSError as error:
        _discard_output()
        status, message = Status.BAD_INPUT, f"{error.filename or 'output'}: {error.strerror}"
    print(f"{program}: {_printable(message)}", file=sys.stderr)
    return int(status)


def emit(text: str, output: str | None = None) -> None:
    """Print a result, or write it to a file in one step."""
    if output is None:
        encoding = sys.stdout.encoding or "utf-8"
        print(_printable(text.rstrip("\n")).encode(encoding, "backslashreplace").decode(encoding))
    else:
        from exact.files.disk import write_file

        write_file(output, text.rstrip("\n") + "\n")


def _printable(text: str) -> str:
    """Users' names must not steer the terminal."""
    controls = (x for x in (*range(32), *range(127, 160)) if chr(x) not in "\n\t")
    return text.translate({x: f"\\x{x:02x}" for x in controls})


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain a second time."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
