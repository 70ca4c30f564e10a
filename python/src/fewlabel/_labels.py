"""The engine knows a class by its name. This turns labels into names, and names back into labels of the same type."""

import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from ._errors import InputError

_PARSERS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "integer": int,
    "float": float,
    "boolean": lambda name: {"true": True, "1": True, "false": False, "0": False}[name.lower()],
}


def is_blank(value: Any) -> bool:
    """Whether a value is None, NaN, or one of pandas' markers for a gap."""
    is_nan = isinstance(value, (float, np.floating)) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def kind_of(value: Any) -> str | None:
    """Name the type of a label. It is None for a value that cannot be one."""
    types = {"text": str, "boolean": (bool, np.bool_), "integer": numbers.Integral, "float": numbers.Real}
    return next((kind for kind, held in types.items() if isinstance(value, held)), None)  # type: ignore[arg-type]


def name_of(value: Any, option: str) -> str | None:
    """Spell a label as the engine reads it from a column of the same type. It is None for a blank."""
    if is_blank(value):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    kind = kind_of(value)
    if kind is None:
        raise InputError(
            f"`{option}` gave {value!r:.80} as a label. Give a string, a number or a boolean, or None for no label.",
            option,
        )
    if kind == "text":
        return str.__str__(value)
    if kind == "boolean":
        return "true" if value else "false"
    return str(int(value)) if float(value).is_integer() else repr(float(value))


@dataclass(frozen=True)
class LabelType:
    """The type that labels came in. If they came in a column, that column's type is kept too."""

    kind: str = "text"
    dtype: Any = None
    pandas_dtype: Any = None
    originals: dict[str, Any] = field(default_factory=dict)
    """The labels that their names do not spell, such as texts with spaces round them, and bytes."""

    @staticmethod
    def originals_among(values: Iterable[Any]) -> dict[str, Any]:
        """Give the labels by the names that the engine gives them. Where one is spelt just so, that one stands."""
        texts = [value for value in values if isinstance(value, (str, bytes))]
        names = [(text.decode(errors="replace") if isinstance(text, bytes) else text).strip() for text in texts]
        plain = {name for name, text in zip(names, texts, strict=True) if name == text}
        return {name: text for name, text in zip(names, texts, strict=True) if name not in plain}

    @staticmethod
    def of_values(values: Iterable[Any]) -> "LabelType | None":
        """Give the type that some labels share. It is None if all are blank."""
        values = list(values)
        kinds = {kind_of(value) or "text" for value in values if not is_blank(value)}
        if len(kinds) > 1:
            return LabelType("float" if kinds == {"integer", "float"} else "text")
        return LabelType(kinds.pop(), originals=LabelType.originals_among(values)) if kinds else None

    @staticmethod
    def kind_of_column(arrow_type: Any) -> str:
        """Name the type of the labels in an Arrow column."""
        tests = {"boolean": pa.types.is_boolean, "integer": pa.types.is_integer, "float": pa.types.is_floating}
        return next((kind for kind, holds in tests.items() if holds(arrow_type)), "text")

    def fitting(self, names: Sequence[str]) -> "LabelType":
        """Give this type, or plain text if a class has no value in it, as one that a person added may not."""
        try:
            self.labels(names)
        except (KeyError, ValueError):
            return LabelType()
        return self

    def labels(self, names: Sequence[str]) -> list[Any]:
        """Give the label that each name stands for."""
        return [self.originals.get(name) or _PARSERS[self.kind](name) for name in names]
