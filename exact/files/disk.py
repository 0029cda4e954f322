"""Text to and from the disk, and errors that say where they arose."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from polyhedra.errors import InputError, LimitError
from polyhedra.numbers import excerpt

FileName: TypeAlias = str | PathLike[str]

MAX_BYTES = 256 * 2**20


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, such as a file or a key, before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(f"{place}: {error}") from None


def file_name(path: object) -> str:
    if not isinstance(path, str | PathLike) or "\0" in (name := os.fsdecode(path)):
        raise InputError(f"expected the name of a file, but got {excerpt(path)}")
    return name


def read_text(path: FileName) -> str:
    """The text of a UTF-8 file, without its byte-order mark."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES >> 20} MiB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None


def write_file(path: FileName, content: str | bytes) -> None:
    """Replace a file in one step, so that a failed run leaves the old one, or none."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
