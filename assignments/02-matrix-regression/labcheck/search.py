"""Finding a mistake's place: which small edit of the student's code passes the public cases?"""

from __future__ import annotations

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from textwrap import dedent
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from .arguments import Table, TooManyCalls
from .backports import strict_zip
from .cells import Statement, lines_of, statements
from .definitions import is_own_function, nested_code, reachable
from .edits import NUMPY, Edit, Editor, Range, applied
from .isolation import copied, without_effects
from .key import Case
from .likeness import likeness
from .marks import MAX_MARKS, Kind, Mark
from .outcomes import Outcome, Returned, Stopped
from .probes import observing
from .values import numbers
from .watchdog import TimeIsUp, run_limited

# The search is bounded by counts, so it is repeatable. The clock only guards a slow machine.
BUDGET = 500_000  # lines run and calls made; an edit costs as much as _COMPILING of them
MAX_SECONDS = 0.9
_COMPILING = 80
_LINES_FOR_A_GLANCE, _LINES_FOR_A_CASE = 1200, 20_000
_TO_IMPROVE = 60_000  # of the budget, once an edit is good enough
_ADDITIONS = ("factor", "step")  # the most numerous kinds, which are tried last
_SECOND_ROUNDS = 6
_ENOUGH_PASS, _ALL_PASS = 2, 3  # grades of closeness
_MAX_TEXTS = 20
_MAX_SOURCE = 6000


@dataclass(frozen=True)
class Search:
    """All of it is public, so it may be sent to where the student's code runs."""

    names: list[str]  # that the answer defines
    parameter_count: int
    questions: list[str]  # the names that all the answers define
    cases: list[Case]  # the first is the one that the student is shown
    must_pass: list[bool]  # an edit that passes all of these is worth showing
    lacks_a_part: bool

    def run(self, namespace: dict[str, Any]) -> list[Mark]:
        other_names = [name for name in self.questions if name not in self.names]
        others = {id(namespace.get(name)) for name in other_names}
        answers = list(filter(callable, map(namespace.get, self.names)))
        reached = reachable(answers, namespace).values()
        functions = [each for each in reached if is_own_function(each, namespace)]
        scope, twins = copied(functions, namespace)
        scope[NUMPY] = np
        callables = [name for name in other_names if callable(scope.get(name))]
        tables = [each for each in self.cases[0].probe.arguments if isinstance(each, Table)]
        cells = [cell for each in tables for cell in chain(each.columns, *each.columns.values())]
        texts = [*dict.fromkeys(each for each in cells if isinstance(each, str))][:_MAX_TEXTS]
        editable = [twin for own, twin in strict_zip(functions, twins) if id(own) not in others]
        targets = list(filter(None, (_Target.of(each, callables, texts) for each in editable)))
        searcher = _Searcher(self, scope, targets)
        with (
            suppress(TimeIsUp, MemoryError),
            observing(ignore_warnings=True) as searcher.observe,
            without_effects(),
        ):
            run_limited(searcher.search, MAX_SECONDS)
        marks = [each for change in searcher.found for each in change.marks()]
        marks = marks or searcher.not_finite
        for target in (each for each in targets if each.function is scope.get(self.names[0])):
            unused = target.editor.unused_parameters()
            marks += [target.mark("unused", at) for i, at in unused if i < self.parameter_count]
            if self.lacks_a_part and not searcher.found:
                marks += [target.mark("returns", at) for at in target.editor.returns()[:2]]
        return list(dict.fromkeys(marks))[:MAX_MARKS]


@dataclass(frozen=True, eq=False)
class _Target:
    function: FunctionType
    code: CodeType  # as the student wrote it
    editor: Editor

    @classmethod
    def of(cls, function: FunctionType, callables: list[str], texts: list[str]) -> _Target | None:
        code = function.__code__
        lines = lines_of(code.co_filename)
        for each in _with_methods(statements("\n".join(lines))) if not code.co_freevars else ():
            is_plain = isinstance(each.node, (ast.FunctionDef, ast.Assign))
            if is_plain and each.first == code.co_firstlineno:
                text = lines[each.first - 1 : each.last]
                if isinstance(each.node, ast.FunctionDef) and ast.get_docstring(each.node):
                    first, last = each.node.body[0].lineno, each.node.body[0].end_lineno or 0
                    del text[first - each.first : last - each.first + 1]
                with suppress(SyntaxError, StopIteration):
                    source = dedent("\n".join(text))
                    return (
                        cls(function, code, Editor(source, callables, texts))
                        if len(source) < _MAX_SOURCE
                        else None
                    )
        return None

    def mark(self, kind: Kind, place: Range) -> Mark:
        source = self.editor.source
        first = source.rfind("\n", 0, place[0]) + 1
        line = source[first:].partition("\n")[0]
        return Mark(
            kind, self.code.co_name, line, place[0] - first, min(place[1] - first, len(line))
        )


def _with_methods(found: list[Statement]) -> list[Statement]:
    classes = (each.node for each in found if isinstance(each.node, ast.ClassDef))
    return [*found, *(Statement.of(node) for each in classes for node in each.body)]


