"""Reads and writes the files of rules and matchers."""

import os
import threading
from pathlib import Path

from ._errors import InputError


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Give a file's content."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {os.fspath(path)}: {error.strerror}. Check the path.") from None


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write a file so that a crash leaves the old one or the new one."""
    draft = Path(f"{os.fspath(path)}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror}. Name another file.") from None
