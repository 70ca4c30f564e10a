"""The jobs that find the records which are the same."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from typing_extensions import Unpack

from ._errors import InputError
from ._files import read_bytes, write_text
from ._frames import Frame
from ._request import Request
from ._results import Certificate, Result, result_from
from ._sources import MatchSource
from .options import MatchOptions

Table = TypeVar("Table")
Judge: TypeAlias = Callable[[dict[Any, Any], list[dict[Any, Any]]], Any]


class Matcher:
    """What a run has learned, for later records. Pass it as `matcher`, or pass the path of its file."""

    def __init__(self, text: str) -> None:
        self._text = text

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a file that the command line reads too."""
        write_text(path, self._text)

    def __repr__(self) -> str:
        return f"<Matcher on {', '.join(pair['left'] for pair in json.loads(self._text)['on'])}>"


@dataclass(frozen=True, repr=False, eq=False)
class MatchResult(Result, Generic[Table]):
    """What `match` and `deduplicate` give. There is a certificate only if there was a target, and it is about `table`."""

    table: Table
    matcher: Matcher
    certificate: Certificate | None


def match(
    left: Table,
    right: Any,
    *,
    source: Judge | str | Any = None,
    matcher: Matcher | str | os.PathLike[str] | None = None,
    **options: Unpack[MatchOptions],
) -> MatchResult[Table]:
    """Find the records of two tables that are the same.

    >>> fewlabel.match(customers, accounts, id="id", source="web", precision=0.95, recall=0.95).table

    `result.table` has a row for each pair. Its columns `left` and `right` hold the values of `id` or, without that, the
    rows' labels in a pandas index, or else their places from 0. `source` is one of these:

    - None, which asks nothing.
    - A function of a record and a list of candidates, which are dicts. It returns those candidates that are the same as
      the record, or None to skip it. It may be async.
    - "web", which gives a link to a page where you answer.
    - A DataFrame of all the true pairs, with the values of `id` in its columns `left` and `right`.
    """
    with Request("match", options) as request:
        keys = keys_in(request, left)
        frames = [Frame(table, [key] if key else []) for table, key in zip((left, right), keys, strict=True)]
        out, found, summary, saved = _run(request, frames, source, matcher)
        places = found.pop("places")
        ids = {
            name: frame.keys_at([pair[side] for pair in places], key)
            for side, (name, frame, key) in enumerate(zip(("left", "right"), frames, keys, strict=True))
        }
        written = pq.ParquetFile(out).read()
        table = frames[0].of_same_library(pa.table({**{name: written[name] for name in written.column_names}, **ids}))
        return result_from(MatchResult, found, summary, None, table=table, matcher=saved, journal=request.journal_path)


def deduplicate(
    table: Table,
    *,
    source: Judge | str | Any = None,
    matcher: Matcher | str | os.PathLike[str] | None = None,
    **options: Unpack[MatchOptions],
) -> MatchResult[Table]:
    """Put the records of one table that are the same into clusters.

    >>> may = fewlabel.deduplicate(orders, id="id")
    >>> june = fewlabel.deduplicate(more_orders, id="id", matcher=may.matcher)

    `result.table` is a copy of the table with a column `cluster`. `source` is as for `match`.
    """
    with Request("match", options) as request:
        frame = Frame(table, request.columns)
        out, found, summary, saved = _run(request, [frame], source, matcher)
        name = request.options.get("column", "cluster")
        names = [name, *(f"{name}_{part}" for part in ("closest", "probability", "reason") if options.get("explain"))]
        clustered = frame.with_columns([frame.read(out, one, None) for one in names], names)
        parts = {"table": clustered, "matcher": saved, "journal": request.journal_path}
        return result_from(MatchResult, found, summary, None, **parts)


def keys_in(request: Request, left: Any) -> list[str | None]:
    """Give the column of keys in each of two tables."""
    key = request.options.get("id")
    if not isinstance(key, str):
        return [None, None]
    return [key, key] if "=" not in key or Frame(left, [key]).has(key) else list(key.split("=", 1))


def _run(request: Request, frames: list[Frame], source: Any, matcher: Any) -> tuple[Any, dict[str, Any], str, Matcher]:
    files = {"left": "table.parquet", "right": "right.parquet"}
    for frame, (side, file) in zip(frames, files.items(), strict=False):
        frame.write(request.file(side, file, f"the {side} table" if len(frames) > 1 else "the table"))
    _add_source(request, frames, source)
    if matcher is not None:
        content = matcher._text.encode() if isinstance(matcher, Matcher) else read_bytes(matcher)
        request.file("matcher", "given.json", "the matcher").write_bytes(content)
    if source is None and "journal" not in request.options:
        request.file("journal", "none.jsonl", "the journal")
    else:
        request.add_journal("match")
    out, saved = (
        request.file("out", "out.parquet", "result.table"),
        request.file("rule", "saved.json", "result.matcher"),
    )
    return out, *request.run(), Matcher(saved.read_text(encoding="utf-8"))


def _add_source(request: Request, frames: list[Frame], source: Any) -> None:
    if callable(source):
        request.source = MatchSource(source, frames)
    elif isinstance(source, str) and source == "web":
        request.options["web"] = True
    elif source is None:
        if any(request.options.get(name) for name in ("budget", "more", "precision", "recall")):
            raise InputError('A target or a budget needs answers. Give `source`, such as "web".', "source")
        request.options.setdefault("budget", None if "more" in request.options else 0)
    elif isinstance(source, str) or "id" not in request.options:
        raise InputError('`source` is a function, "web", or a DataFrame of the true pairs with `id`.', "source")
    else:
        Frame(source).write(request.file("answersFile", "pairs.parquet", "the true pairs"))
