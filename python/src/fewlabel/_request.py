"""One call of the engine, with the temporary files that carry the caller's objects."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from typing_extensions import Self

from ._display import Display
from ._encoder import NamedEncoder, embed_from
from ._engine import converse, outcome_of
from ._errors import InputError
from ._frames import Frame
from ._journal import Journal
from ._labels import LabelType, kind_of, name_of
from ._process import keep_engine, take_engine
from ._sources import FunctionSource, TagSource, name_of_function
from ._types import Source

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
    "on",
)

# An engine is slow to give back the memory that a larger table took, so it is not kept after one.
MOST_ROWS_FOR_KEEPING = 200_000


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

    def __init__(self, job: str, options: Mapping[str, Any], keeps_vectors: bool = True) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self.embed = embed_from(given)
        self._classes = given["classes"] = _listed(given["classes"]) if "classes" in given else None
        self.options = {name: _for_engine(name, value) for name, value in given.items() if value is not None}
        self._job = job
        self._files: dict[str, dict[str, str]] = {}
        self.source: FunctionSource | None = None
        self._keeps_vectors = keeps_vectors
        self._journal: Journal | None = None
        self._is_busy = self._is_large = False

    def __enter__(self) -> Self:
        self._engine = take_engine(needs_surroundings=self._job != "predict" or self.embed is not None)
        self._display = Display()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._display.close()
        if self._is_busy or self._is_large:
            self._engine.close()
        else:
            if self._files:
                self._engine.scratch.clear()
            keep_engine(self._engine)
        if error is not None and self._journal:
            self._journal.end_with(error)

    @property
    def columns(self) -> list[str]:
        """The columns that the options name."""
        return [column for name in _COLUMN_OPTIONS for column in _listed(self.options.get(name, []))]

    @property
    def journal_path(self) -> str | None:
        """The file of answers, if the call has one."""
        return self._journal.path if self._journal else None

    def file(self, option: str, file_name: str, name: str) -> Path:
        """Give an option a temporary file. Messages call it `name`."""
        path = self._engine.scratch.folder / file_name
        self._files[option] = {"path": str(path), "name": name}
        return path

    def add_table(self, table: Any, only: list[str] | None = None, named: Iterable[str] = ()) -> Frame:
        """Send a frame, or some of its columns. `named` are columns that are wanted though no option names them."""
        return self.add_frame(Frame(table, only or [*self.columns, *named]), only)

    def add_frame(self, frame: Frame, only: list[str] | None) -> Frame:
        """Send a frame that has been opened."""
        self._is_large = len(frame) > MOST_ROWS_FOR_KEEPING
        frame.write(self.file("file", "table.parquet", "the table"), only)
        return frame

    def add_source(self, source: Source, batch_size: int | None, frame: Frame) -> None:
        """Say who answers."""
        if batch_size is not None and (not callable(source) or "concurrency" in self.options or batch_size < 1):
            raise InputError(
                "`batch_size` is at least 1, and is for a function, in place of `concurrency`.", "batch_size"
            )
        if callable(source):
            kind = TagSource if self.options.get("tags") else FunctionSource
            self.source = kind(source, frame, takes_batch=batch_size is not None)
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
        limit = self.options.get("more", self.options.get("budget"))
        self._display.total = limit if self.source and isinstance(limit, int) else None
        self._display.shows_notes = shows_notes
        try:
            folder = os.getcwd()
        except FileNotFoundError:
            folder = None
        found, summary = self._outcome({"folder": folder, "source": self.source and {"name": self.source.name}})
        return found, self._journal.with_advice(summary, found.get("stopReason")) if self._journal else summary

    def predict(self, rule: str, prediction: dict[str, Any]) -> dict[str, Any]:
        """Give the engine's predictions."""
        # From here on the engine is taken to hold the rule, so it is of no further use unless the request arrives.
        self._is_busy = True
        return self._outcome({"prediction": {**self._engine.slot_for(rule), **prediction}})[0]

    def _outcome(self, fields: dict[str, Any]) -> tuple[dict[str, Any], str]:
        embed = self.embed
        key = embed.cache_key if isinstance(embed, NamedEncoder) and self._keeps_vectors else None
        encoder = None if embed is None else {"name": name_of_function(embed), "cacheKey": key}
        request = {"job": self._job, "options": self.options, "files": self._files, "encoder": encoder, **fields}
        self._is_busy = True
        event = converse(self._engine, request, self._display, self.source, embed)
        self._is_busy = False
        return outcome_of(event)

    def label_type(self, frame: Frame) -> LabelType | None:
        """Give the type that the labels came in, once the job has run."""
        if self.options.get("tags"):
            return LabelType()
        given = LabelType.of_values([*(self.source.labels if self.source else []), *(self._classes or [])])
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
