"""Moves a frame to the engine by column, and brings the new columns back in the frame's own library."""

import contextlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from narwhals.exceptions import DuplicateError

from ._errors import InputError
from ._labels import LabelType, is_blank

# The engine holds one row group at a time.
ROWS_PER_GROUP = 20_000


class Frame:
    """A caller's table. `named` are the columns that options name, which in pandas may be levels of the index."""

    def __init__(self, table: Any, named: Iterable[str] = ()) -> None:
        try:
            self._frame = nw.from_native(table, eager_only=True)
        except DuplicateError as error:
            raise InputError(f"Two columns of the table have one name. Rename one. {error}") from None
        except TypeError:
            remedy = "Call `collect()` on it." if hasattr(table, "collect") else "Pass a pandas or polars DataFrame."
            raise InputError(f"The table is a {type(table).__name__}. {remedy}") from None
        self._native = table
        self._is_pandas = self._frame.implementation.is_pandas()
        self._columns = {str(name): self._frame.get_column(name) for name in self._frame.columns}
        self._keys = {str(name): name for name in self._frame.columns}
        for name in set(named) - set(self._columns):
            if self._is_pandas and name in table.index.names:
                self._columns[name] = nw.from_native(table.index.get_level_values(name).to_series(), series_only=True)
        if len(self._frame) == 0:
            raise InputError("The table has no rows. Pass at least one.")

    def has(self, name: str) -> bool:
        """Whether it has a column of this name."""
        return name in self._columns

    def write(self, path: Path, only: Sequence[str] | None = None) -> None:
        """Write it for the engine. If `only` names a column that it lacks, all are written, for the engine to suggest one."""
        names = only if only and all(map(self.has, only)) else list(self._columns)
        table = pa.table({name: self._arrow(name) for name in names})
        settings = {"compression": "none", "use_dictionary": False, "write_statistics": False, "store_schema": False}
        pq.write_table(table, path, row_group_size=ROWS_PER_GROUP, **settings)

    def row(self, index: int, columns: Sequence[str]) -> dict[Any, Any]:
        """Give some cells of a row under the table's own keys, with None for each blank. `columns` are the engine's names."""
        wanted, fields = set(), {}
        for name in columns:
            # The engine finds a column whatever its case and spacing, and reads "a.b" as a field of the column "a".
            own = [name] if self.has(name) else [one for one in self._columns if _loosely(one) == _loosely(name)]
            wanted.update(own)
            outer = None if own else next((one for one in self._columns if name.startswith(f"{one}.")), None)
            if outer is not None:
                fields[name] = _field(_structure(self._columns[outer].item(index)), name[len(outer) + 1 :])
        cells = {self._keys.get(name, name): one.item(index) for name, one in self._columns.items() if name in wanted}
        return {key: None if is_blank(cell) else _plain(cell) for key, cell in (cells | fields).items()}

    def label_type(self, name: str) -> LabelType:
        """Give the type of the labels in a column."""
        column = self._columns[name]
        pandas_dtype = column.to_native().dtype if self._is_pandas else None
        return LabelType(LabelType.kind_of_column(self._arrow(name).type), column.dtype, pandas_dtype)

    def read(self, path: Path, name: str, labels: LabelType | None) -> Any:
        """Give a column that the engine wrote, as a series that lines up with the table."""
        column = pq.ParquetFile(path).read([name]).column(0)
        if not pa.types.is_floating(column.type):
            return self._labels(name, column, labels or LabelType())
        if not self._is_pandas:
            return nw.from_arrow(pa.table({name: column}), backend=self._frame.implementation)[name].to_native()
        return column.to_pandas().set_axis(self._native.index).rename(name)

    def with_columns(self, columns: Sequence[Any], names: Sequence[str]) -> Any:
        """Give a new frame with more columns. The caller's stays as it was."""
        if not self._is_pandas:
            added = [
                nw.from_native(column, series_only=True).alias(name)
                for column, name in zip(columns, names, strict=True)
            ]
            return self._frame.with_columns(added).to_native()
        table = self._native.copy()
        for column, name in zip(columns, names, strict=True):
            table[name] = column
        return table

    def _arrow(self, name: str) -> Any:
        column = self._columns[name]
        if column.dtype != nw.Object or self._is_pandas:
            with contextlib.suppress(pa.ArrowException, OverflowError, TypeError):
                return column.to_arrow()
        # Arrow has no type for mixed or arbitrary objects.
        return pa.array([None if is_blank(cell) else str(cell) for cell in column.to_list()], pa.string())

    def _labels(self, name: str, column: Any, labels: LabelType) -> Any:
        encoded = column.combine_chunks().dictionary_encode()
        labels = labels.fitting(encoded.dictionary.to_pylist())
        values = labels.labels(encoded.dictionary.to_pylist())
        codes = encoded.indices.fill_null(-1).to_numpy()
        if self._is_pandas:
            return _pandas_labels(values, labels.pandas_dtype, codes, self._native.index).rename(name)
        backend = self._frame.implementation
        is_coded = labels.dtype in (nw.Categorical, nw.Enum)
        fits = not is_coded or (
            labels.kind == "text" and set(values) <= set(getattr(labels.dtype, "categories", values))
        )
        dtype = labels.dtype if fits and labels.dtype != nw.Object else None
        return nw.new_series(name, [*values, None], dtype, backend=backend)[codes % (len(values) + 1)].to_native()


def _loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()).lower()


def _structure(cell: Any) -> Any:
    """A text may hold a structure as JSON."""
    try:
        return json.loads(cell) if isinstance(cell, str) else cell
    except ValueError:
        return None


def _field(value: Any, path: str) -> Any:
    """Give what lies at a path such as "user.name". A key may hold dots, and a path through a list gives all it finds."""
    items = list(value) if isinstance(value, (list, tuple, np.ndarray)) else []
    parts = value if isinstance(value, dict) else dict(enumerate(items))
    for key, part in parts.items():
        if path == str(key):
            return part
        if path.startswith(f"{key}.") and (inner := _field(part, path.removeprefix(f"{key}."))) is not None:
            return inner
    return [inner for item in items if (inner := _field(item, path)) is not None] or None


def _plain(cell: Any) -> Any:
    """Give NumPy's numbers as Python's own, which a source can put into JSON."""
    return cell.item() if getattr(cell, "ndim", None) == 0 and cell.dtype.kind in "biuf" else cell


def _pandas_labels(values: list[Any], dtype: Any, codes: Any, index: Any) -> Any:
    import pandas as pd

    if isinstance(dtype, pd.CategoricalDtype):
        # The engine trims a class's name, and a source may have given a class that the column lacks.
        spellings = {one.strip(): one for one in dtype.categories if isinstance(one, str)}
        values = [value if value in dtype.categories else spellings.get(value, value) for value in values]
        extra = [value for value in values if value not in dtype.categories]
        dtype = pd.CategoricalDtype([*dtype.categories, *extra], dtype.ordered) if extra else dtype
    classes = pd.Series(values, dtype=dtype)
    if (codes < 0).any() and classes.dtype.kind in "biu":
        classes = classes.convert_dtypes()
    return pd.Series(classes.array.take(codes, allow_fill=True), index=index, dtype=classes.dtype)
