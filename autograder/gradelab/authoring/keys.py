"""Making a question's key: run the reference and each known mistake, and keep only the values."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from gradelab.errors import UserError
from gradelab.labcheck.expectations import Close, Options, Outline, Property
from gradelab.labcheck.findings import CHOSEN, GENERAL_MISTAKES, OTHER_ANSWER
from gradelab.labcheck.key import ITS_VALUE, Case, Question
from gradelab.labcheck.outcomes import Outcome, Raised, Returned, TooLong
from gradelab.labcheck.probes import Call, Inspect, Read
from gradelab.labcheck.rules import in_words
from gradelab.labcheck.values import items, leaves

from .blame import blaming_the_author
from .cases import CaseMaker, rounded, run
from .checks import CaseChecks
from .code import place_of
from .draw import FEWEST_ROWS, Draw
from .loading import LoadedLab
from .slopes import finite_differences
from .validation import check_mistake

PUBLIC_SEED = "public"
MOST_STORED_NUMBERS = 60
_USUAL_NAMES = ("m", "n", "x", "X", "y", "X_train", "y_train", "X_test", "y_test")

Inputs = list[tuple[CaseChecks, Any]]


class KeyMaker:
    def __init__(self, source: LoadedLab, name: str) -> None:
        self._source, self._name, self._checks = source, name, source.checks[name]
        self._reference = source.lesson.references[name]
        self._maker = CaseMaker(source, name)
        # A variable needs no case: its value is the one thing to compare.
        self._declared = self._checks.cases or [
            CaseChecks(ITS_VALUE, False, None, place=self._checks.place)
        ]

    def public_question(self) -> Question:
        checks, lesson, kind = self._checks, self._source.lesson, self._reference.kind
        examples = [(case, case.example) for case in self._declared if case.example is not None]
        draws = [(case, self._draw(case, PUBLIC_SEED)) for case in self._declared]
        for case, arguments in draws:
            again = self._draw(case, PUBLIC_SEED)
            if repr(self._maker.inputs(case, arguments)) != repr(self._maker.inputs(case, again)):
                raise UserError(
                    f"{case.place}: this `draw` gives other numbers each time. Take all "
                    "randomness from its argument, and none from np.random."
                )
        # Main before edge, and tiny before large: the first failing case is the one shown.
        inputs = sorted([*examples, *draws], key=lambda pair: pair[0].is_edge)
        true_cases = self._cases(inputs, public=True)
        cases = [self._veiled(each) if _is_secret(each) else each for each in true_cases]
        if checks.slope:
            slopes = finite_differences(checks.slope[1], cases[0], self._source.namespace)
            cases[0] = replace(cases[0], slopes=slopes)
        namespace = self._source.namespace
        # A constant of the lesson's is fair to use. Its data stands in for an argument.
        data = [n for n in lesson.variables if getattr(namespace.get(n), "size", 0) >= FEWEST_ROWS]
        outside = {*data, *self._reference.parameters, *_USUAL_NAMES} - {*lesson.references}
        is_provisional = any(map(_is_secret, true_cases))
        methods = (e for e in ast.walk(ast.parse(self._reference.source)) if kind == "class")
        reads = lesson.questions[self._name][0].reads if kind == "variable" else set()
        behind = lesson.behind(reads, above=self._reference.line)
        return Question(
            self._name,
            checks.points,
            [] if checks.use else self._reference.parameters,
            list(checks.returns),
            notebook_names=[] if kind == "variable" else sorted(outside),
            mistakes={} if is_provisional else self._mistake_texts(),
            cases=cases,
            slope_of=checks.slope[0] if checks.slope else "",
            kind=kind,
            methods=[each.name for each in methods if isinstance(each, ast.FunctionDef)],
            builds_on=[each.question for each in behind if each.question],
            provisional=is_provisional,
        )

    def with_hidden_cases(self, public: Question, seed: str, draws: int) -> Question:
        inputs = [
            (case, arguments)
            for case in self._declared
            for number in range(1 if case.long else draws)
            if len(arguments := self._draw(case, f"{seed}/{number}")) or not number
        ]
        cases = [*public.cases, *self._cases(inputs, public=False)]
        return replace(public, cases=cases, mistakes=self._mistake_texts())

    def _mistake_texts(self) -> dict[str, list[str]]:
        declared = {each.id: [each.name, each.hint] for each in self._checks.mistakes.values()}
        chosen = {CHOSEN + each: [f"Chose {each}", why] for each, why in self._checks.why.items()}
        others = {
            OTHER_ANSWER + name: [
                f"The answer to {name}",
                f"Your result is what `{name}` should return. Compare the two formulas.",
            ]
            for name in self._other_answers
        }
        texts = declared | chosen | others
        return {name: each for name, each in texts.items() if name not in GENERAL_MISTAKES}

    def _draw(self, case: CaseChecks, seed: str) -> Sequence[Any]:
        with blaming_the_author(self._source.lab.course.solutions):
            drawn = case.draw(Draw(f"{seed}/{self._source.lab.name}/{self._name}/{case.label}"))
        if not isinstance(drawn, tuple):
            self._maker.inputs(case, drawn)  # which says what is wrong with it
        return drawn

    def _cases(self, inputs: Inputs, public: bool) -> list[Case]:
        cases = self._maker.cases(inputs, public)
        exact = [case for case in cases if case.has_one_outcome and not case.long]
        for mistake, ways in self._mistakes.items() if exact else ():
            runs = [run([case.probe for case in exact], namespace) for _, namespace in ways]
            for (written_at, _), outcomes in zip(ways, runs, strict=True):
                check_mistake(written_at, outcomes[0])
            for case, by_way in zip(exact, zip(*runs, strict=True), strict=True):
                if not all(map(case.accepts, by_way)):
                    case.mistakes[mistake] = [self._stored(each, case) for each in by_way]
        main = sum(not case.edge for case in cases)
        return [*cases[:main], *self._rule_cases(cases[0]), *cases[main:]]

    def _rule_cases(self, like: Case) -> list[Case]:
        if not self._checks.forbidden:
            return []
        lesson = self._source.lesson
        helpers = (each.node for cell in lesson.given_cells for each in cell.statements)
        exempt = {*lesson.references, *(e.name for e in helpers if isinstance(e, ast.FunctionDef))}
        probe = Inspect(self._name, self._checks.forbidden, sorted(exempt))
        (outcome,) = run([probe], self._source.namespace)
        if isinstance(outcome, Returned) and (found := items(outcome.value)):
            raise UserError(
                f"{lesson.place(self._reference.line)}: the solution of {self._name} itself uses "
                f"{in_words(str(found[0]))}, at `{found[2]}`. Rewrite it, or lift the rule "
                f"({self._checks.place})."
            )
        return [Case("the rules", False, like.public, probe, Close([[]]), like.tolerance)]

    def _veiled(self, case: Case) -> Case:
        """What is left of a case once all that would give the answer away is taken out."""
        wanted = case.expectation
        if isinstance(wanted, Options):
            return replace(case, expectation=replace(wanted, right=None))
        model = wanted.layout if isinstance(wanted, Property) else case.expected
        outline = Outline.of(model, case.tolerance) if model is not None else Outline()
        return replace(case, expectation=outline, mistakes={}, hint="")

    @cached_property
    def _mistakes(self) -> dict[str, list[tuple[str, dict[str, Any]]]]:
        """For each way to make each mistake: where it is written, and a namespace that holds it."""
        source, mistakes = self._source, self._checks.mistakes.values()
        for mistake in mistakes:
            if not mistake.answers:
                raise UserError(f"{mistake.place}: give this mistake its code, after the hint.")
        return {
            mistake.id: [(place_of(e), source.answering(self._name, e)) for e in mistake.answers]
            for mistake in mistakes
            if mistake.id not in GENERAL_MISTAKES
        } | {
            OTHER_ANSWER + name: [("", {**source.namespace, self._name: source.namespace[name]})]
            for name in self._other_answers
        }

    @cached_property
    def _other_answers(self) -> list[str]:
        """The other questions that take this one's example, and give other values for it."""
        case = next((each for each in self._declared if each.example is not None), None)
        probe = case and self._maker.probe(case, case.example, public=True)
        if not isinstance(probe, Call) or probe.use or probe.first:
            return []
        namespace, references = self._source.namespace, self._source.lesson.references
        (own,) = run([probe], namespace)
        alike = [n for n, e in references.items() if e.parameters == self._reference.parameters]
        outcomes = {name: run([replace(probe, function=name)], namespace)[0] for name in alike}
        return [
            name for name, each in outcomes.items() if isinstance(each, Returned) and each != own
        ]

    def _stored(self, outcome: Outcome, case: Case) -> list[Outcome | TooLong]:
        """A mistake's outcome without any trace of its code, and the readings that go with it."""
        if isinstance(outcome, Raised):
            return [Raised(outcome.error, outcome.detail)]
        if not isinstance(outcome, Returned):
            return [outcome]
        most = max(MOST_STORED_NUMBERS, 2 * len(leaves(case.expected)))
        if len(leaves(outcome.value)) > 2 * most:
            return [TooLong(most)]
        values = [outcome.value]
        with suppress(Exception):  # a mistake's result may be too odd for the author's function
            values = self._maker.readings(outcome.value)
        return [Returned(rounded(each, case.tolerance) if case.public else each) for each in values]


def _is_secret(case: Case) -> bool:
    """A variable is the same for everyone, so what it is compared with is the answer itself."""
    wanted = case.expectation
    knows_nothing = isinstance(wanted, Property) and not (wanted.inputs or wanted.measure.free)
    return isinstance(case.probe, Read) and not knows_nothing
