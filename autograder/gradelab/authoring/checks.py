"""Declaring how one question is checked: cases, properties, rules, mistakes, right answers."""

import inspect
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gradelab.errors import UserError
from gradelab.labcheck.findings import GENERAL_MISTAKES
from gradelab.labcheck.values import Value

from .answers import Answer, Edit, Function, checked_answer
from .blame import caller
from .draw import Draw
from .forbidding import rule_for

F = TypeVar("F", bound=Function)
Drawing = Callable[[Draw], Sequence[Any]]


def _no_arguments(rng: Draw) -> tuple[()]:
    return ()


@dataclass
class CaseChecks:
    label: str
    is_edge: bool
    example: Sequence[Any] | None
    draw: Drawing = _no_arguments
    raises: type[Exception] | None = None
    between: tuple[float, float] | None = None
    nonfinite: bool = False
    long: bool = False
    use: Function | None = None
    measure: Function | None = None  # these three are a property's
    any_shape: bool = False
    hint: str = ""
    place: str = field(default_factory=caller)


@dataclass
class Mistake:
    id: str
    name: str
    hint: str
    answers: list[Answer]
    place: str = field(default_factory=caller)


@dataclass
class QuestionChecks:
    name: str
    points: float
    returns: Sequence[str]
    tolerance: float
    use: Function | None = None
    first: int | None = None
    ordered: bool = False
    options: list[str] = field(default_factory=list)  # these two are a multiple choice's
    why: dict[str, str] = field(default_factory=dict)
    forbidden: list[str] = field(default_factory=list)
    wrong_answers: list[Answer] = field(default_factory=list)
    place: str = field(default_factory=caller)
    cases: list[CaseChecks] = field(default_factory=list)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    right_answers: list[Answer] = field(default_factory=list)
    equivalents: list[tuple[str, Edit]] = field(default_factory=list)
    excuses: dict[str, tuple[str, str]] = field(default_factory=dict)  # kind -> reason, place
    readings: Callable[[Value], list[Value]] | None = None
    slope: tuple[str, Function] | None = None

    def case(
        self,
        label: str,
        *,
        example: Sequence[Any] | None = None,
        draw: Drawing = _no_arguments,
        use: Function | None = None,
    ) -> None:
        """A main case. `example` holds tiny arguments to show; `draw` makes random ones.

        Lists of numbers become arrays of floats. A question stands for the student's own version.
        """
        self._add(CaseChecks(label, False, example, draw, use=use))

    def edge(
        self,
        label: str,
        *,
        example: Sequence[Any] | None = None,
        draw: Drawing = _no_arguments,
        raises: type[Exception] | None = None,
        between: tuple[float, float] | None = None,
        nonfinite: bool = False,
        long: bool = False,
        use: Function | None = None,
    ) -> None:
        """An edge case. Together they earn a quarter of the points, once the main cases pass.

        The right outcome may be that it `raises`, any number `between` two bounds, or a
        result that holds `nonfinite` numbers. A `long` one, of a thousand steps or so, is drawn
        once, and run only when all the other cases are right.
        """
        self._add(CaseChecks(label, True, example, draw, raises, between, nonfinite, long, use))

    def property(
        self,
        label: str,
        measure: Function,
        *,
        between: tuple[float, float] | None = None,
        at_least: float | None = None,
        at_most: float | None = None,
        example: Sequence[Any] | None = None,
        draw: Drawing = _no_arguments,
        use: Function | None = None,
        hint: str = "",
        any_shape: bool = False,
    ) -> None:
        """A main case with many right results. They have the shape of the reference's.

        `measure` takes the result and then the arguments. It gives a number within the bounds or,
        if there are none, True.
        """
        if not inspect.isfunction(measure):
            raise UserError(
                f"{caller()}: give a label, and then a function that measures the result."
            )
        if between is None and (at_least, at_most) != (None, None):
            low, high = at_least, at_most
            between = -math.inf if low is None else low, math.inf if high is None else high
        case = CaseChecks(label, False, example, draw, between=between, use=use, measure=measure)
        case.hint, case.any_shape = hint, any_shape
        self._add(case)

    def forbid(self, *things: Any) -> None:
        """Each is "loops", a function such as np.polyfit, or a package's name."""
        self.forbidden += map(rule_for, things)

    def wrong(self, answer: Any) -> Any:
        """An answer that must lose points, and needs no name. Works as a decorator too."""
        self.wrong_answers.append(checked_answer(answer))
        return answer

    def mistake(self, name: str, hint: str, *answers: Answer) -> Callable[[F], F]:
        """A known mistake, with one or more ways to make it. Works as a decorator too."""
        slug = "-".join(re.findall(r"[^\W_]+", name.casefold().replace("'", "")))
        if not (slug and isinstance(hint, str) and hint.strip()):
            raise UserError(f"{caller()}: give the mistake a name, then a hint, then its code.")
        if slug in self.mistakes or slug in GENERAL_MISTAKES:
            raise UserError(
                f"{caller()}: the mistake {name!r} exists already. Choose another name."
            )
        return self._register(Mistake(slug, name, hint, [*map(checked_answer, answers)]))

    def general(self, mistake_id: str, *answers: Answer) -> Callable[[F], F]:
        """Answers that make a mistake which gradelab names in any function."""
        if mistake_id not in GENERAL_MISTAKES:
            raise UserError(f"{caller()}: choose one of {', '.join(GENERAL_MISTAKES)}.")
        name, hint = GENERAL_MISTAKES[mistake_id]
        return self._register(Mistake(mistake_id, name, hint, [*map(checked_answer, answers)]))

    def right(self, answer: Any) -> Any:
        """A right answer in another style than the reference's. Works as a decorator too."""
        self.right_answers.append(checked_answer(answer))
        return answer

    def also_accept(self, readings: Callable[[Value], list[Value]]) -> None:
        """`readings` takes a result as nested lists, and returns the others that are as right."""
        self.readings = readings

    def slope_of(self, what: str, nudged: Function) -> None:
        """For a gradient: `nudged(nudge, *arguments)` is the cost with the parameters moved."""
        self.slope = what, nudged

    def equivalent(self, reason: str, change: Edit) -> None:
        """A change to the reference that no fair case can catch, and why."""
        self.equivalents.append((reason, change))

    def excuse(self, kind: str, reason: str) -> None:
        """A kind of case that `verify` asks for and the question has no need of, and why."""
        self.excuses[kind] = reason, caller()

    def _add(self, case: CaseChecks) -> None:
        match case.between:
            case (int() | float() as low, int() | float() as high) if low <= high:
                pass
            case bounds if bounds is not None:
                raise UserError(f"{case.place}: give the bounds as two numbers, the lower first.")
        if any(case.label == other.label for other in self.cases):
            raise UserError(f"{case.place}: the label {case.label!r} is taken. Choose another.")
        self.cases.append(case)

    def _register(self, mistake: Mistake) -> Callable[[F], F]:
        self.mistakes[mistake.id] = mistake

        def decorate(answer: F) -> F:
            mistake.answers.append(answer)
            return answer

        return decorate
