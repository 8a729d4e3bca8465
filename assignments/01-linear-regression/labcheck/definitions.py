"""What a student's function reaches outside itself. This never decides which code runs."""

from __future__ import annotations

import dis
import gc
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, Protocol

_DRAWING_NAMES = {"plt", "pyplot", "matplotlib", "pylab", "plot"}
_MAX_OBJECTS = 1000


@dataclass(frozen=True)
class Definition:
    exists: bool
    uses: tuple[str, ...] = ()  # other questions that it calls, itself or through helpers
    notebook_variables: tuple[str, ...] = ()  # those that it reads in place of its arguments
    draws: bool = False
    parameters: tuple[str, ...] = ()  # as the student named them
    helpers_at: tuple[tuple[str, int], ...] = ()  # the file and line of each of its own helpers
    is_blank: bool = False  # an imported question's name is missing, or still `...`
    code: str = ""  # these three are known only where the notebook was read from a file
    helpers: str = ""
    place: str = ""  # given only if the name is defined more than once


class Subject(Protocol):
    """A question, as far as finding its answer goes."""

    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def defines(self) -> list[str]: ...
    @property
    def notebook_names(self) -> list[str]: ...
    @property
    def builds_on(self) -> list[str]: ...


def inspect_definition(
    question: Subject, questions: Iterable[Subject], namespace: dict[str, Any]
) -> Definition:
    answers = [namespace.get(each, ...) for each in question.defines]
    is_blank = any(each is ... for each in answers)
    if question.kind == "variable":
        return Definition(not is_blank, tuple(question.builds_on))
    if question.kind != "tests" and not callable(answers[0]):
        return Definition(exists=False)
    reached = reachable(list(filter(callable, answers)), namespace)
    codes = [each.__code__ for each in reached.values() if is_own_function(each, namespace)]
    mentioned = {word for code in codes for word in words(code)}
    draws = bool(mentioned & _DRAWING_NAMES)

    def is_used(name: str) -> bool:
        if callable(namespace.get(name)) and id(namespace[name]) in reached:
            return True
        return name in mentioned and any(name in operands(code, "LOAD_GLOBAL") for code in codes)

    others = [each for each in questions if each.name != question.name]
    uses = [
        each.name for each in others if any(map(is_used, {*each.defines} - {*question.defines}))
    ]
    if question.kind == "tests":
        return Definition(True, tuple(uses), draws=draws, is_blank=is_blank)
    function = answers[0]
    read = [
        each
        for each in question.notebook_names
        if each in mentioned
        and not callable(namespace.get(each))
        and any(each in operands(code, "LOAD_GLOBAL") for code in _own_code(function))
    ]
    own = getattr(function, "__code__", None)
    parameters = (
        own.co_varnames[own.co_posonlyargcount : own.co_argcount]
        if isinstance(own, CodeType)
        else ()
    )
    theirs = [code for each in [question, *others] for code in _own_code(namespace.get(each.name))]
    helpers = [(c.co_filename, c.co_firstlineno) for c in codes if not any(c is e for e in theirs)]
    return Definition(True, tuple(uses), tuple(read), draws, parameters, tuple(helpers))


def _own_code(answer: object) -> list[CodeType]:
    """A function's, or that of a class's methods."""
    members = vars(answer).values() if isinstance(answer, type) else [answer]
    return [each.__code__ for each in members if isinstance(each, FunctionType)]


def is_own_function(value: object, namespace: dict[str, Any]) -> bool:
    return isinstance(value, FunctionType) and value.__globals__ is namespace


def reachable(
    start: object, namespace: dict[str, Any], skip: Collection[str] = ()
) -> dict[int, Any]:
    """By id: what `start` leads to through names, defaults, closures, wrappers and containers."""
    found: dict[int, Any] = {}
    pending: list[Any] = [start]
    while pending and len(found) < _MAX_OBJECTS:
        value = pending.pop()
        if id(value) in found or value is namespace:
            continue
        found[id(value)] = value
        if isinstance(value, FunctionType):
            if is_own_function(value, namespace):
                names = words(value.__code__) & namespace.keys()
                # `np.tanh` mentions a name without reading it. Telling the two apart is slow.
                if not all(isinstance(namespace[each], ModuleType) for each in names):
                    names &= operands(value.__code__, "LOAD_GLOBAL")
                pending += [namespace[each] for each in sorted(names) if each not in skip]
            pending += [value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value)]
        elif isinstance(value, type):
            pending += vars(value).values() if value.__module__ == namespace.get("__name__") else ()
        elif not isinstance(value, ModuleType):
            pending += filter(gc.is_tracked, gc.get_referents(value)[:_MAX_OBJECTS])
    return found


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def words(code: CodeType) -> set[str]:
    """Every name that the code mentions, attributes included."""
    return {name for each in nested_code(code) for name in each.co_names}


@lru_cache(maxsize=512)
def operands(code: CodeType, *operations: str) -> frozenset[str]:
    steps = (step for each in nested_code(code) for step in dis.get_instructions(each))
    return frozenset(step.argval for step in steps if step.opname in operations)
