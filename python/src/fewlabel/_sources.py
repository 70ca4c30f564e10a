"""A Python function as the source of answers."""

import asyncio
import functools
import inspect
import json
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from ._errors import InputError
from ._frames import Frame
from ._labels import name_of

# It holds the one loop of each process. A fork has the loop without the thread that runs it, and so starts its own.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def _loop() -> asyncio.AbstractEventLoop:
    if os.getpid() not in _loops:
        made = asyncio.new_event_loop()
        if _loops.setdefault(os.getpid(), made) is made:
            threading.Thread(target=made.run_forever, name="fewlabel", daemon=True).start()
        else:
            made.close()
    return _loops[os.getpid()]


def _awaited(answer: Awaitable[Any]) -> Any:
    """A notebook's own loop is busy running the cell, and a service's client must stay in one loop from call to call."""

    async def wait() -> Any:
        return await answer

    call = asyncio.run_coroutine_threadsafe(wait(), _loop())
    try:
        return call.result()
    finally:
        call.cancel()


def name_of_function(function: Any) -> str:
    """Give what a journal or a model calls a function."""
    inner = function.func if isinstance(function, functools.partial) else function
    return str(getattr(inner, "__name__", type(inner).__name__))


class FunctionSource:
    """Calls a function on the rows that the engine asks about. With `takes_batch`, it is given a list of rows."""

    def __init__(self, function: Callable[[Any], Any], frame: Frame, takes_batch: bool) -> None:
        self.name = name_of_function(function)
        self.labels: list[Any] = []
        self._function = function
        self._frame = frame
        self._takes_batch = takes_batch

    def answers(self, questions: list[dict[str, Any]], columns: list[str]) -> Iterator[tuple[int, str | None]]:
        """Yield each question's number with its answer, as soon as that is known. The function sees only `columns`."""
        rows = {question["id"]: self._frame.row(question["index"], columns) for question in questions}
        for number, label in self._ask(rows):
            name = self._name_of(label)
            self.labels.append(label)
            yield number, name

    def _name_of(self, label: Any) -> str | None:
        return name_of(label, "source")

    def _ask(self, rows: dict[int, Any]) -> Iterator[tuple[int, Any]]:
        if self._takes_batch:
            labels = self._call(list(rows.values()))
            if isinstance(labels, str) or not hasattr(labels, "__len__") or len(labels) != len(rows):
                raise InputError(
                    f"With `batch_size`, `source` got {len(rows)} rows and must give a label for each.", "source"
                )
            yield from zip(rows, labels, strict=True)
        elif len(rows) > 1:
            yield from self._ask_at_once(rows)
        else:
            # In the caller's own thread, a function can read the keyboard and be interrupted.
            yield from ((number, self._call(row)) for number, row in rows.items())

    def _ask_at_once(self, rows: dict[int, Any]) -> Iterator[tuple[int, Any]]:
        pool = ThreadPoolExecutor(len(rows))
        calls = {pool.submit(self._call, row): number for number, row in rows.items()}
        pool.shutdown(wait=False)
        # The calls that succeed have been paid for, so a failure is raised only when they are in.
        yield from ((calls[call], call.result()) for call in as_completed(calls) if call.exception() is None)
        for call in calls:
            call.result()

    def _call(self, argument: Any) -> Any:
        answer = self._function(argument)
        return _awaited(answer) if inspect.isawaitable(answer) else answer


class TagSource(FunctionSource):
    """Calls a function that gives all of a row's tags. An empty collection is no tag, and None is a skip."""

    def _name_of(self, label: Any) -> str | None:
        if isinstance(label, (str, bytes, dict)) or not isinstance(label, Iterable):
            return name_of(label, "source")
        return json.dumps([name_of(tag, "source") or "" for tag in label])


class MatchSource(FunctionSource):
    """Calls a function on a record and its candidates, and tells the engine which of those it gave back."""

    def __init__(self, function: Callable[[Any, Any], Any], frames: list[Frame]) -> None:
        super().__init__(lambda records: function(records[0], records[1:]), frames[0], takes_batch=False)
        self.name = name_of_function(function)
        self._frames = frames

    def answers(self, questions: list[dict[str, Any]], columns: list[str]) -> Iterator[tuple[int, str | None]]:
        """Yield each question's number with the numbers of its matches, as a command would print them."""
        asked = {
            question["id"]: [self._frames[side].row(place, columns) for side, place in question["records"]]
            for question in questions
        }
        for number, same in self._ask(asked):
            yield number, "skip" if same is None else ",".join(_numbers_of(same, asked[number][1:])) or "none"


def _numbers_of(same: Any, candidates: list[Any]) -> list[str]:
    numbers = {id(candidate): str(number) for number, candidate in enumerate(candidates, 1)}
    found = [numbers.get(id(one), "") for one in same] if isinstance(same, Iterable) else [""]
    if not all(found):
        raise InputError(
            f"`source` gave {same!r:.80}. Return a list of those candidates that are the same, or None to skip.",
            "source",
        )
    return found
