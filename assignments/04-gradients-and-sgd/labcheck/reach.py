"""What a student's function reads from outside itself."""

from __future__ import annotations

import dis
import sys
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypedDict

DRAWING_NAMES = {"plt", "pyplot", "matplotlib", "pylab", "plot"}
_NOT_IN_A_SANDBOX = {"threading", "multiprocessing", "subprocess", "socket"}


class Reach(TypedDict):
    defined: bool
    uses: list[str]  # earlier questions that it calls, itself or through helpers
    strays: list[str]  # notebook variables that it reads in place of its arguments


def reach(
    name: str, earlier: list[str], notebook_names: list[str], namespace: dict[str, Any]
) -> Reach:
    function = namespace.get(name)
    if not callable(function):
        return {"defined": False, "uses": [], "strays": []}
    names = reachable_names(function, namespace)
    suspects = {
        each for each in names.intersection(notebook_names) if not callable(namespace.get(each))
    }
    strays = suspects and suspects & operands(function, "LOAD_GLOBAL")
    return {
        "defined": True,
        "uses": [each for each in earlier if each in names],
        "strays": sorted(strays),
    }


def reachable_names(function: Any, namespace: dict[str, Any]) -> set[str]:
    """Every name that the function or its helpers mention; attribute names too, which is cheap."""
    return {name for each in _helpers(function, namespace) for name in _names(each)}


def foreign_packages(function: Any, namespace: dict[str, Any], allowed: list[str]) -> list[str]:
    """Packages that the function needs and that the grader does not offer."""
    modules: set[str] = set()
    for helper in _helpers(function, namespace):
        modules |= operands(helper, "IMPORT_NAME")
        for name in operands(helper, "LOAD_GLOBAL") & namespace.keys():
            value = namespace[name]
            is_module = isinstance(value, ModuleType)
            modules.add(value.__name__ if is_module else getattr(value, "__module__", None) or "")
    offered = {*allowed, *sys.stdlib_module_names, namespace.get("__name__"), "IPython", ""}
    return sorted({module.partition(".")[0] for module in modules} - (offered - _NOT_IN_A_SANDBOX))


def _helpers(function: Any, namespace: dict[str, Any]) -> list[FunctionType]:
    """The notebook's functions that `function` can lead to, itself included."""
    found: list[FunctionType] = []
    seen: dict[int, Any] = {}
    pending = [function]
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            found.append(value)
            pending += [namespace[name] for name in _names(value) if name in namespace]
            pending += [cell.cell_contents for cell in value.__closure__ or () if _is_set(cell)]
        elif isinstance(value, (MethodType, staticmethod, classmethod)):
            pending.append(value.__func__)
        elif isinstance(value, partial):
            pending.append(value.func)
        elif isinstance(value, type):
            if value.__module__ == namespace.get("__name__"):
                pending += vars(value).values()
        elif callable(value):
            wrapper = getattr(value, "__dict__", {})
            pending += [type(value), wrapper.get("__wrapped__"), wrapper.get("pyfunc")]
    return found


def _is_set(cell: Any) -> bool:
    try:
        return cell.cell_contents is not None
    except ValueError:
        return False


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _names(function: FunctionType) -> set[str]:
    return {name for code in nested_code(function.__code__) for name in code.co_names}


def operands(function: Any, operation: str) -> set[str]:
    if not isinstance(function, FunctionType):
        return set()
    steps = (step for code in nested_code(function.__code__) for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname == operation}
