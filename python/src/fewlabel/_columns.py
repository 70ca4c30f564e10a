"""Turns a column of any type into one that Parquet holds and the engine reads as a user would."""

import contextlib
import datetime
import io
import json
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ._labels import is_blank

# These mean that Arrow has no type for some cells, or that Parquet has none for Arrow's.
NO_SUCH_TYPE = (pa.ArrowException, OverflowError, TypeError, ValueError)


def text_of(cell: Any) -> str | None:
    """Give a cell as text. A lone surrogate has no UTF-8, so it becomes a question mark."""
    if is_blank(cell):
        return None
    if isinstance(cell, (bytes, bytearray)):
        with contextlib.suppress(UnicodeDecodeError):
            return cell.decode()
    if isinstance(cell, (dict, list, tuple)):
        with contextlib.suppress(TypeError, ValueError):
            cell = json.dumps(cell, default=str, ensure_ascii=False)
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    return str(cell).encode(errors="replace").decode()


def arrow_of_cells(cells: Any) -> Any:
    """Give a list or a NumPy array as a column."""
    with contextlib.suppress(*NO_SUCH_TYPE):
        # Arrow would cut NumPy's texts at their first NUL.
        is_text = isinstance(cells, np.ndarray) and cells.dtype.kind in "SUT"
        return _readable(pa.array(cells.tolist() if is_text else cells, from_pandas=True))
    return pa.array([text_of(cell) for cell in cells], pa.string())


def arrow_of(column: Any) -> Any:
    """Give a narwhals series as a column."""
    if column.dtype != nw.Object or column.implementation.is_pandas():
        with contextlib.suppress(*NO_SUCH_TYPE):
            return _readable(column.to_arrow())
    cells = list(column.to_native()) if column.implementation.is_pandas() else column.to_list()
    is_sparse = type(getattr(column.to_native(), "dtype", None)).__name__ == "SparseDtype"
    return arrow_of_cells(cells) if is_sparse else pa.array([text_of(cell) for cell in cells], pa.string())


def _readable(column: Any) -> Any:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _readable(column.cast(kind.value_type))
    if isinstance(kind, pa.BaseExtensionType) and kind.extension_name.startswith("pandas."):
        raise TypeError("A period or an interval is stored as numbers, and is read by its name.")
    if pa.types.is_duration(kind):
        # The unit that is stored differs between versions of pandas, and a rule must not depend on it.
        per_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        counts = column.cast(pa.int64()).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return pa.array(counts / per_second, from_pandas=True)
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_binary_view(kind):
        with contextlib.suppress(pa.ArrowInvalid):
            return column.cast(pa.large_string())
    if pa.types.is_float16(kind):
        return pa.array(column.to_numpy(zero_copy_only=False).astype(np.float32), from_pandas=True)
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or pa.types.is_interval(kind):
        pq.write_table(pa.table({"column": column[:1]}), io.BytesIO())
    return column


def plain_cells(column: Any) -> list[Any] | None:
    """Give a column's cells as JSON holds them without loss. It is None for a type that JSON lacks."""
    kind, types = column.type, pa.types
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind) or types.is_boolean(kind):
        return list(column.to_pylist())
    if types.is_integer(kind):
        return [None if cell is None else str(cell) for cell in column.to_pylist()]
    if not types.is_floating(kind):
        return [None] * len(column) if types.is_null(kind) else None
    numbers = column.to_numpy(zero_copy_only=False)
    return None if np.isinf(numbers).any() else [None if cell != cell else cell for cell in numbers.tolist()]
