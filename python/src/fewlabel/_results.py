"""What the jobs give back. Each result shows itself as the command line would print it."""

import re
from dataclasses import dataclass, field, fields
from typing import Any, Generic, Literal, TypeVar

from ._labels import LabelType
from ._rule import Rule

Table = TypeVar("Table")
Part = TypeVar("Part")


@dataclass(frozen=True)
class Claim:
    """A metric, such as accuracy, with its bounds. `positive` is the class that it is about, if it is about one."""

    metric: str
    positive: Any
    target: float | None
    lower: float
    upper: float


@dataclass(frozen=True)
class Certificate:
    """The outcome of an audit: `claims` about `rows` rows as `source` labels them, from `draws` drawn at random.

    `verdict` is None if there was no target.
    """

    verdict: Literal["met", "missed", "undecided"] | None
    confidence: float
    scope: Literal["file", "population"]
    source: str
    claims: tuple[Claim, ...]
    draws: int
    rows: int


@dataclass(frozen=True)
class Estimate:
    """A rule's believed accuracy on new rows, with a range. Unlike a certificate, it is no guarantee."""

    accuracy: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Share:
    """A class's share of the rows, with a range that holds at the stated confidence."""

    label: Any
    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """What every job gives."""

    labels_used: int
    """The labels that were read, or the rows that were put to the source."""
    stop_reason: str
    journal: str | None
    """The file that holds the answers. Pass it as `journal` to go on from them."""
    warnings: tuple[str, ...]
    details: dict[str, Any] = field(repr=False)
    """All that the command line prints with `--json`."""
    summary: str = field(repr=False)
    """The result for a person."""

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False, eq=False)
class RuleResult(Result):
    """What `learn` and `ask` give. There is a certificate only if there was a target."""

    rule: Rule
    certificate: Certificate | None
    estimate: Estimate | None


@dataclass(frozen=True, repr=False, eq=False)
class LabelResult(Result, Generic[Table]):
    """What `label` gives. The certificate is about `table`, and not about `rule`, which is for later rows."""

    table: Table
    certificate: Certificate
    rule: Rule | None


@dataclass(frozen=True, repr=False, eq=False)
class AuditResult(Result):
    """What `audit` gives. `rule` carries the certificate, and is None after an audit of guesses."""

    certificate: Certificate
    rule: Rule | None


@dataclass(frozen=True, repr=False, eq=False)
class CountResult(Result):
    """What `count` gives. The largest class comes first."""

    shares: tuple[Share, ...]
    confidence: float


@dataclass(frozen=True, repr=False, eq=False)
class DiffResult(Result):
    """What `diff` gives. With a source, `better` is "old" or "new" if the answers show one to be."""

    changed_rows: int | None
    better: Literal["old", "new"] | None


@dataclass(frozen=True, repr=False, eq=False)
class Verification:
    """What `verify` gives. It is true only if the claim follows, and `faults` says why it does not."""

    follows: bool
    faults: tuple[str, ...]
    not_checked: tuple[str, ...]
    details: dict[str, Any]
    """All that the command line prints with `--json`."""
    summary: str

    def __bool__(self) -> bool:
        return self.follows

    def __repr__(self) -> str:
        return self.summary


def _made(kind: type[Part], found: dict[str, Any], **given: Any) -> Part:
    """Fill a dataclass from the engine's fields of the same names in camel case."""
    names = [one.name for one in fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: found.get(re.sub("_(.)", lambda match: match[1].upper(), name)) for name in names} | given)


def result_from(kind: type[Part], found: dict[str, Any], summary: str, labels: LabelType | None, **given: Any) -> Part:
    """Make a job's result from the engine's."""

    def label_of(name: str | None) -> Any:
        return name and (labels or LabelType()).fitting([name]).labels([name])[0]

    def certificate_from(one: dict[str, Any]) -> Certificate:
        claims = tuple(_made(Claim, claim, positive=label_of(claim.get("class"))) for claim in one["claims"])
        return _made(Certificate, one, claims=claims)

    parts = {
        "certificate": certificate_from(found["certificate"]) if "certificate" in found else None,
        "estimate": _made(Estimate, found["estimate"]) if "estimate" in found else None,
        "shares": tuple(_made(Share, share, label=label_of(share["class"])) for share in found.get("shares", [])),
        "warnings": tuple(found["warnings"]),
        "details": found,
        "summary": summary,
    }
    wanted = {one.name for one in fields(kind)}  # type: ignore[arg-type]
    return _made(kind, found, **{name: part for name, part in parts.items() if name in wanted}, **given)
