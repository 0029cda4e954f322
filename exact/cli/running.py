"""How every command ends: with its result or one sentence, and an exit status."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable

from exact.core.errors import ExactError, InputError, LossError, Undecided
from exact.files.disk import write_file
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


def emit(text: str, output: str | None = None, source: str | None = None) -> None:
    """Print a result, or write it in one step to a file other than the input `source`."""
    text = text if text.endswith("\n") else f"{text}\n"
    if output is None:
        encoding = sys.stdout.encoding or "utf-8"
        text = _printable(text.replace("\r\n", "\n"))
        sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
    elif source is not None and os.path.isfile(output) and os.path.samefile(output, source):
        raise InputError(f"{output} is the input, and would be lost: name another file")
    else:
        write_file(output, text)


def _printable(text: str) -> str:
    """Users' names must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda x: f"\\x{ord(x[0]):02x}", text)


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain a second time."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
