"""What takes the place of a name of the student's while a question is tried again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Protocol

import numpy as np

from .arguments import compiled
from .backports import strict_zip
from .storage import storable
from .values import Value, items, to_value


class Substitute(Protocol):
    @property
    def name(self) -> str: ...

    def make(self, own: Any, given: dict[str, Any]) -> Any: ...


@storable
@dataclass(frozen=True)
class Solution:
    name: str
    code: str
    reveals: list[str] = field(compare=False)  # every question that the code answers
    # It runs in another process, and only its results reach the student's code. That is slow.
    by_value: bool = False

    def make(self, own: Any, given: dict[str, Any]) -> Any:
        scope = dict(given)
        exec(compiled(self.code), scope)
        return scope[self.name]


@dataclass(frozen=True)
class Tidied:
    """The student's function on copies of its arguments, with results laid out like `model`."""

    name: str
    has_parts: bool
    model: Value = field(compare=False)

    def make(self, own: Any, given: dict[str, Any]) -> Any:
        def array(value: Any, model: Any) -> Any:
            result = np.array(to_value(value), dtype=float)
            return result if result.ndim == np.ndim(model) == 2 else np.squeeze(result)[()]

        def tidy(*args: Any, **kwargs: Any) -> Any:
            result = own(*map(copy, args), **kwargs)
            if self.has_parts:
                return tuple(array(*pair) for pair in strict_zip(result, items(self.model)))
            return array(result, self.model)

        return tidy


@dataclass(frozen=True)
class Altered:
    """A variable with another value and length, to see whether a result depends on it."""

    name: str

    def make(self, own: Any, given: dict[str, Any]) -> Any:
        with suppress(Exception):
            return own[1:] * 2 if hasattr(own, "__len__") else own + 1
        return None


@contextmanager
def substituted(
    substitutes: Sequence[Substitute], namespace: dict[str, Any], given: dict[str, Any]
) -> Iterator[None]:
    """`given` holds the names of the handout's set-up, as they were before any student code ran."""
    with ExitStack() as undo:
        for each in substitutes:
            own = namespace.get(each.name)
            if isinstance(own, FunctionType) and own.__globals__ is namespace:
                _redirect(own, each.make(_clone(own), given), undo)
                continue
            undo.callback(namespace.update, {each.name: own} if each.name in namespace else {})
            undo.callback(namespace.pop, each.name, None)
            namespace[each.name] = each.make(own, given)
        yield


def _forward(*args: Any, _target: Callable[..., Any], **kwargs: Any) -> Any:
    return _target(*args, **kwargs)


def _redirect(function: FunctionType, target: Callable[..., Any], undo: ExitStack) -> None:
    """Changes the function itself, so that defaults, aliases and containers that hold it follow."""
    code = _forward.__code__.replace(co_freevars=function.__code__.co_freevars)
    for name, value in (("__code__", code), ("__kwdefaults__", {"_target": target})):
        undo.callback(setattr, function, name, getattr(function, name))
        setattr(function, name, value)


def _clone(own: FunctionType) -> FunctionType:
    clone = FunctionType(own.__code__, own.__globals__, None, own.__defaults__, own.__closure__)
    clone.__kwdefaults__ = own.__kwdefaults__
    return clone
