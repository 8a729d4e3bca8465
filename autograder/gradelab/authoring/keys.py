"""Making a question's key: run the reference and each known mistake, and keep only the numbers."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gradelab.errors import UserError
from gradelab.labcheck.arguments import restore
from gradelab.labcheck.findings import GENERAL_MISTAKES
from gradelab.labcheck.key import Case, Outcome, Plain, Question
from gradelab.labcheck.local import run_calls
from gradelab.labcheck.values import NEIGHBOUR_SCALE, is_right, leaves, same, show

from .blame import blaming_the_author
from .checks import CaseChecks
from .code import place_of
from .draw import Draw
from .stored import stored

if TYPE_CHECKING:
    from .source import LabSource

PUBLIC_SEED = "public"
NUDGE = 1e-5
_USUAL_NAMES = ("m", "n", "x", "X", "y", "X_train", "y_train", "X_test", "y_test")
SLOPE_TOLERANCE = 1e-4


class KeyMaker:
    def __init__(self, source: "LabSource", name: str) -> None:
        self._source, self._name, self._checks = source, name, source.checks[name]
        self._reference = source.lesson.references[name]

    def public_question(self) -> Question:
        checks, lesson = self._checks, self._source.lesson
        examples = [(case, case.example) for case in checks.cases if case.example is not None]
        draws = [(case, self._draw(case, PUBLIC_SEED)) for case in checks.cases]
        # Main before edge, and tiny before large: the first failing case is the one shown.
        inputs = sorted([*examples, *draws], key=lambda pair: pair[0].is_edge)
        cases = self._cases(inputs, public=True)
        if checks.slope:
            cases[0].slopes = self._slopes(cases[0])
        names = list(lesson.references)
        return Question(
            self._name,
            checks.points,
            self._reference.parameters,
            list(checks.returns),
            checks.tolerance,
            earlier=names[: names.index(self._name)],
            notebook_names=sorted(
                {*lesson.variables, *self._reference.parameters, *_USUAL_NAMES} - {*names}
            ),
            mistakes={
                each.id: [each.name, each.hint]
                for each in checks.mistakes.values()
                if each.id not in GENERAL_MISTAKES
            },
            cases=cases,
            slope_of=checks.slope[0] if checks.slope else "",
        )

    def with_hidden_cases(self, public: Question, seed: str, draws: int) -> Question:
        inputs = [
            (case, self._draw(case, f"{seed}/{number}"))
            for case in self._checks.cases
            for number in range(draws)
        ]
        return replace(public, cases=[*public.cases, *self._cases(inputs, public=False)])

    def _draw(self, case: CaseChecks, seed: str) -> Sequence[Any]:
        with blaming_the_author(self._source.lab.course.solutions):
            return case.draw(Draw(f"{seed}/{self._source.lab.name}/{self._name}/{case.label}"))

    def _cases(self, inputs: list[tuple[CaseChecks, Any]], public: bool) -> list[Case]:
        tolerance = self._checks.tolerance
        calls = [self._arguments(checks, arguments) for checks, arguments in inputs]
        cases = []
        for (checks, _), args, outcome in zip(
            inputs, calls, self._run(self._source.namespace, calls), strict=True
        ):
            self._check_reference(checks, outcome)
            numbers = [abs(leaf) for arg in args for leaf in leaves(_numbers(arg))]
            floor = tolerance * NEIGHBOUR_SCALE * min(max(numbers, default=0) or 1, 1)
            case = Case(checks.label, checks.is_edge, public, args, [], floor)
            case.between = list(checks.between) if checks.between else None
            case.accepted = (
                [{"error": outcome["error"]}] if checks.raises else self._readings(outcome, case)
            )
            if not is_right(outcome, case, tolerance):
                raise UserError(
                    f"{checks.place}: the reference's result is not `between` these bounds. "
                    "Widen them."
                )
            cases.append(case)
        for mistake, ways in self._mistakes.items():
            runs = [self._run(namespace, calls) for namespace in ways]
            for case, outcomes in zip(cases, zip(*runs, strict=True), strict=True):
                if not all(is_right(outcome, case, tolerance) for outcome in outcomes):
                    case.mistakes[mistake] = [self._readings(each, case) for each in outcomes]
        return cases

    @cached_property
    def _mistakes(self) -> dict[str, list[dict[str, Any]]]:
        source, found = self._source, {}
        for mistake in self._checks.mistakes.values():
            if not mistake.answers:
                raise UserError(f"{mistake.place}: give this mistake its code, after the hint.")
            if mistake.id not in GENERAL_MISTAKES:
                found[mistake.id] = [
                    source.with_answer(source.code(self._name, each)) for each in mistake.answers
                ]
                for namespace, answer in zip(found[mistake.id], mistake.answers, strict=True):
                    namespace["__place__"] = place_of(answer)
        return found

    def _run(self, namespace: dict[str, Any], calls: list[list[Any]]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for args in calls:
            ended = run_calls(self._name, [args], namespace)
            outcomes.append(ended[0] if isinstance(ended, list) else ended)
            if outcomes[-1].get("error") == "NameError" and "__place__" in namespace:
                raise UserError(
                    f"{namespace['__place__']}: {outcomes[-1]['detail']}. An answer runs as a "
                    "student's would: it can use the lesson's names, and none from checks.py."
                )
        return outcomes

    def _arguments(self, case: CaseChecks, arguments: Any) -> list[Any]:
        parameters, namespace = self._reference.parameters, self._source.namespace
        if not isinstance(arguments, tuple) or len(arguments) > len(parameters):
            raise UserError(
                f"{case.place}: give the arguments as a tuple, ({', '.join(parameters)},). "
                "A single one needs a comma after it."
            )
        references = {name: namespace[name] for name in self._source.lesson.references}
        try:
            return [
                stored(value, references, name)
                for value, name in zip(arguments, parameters, strict=False)
            ]
        except (TypeError, ValueError) as error:
            raise UserError(
                f"{case.place}: {error}. Use numbers, text, lists, arrays, DataFrames or functions."
            ) from None

    def _check_reference(self, case: CaseChecks, outcome: Outcome) -> None:
        values = leaves(outcome.get("value"))
        if "stopped" in outcome:
            problem = "does not finish. Make the case smaller, or its call limit higher"
        elif case.raises:
            if outcome.get("error") == case.raises.__name__:
                return
            problem = f"does not raise {case.raises.__name__}. Fix it, or remove `raises`"
        elif "error" in outcome:
            problem = (
                f"raises {outcome['error']}: {outcome['detail']} at "
                f"`{outcome.get('line', 'the call')}`. "
                "Fix it or the case; if that is meant, say `raises=` on an edge case"
            )
        elif not all(isinstance(each, float) for each in values):
            problem = f"returns {show(outcome['value'])}. Make it return numbers or arrays"
        elif not (case.nonfinite or all(map(math.isfinite, values))):
            problem = (
                "returns NaN or infinity. Fix it or the case; if that is meant, say "
                "`nonfinite=True` on an edge case"
            )
        else:
            return
        raise UserError(
            f"{self._source.lesson.place(self._reference.line)}: on the case “{case.label}” "
            f"({case.place}), {self._name} {problem}."
        )

    def _readings(self, outcome: Outcome, case: Case) -> list[Outcome]:
        """The outcome without any trace of code, and what is accepted beside it."""
        if "error" in outcome:
            return [{"error": outcome["error"], "detail": outcome["detail"]}]
        if "value" not in outcome:
            return [outcome]
        values = [outcome["value"]]
        if self._checks.readings:
            # A mistake's result may be too odd for it; the reference's must not be.
            with (
                blaming_the_author(self._source.lab.course.solutions),
                suppress(*(Exception,) * bool(case.accepted)),
            ):
                values += self._checks.readings(outcome["value"])
        return [
            {"value": _rounded(value, case.floor) if case.public else value} for value in values
        ]

    def _slopes(self, case: Case) -> Plain:
        assert self._checks.slope
        nudged, expected = self._checks.slope[1], leaves(case.accepted[0]["value"])

        def cost(nudge: Any) -> float:
            with blaming_the_author(self._source.lab.course.solutions):
                return float(
                    nudged(nudge, *(restore(arg, self._source.namespace) for arg in case.args))
                )

        slopes = [
            (cost(nudge) - cost(-nudge)) / (2 * NUDGE) for nudge in NUDGE * np.eye(len(expected))
        ]
        if not same(slopes, expected, SLOPE_TOLERANCE, SLOPE_TOLERANCE):
            raise UserError(
                f"{place_of(nudged)}: finite differences give {show(slopes)}, and the reference "
                f"{show(expected)}. One of the two is wrong."
            )
        return [float(f"{slope:.6g}") if abs(slope) > 1e-7 else 0.0 for slope in slopes]


def _numbers(argument: Any) -> Plain:
    if isinstance(argument, dict):
        return argument["array"] if argument.get("dtype") in ("float", "int") else []
    return argument if isinstance(argument, int | float) else []


def _rounded(value: Plain, floor: float) -> Plain:
    """Without the last digits, which differ between machines and would make a handout stale."""
    if isinstance(value, list):
        return [_rounded(item, floor) for item in value]
    if not isinstance(value, float):
        return value
    return 0.0 if abs(value) < floor / 100 else float(f"{value:.8g}")
