"""Rules of method: finding the line of an answer that uses what its stub forbids."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .cells import definitions_by_line, lines_of
from .definitions import is_own_function, reachable

LOOPS = "loops"
_LOOP = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def breach(
    name: str, forbidden: Sequence[str], exempt: Collection[str], namespace: dict[str, Any]
) -> list[str]:
    """The rule, the function and the line, or nothing.

    `forbidden` holds `LOOPS`, modules, and functions by their full names. `exempt` names the other
    questions and the lesson's own functions.
    """
    answer = namespace[name]
    for each in reachable(answer, namespace, skip={*exempt} - {name}).values():
        if isinstance(each, FunctionType) and _is_the_students(each, namespace):
            code = each.__code__
            lines = lines_of(code.co_filename)
            for function in definitions_by_line("\n".join(lines)).get(code.co_firstlineno, ()):
                for rule, node in _breaches(function, forbidden, each.__globals__):
                    return [rule, code.co_name, lines[node.lineno - 1].strip()]
    return []


def _is_the_students(function: FunctionType, namespace: dict[str, Any]) -> bool:
    """In the notebook, or in a file of the student's beside it."""
    beside = Path(function.__code__.co_filename).absolute().parent == Path.cwd()
    return is_own_function(function, namespace) or (beside and function.__module__ in sys.modules)


def _breaches(
    function: ast.AST, forbidden: Sequence[str], namespace: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    nodes = list(ast.walk(function))
    own = {each.arg for each in nodes if isinstance(each, ast.arg)}
    own |= {e.id for e in nodes if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store)}
    scope = {**vars(builtins), **namespace, **dict.fromkeys(own)}
    for node in nodes:
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            path = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
            is_bare = isinstance(node, ast.Import) and not alias.asname
            bound = path.partition(".")[0] if is_bare else alias.asname or alias.name
            scope[bound] = find(bound if is_bare else path)
            yield from ((each, node) for each in forbidden if f"{path}.".startswith(f"{each}."))
    for node in nodes:
        if LOOPS in forbidden and isinstance(node, _LOOP):
            yield LOOPS, node
        if (used := _meaning(node, scope)) is not None:
            yield from ((each, node) for each in forbidden if _is_part_of(used, each))


def _meaning(node: ast.AST, scope: dict[str, Any]) -> object:
    """What a name, or a chain of a module's attributes, stands for."""
    if isinstance(node, ast.Attribute) and isinstance(
        base := _meaning(node.value, scope), ModuleType
    ):
        return vars(base).get(node.attr)
    return scope.get(node.id) if isinstance(node, ast.Name) else None


def find(path: str) -> object:
    """Among the modules that are loaded. What is not loaded cannot have been used."""
    first, *rest = path.split(".")
    with suppress(KeyError, AttributeError):
        return reduce(getattr, rest, sys.modules[first])
    return None


def _is_part_of(used: object, path: str) -> bool:
    home = used.__name__ if isinstance(used, ModuleType) else getattr(used, "__module__", None)
    return used is find(path) or f"{home}.".startswith(f"{path}.")


def in_words(rule: str) -> str:
    if rule == LOOPS:
        return "a loop or a comprehension"
    short = rule.removeprefix("builtins.")
    for module, alias in (("numpy.", "np."), ("pandas.", "pd.")):
        short = alias + short[len(module) :] if short.startswith(module) else short
    return f"`{short}`"
