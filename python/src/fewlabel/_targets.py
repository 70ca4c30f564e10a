"""Takes the y of scikit-learn, in which some rows have no label."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator, StratifiedKFold
from sklearn.utils.validation import column_or_1d

from ._columns import text_of
from ._errors import FewlabelWarning, InputError
from ._labels import is_blank, kind_of, name_of

# Few labels is the usual case, so a marker on fewer of the rows than this may well be a class.
LEAST_UNLABELLED_SHARE = 0.8


def labels_of(y: Any) -> Any:
    """Give y as one array of objects. NumPy would turn a list's None, NaN or -1 among texts into a text."""
    if y is None:
        raise InputError("The classifier requires y to be passed, but the target y is None.")
    labels = np.array(y, dtype=object) if isinstance(y, (list, tuple)) else np.asarray(y)
    return column_or_1d(labels, warn=True).astype(object)


def _is_missing(label: Any) -> bool:
    return is_blank(label) or (isinstance(label, (str, bytes)) and not label.strip())


def marker_in(labels: Any, unlabelled: Any, warns: bool = False) -> Any:
    """Give the label that stands for none. It is None if there is no such label."""
    if not (isinstance(unlabelled, str) and unlabelled == "auto"):
        return unlabelled
    distinct = {label for label in labels if not _is_missing(label)}
    marker = next((one for one in (-1, "-1") if one in distinct), None)
    others = distinct - {marker}
    # It is a class beside one other, as among -1 and 1, and on a scale that goes below it.
    if len(others) < 2 or any(kind_of(one) in ("integer", "float") and one < 0 for one in others):
        return None
    share = np.mean([not is_blank(label) and label == marker for label in labels])
    if warns and marker is not None and share < LEAST_UNLABELLED_SHARE:
        warnings.warn(
            f"The {share:.0%} of rows whose y is -1 are taken to have no label, as in scikit-learn. "
            "Pass `unlabelled=None` if -1 is a class, or `unlabelled=-1` if it is not.",
            FewlabelWarning,
            stacklevel=3,
        )
    return marker


def are_labelled(labels: Any, marker: Any) -> Any:
    """Say which rows have a label."""
    return np.array([not _is_missing(label) and label != marker for label in labels], dtype=bool)


def classes_among(labels: Any, like: Any) -> Any:
    """Give the distinct labels in order, as an array of the type that y had. Refuses a y that holds measurements."""
    try:
        classes = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    except TypeError:
        raise InputError("Unknown label type: y must hold one text, number or boolean for each row.") from None
    floats = [label for label in classes if kind_of(label) == "float"]
    if not np.isfinite(floats).all():
        raise InputError("Input y contains infinity, which is no class.")
    # Ratings in halves are classes, and each is then the label of several rows.
    if not all(float(label).is_integer() for label in floats) and 2 * len(classes) > len(labels):
        raise InputError("Unknown label type: y is continuous. Cut it into classes, as with `pandas.cut`.")
    dtype = getattr(like, "dtype", None)
    is_uniform = len({kind_of(label) for label in classes}) == 1 and kind_of(classes[0]) not in ("text", None)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return np.array(classes, dtype=dtype)
    return np.array(classes) if is_uniform else np.array(classes, dtype=object)


def names_for(classes: Any) -> list[str]:
    """Give each class a name of its own, which the engine will neither trim nor take for another's."""
    names: list[str] = []
    for label in classes.astype(object):
        name = (text_of(label if kind_of(label) in ("text", None) else name_of(label, "y")) or "").strip()
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


class LabelledKFold(BaseCrossValidator):  # type: ignore[misc]
    """Stratified folds that test only on rows with a label, and train on all the other rows.

    >>> cross_val_score(fewlabel.Classifier(), X, y, cv=fewlabel.LabelledKFold(5), scoring="accuracy")

    `unlabelled` is as for `Classifier`.
    """

    def __init__(self, n_splits: int = 5, *, unlabelled: Any = "auto", seed: int = 0) -> None:
        self.n_splits = n_splits
        self.unlabelled = unlabelled
        self.seed = seed

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Give the number of folds."""
        return self.n_splits

    def _iter_test_indices(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Any]:
        labels = labels_of(y)
        (rows,) = np.nonzero(are_labelled(labels, marker_in(labels, self.unlabelled)))
        folds = StratifiedKFold(self.n_splits, shuffle=True, random_state=self.seed)
        return (rows[test] for _, test in folds.split(rows, [repr(label) for label in labels[rows]]))
