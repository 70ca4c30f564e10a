"""Shows a job's notes, warnings and progress, in a notebook, a terminal or a log."""

import contextlib
import html
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from ._errors import FewlabelWarning

# Work that is over sooner than this shows no progress.
DELAY_SECONDS = 1.5

# A terminal's line is redrawn often, and a log gets a new one now and then.
REDRAW_SECONDS = 0.25
LOG_SECONDS = 10


def _in_notebook() -> bool:
    ipython: Any = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def _callers_level() -> int:
    """Count the frames up to the first outside this package, so that a warning names the user's own line."""
    frames = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe(1)))
    return next((level for level, name in enumerate(frames, 1) if not name.startswith("fewlabel.")), 1)


class Display:
    """Its own thread draws the progress, since the caller's may be busy with the table, a source or an encoder."""

    def __init__(self) -> None:
        self.total: int | None = None
        """The most answers that the job may ask for, if that is known."""
        self.shows_notes = True
        self._answers = 0
        self._text = "Working…"
        self._started = time.monotonic()
        self._drawn = 0
        self._is_asking = self._is_on_page = False
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_drawing, name="fewlabel-progress", daemon=True).start()

    def count_answer(self) -> None:
        """Advance the bar. Rechecks come on top of the budget, so they must not push it past its end."""
        self._answers = min(self._answers + 1, self.total or 0)

    @contextlib.contextmanager
    def waiting_for_source(self) -> Iterator[None]:
        """A source may be reading the keyboard, so its prompt is not drawn over again and again."""
        self._is_asking = True
        try:
            yield
        finally:
            self._is_asking = False

    def show(self, kind: str, text: str) -> None:
        """Show one of the engine's events."""
        if kind == "progress":
            self._text = text or self._text
            return
        with self._lock:
            self._clear()
            if kind == "page":
                self._is_on_page = True
                self._show_page(text)
            elif kind == "warning":
                warnings.warn(text, FewlabelWarning, stacklevel=_callers_level())
            elif self.shows_notes:
                print(text, file=sys.stderr, flush=True)

    def close(self) -> None:
        """Take the progress away."""
        with self._lock:
            self._closed.set()
            self._clear()

    def _keep_drawing(self) -> None:
        seconds, last = DELAY_SECONDS, None
        while not self._closed.wait(seconds):
            redraws = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
            seconds, state = REDRAW_SECONDS if redraws else LOG_SECONDS, (self._text, self._answers)
            with self._lock:
                if self._closed.is_set() or self._is_on_page or (self._is_asking and state == last):
                    continue
                last, line = state, self._line()
                print(f"\r{line:{self._drawn}}" if redraws else f"{line}\n", end="", file=sys.stderr, flush=True)
                self._drawn = len(line) if redraws else 0

    def _line(self) -> str:
        layout = "{bar:20} {n_fmt}/{total_fmt} [{elapsed}] {desc}" if self.total else "[{elapsed}] {desc}"
        elapsed = time.monotonic() - self._started
        return str(tqdm.format_meter(self._answers, self.total, elapsed, 79, self._text, bar_format=layout))

    def _clear(self) -> None:
        if self._drawn:
            print(f"\r{'':{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = 0

    def _show_page(self, url: str) -> None:
        sentence = "Open {} to label. Press Finish there to end."
        if not _in_notebook():
            return print(sentence.format(url), file=sys.stderr, flush=True)
        from IPython.display import display

        link = f'<a href="{html.escape(url)}" target="_blank">{html.escape(url)}</a>'
        display({"text/html": sentence.format(link), "text/plain": sentence.format(url)}, raw=True)
