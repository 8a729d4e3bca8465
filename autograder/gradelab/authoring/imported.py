"""Declaring tests that came from Otter or nbgrader. They keep their own code and points."""

import ast
import doctest
from dataclasses import dataclass, field, replace
from textwrap import dedent
from typing import Literal

from gradelab.errors import UserError
from gradelab.labcheck.cells import statements
from gradelab.labcheck.comparison import Tolerance
from gradelab.labcheck.expectations import Completes, Expectation, Prints
from gradelab.labcheck.key import Case
from gradelab.labcheck.scripts import Script

from .blame import caller

Style = Literal["doctest", "function", "cell"]


@dataclass
class ImportedTests:
    name: str
    all_or_nothing: bool
    grade_ids: list[str]
    place: str = field(default_factory=caller)
    cases: list[Case] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)  # of each test, by its label

    @property
    def points(self) -> float:
        return round(sum(each.points or 0 for each in self.cases), 6)

    def test(
        self,
        label: str,
        code: str,
        *,
        style: Style,
        points: float,
        hidden: bool = False,
        hint: str = "",
        setup: str = "",
        solution_fails: bool = False,
    ) -> None:
        """`style` is Otter's "doctest" or "function", or nbgrader's "cell", after its `setup`."""
        if not (isinstance(points, int | float) and points >= 0):
            raise UserError(f"{caller()}: make points a number from 0 up.")
        if label in self.places:
            raise UserError(f"{caller()}: the label {label!r} is taken. Choose another.")
        script, expectation = _parsed(style, dedent(code).strip("\n"), points)
        if setup:
            script = replace(script, parts=[dedent(setup).strip("\n"), *script.parts])
        for each in (each for part in script.parts for each in statements(part)):
            if isinstance(each.node, SyntaxError):
                raise UserError(f"{caller()}: this test has an error, {each.node.msg}. Fix it.")
        case = Case(label, False, not hidden, script, expectation, Tolerance(0, 0))
        self.cases.append(replace(case, points=points, hint=hint, unproven=solution_fails))
        self.places[label] = caller()


def _parsed(style: Style, code: str, points: float) -> tuple[Script, Expectation]:
    if style == "cell":
        return Script(style, [code]), Completes(points)
    if style == "function":
        if not any(isinstance(each.node, ast.FunctionDef) for each in statements(code)[-1:]):
            raise UserError(f"{caller()}: make this test one `def`, with no call after it.")
        return Script(style, [code]), Completes()
    if style != "doctest":
        raise UserError(f'{caller()}: make style "doctest", "function" or "cell".')
    try:
        examples = doctest.DocTestParser().get_examples(code + "\n")
    except ValueError as error:
        raise UserError(f"{caller()}: {error}. Fix that line of the test.") from None
    if not examples:
        raise UserError(f"{caller()}: this test has no example. Begin its lines with >>>.")
    return Script(style, [each.source for each in examples]), Prints([e.want for e in examples])