@dataclass(frozen=True)
class _Change:
    target: _Target
    editor: Editor  # of the text that is changed, which may have been changed before
    edit: Edit

    @property
    def source(self) -> str | None:
        return applied(self.editor.source, self.edit)

    def marks(self) -> Iterator[Mark]:
        """In the student's own text: the nearest place there that reads the same."""
        for start, end in self.edit.places:
            text = re.escape(self.editor.source[start:end])
            same = [found.span() for found in re.finditer(text, self.target.editor.source)]
            if same:
                yield self.target.mark(self.edit.kind, min(same, key=lambda at: abs(at[0] - start)))


class _Searcher:
    def __init__(self, task: Search, scope: dict[str, Any], targets: list[_Target]) -> None:
        self._task, self._scope, self._targets = task, scope, targets
        self._budget, self._hangs = BUDGET, False
        self.observe: Any = None
        self.found: list[_Change] = []
        self.not_finite: list[Mark] = []

    def search(self) -> None:
        """Each edit alone. Then, after each of the few that came closest, a second one."""
        start, seen = self._closeness([])
        self._hangs = seen == str(Stopped("calls"))
        self._find_not_finite(self._task.cases[0])
        closest = [each for each in self._try_each([]) if each[0] > start]
        for _, first in sorted(closest, key=lambda each: -each[0])[:_SECOND_ROUNDS]:
            if not (self.found or self._hangs) and self._budget > 0:
                self._try_each([first])

    def _find_not_finite(self, case: Case) -> None:
        """The line where NaN or infinity first arises, if the result should hold none and does."""

        def note(*args: object) -> None:
            frames = (
                frame
                for frame, _ in traceback.walk_stack(sys._getframe())
                if frame.f_globals is self._scope
            )
            for frame in islice(frames, 1 - len(self.not_finite)):
                line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
                self.not_finite.append(Mark("nonfinite", frame.f_code.co_name, line))

        with np.errstate(all="call", under="ignore", call=note):
            outcome = self._run(case, _LINES_FOR_A_CASE)
        got = numbers(outcome.value) if isinstance(outcome, Returned) else []
        if np.isfinite(got).all() or not np.isfinite(numbers(case.expected)).all():
            self.not_finite.clear()

    def _try_each(self, base: list[_Change]) -> list[tuple[float, _Change]]:
        """Returns the first change to give each outcome, and how close that is."""
        editors = {target: target.editor for target in self._targets}
        editors |= {each.target: each.editor.of(each.source or "") for each in base}
        changes = [_Change(*pair, edit) for pair in editors.items() for edit in pair[1].edits()]
        if self._hangs:  # each try is then costly, and its fault is in a condition or a block
            changes = [
                each
                for each in changes
                if each.edit.kind in ("indent", "unstored", "order")
                or each.editor.is_in_a_test(each.edit)
            ]
        closest: dict[str, tuple[float, _Change]] = {}
        best = _ENOUGH_PASS - 0.001
        for change in sorted(changes, key=lambda each: each.edit.kind in _ADDITIONS):
            if self._budget < 0 or best >= _ALL_PASS:
                break
            closeness, seen = self._closeness([*base, change])
            closest.setdefault(seen, (closeness, change))
            if closeness > best:
                best, self.found = closeness, [*base, change]
                self._budget = min(self._budget, _TO_IMPROVE)
        return list(closest.values())

    def _closeness(self, changes: list[_Change]) -> tuple[float, str]:
        """From 0 to `_ALL_PASS`, and what was seen."""
        self._budget -= _COMPILING
        cases = self._task.cases
        try:
            for target, source in {each.target: each.source for each in changes}.items():
                codes = nested_code(compile(source or "", "<edited>", "exec"))
                target.function.__code__ = next(
                    e for e in codes if e.co_name == target.code.co_name
                )
            first = self._run(cases[0], _LINES_FOR_A_GLANCE // (4 if self._hangs else 1))
            if not cases[0].accepts(first):
                return likeness(first, cases[0]), str(first)[:200]
            failed = 0
            for number, case in enumerate(cases[1:], 1):
                if not case.accepts(self._run(case, _LINES_FOR_A_CASE)):
                    if self._task.must_pass[number]:
                        return 1 + number / len(cases), f"up to {number}"
                    failed += 1
            return _ALL_PASS - failed / len(cases), "passes"
        except (SyntaxError, ValueError, StopIteration):
            return 0, ""
        finally:
            for each in changes:
                each.target.function.__code__ = each.target.code

    def _run(self, case: Case, most_lines: int) -> Outcome:
        lines = 0

        def count(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal lines
            self._budget -= 1
            if frame.f_globals is not self._scope:
                return None
            lines += 1
            if lines > most_lines:
                raise TooManyCalls
            return count

        tracer = sys.gettrace()
        sys.settrace(count)
        try:
            outcome: Outcome = self.observe(case.probe, self._scope)
            return outcome
        finally:
            sys.settrace(tracer)
