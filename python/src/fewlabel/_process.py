"""The engine is a child process that speaks JSON lines over its standard streams. It is kept from one call to the next."""

import atexit
import contextlib
import functools
import importlib.metadata
import json
import os
import queue
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import IO, Any

import deno

from ._errors import EngineError
from ._scratch import Scratch

ENGINE = Path(__file__).parent / "engine" / "engine.js"

# Every answer is on disk as soon as it is given, so an engine that is busy learning can be killed after this long.
GRACE_SECONDS = 2

# An interrupt is heard within this time.
WAKE_SECONDS = 0.1

# Each thread that calls at the same time has an engine of its own, and so many of those are kept afterwards.
MOST_IDLE = 4

RULES_KEPT = 16

# Linux pipes hold this much, so one read takes all that is there.
CHUNK_BYTES = 1 << 16


@functools.cache
def _runtime() -> str:
    """Find Deno by its own package's files, since the package looks only in the environment that is running."""
    files = importlib.metadata.files("deno") or []
    found = (Path(str(file.locate())) for file in files if file.name in ("deno", "deno.exe"))
    return str(next((path for path in found if path.is_file()), None) or deno.find_deno_bin())


def named_authorities() -> str | None:
    """Give the file of certificate authorities, from either variable that Python's own tools name it in."""
    return os.environ.get("SSL_CERT_FILE") or os.environ.get("REQUESTS_CA_BUNDLE")


def _surroundings() -> dict[str, str]:
    """Give all that an engine takes from this process when it starts."""
    environment = {**os.environ, "TMPDIR": tempfile.gettempdir()}
    if authorities := named_authorities():
        environment.setdefault("NODE_EXTRA_CA_CERTS", authorities)
    return environment


class Engine:
    """One child process, which does one job at a time."""

    def __init__(self) -> None:
        self.surroundings = _surroundings()
        self.scratch = Scratch()
        self._rules: list[str] = []
        self._rules_sent = 0
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        folder = str(self.scratch.folder)
        # The engine's own temporary files go in that folder, so that they are removed even if it is killed.
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)
        flags = ["--allow-all", "--no-config", "--no-lock", "--no-remote", "--quiet"]
        # In a session of its own, it does not get the terminal's Ctrl-C. It ends with this process.
        self._process = subprocess.Popen(
            [_runtime(), "run", *flags, str(ENGINE), folder],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=self.scratch.folder.parent,
            env={**self.surroundings, **temporary, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
            start_new_session=True,
            pass_fds=self.scratch.descriptors,
        )
        _running.add(self)
        arguments = (self._process.stdout, self._lines)
        threading.Thread(target=_read, args=arguments, name="fewlabel-engine", daemon=True).start()

    @property
    def is_alive(self) -> bool:
        """Whether it can take a job."""
        return self._process.poll() is None and self._lines.empty() and self.scratch.folder.is_dir()

    def send(self, message: dict[str, Any]) -> None:
        """Send a message. If the engine has died, the end of its output says so."""
        assert self._process.stdin
        unsent = memoryview(json.dumps(message).encode() + b"\n")
        with contextlib.suppress(OSError):
            while unsent:
                unsent = unsent[self._process.stdin.write(unsent) :]

    def receive(self) -> dict[str, Any]:
        """Wait for the next event."""
        while True:
            with contextlib.suppress(queue.Empty):
                line = self._lines.get(timeout=WAKE_SECONDS)
                break
        if line:
            return dict(json.loads(line))
        self._log.seek(0)
        said = self._log.read()[-2000:].decode(errors="replace")
        raise EngineEnded(f"The engine ended before its work was done.\n{said}".strip())

    def slot_for(self, rule: str) -> dict[str, Any]:
        """Name a rule in a request. Its text is sent only if the engine does not hold it."""
        if rule in self._rules:
            return {"slot": self._rules.index(rule)}
        slot, self._rules_sent = self._rules_sent % RULES_KEPT, self._rules_sent + 1
        self._rules[slot : slot + 1] = [rule]
        return {"slot": slot, "text": rule}

    def close(self) -> None:
        """End it, and remove its files."""
        try:
            # Its input stays open meanwhile, since the end of that tells the engine that this process was killed.
            self.send({"stop": True})
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)
        finally:
            self.kill()

    def kill(self) -> None:
        """End it at once, and remove its files."""
        self._process.kill()
        self._process.wait()
        self._let_go()
        self.scratch.remove()

    def disown(self) -> None:
        """Leave it to the process that this one was forked from."""
        self._let_go()
        self.scratch.let_go()
        assert self._process.stdout
        self._process.stdout.close()
        # Without this, Python would warn of a child that this process never had.
        self._process.returncode = 0

    def _let_go(self) -> None:
        assert self._process.stdin
        _running.discard(self)
        self._process.stdin.close()
        self._log.close()


class EngineEnded(EngineError):
    """The process died."""


def _read(from_engine: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    """A thread that waits on a pipe hears no interrupt once polars is imported, so the caller's thread must not.

    The stream has no buffer, since a fork would inherit a buffer's lock from this thread, and never get it back.
    """
    pieces: list[bytes] = []
    with contextlib.suppress(OSError, ValueError), from_engine:
        while chunk := from_engine.read(CHUNK_BYTES):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                lines.put(b"".join([*pieces, end]))
                pieces.clear()
            pieces.append(rest)
    lines.put(b"")


# Each operation on these is atomic, so they need no lock, which a fork could inherit while it was held.
_idle: list[Engine] = []
_running: set[Engine] = set()


def take_engine(needs_surroundings: bool = True) -> Engine:
    """Give an engine that nobody else is using. One that only predicts reads nothing from its surroundings."""
    while True:
        try:
            engine = _idle.pop()
        except IndexError:
            return Engine()
        if engine.is_alive and not (needs_surroundings and engine.surroundings != _surroundings()):
            return engine
        engine.kill()


def keep_engine(engine: Engine) -> None:
    """Keep an engine that has finished its job, for the next one."""
    if len(_idle) < MOST_IDLE:
        _idle.append(engine)
    else:
        engine.kill()


@atexit.register
def _end_all() -> None:
    for engine in list(_running):
        engine.kill()


def _after_fork() -> None:
    _idle.clear()
    for engine in list(_running):
        engine.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
