"""Asks an engine for a rule's predictions. The engine keeps the rule ready, and a small table goes through the pipe."""

import base64
from typing import Any, Literal, NamedTuple

import numpy as np

from ._frames import Frame
from ._process import EngineEnded
from ._request import Request
from ._types import Embed

# The engine reads a larger table from a file, part by part and on two threads.
MOST_PIPED_ROWS = 20_000

Scores = Literal["points", "chances"]


class Predictions(NamedTuple):
    """Each row's place among the classes, or -1, and any scores as a row for each."""

    classes: list[str]
    places: Any
    scores: Any


def predictions(
    rule: str, frame: Frame, columns: list[str], embed: Embed | str | None, abstain: bool | None, scores: Scores | None
) -> Predictions:
    """Run a rule on the frame's columns of these names."""
    cells = frame.cells(columns) if len(frame) <= MOST_PIPED_ROWS else None

    def ask() -> dict[str, Any]:
        with Request("predict", {"embed": embed}, keeps_vectors=cells is None) as request:
            if cells is None:
                request.add_frame(frame, columns)
            table = {} if cells is None else {"columns": cells}
            return request.predict(rule, {**table, "abstain": abstain, "scores": scores})

    # An engine that was killed just before this call may not have died yet, and predicting again does no harm.
    try:
        found = ask()
    except EngineEnded:
        found = ask()
    places, values = (base64.b64decode(found[name]) for name in ("places", "scores"))
    return Predictions(found["classes"], np.frombuffer(places, np.int32), np.frombuffer(values).reshape(len(frame), -1))
