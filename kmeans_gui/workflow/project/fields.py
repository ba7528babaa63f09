"""A JSON object whose every field is checked as it is taken."""

import math
from collections.abc import Collection
from typing import Any, TypeVar

from kmeans_gui.workflow.project.archive import require

Value = TypeVar("Value")

_LARGEST = 2**63 - 1


class Fields:
    def __init__(self, values: Any, name: str) -> None:
        require(isinstance(values, dict), f"“{name}” is not an object")
        self.values: dict[str, Any] = values

    def has(self, key: str) -> bool:
        return self.values.get(key) is not None

    def part(self, key: str) -> "Fields":
        return Fields(self.values.get(key), key)

    def parts(self, key: str) -> list["Fields"]:
        return [Fields(item, key) for item in self.get(key, list)]

    def get(self, key: str, kind: type[Value]) -> Value:
        return checked(self.values.get(key), kind, key)

    def optional(self, key: str, kind: type[Value]) -> Value | None:
        return self.get(key, kind) if self.has(key) else None

    def several(self, key: str, kind: type[Value], length: int | None = None) -> tuple[Value, ...]:
        items = self.get(key, list)
        require(length in (None, len(items)), f"“{key}” has the wrong length")
        return tuple(checked(item, kind, key) for item in items)

    def integer(self, key: str, low: int = 0, high: int = _LARGEST) -> int:
        value = self.get(key, int)
        require(low <= value <= high, f"“{key}” is out of range")
        return value

    def integers(self, key: str, high: int, length: int | None = None) -> tuple[int, ...]:
        values = self.several(key, int, length)
        require(all(0 <= value <= high for value in values), f"“{key}” is out of range")
        return values

    def choice(self, key: str, choices: Collection[str]) -> Any:
        value = self.get(key, str)
        require(value in choices, f"“{key}” has an unknown value")
        return value


def checked(value: Any, kind: type[Value], name: str) -> Value:
    """JSON has one kind of number, so a whole number passes for a float; true and false do not."""
    if kind is float and type(value) is int and abs(value) <= _LARGEST:
        value = float(value)
    require(type(value) is kind, f"“{name}” is missing or of the wrong type")
    require(kind is not float or math.isfinite(value), f"“{name}” is out of range")
    return value
