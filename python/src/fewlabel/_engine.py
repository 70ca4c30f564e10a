"""Runs one job in an engine, and answers what it asks."""

import base64
import re
from typing import Any

import numpy as np

from ._display import Display
from ._errors import EngineError, InputError
from ._process import Engine
from ._sources import FunctionSource
from ._types import Embed

# This advice is for the command line. The call's journal adds its own, if it holds any answer.
_GOING_ON = re.compile(r"\s*(The answers so far are saved\.|Run the same command to go on\.)")


def converse(
    engine: Engine, request: dict[str, Any], display: Display, source: FunctionSource | None, embed: Embed | None
) -> dict[str, Any]:
    """Give the job's last event. If this raises, the engine may be in the middle of the job."""
    engine.send(request)
    while (event := engine.receive())["event"] not in ("result", "error"):
        if event["event"] == "ask" and source:
            with display.waiting_for_source():
                for number, label in source.answers(event["questions"], event["columns"]):
                    engine.send({"id": number, "label": label})
                    display.count_answer()
        elif event["event"] == "embed" and embed:
            engine.send({"id": event["id"], "vectors": _encoded(embed, event["texts"])})
        else:
            display.show(event["event"], event["text"])
    return event


def outcome_of(event: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Give a job's result and its text for a person, or raise its error."""
    if event["event"] == "result":
        return event["result"], event["prose"]
    text = _GOING_ON.sub("", event["text"])
    raise InputError(text, event.get("option")) if event["isInput"] else EngineError(text)


def _encoded(embed: Embed, texts: list[str]) -> str:
    given = embed(texts)
    remedy = f"`embed` got {len(texts)} texts, and must give a vector of numbers for each, all of one length."
    try:
        vectors = np.asarray(given, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(remedy, "embed") from error
    if vectors.ndim != 2 or len(vectors) != len(texts):
        raise InputError(remedy, "embed")
    return base64.b64encode(vectors.tobytes()).decode()
