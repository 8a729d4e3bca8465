"""A case's inputs as a key stores them. Each makes a fresh object, and shows itself as text."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from importlib import import_module
from types import CodeType
from typing import Any, Literal, Union

import numpy as np

from .storage import storable


class TooManyCalls(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


@storable
@dataclass(frozen=True)
class Constant:
    value: float | str | None

    def make(self, namespace: dict[str, Any]) -> Any:
        return self.value

    def __str__(self) -> str:
        return _literal(self.value)


@storable
@dataclass(frozen=True)
class Array:
    values: Any  # nested lists
    dtype: str

    def make(self, namespace: dict[str, Any]) -> Any:
        return np.array(self.values, dtype=self.dtype)

    def __str__(self) -> str:
        is_evident = np.size(self.values) and self.dtype != "object"
        return f"np.array({_literal(self.values)}{'' if is_evident else f', {self.dtype}'})"


@storable
@dataclass(frozen=True)
class Table:
    columns: dict[str, list[Any]]
    index: list[Any]

    def make(self, namespace: dict[str, Any]) -> Any:
        import pandas as pd

        return pd.DataFrame(self.columns, index=self.index)

    def __str__(self) -> str:
        return f"pd.DataFrame({_literal(self.columns)}, index={self.index})"


@storable
@dataclass(frozen=True)
class Series:
    values: list[Any]
    index: list[Any]

    def make(self, namespace: dict[str, Any]) -> Any:
        import pandas as pd

        return pd.Series(self.values, index=self.index)

    def __str__(self) -> str:
        return f"pd.Series({_literal(self.values)}, index={self.index})"


@storable
@dataclass(frozen=True)
class Collection:
    """A dict's items are tuples of a key and a value."""

    kind: Literal["list", "tuple", "set", "dict"]
    items: list[Argument]

    def make(self, namespace: dict[str, Any]) -> Any:
        return getattr(builtins, self.kind)(each.make(namespace) for each in self.items)

    def __str__(self) -> str:
        if self.kind == "dict":
            pairs = (each.items for each in self.items if isinstance(each, Collection))
            return "{" + ", ".join(f"{key}: {value}" for key, value in pairs) + "}"
        inner = ", ".join(map(str, self.items))
        if self.kind == "tuple":
            return f"({inner}{',' * (len(self.items) == 1)})"
        return f"[{inner}]" if self.kind == "list" else f"{{{inner}}}" if inner else "set()"


@storable
@dataclass(frozen=True)
class Module:
    name: str

    def make(self, namespace: dict[str, Any]) -> Any:
        return import_module(self.name)

    def __str__(self) -> str:
        return f"__import__({self.name!r}, fromlist='_')"


@storable
@dataclass(frozen=True)
class OwnFunction:
    """The student's answer to another question."""

    name: str
    max_calls: int | None = None

    def make(self, namespace: dict[str, Any]) -> Any:
        if self.name not in namespace:
            raise NameError(f"name {self.name!r} is not defined")
        return _limited(namespace[self.name], self.max_calls)

    def __str__(self) -> str:
        return self.name


@storable
@dataclass(frozen=True)
class GivenFunction:
    """One that the lab supplies, with the values that its code reads."""

    name: str
    code: str
    free: dict[str, Argument]
    max_calls: int | None = None

    def make(self, namespace: dict[str, Any]) -> Any:
        scope = {"np": np, **{name: each.make(namespace) for name, each in self.free.items()}}
        exec(compiled(self.code), scope)
        return _limited(scope[self.name], self.max_calls)

    def definitions(self) -> list[str]:
        """Its code and what that reads, under names that no student has."""
        lines = []
        for name, each in self.free.items():
            lines += each.definitions() if isinstance(each, GivenFunction) else []
            lines += [f"given_{name} = {each}"] if str(each) != f"given_{name}" else []
        names = "|".join([self.name, *self.free])
        return [*lines, re.sub(rf"(?<![\w.])({names})\b", r"given_\1", self.code)]

    def __str__(self) -> str:
        return f"given_{self.name}"


Argument = Union[Constant, Array, Table, Series, Collection, Module, OwnFunction, GivenFunction]


def _literal(value: object) -> str:
    return re.sub(r"(?<![\w'])(nan|inf)(?![\w'])", r"np.\1", repr(value))


@cache
def compiled(source: str) -> CodeType:
    return compile(source, "<supplied by the lab>", "exec")


def _limited(function: Callable[..., Any], max_calls: int | None) -> Callable[..., Any]:
    if max_calls is None:
        return function
    calls_left = max_calls

    @wraps(function)
    def counted(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls_left
        calls_left -= 1
        if calls_left < 0:
            raise TooManyCalls
        return function(*args, **kwargs)

    return counted
