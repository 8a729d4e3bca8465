"""Checking functions in this very process: the self-check, Otter, nbgrader and `verify`."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .calls import CPU_SECONDS, DRAWING_FACTOR, call_each
from .key import Group, Key, Outcome, Question
from .reach import DRAWING_NAMES, reach, reachable_names
from .result import QuestionResult
from .values import to_plain
from .verdict import Attempt, assess, builds_on, judge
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
            result = assess(question, first, self.passed, retry)
            if not retry and result.status in ("failed", "error", "partial"):
                result = self._blamed_on_a_form(question, first) or result
            self._results[name] = result
        return self._results[name]

    def passed(self, name: str) -> bool:
        return self.result(name).works

    def _retry(self, question: Question, names: list[str]) -> Attempt:
        correct = {name: correct_version(name, self._key.helpers[name]) for name in names}
        return replace(self._attempt_with(question, correct), saw_solutions=True)

    def _blamed_on_a_form(self, question: Question, first: Attempt) -> QuestionResult | None:
        """Right code fails too if an earlier function, also right, hands it a tuple or a column."""
        uses = builds_on(question, first.reach)
        tidied = {name: _tidied(self._namespace[name], self._key.question(name)) for name in uses}
        if not uses or judge(question, self._attempt_with(question, tidied)).status != "passed":
            return None
        message = (
            "Its mathematics is right, but it cannot use "
            f"{' or '.join(f'`{name}`' for name in uses)} "
            "as written. Make that return plain numbers or NumPy arrays of the shape in its "
            "docstring, and leave its arguments unchanged."
        )
        return QuestionResult(
            question.name, question.points, question.points, "blocked", None, message
        )

    def _attempt_with(self, question: Question, functions: dict[str, Any]) -> Attempt:
        namespace = self._namespace
        own = {name: namespace[name] for name in functions if name in namespace}
        namespace.update(functions)
        try:
            return attempt(question, namespace)
        finally:
            for name in functions:
                namespace.pop(name, None)
            namespace.update(own)


def _tidied(function: Any, question: Question) -> Any:
    """The function on copies of its arguments, with results as arrays like the reference's."""
    like = question.cases[0].accepted[0]["value"]

    def array(value: Any, like: Any) -> Any:
        result = np.array(to_plain(value), dtype=float)
        return result if result.ndim == np.ndim(like) == 2 else np.squeeze(result)[()]

    def tidy(*args: Any, **kwargs: Any) -> Any:
        result = function(*map(copy, args), **kwargs)
        if question.parts:
            return tuple(array(*pair) for pair in zip(result, like, strict=True))
        return array(result, like)

    return tidy


def correct_version(name: str, code: Any) -> Any:
    scope: dict[str, Any] = {}
    exec(code, scope)
    return scope[name]
