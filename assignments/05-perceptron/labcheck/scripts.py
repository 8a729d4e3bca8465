"""Probes that run a test imported from Otter or nbgrader, as that tool would."""

from __future__ import annotations

import ast
import io
import linecache
import reprlib
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any, Literal

import numpy as np

from .cells import statements
from .outcomes import TEST_FILE
from .storage import storable

_MOST_PRINTED = 10_000
_WITNESS = "@witness"  # a name that no code can have


@storable
@dataclass(frozen=True)
class Script:
    """A "doctest" has its examples as parts, and gives what each prints, shows and compares.

    A "function" is called with the variables that its parameters name. A "cell" gives its last
    value, if that is a number.
    """

    style: Literal["doctest", "function", "cell"]
    parts: list[str]

    @property
    def arguments(self) -> list[Any]:
        return []

    def run(self, namespace: dict[str, Any]) -> object:
        before = dict(namespace)
        namespace[_WITNESS] = _Witness()
        try:
            if self.style == "doctest":
                scope = dict(namespace)
                return [[*_outputs(each, scope), scope[_WITNESS].told()] for each in self.parts]
            if self.style == "function":
                return _call(self.parts[0], namespace)
            last = [_last_value(each, namespace) for each in self.parts][-1]
            is_number = isinstance(last, (int, float, np.number))
            return last if is_number else None
        finally:  # so that no test's variables reach the student's cells, or another test
            for name in namespace.keys() - before.keys():
                del namespace[name]
            namespace.update(before)

    def show(self, parameters: Sequence[str]) -> str:
        return "\n".join(each.rstrip() for each in self.parts)


class _Witness:
    """Remembers the value that a test compares, so that a failure can say what it was."""

    def __init__(self) -> None:
        self._last: tuple[str, object] | None = None

    def saw(self, text: str, value: object) -> object:
        self._last = text, value
        return value

    def told(self) -> str:
        last, self._last = self._last, None
        if not last:
            return ""
        shown = reprlib.Repr()
        shown.maxlist = shown.maxtuple = 12
        shown.maxother = shown.maxstring = 120
        text, value = last
        plain = value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value
        return f"`{text}` is {shown.repr(plain)}"


def _witnessed(statement: ast.stmt) -> ast.stmt:
    """The same statement, but the first operand of what it asserts passes the witness."""

    def call(method: str, *arguments: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name(_WITNESS, ast.Load()), method, ast.Load())
        return ast.Call(function, list(arguments), [])

    def watch(test: ast.expr) -> bool:
        operands = test.args if isinstance(test, ast.Call) and test.args[1:] else []
        if isinstance(test, ast.Compare):
            operands = [test.left, *test.comparators]
        for at, each in enumerate(operands):
            if isinstance(each, (ast.Name, ast.Call, ast.Subscript, ast.Attribute)):
                operands[at] = call("saw", ast.Constant(ast.unparse(each)), each)
                if isinstance(test, ast.Compare):
                    test.left, *test.comparators = operands
                return True
        return False

    for node in list(ast.walk(statement)):
        if isinstance(node, ast.Assert) and not node.msg and watch(node.test):
            node.msg = call("told")
    if isinstance(statement, ast.Expr):
        watch(statement.value)
    return ast.fix_missing_locations(statement)


@cache
def _compiled(source: str, mode: str) -> list[CodeType]:
    """A statement at a time, with IPython's magics."""
    filename = f"{TEST_FILE}{hash(source):x}>"
    linecache.cache[filename] = (0, None, source.split("\n"), filename)
    nodes = [
        _witnessed(each.node) for each in statements(source) if isinstance(each.node, ast.stmt)
    ]
    codes = []
    for node in nodes:
        tree: Any = ast.Interactive([node]) if mode == "single" else ast.Module([node], [])
        is_value = mode == "exec" and node is nodes[-1] and isinstance(node, ast.Expr)
        if is_value:
            tree = ast.Expression(node.value)  # type: ignore[attr-defined]
        codes.append(compile(tree, filename, "eval" if is_value else mode, dont_inherit=True))
    return codes


def _last_value(source: str, scope: dict[str, Any]) -> object:
    values = [eval(code, scope) for code in _compiled(source, "exec")]
    return values[-1] if values and not source.rstrip().endswith(";") else None


def _outputs(example: str, scope: dict[str, Any]) -> list[str]:
    """All that it prints, and the values alone that a prompt would show."""
    printed, shown, hook = io.StringIO(), io.StringIO(), sys.displayhook

    def display(value: object) -> None:
        for stream in (printed, shown) if value is not None else ():
            print(repr(value), file=stream)

    sys.displayhook = display
    try:
        with redirect_stdout(printed):
            for code in _compiled(example, "single"):
                exec(code, scope)
    finally:
        sys.displayhook = hook
    texts = (each.getvalue()[:_MOST_PRINTED] for each in (printed, shown))
    return [each + "\n" * (each[-1:] not in ("", "\n")) for each in texts]


def _call(source: str, namespace: dict[str, Any]) -> object:
    scope = {_WITNESS: namespace[_WITNESS]}
    _last_value(source, scope)
    test = list(scope.values())[-1]
    names = test.__code__.co_varnames[: test.__code__.co_argcount]
    test(*(namespace if name == "env" else namespace.get(name) for name in names))
    return None
