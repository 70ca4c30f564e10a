"""Runs one job in the engine, a child process that speaks JSON lines over its standard streams."""

import base64
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import deno
import numpy as np

from ._display import Display
from ._errors import EngineError, InputError
from ._sources import FunctionSource
from ._types import Embed

ENGINE = Path(__file__).parent / "engine" / "engine.js"

# Every answer is on disk as soon as it is given, so an engine that is busy learning can be killed after this long.
GRACE_SECONDS = 2


def run(
    request: dict[str, Any], display: Display, source: FunctionSource | None, embed: Embed | None
) -> tuple[dict[str, Any], str]:
    """Give the job's result and its text for a person."""
    with tempfile.TemporaryFile() as log:
        with _started(log) as (to_engine, from_engine):
            _send(to_engine, request)
            for line in from_engine:
                if not line.endswith(b"\n"):
                    break
                event = json.loads(line)
                if event["event"] == "result":
                    if source:
                        source.confirm()
                    return event["result"], event["prose"]
                if event["event"] == "error":
                    raise (
                        InputError(event["text"], event.get("option"))
                        if event["isInput"]
                        else EngineError(event["text"])
                    )
                if event["event"] == "ask" and source:
                    for number, label in source.answers(event["questions"]):
                        _send(to_engine, {"id": number, "label": label})
                        display.count_answer()
                elif event["event"] == "embed" and embed:
                    _send(to_engine, {"id": event["id"], "vectors": _encoded(embed, event["texts"])})
                else:
                    display.show(event["event"], event["text"])
        log.seek(0)
        said = log.read()[-2000:].decode(errors="replace")
    raise EngineError(
        f"The engine ended before its work was done. The answers so far are kept, and the same call goes on.\n{said}".strip()
    )


@contextlib.contextmanager
def _started(log: IO[bytes]) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    command = [
        deno.find_deno_bin(),
        "run",
        "--allow-all",
        "--no-config",
        "--no-lock",
        "--no-remote",
        "--quiet",
        str(ENGINE),
    ]
    environment = {**os.environ, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    # In a session of its own, it does not get the terminal's Ctrl-C. It ends when its input is closed.
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment, start_new_session=True
    )
    assert process.stdin and process.stdout
    try:
        yield process.stdin, process.stdout
    finally:
        try:
            with contextlib.suppress(subprocess.TimeoutExpired, OSError):
                process.communicate(timeout=GRACE_SECONDS)
        finally:
            process.kill()
            process.wait()
            process.stdout.close()


def _send(to_engine: IO[bytes], message: dict[str, Any]) -> None:
    line = json.dumps(message).encode() + b"\n"
    # If the engine has died, the end of its output says so.
    with contextlib.suppress(OSError):
        to_engine.write(line)
        to_engine.flush()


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
