"""Making a question's key: run the reference and each known mistake, and keep only the numbers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gradelab.errors import UserError
from gradelab.labcheck.findings import GENERAL_MISTAKES
from gradelab.labcheck.key import Case, Outcome, Plain, Question
from gradelab.labcheck.local import run_calls
from gradelab.labcheck.values import NEIGHBOUR_SCALE, is_right, leaves

from .blame import blaming_the_author
from .checks import CaseChecks
from .code import place_of
from .draw import Draw
from .slips import check_arguments, check_mistake, check_reference
from .slopes import finite_differences
from .stored import stored

if TYPE_CHECKING:
    from .source import LabSource

PUBLIC_SEED = "public"
MOST_STORED_NUMBERS = 60
_USUAL_NAMES = ("m", "n", "x", "X", "y", "X_train", "y_train", "X_test", "y_test")


class KeyMaker:
    def __init__(self, source: "LabSource", name: str) -> None:
        self._source, self._name, self._checks = source, name, source.checks[name]
        self._reference = source.lesson.references[name]

    def public_question(self) -> Question:
        checks, lesson = self._checks, self._source.lesson
        examples = [(case, case.example) for case in checks.cases if case.example is not None]
        draws = [(case, self._draw(case, PUBLIC_SEED)) for case in checks.cases]
        for case, arguments in draws:
            again = self._draw(case, PUBLIC_SEED)
            if repr(self._arguments(case, arguments)) != repr(self._arguments(case, again)):
                raise UserError(
                    f"{case.place}: this `draw` gives other numbers each time. Take all "
                    "randomness from its argument, and none from np.random."
                )
        # Main before edge, and tiny before large: the first failing case is the one shown.
        inputs = sorted([*examples, *draws], key=lambda pair: pair[0].is_edge)
        cases = self._cases(inputs, public=True)
        if checks.slope:
            cases[0].slopes = finite_differences(checks.slope[1], cases[0], self._source.namespace)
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
        cases, place = [], self._source.lesson.place(self._reference.line)
        for (checks, _), args, outcome in zip(
            inputs, calls, self._run(self._source.namespace, calls), strict=True
        ):
            check_reference(place, self._checks, checks, outcome)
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
            runs = [self._run(namespace, calls) for _, namespace in ways]
            for (written_at, _), run in zip(ways, runs, strict=True):
                check_mistake(written_at, run[0])
            for case, outcomes in zip(cases, zip(*runs, strict=True), strict=True):
                if not all(is_right(outcome, case, tolerance) for outcome in outcomes):
                    case.mistakes[mistake] = [self._readings(each, case) for each in outcomes]
        return cases

    @cached_property
    def _mistakes(self) -> dict[str, list[tuple[str, dict[str, Any]]]]:
        """For each way to make each mistake: where it is written, and a namespace that holds it."""
        source, mistakes = self._source, self._checks.mistakes.values()
        for mistake in mistakes:
            if not mistake.answers:
                raise UserError(f"{mistake.place}: give this mistake its code, after the hint.")
        return {
            mistake.id: [
                (place_of(each), source.with_answer(source.code(self._name, each)))
                for each in mistake.answers
            ]
            for mistake in mistakes
            if mistake.id not in GENERAL_MISTAKES
        }

    def _run(self, namespace: dict[str, Any], calls: list[list[Any]]) -> list[Outcome]:
        ended = run_calls(self._name, calls, namespace)
        if isinstance(ended, list):
            return ended
        # Stopped: find out on which of the calls.
        return [self._run(namespace, [args])[0] for args in calls] if calls[1:] else [ended]

    def _arguments(self, case: CaseChecks, arguments: Any) -> list[Any]:
        parameters, namespace = self._reference.parameters, self._source.namespace
        check_arguments(case, arguments, namespace[self._name])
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

    def _readings(self, outcome: Outcome, case: Case) -> list[Outcome]:
        """The outcome without any trace of code, and what is accepted beside it."""
        if "error" in outcome:
            return [{"error": outcome["error"], "detail": outcome["detail"]}]
        if "value" not in outcome:
            return [outcome]
        values = [outcome["value"]]
        if case.accepted:
            most = max(MOST_STORED_NUMBERS, 2 * len(leaves(case.accepted[0].get("value"))))
            if len(leaves(values[0])) > 2 * most:
                return [{"more_than": most}]
        if self._checks.readings:
            # A mistake's result may be too odd for it; the reference's must not be.
            solutions = self._source.lab.course.solutions
            with suppress(Exception) if case.accepted else blaming_the_author(solutions):
                values += self._checks.readings(outcome["value"])
        return [
            {"value": _rounded(value, case.floor) if case.public else value} for value in values
        ]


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
