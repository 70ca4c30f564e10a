"""One call of the engine, with the temporary files that carry the caller's objects."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from typing_extensions import Self

from . import _engine
from ._display import Display
from ._errors import InputError
from ._frames import Frame
from ._journal import Journal
from ._labels import LabelType, kind_of, name_of
from ._scratch import Scratch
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
        self._files: dict[str, dict[str, str]] = {}
        self._source: FunctionSource | None = None
        self._journal: Journal | None = None
        self._scratch = Scratch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._scratch.close()
        if error is not None and self._journal:
            self._journal.end_with(error)

    @property
    def columns(self) -> list[str]:
        """The columns that the options name."""
        return [column for name in _COLUMN_OPTIONS for column in _listed(self.options.get(name, []))]

    def file(self, option: str, file_name: str, name: str) -> Path:
        """Give an option a temporary file. Messages call it `name`."""
        path = self._scratch.path(file_name)
        self._files[option] = {"path": str(path), "name": name}
        return path

    def add_table(self, table: Any, only: list[str] | None = None, named: Iterable[str] = ()) -> Frame:
        """Send a frame, or some of its columns. `named` are columns that are wanted though no option names them."""
        frame = Frame(table, only or [*self.columns, *named])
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

    def add_journal(self, usual_name: str, rule_option: str | None = None) -> Journal:
        """Begin a journal unless the caller gave one. It is named after the rule's file if `rule_option` names that."""
        given = self._path("journal")
        self._journal = (
            Journal.begin(usual_name, rule_option and self._path(rule_option)) if given is None else Journal(given)
        )
        self.options["journal"] = self._journal.path
        return self._journal

    def run(self, shows_notes: bool = True) -> tuple[dict[str, Any], str]:
        """Give the job's result and its text for a person."""
        source, embed = self._source, self.embed
        request = {
            "job": self._job,
            "options": self.options,
            "files": self._files,
            "source": source and {"name": source.name},
            "encoder": None if embed is None else name_of_function(embed),
        }
        limit = self.options.get("more", self.options.get("budget"))
        display = Display(limit if source and isinstance(limit, int) else None, shows_notes)
        try:
            found, summary = _engine.run(request, self._scratch, display, source, embed)
        finally:
            display.close()
        return found, self._journal.with_advice(summary, found.get("stopReason")) if self._journal else summary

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

    def _path(self, option: str) -> str | None:
        path: object = self.options.get(option)
        if path is None or (isinstance(path, str) and path.strip()):
            return path
        raise InputError(f"`{option}` cannot be {path!r:.80}. Give the path of a file.", option)
