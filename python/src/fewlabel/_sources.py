"""A Python function as the source of answers."""

import asyncio
import functools
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from ._errors import InputError
from ._frames import Frame
from ._labels import name_of

_loop = asyncio.new_event_loop()
_loop_thread = threading.Thread(target=_loop.run_forever, name="fewlabel", daemon=True)
_starting = threading.Lock()


def _awaited(answer: Awaitable[Any]) -> Any:
    """A notebook's own loop is busy running the cell, and a service's client must stay in one loop from call to call."""

    async def wait() -> Any:
        return await answer

    with _starting:
        if _loop_thread.ident is None:
            _loop_thread.start()
    call = asyncio.run_coroutine_threadsafe(wait(), _loop)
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

    def answers(self, questions: list[dict[str, int]], columns: list[str]) -> Iterator[tuple[int, str | None]]:
        """Yield each question's number with its answer, as soon as that is known. The function sees only `columns`."""
        rows = {question["id"]: self._frame.row(question["index"], columns) for question in questions}
        for number, label in self._ask(rows):
            name = name_of(label, "source")
            self.labels.append(label)
            yield number, name

    def _ask(self, rows: dict[int, dict[Any, Any]]) -> Iterator[tuple[int, Any]]:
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

    def _ask_at_once(self, rows: dict[int, dict[Any, Any]]) -> Iterator[tuple[int, Any]]:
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
