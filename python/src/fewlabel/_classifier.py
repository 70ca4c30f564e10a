"""fewlabel as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._errors import InputError
from ._features import columns_of, has_names, renamed, roles_of
from ._frames import Frame
from ._labels import LabelType
from ._predictions import Predictions, Scores
from ._request import Request
from ._rule import Rule
from ._targets import are_labelled, classes_among, labels_of, marker_in, names_for
from ._types import Embed, Label

_LABEL = "fewlabel label"


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that learns from the unlabeled rows too.

    >>> fewlabel.Classifier(text="message", embed="Xenova/all-MiniLM-L6-v2").fit(df, df["topic"]).predict_proba(later)

    X is a DataFrame, a list or series of texts, a list of dicts, or a dense array. If no column is named in `text`,
    `categories` or `numbers`, all are read: strings as text, numbers as numbers, and the rest as categories.

    A row is unlabeled if its y is None, NaN or `unlabelled`. By default that is -1, as in scikit-learn's semi-supervised
    estimators, unless -1 is one of only two labels or there are lower ones. Pass None if it is a class.

    `classes` lists the labels, or maps each to a sentence that describes it. A class that is described needs no labelled row.

    After `fit`, `rule_` is the rule or the model, and `classes_` holds the labels.
    """

    def __init__(
        self,
        *,
        text: str | Sequence[str] | None = None,
        categories: str | Sequence[str] | None = None,
        numbers: str | Sequence[str] | None = None,
        classes: Sequence[Label] | Mapping[Any, str] | None = None,
        form: Literal["model", "rule"] = "model",
        max_tokens: int | None = None,
        embed: Embed | str | None = None,
        unlabelled: Label = "auto",
        seed: int = 0,
    ) -> None:
        self.text = text
        self.categories = categories
        self.numbers = numbers
        self.classes = classes
        self.form = form
        self.max_tokens = max_tokens
        self.embed = embed
        self.unlabelled = unlabelled
        self.seed = seed

    def fit(self, X: Any, y: Any) -> "Classifier":
        """Learn from all the rows of X, and the labels that y has."""
        columns, labels = columns_of(X), labels_of(y)
        named = {"text": self.text, "categories": self.categories, "numbers": self.numbers}
        inputs: dict[str, Any] = {role: _names(one, list(columns)) for role, one in named.items() if one is not None}
        wanted = [name for names in inputs.values() for name in names]
        if not has_names(X) and len(wanted) == len(columns) == 1:
            columns = renamed(columns, wanted, type(self).__name__)
        rows = len(next(iter(columns.values()), []))
        if len(labels) != rows:
            raise InputError(f"X has {rows} rows and y has {len(labels)}. Give None for a row with no label.")
        declared = [] if self.classes is None else list(self.classes)
        marker = None if -1 in declared else marker_in(labels, self.unlabelled, warns=True)
        known = are_labelled(labels, marker)
        if not known.any() and not declared:
            raise InputError("Input y contains NaN or no label in every row. Label a few, or describe the `classes`.")
        classes = classes_among([*labels[known], *declared], None if declared else y)
        names = dict(zip(classes.astype(object), names_for(classes), strict=True))
        column = pa.array(
            [names[label] if has else None for label, has in zip(labels, known, strict=True)], pa.string()
        )
        described = isinstance(self.classes, Mapping) and {names[key]: text for key, text in self.classes.items()}
        settings = {"form": self.form, "max_tokens": self.max_tokens, "embed": self.embed, "seed": self.seed}
        # Declared classes are read as they stand, even one that is called "NA".
        taught = {"label": _LABEL, "classes": list(names.values()), "descriptions": described or None}
        with Request("fit", {**(inputs or roles_of(X, columns)), **taught, **settings}) as request:
            request.add_table(pa.table({**columns, _LABEL: column}), request.columns)
            text = request.run(shows_notes=False)[0]["rule"]

        self.rule_ = Rule(text, LabelType.of_values(names), request.embed)
        self.classes_, self.n_features_in_ = classes, len(columns)
        self._marker, self._columns, self._has_names = marker, list(columns), has_names(X)
        self._place_of = {name: place for place, name in enumerate(names.values())}
        self.__dict__.pop("feature_names_in_", None)
        if self._has_names and all(isinstance(name, str) for name in getattr(X, "column_names", X.columns)):
            self.feature_names_in_ = np.array(self._columns, dtype=object)
        return self

    def predict(self, X: Any) -> Any:
        """Give each row's label."""
        found = self._predictions(X, None)
        return self.classes_[self._places_of(found)[found.places]]

    @available_if(lambda self: self.form == "model")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Give each row's chance of each class, in the order of `classes_`."""
        return self._by_class(self._predictions(X, "chances"), 0)

    def decision_function(self, X: Any) -> Any:
        """Give each row's points for each class. With two classes, give the lead of the second."""
        found = self._predictions(X, "points")
        # A declared class that the rule does not know is never predicted.
        points = self._by_class(found, found.scores.min(axis=1, keepdims=True) - 1)
        # A rule's points are whole numbers and often tie, so the class that it chose is put just ahead.
        points[np.arange(len(points)), self._places_of(found)[found.places]] += 1e-6 * (self.form == "rule")
        return points[:, 1] - points[:, 0] if len(self.classes_) == 2 else points

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Give the accuracy on those rows that have a label."""
        predicted, labels = self.predict(X), labels_of(y)
        if len(labels) != len(predicted):
            raise InputError(f"X has {len(predicted)} rows and y has {len(labels)}. Give a y for each row.")
        # The rows that it was fitted to may all have had a label.
        is_unknown = self.unlabelled == "auto" and self._marker is None and -1 not in self.classes_.tolist()
        known = are_labelled(labels, -1 if is_unknown else self._marker)
        if not known.any():
            raise InputError("No row of y has a label to score. To cross-validate, use `fewlabel.LabelledKFold`.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(np.average(predicted[known].astype(object) == labels[known], weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags

    def _predictions(self, X: Any, scores: Scores | None) -> Predictions:
        check_is_fitted(self)
        if self._has_names and has_names(X):
            return self.rule_._predictions(Frame(X, self.rule_._columns), abstain=False, scores=scores)
        columns = columns_of(X)
        # A list of texts will do for a rule that reads one column of a wider frame.
        is_lone = self._has_names and len(columns) == len(self.rule_._columns) == 1
        columns = renamed(columns, self.rule_._columns if is_lone else self._columns, type(self).__name__)
        return self.rule_._predictions(Frame(pa.table(columns)), abstain=False, scores=scores)

    def _places_of(self, found: Predictions) -> Any:
        return np.array([self._place_of[name] for name in found.classes])

    def _by_class(self, found: Predictions, otherwise: Any) -> Any:
        by_class = np.zeros((len(found.scores), len(self.classes_))) + otherwise
        by_class[:, self._places_of(found)] = found.scores
        return by_class


def _names(given: Any, columns: list[str]) -> list[str]:
    """An array's columns may be named by their places."""
    listed = [given] if isinstance(given, (str, int)) else list(given)
    return [f"x{one}" if f"x{one}" in columns and str(one) not in columns else str(one) for one in listed]
