"""Moves a frame to the engine by column, and brings the new columns back in the frame's own library."""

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

from ._columns import arrow_of, plain_cells, text_of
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
        self._keys = {text_of(name) or "": name for name in self._frame.columns}
        if len(self._keys) < len(self._frame.columns):
            raise InputError("Two columns of the table have one name, once both are read as text. Rename one.")
        self._levels = [name for name in set(named) - set(self._keys) if self._is_pandas and name in table.index.names]
        self._names = [*self._keys, *self._levels]
        self._found: dict[str, Any] = {}
        if len(self._frame) == 0:
            raise InputError("The table has no rows. Pass at least one.")

    def __len__(self) -> int:
        return len(self._frame)

    def has(self, name: str) -> bool:
        """Whether it has a column of this name."""
        return name in self._keys or name in self._levels

    def arrow_columns(self, only: Sequence[str] | None = None) -> dict[str, Any]:
        """Give its columns as the engine is to read them."""
        return {name: arrow_of(self._column(name)) for name in only or self._names}

    def cells(self, names: Sequence[str]) -> dict[str, list[Any]] | None:
        """Give some columns as JSON. It is None unless all are there, and are of types that JSON has."""
        if not all(map(self.has, names)):
            return None
        columns = {name: plain_cells(column) for name, column in self.arrow_columns(names).items()}
        return None if None in columns.values() else columns  # type: ignore[return-value]

    def write(self, path: Path, only: Sequence[str] | None = None) -> None:
        """Write it for the engine. If `only` names a column that it lacks, all are written, for the engine to suggest one."""
        table = pa.table(self.arrow_columns(only if only and all(map(self.has, only)) else None))
        settings = {"compression": "none", "use_dictionary": False, "write_statistics": False, "store_schema": False}
        pq.write_table(table, path, row_group_size=ROWS_PER_GROUP, **settings)

    def row(self, index: int, columns: Sequence[str]) -> dict[Any, Any]:
        """Give some cells of a row under the table's own keys, with None for each blank. `columns` are the engine's names."""
        wanted, fields = set(), {}
        for name in columns:
            # The engine finds a column whatever its case and spacing, and reads "a.b" as a field of the column "a".
            own = [name] if self.has(name) else [one for one in self._names if _loosely(one) == _loosely(name)]
            wanted.update(own)
            outer = None if own else next((one for one in self._names if name.startswith(f"{one}.")), None)
            if outer is not None:
                fields[name] = _field(_structure(self._column(outer).item(index)), name[len(outer) + 1 :])
        cells = {self._keys.get(name, name): self._column(name).item(index) for name in self._names if name in wanted}
        return {key: None if is_blank(cell) else _plain(cell) for key, cell in (cells | fields).items()}

    def label_type(self, name: str) -> LabelType:
        """Give the type of the labels in a column."""
        column = self._column(name)
        cells, pandas_dtype = arrow_of(column), column.to_native().dtype if self._is_pandas else None
        kind = LabelType.kind_of_column(cells.type)
        # A duration is read as a number, and its own type holds none.
        if column.dtype == nw.Duration:
            return LabelType(kind)
        try:
            values = column.drop_nulls().unique().to_list() if kind == "text" else []
        except (TypeError, ValueError, nw.exceptions.NarwhalsError):
            values = []
        return LabelType(kind, column.dtype, pandas_dtype, LabelType.originals_among(values))

    def keys_at(self, places: list[int], key: str | None) -> Any:
        """Give what a caller knows some rows by: a column's values, their labels in a pandas index, or their places."""
        name = key and next(
            (one for one in [key, *self._names] if self.has(one) and _loosely(one) == _loosely(key)), None
        )
        if name:
            keys = arrow_of(self._column(name))
        elif self._is_pandas and self._native.index.is_unique and self._native.index.nlevels == 1:
            keys = arrow_of(nw.from_native(self._native.index.to_series(), series_only=True))
        else:
            return pa.array(places, pa.int64())
        return keys.take(pa.array(places, pa.int64()))

    def of_same_library(self, table: Any) -> Any:
        """Give an Arrow table as a frame like the caller's."""
        return nw.from_arrow(table, backend=self._frame.implementation).to_native()

    def read(self, path: Path, name: str, labels: LabelType | None) -> Any:
        """Give a column that the engine wrote, as a series that lines up with the table."""
        column = pq.ParquetFile(path).read([name]).column(0)
        if not pa.types.is_floating(column.type) and not pa.types.is_integer(column.type):
            encoded = column.combine_chunks().dictionary_encode()
            codes = encoded.indices.fill_null(-1).to_numpy()
            return self.labels(name, encoded.dictionary.to_pylist(), codes, labels or LabelType())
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

    def labels(self, name: str, classes: list[str], codes: Any, labels: LabelType) -> Any:
        """Give a series that lines up with the table, from each row's place among the classes, or -1 for a blank."""
        labels = labels.fitting(classes)
        values = labels.labels(classes)
        if self._is_pandas:
            return _pandas_labels(values, labels.pandas_dtype, codes, self._native.index).rename(name)
        backend = self._frame.implementation
        is_coded = labels.dtype in (nw.Categorical, nw.Enum)
        fits = not is_coded or (
            labels.kind == "text" and set(values) <= set(getattr(labels.dtype, "categories", values))
        )
        dtype = labels.dtype if fits and labels.dtype != nw.Object else None
        return nw.new_series(name, [*values, None], dtype, backend=backend)[codes % (len(values) + 1)].to_native()

    def _column(self, name: str) -> Any:
        if name not in self._found:
            self._found[name] = self._series(name)
        return self._found[name]

    def _series(self, name: str) -> Any:
        if name in self._keys:
            return self._frame.get_column(self._keys[name])
        return nw.from_native(self._native.index.get_level_values(name).to_series(), series_only=True)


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
