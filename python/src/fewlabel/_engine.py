"""Runs one job in the engine, a child process that speaks JSON lines over its standard streams."""

import base64
import contextlib
import json
import os
import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import deno
import numpy as np

from ._display import Display
from ._errors import EngineError, InputError
from ._scratch import Scratch
from ._sources import FunctionSource
from ._types import Embed

ENGINE = Path(__file__).parent / "engine" / "engine.js"

# Every answer is on disk as soon as it is given, so an engine that is busy learning can be killed after this long.
GRACE_SECONDS = 2

# An interrupt is heard within this time.
WAKE_SECONDS = 0.1

# This advice is for the command line. The call's journal adds its own, if it holds any answer.
_GOING_ON = re.compile(r"\s*(The answers so far are saved\.|Run the same command to go on\.)")


def run(
    request: dict[str, Any], scratch: Scratch, display: Display, source: FunctionSource | None, embed: Embed | None
) -> tuple[dict[str, Any], str]:
    """Give the job's result and its text for a person."""
    with tempfile.TemporaryFile() as log:
        with _started(scratch, log) as (to_engine, from_engine):
            _send(to_engine, request)
            for line in from_engine:
                event = json.loads(line)
                if event["event"] == "result":
                    return event["result"], event["prose"]
                if event["event"] == "error":
                    text = _GOING_ON.sub("", event["text"])
                    raise InputError(text, event.get("option")) if event["isInput"] else EngineError(text)
                if event["event"] == "ask" and source:
                    for number, label in source.answers(event["questions"], event["columns"]):
                        _send(to_engine, {"id": number, "label": label})
                        display.count_answer()
                elif event["event"] == "embed" and embed:
                    _send(to_engine, {"id": event["id"], "vectors": _encoded(embed, event["texts"])})
                else:
                    display.show(event["event"], event["text"])
        log.seek(0)
        said = log.read()[-2000:].decode(errors="replace")
    raise EngineError(f"The engine ended before its work was done.\n{said}".strip())


@contextlib.contextmanager
def _started(scratch: Scratch, log: IO[bytes]) -> Iterator[tuple[IO[bytes], Iterator[bytes]]]:
    command = [
        deno.find_deno_bin(),
        "run",
        "--allow-all",
        "--no-config",
        "--no-lock",
        "--no-remote",
        "--quiet",
        str(ENGINE),
        scratch.folder,
    ]
    # The engine's own temporary files go with the call's, so that they are removed even if it is killed.
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch.folder)
    environment = {**os.environ, **temporary, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    # In a session of its own, it does not get the terminal's Ctrl-C. It ends with this process.
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=environment,
        start_new_session=True,
        pass_fds=scratch.descriptors,
    )
    assert process.stdin and process.stdout
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(process.stdout, lines), name="fewlabel-engine", daemon=True).start()
    try:
        yield process.stdin, _whole_lines(lines)
    finally:
        try:
            # Its input stays open meanwhile, since the end of that tells the engine that this process was killed.
            _send(process.stdin, {"stop": True})
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
        finally:
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                process.stdin.close()


def _read(from_engine: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    """A thread that waits on a pipe hears no interrupt once polars is imported, so the caller's thread must not."""
    try:
        with from_engine:
            for line in from_engine:
                lines.put(line)
    finally:
        lines.put(b"")


def _whole_lines(lines: queue.SimpleQueue[bytes]) -> Iterator[bytes]:
    while True:
        try:
            line = lines.get(timeout=WAKE_SECONDS)
        except queue.Empty:
            continue
        if not line.endswith(b"\n"):
            return
        yield line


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
