"""Checking functions in this very process: the self-check, Otter, nbgrader and `verify`."""

from __future__ import annotations

from functools import partial
from typing import Any

from .calls import CPU_SECONDS, DRAWING_FACTOR, call_each
from .key import Group, Key, Outcome, Question
from .reach import DRAWING_NAMES, reach, reachable_names
from .result import QuestionResult
from .verdict import Attempt, assess
from .watchdog import TimeIsUp, run_limited


def attempt(question: Question, namespace: dict[str, Any]) -> Attempt:
    found = reach(question.name, question.earlier, question.notebook_names, namespace)
    if not found["defined"]:
        return Attempt(found, [])
    draws = DRAWING_NAMES & reachable_names(namespace[question.name], namespace)
    seconds = CPU_SECONDS * (DRAWING_FACTOR if draws else 1)
    outcomes: dict[int, Outcome] = {}
    stops: list[tuple[Group, Outcome]] = []
    for group in question.groups:
        stop = next((outcome for earlier, outcome in stops if earlier.spoils(group)), None)
        if not stop:
            calls = [question.cases[i].args for i in group.indices]
            ended = run_calls(question.name, calls, namespace, seconds)
            if isinstance(ended, list):
                outcomes.update(zip(group.indices, ended, strict=True))
                continue
            stops.append((group, stop := ended))
        outcomes.update(dict.fromkeys(group.indices, stop))
    return Attempt(found, [outcomes[i] for i in range(len(question.cases))])


def run_calls(
    name: str, calls: list[list[Any]], namespace: dict[str, Any], seconds: float = CPU_SECONDS
) -> list[Outcome] | Outcome:
    """An outcome for each call, or the one that stopped them all."""
    try:
        return run_limited(partial(call_each, name, calls, namespace), seconds)
    except TimeIsUp:
        return {"stopped": "time"}
    except MemoryError:
        return {"stopped": "memory"}


class Checker:
    """Checks the functions in `namespace` as they are now, each at most once."""

    def __init__(self, key: Key, namespace: dict[str, Any]) -> None:
        self._key, self._namespace = key, namespace
        self._results: dict[str, QuestionResult] = {}

    def result(self, name: str) -> QuestionResult:
        if name not in self._results:
            question = self._key.question(name)
            retry = partial(self._retry, question) if self._key.helpers else None
            first = attempt(question, self._namespace)
            self._results[name] = assess(question, first, self.passed, retry)
        return self._results[name]

    def passed(self, name: str) -> bool:
        return self.result(name).works

    def _retry(self, question: Question, names: list[str]) -> Attempt:
        namespace = self._namespace
        own = {name: namespace[name] for name in names if name in namespace}
        namespace.update({name: correct_version(name, self._key.helpers[name]) for name in names})
        try:
            second = attempt(question, namespace)
        finally:
            for name in names:
                namespace.pop(name, None)
            namespace.update(own)
        second.saw_solutions = True
        return second


def correct_version(name: str, code: Any) -> Any:
    scope: dict[str, Any] = {}
    exec(code, scope)
    return scope[name]
