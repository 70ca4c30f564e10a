"""A big table, a few labels: out comes a rule you can read, with a guarantee on how often it is wrong.

>>> result = fewlabel.ask(df, text="message", source=my_llm, budget=100)
>>> df["topic"] = result.rule.predict(df)
"""

from typing import TYPE_CHECKING, Any

from ._errors import EngineError, FewlabelWarning, InputError
from ._jobs import ask, audit, count, label, learn, verify
from ._results import (
    AuditResult,
    Certificate,
    Claim,
    CountResult,
    Estimate,
    LabelResult,
    RuleResult,
    Share,
    Verification,
)
from ._rule import Rule, load

if TYPE_CHECKING:
    from ._classifier import Classifier as Classifier

__all__ = [
    "AuditResult",
    "Certificate",
    "Claim",
    "CountResult",
    "EngineError",
    "Estimate",
    "FewlabelWarning",
    "InputError",
    "LabelResult",
    "Rule",
    "RuleResult",
    "Share",
    "Verification",
    "ask",
    "audit",
    "count",
    "label",
    "learn",
    "load",
    "verify",
]


def __getattr__(name: str) -> Any:
    # scikit-learn is optional and slow to import, so it is loaded only for the classifier.
    if name != "Classifier":
        raise AttributeError(f"module 'fewlabel' has no attribute {name!r}")
    from ._classifier import Classifier

    return Classifier
