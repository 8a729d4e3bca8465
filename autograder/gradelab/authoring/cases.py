"""From a declared case to its probe, and to the expectation that the reference sets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gradelab.errors import UserError
from gradelab.labcheck.arguments import (
    Argument,
    Array,
    Collection,
    Constant,
    GivenFunction,
    OwnFunction,
)
from gradelab.labcheck.comparison import NEIGHBOUR_SCALE, Tolerance
from gradelab.labcheck.expectations import Between, Close, Expectation, Options, Property, Raises
from gradelab.labcheck.key import Case
from gradelab.labcheck.outcomes import Outcome, Raised, Returned
from gradelab.labcheck.probes import Call, Probe, Read
from gradelab.labcheck.runner import run_probes
from gradelab.labcheck.values import NUMBER, Labelled, Value, mapped, show

from .blame import blaming_the_author
from .checks import CaseChecks
from .inputs import HeldOut
from .loading import LoadedLab
from .stored import stored
from .validation import check_arguments, check_reference

HIDDEN_ITEMS = 3  # times as many of a generator's, so that a list of the public ones earns nothing


class CaseMaker:
    def __init__(self, source: LoadedLab, name: str) -> None:
        self._source, self._name, self._checks = source, name, source.checks[name]
        self._reference = source.lesson.references[name]

    def inputs(self, case: CaseChecks, arguments: Any) -> list[Argument]:
        """With those that are held out."""
        is_read = self._reference.kind == "variable"
        reference = None if is_read else self._source.namespace[self._name]
        check_arguments(case, arguments, reference, case.use or self._checks.use)
        names = [*self._reference.parameters, *(f"f{n}" for n in range(len(arguments)))]
        return [self._stored(case, *pair) for pair in zip(arguments, names, strict=False)]

    def probe(self, case: CaseChecks, arguments: Any, public: bool) -> Call | Read:
        pairs = zip(self.inputs(case, arguments), arguments, strict=True)
        passed = [each for each, given in pairs if not isinstance(given, HeldOut)]
        use = self._function(case, case.use or self._checks.use, "use")
        if self._reference.kind == "variable" and not passed:
            return Read(self._name, use)
        first = self._checks.first and self._checks.first * (1 if public else HIDDEN_ITEMS)
        return Call(self._name, passed, use, first)

    def cases(self, inputs: Sequence[tuple[CaseChecks, Any]], public: bool) -> list[Case]:
        inputs = sorted(inputs, key=lambda pair: pair[0].is_edge)
        probes = [self.probe(case, arguments, public) for case, arguments in inputs]
        place, found = self._source.lesson.place(self._reference.line), []
        outcomes = run(probes, self._source.namespace)
        for (checks, arguments), probe, outcome in zip(inputs, probes, outcomes, strict=True):
            check_reference(place, self._checks, checks, outcome)
            relative = self._checks.tolerance
            scale = min(max(map(_magnitude, probe.arguments), default=0) or 1, 1)
            tolerance = Tolerance(
                relative, relative * NEIGHBOUR_SCALE * scale, self._checks.ordered
            )
            wanted = self._expectation(checks, arguments, outcome)
            if isinstance(wanted, Close) and public:
                wanted = Close([rounded(each, tolerance) for each in wanted.readings])
            case = Case(checks.label, checks.is_edge, public, probe, wanted, tolerance)
            found.append(replace(case, long=checks.long, hint=checks.hint))
            if not case.accepts(outcome):
                raise UserError(
                    f"{checks.place}: the reference's result is not `between` these bounds. "
                    "Widen them."
                )
        return found

    def readings(self, value: Value) -> list[Value]:
        return [value, *(self._checks.readings(value) if self._checks.readings else [])]

    def _expectation(self, case: CaseChecks, arguments: Any, outcome: Outcome) -> Expectation:
        if case.measure and isinstance(outcome, Returned):
            return self._property(case, arguments, outcome)
        if case.between:
            return Between(*case.between)
        if isinstance(outcome, Raised):
            return Raises(outcome.error)
        assert isinstance(outcome, Returned)
        if self._checks.options:
            return self._options(outcome.value)
        with blaming_the_author(self._source.lab.course.solutions):
            return Close(self.readings(outcome.value))

    def _property(self, case: CaseChecks, arguments: Any, outcome: Returned) -> Property:
        measure = self._function(case, case.measure, "measure")
        assert measure
        if any(isinstance(each, OwnFunction) for each in measure.free.values()):
            raise UserError(
                f"{case.place}: a measure runs away from the student's code, so it cannot call a "
                "question. Call that in `use`, or measure with NumPy."
            )
        inputs = self.inputs(case, arguments)
        layout = mapped(
            outcome.value, lambda leaf: 0.0 if isinstance(leaf, NUMBER) else leaf and ""
        )
        wanted = Property(
            measure,
            [Constant(None) if isinstance(each, OwnFunction) else each for each in inputs],
            case.between and Between(*case.between),
            None if case.any_shape else layout,
        )
        try:
            found = wanted.measured(outcome.value)
        except Exception as error:
            raise UserError(
                f"{case.place}: the measure raises {type(error).__name__}: {error}. It gets the "
                "result as arrays, dicts or tables. Fix it."
            ) from None
        if not wanted.accepts(outcome, Tolerance(0, 0)):
            cure = "Widen the bounds" if case.between else "Give bounds, as in `at_least=0.9`"
            raise UserError(
                f"{case.place}: for the reference, this measure is {show(found)}, and it should be "
                f"{wanted}. {cure}, or fix one of the two."
            )
        return wanted

    def _options(self, value: Value) -> Options:
        options = Options(self._checks.options, several=isinstance(value, list | Labelled))
        if (right := options.chosen(value)) is None:
            raise UserError(
                f"{self._checks.place}: the lesson's answer, {show(value)}, is not {options}. "
                "Correct one of the two."
            )
        if excused := self._checks.why.keys() & right:
            raise UserError(
                f"{self._checks.place}: {min(excused)!r} is right. Take it out of `why`."
            )
        return replace(options, right=right)

    def _function(self, case: CaseChecks, function: Any, name: str) -> GivenFunction | None:
        if function is None:
            return None
        if not isinstance(found := self._stored(case, function, name), GivenFunction):
            raise UserError(f"{case.place}: write `{name}` as a lambda or a def in checks.py.")
        return found

    def _stored(self, case: CaseChecks, value: Any, name: str) -> Argument:
        namespace = self._source.namespace
        references = {each: namespace[each] for each in self._source.lesson.references}
        try:
            return stored(value, references, name)
        except (TypeError, ValueError) as error:
            raise UserError(
                f"{case.place}: {error}. Use numbers, text, lists, dicts, sets, arrays, tables or "
                "functions."
            ) from None


def run(probes: Sequence[Probe], namespace: dict[str, Any]) -> list[Outcome]:
    ended = run_probes(probes, namespace)
    if isinstance(ended, list):
        return ended
    # Stopped: find out on which of the probes.
    return [run([each], namespace)[0] for each in probes] if probes[1:] else [ended]


def _magnitude(argument: Argument) -> float:
    if isinstance(argument, Collection):
        return max(map(_magnitude, argument.items), default=0)
    if isinstance(argument, Array) and argument.dtype in ("float", "int"):
        return float(np.nanmax(np.abs(argument.values), initial=0))
    value = argument.value if isinstance(argument, Constant) else None
    return abs(value) if isinstance(value, int | float) else 0


def rounded(value: Value, tolerance: Tolerance) -> Value:
    """Without the last digits, which differ between machines and would make a handout stale."""

    def one(leaf: Value) -> Value:
        if not isinstance(leaf, float):
            return leaf
        return 0.0 if abs(leaf) < tolerance.absolute / 100 else float(f"{leaf:.8g}")

    return mapped(value, one)
