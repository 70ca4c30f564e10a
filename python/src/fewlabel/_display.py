"""Shows a job's notes, warnings and progress, in a notebook or a terminal."""

import html
import sys
import warnings
from typing import Any

from tqdm import tqdm

from ._errors import FewlabelWarning

# Work that is over sooner than this shows no bar.
DELAY_SECONDS = 1


def _in_notebook() -> bool:
    ipython: Any = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


class Display:
    """`total` is the most answers that the job may ask for, if that is known."""

    def __init__(self, total: int | None, shows_notes: bool) -> None:
        self._shows_notes = shows_notes
        self._bar = tqdm(
            total=total,
            bar_format="{bar:20} {n_fmt}/{total_fmt} [{elapsed}] {desc}" if total else "[{elapsed}] {desc}",
            delay=DELAY_SECONDS,
            miniters=0,
            leave=False,
            disable=False if _in_notebook() else None,
        )

    def count_answer(self) -> None:
        """Advance the bar. Rechecks come on top of the budget, so they must not push it past its end."""
        self._bar.update(1 if self._bar.n < (self._bar.total or 0) else 0)

    def show(self, kind: str, text: str) -> None:
        """Show one of the engine's events."""
        if kind == "progress":
            self._bar.set_description_str(text, refresh=False)
            self._bar.update(0)
        elif kind == "warning":
            warnings.warn(text, FewlabelWarning, stacklevel=5)
        elif kind == "page":
            self._show_page(text)
        elif self._shows_notes:
            self._say(text)

    def close(self) -> None:
        """Take the bar away."""
        self._bar.close()

    def _say(self, text: str) -> None:
        is_drawn = not self._bar.disable and self._bar.format_dict["elapsed"] > DELAY_SECONDS
        if is_drawn:
            self._bar.clear()
        print(text, file=sys.stderr, flush=True)

    def _show_page(self, url: str) -> None:
        sentence = "Open {} to label. Press Finish there to end."
        if not _in_notebook():
            return self._say(sentence.format(url))
        from IPython.display import display

        link = f'<a href="{html.escape(url)}" target="_blank">{html.escape(url)}</a>'
        display({"text/html": sentence.format(link), "text/plain": sentence.format(url)}, raw=True)
