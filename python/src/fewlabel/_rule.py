"""A learned rule or model."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from typing_extensions import Unpack

from ._encoder import NamedEncoder, embed_from
from ._errors import InputError
from ._files import read_bytes, write_text
from ._frames import Frame
from ._labels import LabelType
from ._predictions import Predictions, Scores, predictions
from ._request import Request
from ._types import Embed
from .options import ApplyOptions

# A rule's file may hold fields of its user's own. This one says that the classes' names stand for numbers or booleans.
_TYPE_FIELD = "classType"


class Rule:
    """A rule or a model. Get one from `learn`, `ask`, `label` or `load`. Printed, it shows itself for a person."""

    def __init__(self, text: str, labels: LabelType | None = None, embed: Embed | None = None) -> None:
        self._text = text
        fields = json.loads(text)
        cutoff = fields["kind"] == "cutoff"
        self._names: list[str] = (
            list(dict.fromkeys([fields["below"], fields["above"]]))
            if cutoff
            else [one["name"] for one in fields["classes"]]
        )
        self._has_tags = fields.get("combine") == "each"
        inputs = [column for role in ("text", "categories", "numbers") for column in fields.get(role, [])]
        encoder = fields.get("encoder", {}) if fields["kind"] == "model" else {}
        vectors, self._encoder_name = encoder.get("column"), encoder.get("name")
        self._columns: list[str] = [fields["column"]] if cutoff else [*inputs, *([vectors] if vectors else [])]
        self._saved_kind = str(fields.get(_TYPE_FIELD, "text"))
        self._labels = (labels or LabelType(self._saved_kind)).fitting(self._names)
        self._embed = embed if self._encoder_name else None
        self._shown: str | None = None
        # The certificate of its latest audit with a target says how many attempts it has spent.
        self._latest_certificate: dict[str, Any] | None = None

    @property
    def classes(self) -> list[Any]:
        """The labels that it can give."""
        return self._labels.labels(self._names)

    def predict(self, table: Any, *, abstain: bool | None = None, embed: Embed | str | None = None) -> Any:
        """Give each row's label, as a series of the table's own library that lines up with it.

        With `abstain`, a row is left blank if it holds nothing that the rule knows, or is a close call. That is the
        default for a rule that was certified abstaining.
        """
        frame = Frame(table, self._columns)
        classes, places, _ = self._predictions(frame, abstain, embed=embed)
        return frame.labels("prediction", classes, places, self._labels)

    def apply(self, table: Any, **options: Unpack[ApplyOptions]) -> Any:
        """Give a copy of the table with a column `prediction`, and any that `explain`, `margin` or `probability` add."""
        with self._request("apply", options) as request:
            frame = request.add_table(table)
            out = request.file("out", "out.parquet", "the result")
            names = request.run(shows_notes=False)[0]["columns"]
            columns = [frame.read(out, name, None if at else self._labels) for at, name in enumerate(names)]
        return frame.with_columns(columns, names)

    def check(self, table: Any) -> bool:
        """Say whether a table still looks like the one that the rule was learned on, and print what has moved if not."""
        with self._request("check", {}) as request:
            request.add_table(table, self._columns)
            result, prose = request.run()
        if result["shifted"]:
            print(prose)
        return not result["shifted"]

    def export(
        self,
        to: Literal["js", "python", "duckdb", "postgres", "spark"],
        *,
        table: str | None = None,
        column: str | None = None,
        abstain: bool | None = None,
    ) -> str:
        """Give the rule as a function or a query. A query reads `table` and adds `column`."""
        with self._request("export", {"to": to, "table": table, "column": column, "abstain": abstain}) as request:
            return str(request.run()[0]["program"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a file that `load` and the command line read. A crash leaves the old file or the new one."""
        write_text(path, self._file_text())

    def __repr__(self) -> str:
        if self._shown is None:
            with self._request("show", {}) as request:
                self._shown = request.run()[1]
        return self._shown

    def _encoder(self) -> Embed | None:
        """Give the encoder that it was learned or loaded with, or else a copy of the one that it names."""
        return self._embed or (self._encoder_name and NamedEncoder.kept(self._encoder_name))

    def _predictions(
        self, frame: Frame, abstain: bool | None, scores: Scores | None = None, embed: Embed | str | None = None
    ) -> Predictions:
        if not isinstance(abstain, (bool, np.bool_, type(None))):
            raise InputError(f"`abstain` cannot be {abstain!r:.80}. Give True or False.", "abstain")
        abstain = None if abstain is None else bool(abstain)
        return predictions(self._text, frame, self._columns, embed or self._encoder(), abstain, scores)

    def _file_text(self) -> str:
        if self._labels.kind == self._saved_kind:
            return self._text
        if _TYPE_FIELD in json.loads(self._text):
            return json.dumps({**json.loads(self._text), _TYPE_FIELD: self._labels.kind})
        return self._text.replace("{", f'{{\n  "{_TYPE_FIELD}": "{self._labels.kind}",', 1)

    @contextlib.contextmanager
    def _request(self, job: str, options: Any) -> Iterator[Request]:
        embed = options.get("embed") or (self._encoder() if job in ("apply", "audit", "verify") else None)
        text = self._file_text()
        if job == "audit" and self._latest_certificate is not None:
            text = json.dumps({**json.loads(text), "certificate": self._latest_certificate})
        with Request(job, {**options, "embed": embed}) as request:
            request.file("rule", "rule.json", "the rule").write_bytes(text.encode())
            yield request

    def _audited(self, text: str, had_target: bool, embed: Embed | None) -> "Rule":
        """Give the rule that an audit gave back, and remember the attempt in both."""
        if had_target:
            self._latest_certificate = json.loads(text).get("certificate", self._latest_certificate)
        audited = Rule(text, self._labels, embed)
        audited._latest_certificate = self._latest_certificate
        return audited


def load(path: str | os.PathLike[str], *, embed: Embed | str | None = None) -> Rule:
    """Read a rule or a model from its file.

    A model that was learned with an encoder needs the same one as `embed`, unless that has a name and is already here.
    """
    with Request("show", {}) as request:
        request.file("rule", "rule.json", os.fspath(path)).write_bytes(read_bytes(path))
        text = request.run()[0]["rule"]
    return Rule(text, embed=embed_from({"embed": embed}))
