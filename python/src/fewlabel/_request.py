"""One call of the engine, with the temporary files that carry the caller's objects."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from typing_extensions import Self

from . import _engine
from ._display import Display
from ._errors import InputError
from ._frames import Frame
from ._labels import LabelType, kind_of, name_of
from ._sources import FunctionSource, name_of_function
from ._types import Embed, Source

_COLUMN_OPTIONS = (
    "score",
    "text",
    "categories",
    "numbers",
    "vectors",
    "label",
    "guess",
    "guess_confidence",
    "id",
    "show",
)


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


def _for_engine(name: str, value: Any) -> Any:
    """Turn an option's value into JSON. The engine checks it."""
    if name == "positive":
        return name_of(value, name)
    if name in ("classes", "unlabelled"):
        return [name_of(one, name) or "" for one in _listed(value)]
    if isinstance(value, Mapping):
        return {name_of(key, name): _for_engine("", one) for key, one in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_for_engine(name, one) for one in value]
    # A frame's columns may be numbered, as they are when it is made from an array.
    if name in _COLUMN_OPTIONS and kind_of(value) == "integer":
        return str(value)
    if kind_of(value) is None or (kind_of(value) == "float" and not np.isfinite(value)):
        raise InputError(f"`{name}` cannot be {value!r:.80}.", name)
    return value.item() if isinstance(value, np.generic) else value


class Request:
    """Use it in a `with` block, which removes its files."""

    def __init__(self, job: str, options: Mapping[str, Any]) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self.embed: Embed | None = given.pop("embed") if callable(given.get("embed")) else None
        self._classes = given["classes"] = _listed(given["classes"]) if "classes" in given else None
        self.options = {name: _for_engine(name, value) for name, value in given.items() if value is not None}
        self._job = job
        self._files: dict[str, dict[str, str | None]] = {}
        self._source: FunctionSource | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="fewlabel-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    @property
    def columns(self) -> list[str]:
        """The columns that the options name."""
        return [column for name in _COLUMN_OPTIONS for column in _listed(self.options.get(name, []))]

    def file(self, option: str, file_name: str, name: str, home: str | None = None) -> Path:
        """Give an option a temporary file. Messages call it `name`, and journals are named after `home`."""
        path = Path(self._folder.name, file_name)
        self._files[option] = {"path": str(path), "name": name, "home": home}
        return path

    def add_table(self, table: Any, only: list[str] | None = None) -> Frame:
        """Send a frame, or some of its columns."""
        frame = Frame(table, only or self.columns)
        frame.write(self.file("file", "table.parquet", "the table"), only)
        return frame

    def add_source(self, source: Source, batch_size: int | None, frame: Frame) -> None:
        """Say who answers."""
        if batch_size is not None and (not callable(source) or "concurrency" in self.options or batch_size < 1):
            raise InputError(
                "`batch_size` is at least 1, and is for a function, in place of `concurrency`.", "batch_size"
            )
        if callable(source):
            self._source = FunctionSource(source, frame, takes_batch=batch_size is not None)
            self.options.setdefault("concurrency", batch_size)
        elif not isinstance(source, str):
            raise InputError('`source` is a function of a row, the name of a column, or "web".', "source")
        elif source != "web":
            self.options["answers_from"] = source
        elif frame.has("web"):
            raise InputError(
                '`source="web"` could mean the page or the column of that name. Rename the column.', "source"
            )
        else:
            self.options["web"] = True

    def run(self, shows_notes: bool = True) -> tuple[dict[str, Any], str]:
        """Give the job's result and its text for a person."""
        source, embed = self._source, self.embed
        request = {
            "job": self._job,
            "options": self.options,
            "files": self._files,
            "source": source and {"name": source.name, "fingerprint": source.fingerprint},
            "encoder": None if embed is None else name_of_function(embed),
        }
        limit = self.options.get("more", self.options.get("budget"))
        display = Display(limit if source and isinstance(limit, int) else None, shows_notes)
        try:
            return _engine.run(request, display, source, embed)
        finally:
            display.close()

    def label_type(self, frame: Frame) -> LabelType | None:
        """Give the type that the labels came in, once the job has run."""
        given = LabelType.of_values([*(self._source.labels if self._source else []), *(self._classes or [])])
        named = [
            column for name in ("answers_from", "label", "guess") for column in _listed(self.options.get(name, []))
        ]
        columns = [frame.label_type(column) for column in named if frame.has(column)]
        # A column of whole numbers with gaps holds floats, so numbers of either type count as agreeing.
        agreeing = (
            one
            for one in columns
            if not given or {one.kind, given.kind} <= {"integer", "float"} or one.kind == given.kind
        )
        return next(agreeing, given)
