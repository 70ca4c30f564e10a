"""fewlabel as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ._errors import InputError
from ._jobs import learn
from ._labels import is_blank
from ._types import Embed, Label

_LABEL = "fewlabel label"


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that learns from the unlabeled rows too.

    >>> fewlabel.Classifier(text="message").fit(df, df["topic"]).predict(later)

    X is a DataFrame, a list or series of texts, or a dense array of numbers. If no column is named in `text`, `categories`
    or `numbers`, all are read: strings as text, numbers as numbers, and the rest as categories.

    A row is unlabeled if its y is None, NaN or `unlabelled`. That is -1, as in scikit-learn's semi-supervised estimators,
    so pass `unlabelled=None` if -1 is one of three or more classes.

    After `fit`, `rule_` is the rule or the model, and `classes_` holds the labels.
    """

    def __init__(
        self,
        *,
        text: str | Sequence[str] | None = None,
        categories: str | Sequence[str] | None = None,
        numbers: str | Sequence[str] | None = None,
        form: Literal["model", "rule"] = "model",
        max_tokens: int | None = None,
        embed: Embed | None = None,
        unlabelled: Label = -1,
        seed: int = 0,
    ) -> None:
        self.text = text
        self.categories = categories
        self.numbers = numbers
        self.form = form
        self.max_tokens = max_tokens
        self.embed = embed
        self.unlabelled = unlabelled
        self.seed = seed

    def fit(self, X: Any, y: Any) -> "Classifier":
        """Learn from all the rows of X, and the labels that y has."""
        frame, given = _frame_of(X), np.asarray(y).ravel()
        labels = np.asarray(y, dtype=object).ravel()
        if len(labels) != len(frame):
            raise InputError(f"X has {len(frame)} rows and y has {len(labels)}. Give None for a row with no label.")
        distinct = {label for label in labels if not is_blank(label)}
        # With one other class or none, the marker must itself be a class, as it is among -1 and 1.
        self._marker = self.unlabelled if len(distinct - {self.unlabelled}) > 1 else None
        classes = sorted(distinct - {self._marker})
        self.classes_ = np.array(
            classes, dtype=object if given.dtype.kind in "OU" and isinstance(next(iter(classes), 0), str) else None
        )
        self.n_features_in_ = len(frame.columns)
        known = [label if has_one else None for label, has_one in zip(labels, self._is_labelled(labels), strict=True)]
        column = nw.new_series(_LABEL, known, backend=frame.implementation)
        named = {"text": self.text, "categories": self.categories, "numbers": self.numbers}
        inputs = named if any(one is not None for one in named.values()) else _roles(frame)
        settings: Any = {"form": self.form, "max_tokens": self.max_tokens, "embed": self.embed, "seed": self.seed}
        # Declared classes are read as they stand, even one that is called "NA".
        table = frame.with_columns(column).to_native()
        self.rule_ = learn(table, label=_LABEL, classes=classes, **inputs, **settings).rule
        return self

    def predict(self, X: Any) -> Any:
        """Give each row's label."""
        check_is_fitted(self)
        labels = nw.from_native(self.rule_.predict(_frame_of(X).to_native()), series_only=True).to_list()
        return np.array(labels, dtype=self.classes_.dtype)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Give the accuracy on those rows that have a label."""
        predicted, labels = self.predict(X), np.asarray(y, dtype=object).ravel()
        known = self._is_labelled(labels)
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(np.average(predicted[known] == labels[known], weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags

    def _is_labelled(self, labels: Any) -> Any:
        return np.array([not is_blank(label) and label != self._marker for label in labels], dtype=bool)


def _frame_of(X: Any) -> Any:
    frame = nw.from_native(X, eager_only=True, pass_through=True)
    if isinstance(frame, nw.DataFrame):
        return frame
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass the texts themselves, with no vectoriser before the classifier.")
    cells = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    columns = {"text": cells} if cells.ndim == 1 else {f"x{at}": column for at, column in enumerate(cells.T)}
    return nw.from_native(pa.table({name: pa.array(column, from_pandas=True) for name, column in columns.items()}))


def _roles(frame: Any) -> Any:
    roles: dict[str, list[str]] = {"text": [], "categories": [], "numbers": []}
    for name, dtype in frame.schema.items():
        roles["numbers" if dtype.is_numeric() else "text" if dtype == nw.String else "categories"].append(str(name))
    return roles
