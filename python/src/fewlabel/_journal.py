"""The file of a call's answers. Only the caller knows that an earlier call asked the same, so each call begins its own."""

import contextlib
import itertools
import json
import os
import re
import sys
from pathlib import Path

from ._errors import EngineError, InputError


def columns_in(journal: str | os.PathLike[str]) -> set[str]:
    """Give the columns that identify rows in a journal. The engine reports a journal that cannot be read."""
    with contextlib.suppress(OSError, TypeError, ValueError, KeyError), open(journal, "rb") as lines:
        return {name for line in lines if line.startswith(b'{"type":"columns"') for name in json.loads(line)["columns"]}
    return set()


class Journal:
    """`is_new` says that this call made the file."""

    def __init__(self, path: str, is_new: bool = False) -> None:
        self.path = path
        self._is_new = is_new
        # The caller's function may change the working folder.
        self._file = Path(path).absolute()
        self._argument = f"`journal={json.dumps(path, ensure_ascii=False)}`"

    @staticmethod
    def begin(usual_name: str, rule: str | None) -> "Journal":
        """Take the first free one of NAME.labels.jsonl, NAME-2.labels.jsonl, and so on, named after `rule` if there is one."""
        name = usual_name if rule is None else re.sub(r"(?i)\.json$", "", rule)
        for number in itertools.count(1):
            stem = name if number == 1 else f"{name}-{number}"
            # The rule of that name is another job's, unless the caller named it.
            if os.path.lexists(f"{stem}.json") and (rule is None or number > 1):
                continue
            path = f"{stem}.labels.jsonl"
            try:
                # Only one of several threads or processes can create a file.
                Path(path).touch(exist_ok=False)
                break
            except FileExistsError:
                continue
            except OSError as error:
                remedy = "Name a file in a folder that exists and can be written, with `journal`."
                if rule is None:
                    raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}", "journal") from None
                raise InputError(
                    f"Cannot write the answers beside {rule}: {error.strerror}. Save the rule in another folder."
                ) from None
        return Journal(path, is_new=True)

    @property
    def rule_path(self) -> str:
        """Where the rule goes if the caller names no file for it."""
        return re.sub(r"(?i)(\.labels)?\.jsonl$", "", self.path) + ".json"

    def reworded(self, text: str) -> str:
        """The engine says how to go on at the command line, where a command finds its journal again. A call does not."""
        call = f"the call with {self._argument}"
        text = text.replace("Run it again with a larger one", f"Repeat {call} and a larger one")
        return text.replace("Run the same command", f"Repeat {call}")

    def with_advice(self, summary: str, stop_reason: str | None) -> str:
        """Give a result's text, with how to go on if the job ended early."""
        summary = self.reworded(summary)
        if stop_reason in ("budget", "stopped") and self._argument not in summary:
            return f"{summary}\nTo go on from these answers, pass {self._argument}."
        return summary

    def end_with(self, error: BaseException) -> None:
        """Say how to go on after an error, or remove a new journal that has nothing to go on from."""
        if not self._has_answer():
            if self._is_new:
                with contextlib.suppress(OSError):
                    self._file.unlink()
            return
        advice = f"The answers so far are saved. To go on from them, repeat the call with {self._argument}."
        if isinstance(error, InputError) and not self._is_new:
            return
        if isinstance(error, (InputError, EngineError)):
            error.args = (f"{error}\n{advice}",)
        elif sys.version_info >= (3, 11):
            error.add_note(advice)
        else:
            print(advice, file=sys.stderr, flush=True)

    def _has_answer(self) -> bool:
        try:
            with self._file.open("rb") as lines:
                return any(line.startswith(b'{"type":"answer"') for line in lines)
        except OSError:
            return False
