"""A Python function as the source of answers."""

import asyncio
import functools
import hashlib
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import CodeType
from typing import Any

from ._errors import InputError
from ._frames import Frame
from ._labels import name_of

# The answers that an engine died before it could save, by the function and the row. The next call takes them from here.
_unsaved: dict[tuple[str, str], Any] = {}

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


def _parts(thing: Any, seen: set[int]) -> Iterator[str]:
    """Yield what a function's answers are likely to depend on: its code, its helpers and its texts, such as a prompt."""
    if isinstance(thing, str):
        yield thing
    if isinstance(thing, str) or id(thing) in seen:
        return
    seen.add(id(thing))
    inner: list[Any] = []
    if isinstance(thing, CodeType):
        yield f"{thing.co_code.hex()} {thing.co_names}"
        inner = [one for one in thing.co_consts if isinstance(one, CodeType)]
        # A set's order changes from one process to the next.
        yield repr(
            [
                sorted(map(repr, one)) if isinstance(one, frozenset) else one
                for one in thing.co_consts
                if one not in inner
            ]
        )
    elif isinstance(thing, functools.partial):
        inner = [thing.func, *thing.args, *thing.keywords.values()]
    elif inspect.ismethod(thing):
        inner = [
            thing.__func__,
            *(one for one in getattr(thing.__self__, "__dict__", {}).values() if isinstance(one, str)),
        ]
    elif inspect.isfunction(thing):
        used = inspect.getclosurevars(thing)
        named = [one for _, one in sorted({**used.globals, **used.nonlocals}.items())]
        own = [one for one in named if isinstance(one, str) or getattr(one, "__module__", None) == thing.__module__]
        inner = [thing.__code__, *(thing.__defaults__ or ()), *own]
    elif callable(thing) and inspect.ismethod(thing.__call__):
        inner = [thing.__call__]
    for one in inner:
        yield from _parts(one, seen)


def name_of_function(function: Any) -> str:
    """Give what a journal or a model calls a function."""
    inner = function.func if isinstance(function, functools.partial) else function
    return str(getattr(inner, "__name__", type(inner).__name__))


class FunctionSource:
    """Calls a function on the rows that the engine asks about. With `takes_batch`, it is given a list of rows."""

    def __init__(self, function: Callable[[Any], Any], frame: Frame, takes_batch: bool) -> None:
        self.name = name_of_function(function)
        self.fingerprint = hashlib.sha256(repr(list(_parts(function, set()))).encode()).hexdigest()[:16]
        self.labels: list[Any] = []
        self._function = function
        self._frame = frame
        self._takes_batch = takes_batch
        self._unconfirmed: list[tuple[str, str]] = []

    def answers(self, questions: list[dict[str, int]]) -> Iterator[tuple[int, str | None]]:
        """Yield each question's number with its answer, as soon as that is known."""
        # The engine asks again only when it has saved the last batch.
        self.confirm()
        rows = {question["id"]: self._frame.row(question["index"]) for question in questions}
        keys = {number: (self.fingerprint, repr(row)) for number, row in rows.items()}
        known = [(number, _unsaved[key]) for number, key in keys.items() if key in _unsaved]
        asked = self._ask({number: row for number, row in rows.items() if keys[number] not in _unsaved})
        for answered in (known, asked):
            for number, label in answered:
                name = name_of(label, "source")
                _unsaved[keys[number]] = label
                self._unconfirmed.append(keys[number])
                self.labels.append(label)
                yield number, name

    def confirm(self) -> None:
        """Forget the answers that the engine has saved."""
        while self._unconfirmed:
            _unsaved.pop(self._unconfirmed.pop(), None)

    def _ask(self, rows: dict[int, dict[str, Any]]) -> Iterator[tuple[int, Any]]:
        if self._takes_batch and rows:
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

    def _ask_at_once(self, rows: dict[int, dict[str, Any]]) -> Iterator[tuple[int, Any]]:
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
