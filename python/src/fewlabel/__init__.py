"""A big table, a few labels: out comes a rule you can read, with a guarantee on how often it is wrong.

>>> result = fewlabel.ask(df, text="message", source=my_llm, budget=100)
>>> df["topic"] = result.rule.predict(df)
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._errors import EngineError, FewlabelWarning, InputError
from ._jobs import ask, audit, count, diff, label, learn, verify
from ._matching import Matcher, MatchResult, deduplicate, match
from ._results import (
    AuditResult,
    Certificate,
    Claim,
    CountResult,
    DiffResult,
    Estimate,
    LabelResult,
    RuleResult,
    Share,
    Verification,
)
from ._rule import Rule, load

if TYPE_CHECKING:
    from ._classifier import Classifier as Classifier
    from ._targets import LabelledKFold as LabelledKFold

__all__ = [
    "AuditResult",
    "Certificate",
    "Claim",
    "CountResult",
    "DiffResult",
    "EngineError",
    "Estimate",
    "FewlabelWarning",
    "InputError",
    "LabelResult",
    "MatchResult",
    "Matcher",
    "Rule",
    "RuleResult",
    "Share",
    "Verification",
    "ask",
    "audit",
    "count",
    "deduplicate",
    "diff",
    "label",
    "learn",
    "load",
    "match",
    "verify",
]


def __getattr__(name: str) -> Any:
    # scikit-learn is optional and slow to import, so it is loaded only for these.
    module = {"Classifier": "._classifier", "LabelledKFold": "._targets"}.get(name)
    if module is None:
        raise AttributeError(f"module 'fewlabel' has no attribute {name!r}")
    return getattr(importlib.import_module(module, __name__), name)
