"""The types of the things that a caller passes in."""

from collections.abc import Callable
from typing import Any, TypeAlias

Label: TypeAlias = str | int | float | bool | None
Source: TypeAlias = str | Callable[[Any], Any]
Embed: TypeAlias = Callable[[list[str]], Any]
