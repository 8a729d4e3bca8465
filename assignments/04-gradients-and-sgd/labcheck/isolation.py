"""Running changed copies of a student's functions so that nothing of the student's notices."""

from __future__ import annotations

import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cache
from types import CellType, FunctionType
from typing import Any

import numpy as np

from .backports import strict_zip
from .definitions import words

_EFFECTS = ("os.", "shutil.", "subprocess.", "socket.", "tempfile.")
_READING = ("os.listdir", "os.scandir", "os.walk")
_guarded: set[int] = set()  # threads


def copied(
    functions: list[FunctionType], namespace: dict[str, Any]
) -> tuple[dict[str, Any], list[FunctionType]]:
    """A namespace with twins of the functions, and copies of the variables that they mention."""
    scope = dict(namespace)
    twins = [
        FunctionType(
            each.__code__, scope, None, None, tuple(CellType() for _ in each.__closure__ or ())
        )
        for each in functions
    ]
    memo: dict[int, Any] = {id(each): twin for each, twin in strict_zip(functions, twins)}
    for kind in (each for each in namespace.values() if type(each) is type):
        members = {name: memo[id(each)] for name, each in vars(kind).items() if id(each) in memo}
        if members:  # a class of the student's gets a subclass with the twins as its methods
            with suppress(Exception):
                memo[id(kind)] = type(kind.__name__, (kind,), members)

    def copy(value: Any) -> Any:
        with suppress(Exception):  # a module, for one
            return deepcopy(value, memo)
        return value

    for own, twin in strict_zip(functions, twins):
        twin.__defaults__, twin.__kwdefaults__ = copy(own.__defaults__), copy(own.__kwdefaults__)
        vars(twin).update(copy(vars(own)))
        for cell, fresh in strict_zip(own.__closure__ or (), twin.__closure__ or ()):
            with suppress(ValueError):  # an empty one
                fresh.cell_contents = copy(cell.cell_contents)
        scope.update({name: copy(namespace[name]) for name in words(own.__code__) & scope.keys()})
    scope.update({name: memo[id(each)] for name, each in namespace.items() if id(each) in memo})
    return scope, twins


@contextmanager
def without_effects() -> Iterator[None]:
    """Writing a file or starting a program raises, and the random generators are put back."""
    _install_guard()
    states = random.getstate(), np.random.get_state()
    _guarded.add(threading.get_ident())
    try:
        yield
    finally:
        _guarded.discard(threading.get_ident())
        random.setstate(states[0])
        np.random.set_state(states[1])


@cache
def _install_guard() -> None:
    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if _guarded and threading.get_ident() in _guarded:
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if writes or (event.startswith(_EFFECTS) and event not in _READING):
                raise PermissionError(event)

    sys.addaudithook(guard)  # which can never be taken out again
