"""Takes the X of scikit-learn in any of its forms, and gives it the columns that a rule reads."""

from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
from sklearn.utils.validation import check_array

from ._columns import arrow_of, arrow_of_cells
from ._errors import InputError
from ._frames import Frame
from ._labels import is_blank

_RESHAPE = "Reshape your data with X.reshape(-1, 1) if it has one feature, or X.reshape(1, -1) if it is one row."


def has_names(X: Any) -> bool:
    """Whether X is a frame, and so names its own columns."""
    return isinstance(nw.from_native(X, eager_only=True, pass_through=True), nw.DataFrame)


def columns_of(X: Any) -> dict[str, Any]:
    """Give X as Arrow columns. Those of an array are x0, x1 and so on, and a list of texts is the one column `text`."""
    if has_names(X):
        return Frame(X).arrow_columns()
    series = nw.from_native(X, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        return _one_column(series.name if isinstance(series.name, str) and series.name else "text", arrow_of(series))
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass the texts themselves, with no vectoriser before the classifier.")
    if isinstance(X, (str, bytes, dict)) or X is None:
        raise InputError(f"X is a {type(X).__name__}. Pass a list of texts, an array or a DataFrame.")
    rows = X if hasattr(X, "__array__") else list(X)
    if isinstance(rows, list) and all(isinstance(row, (str, bytes)) or is_blank(row) for row in rows):
        return _one_column("text", arrow_of_cells(rows))
    if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return {str(name): arrow_of_cells([row.get(name) for row in rows]) for name in names}
    cells = np.array(rows, dtype=object) if isinstance(rows, list) else np.asanyarray(rows)
    if cells.ndim == 1:
        if any(isinstance(cell, (list, tuple, np.ndarray)) for cell in cells):
            raise InputError("The rows of X differ in length. Give each the same columns, with None for a blank.")
        return _one_column("text", arrow_of_cells(cells))
    check_array(cells, dtype=None, ensure_all_finite=False)
    # A matrix would keep two dimensions in each column, and a masked cell is a blank one.
    cells = cells.astype(object).filled(np.nan) if np.ma.isMaskedArray(cells) else np.asarray(cells)  # type: ignore[attr-defined]
    return {f"x{at}": arrow_of_cells(column) for at, column in enumerate(cells.T)}


def _one_column(name: str, column: Any) -> dict[str, Any]:
    if len(column) == 0:
        raise InputError("X has no rows. Pass at least one.")
    if name == "text" and _is_number(column):
        raise InputError(f"X has one dimension, and holds no text. {_RESHAPE}")
    return {name: column}


def _is_number(column: Any) -> bool:
    return bool(
        pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    )


def roles_of(X: Any, columns: dict[str, Any]) -> dict[str, list[str]]:
    """Read texts as text, numbers as numbers, and all else as categories. So is a column that a frame calls a category."""
    frame = nw.from_native(X, pass_through=True, allow_series=True)
    schema = frame.schema if isinstance(frame, nw.DataFrame) else {}
    declared = {str(name) for name, dtype in schema.items() if dtype in (nw.Categorical, nw.Enum)}
    roles: dict[str, list[str]] = {"text": [], "categories": [], "numbers": []}
    for name, column in columns.items():
        is_text = str(column.type) in ("string", "large_string", "string_view")
        role = "categories" if name in declared else "numbers" if _is_number(column) else "text" if is_text else None
        roles[role or "categories"].append(name)
    return roles


def renamed(columns: dict[str, Any], names: Sequence[str], estimator: str) -> dict[str, Any]:
    """Give columns the names that they had at the fit, by their places."""
    if len(columns) != len(names):
        raise InputError(f"X has {len(columns)} features, but {estimator} is expecting {len(names)} features as input.")
    return dict(zip(names, columns.values(), strict=True))
