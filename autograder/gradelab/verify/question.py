"""Running right, wrong, mutated and cheating answers through one question's checks."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from gradelab.authoring.code import place_of
from gradelab.authoring.source import LabSource
from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.diagnosis import failing_scope
from gradelab.labcheck.findings import Trial, is_bland
from gradelab.labcheck.key import Key, Question
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.values import items, to_python, to_value
from gradelab.labcheck.wording import details

from .first_look import passes, points_earned
from .mutants import Mutant, mutants
from .report import Proof
from .strictness import variants

RIGHT_ANSWERS_WANTED = 2


def prove_checks(source: LabSource, name: str, keys: list[Key]) -> Proof:
    proof, public = Proof(), source.public_key.question(name)
    prover = _QuestionProver(source, public, proof)
    proof.problems += prover.declarations()
    proof.problems += prover.right_answers(source.public_key, "the public cases")
    if not public.provisional:
        proof.problems += prover.wrong_answers(source.public_key, "the public cases")
    proof.problems += prover.stub(keys[0])
    problems: dict[str, str] = {}
    for number, key in enumerate(keys):
        for problem in prover.under(key):
            problems.setdefault(
                problem, f"{problem} (Under extra seed {number}.)" if number else problem
            )
    proof.problems += problems.values()
    return proof


class _QuestionProver:
    def __init__(self, source: LabSource, public: Question, proof: Proof) -> None:
        self._source, self._public, self._name = source, public, public.name
        self._checks = checks = source.checks[public.name]
        self._reference = source.lesson.references[public.name]
        self._proof = proof
        # A variable's mutant that keeps its value is as right as the reference.
        self._is_code = public.kind != "variable"
        self._all_mutants = mutants(self._reference.source) if self._is_code else []
        self._has_properties = any(case.measure for case in checks.cases)
        self._variants = variants(source, public)
        self._public_verdicts: dict[str, bool] = {}
        self._excused = {
            _normal(source.code(self._name, change)): reason
            for reason, change in checks.equivalents
        }
        proof.right_answers += len(checks.right_answers)
        proof.mistakes += len(public.mistakes.keys() & checks.mistakes.keys())
        proof.mutants += len(self._all_mutants)
        proof.equivalents += [
            f"{self._name}: {_change(each)}. {self._excused[each.code]}"
            for each in self._all_mutants
            if each.code in self._excused
        ]

    def declarations(self) -> Iterator[str]:
        checks, name = self._checks, self._name
        styles = {_normal(self._source.code(name, each)) for each in checks.right_answers}
        if self._has_properties and not (checks.wrong_answers or checks.mistakes):
            yield (
                f"{checks.place}: show that the properties of {name} can fail. Add an answer that "
                "lacks one, with `wrong`."
            )
        if self._is_code and len(styles - {_normal(self._reference.source)}) < RIGHT_ANSWERS_WANTED:
            yield (
                f"{checks.place}: {name} needs {RIGHT_ANSWERS_WANTED} right answers written "
                "differently from the reference. Add them with `right`."
            )
        if not self._reference.has_docstring:
            yield (
                f"{self._source.lesson.place(self._reference.line)}: give {name} a docstring "
                "that states what is graded."
            )
        for _, change in checks.equivalents:
            if _normal(self._source.code(name, change)) not in {
                each.code for each in self._all_mutants
            }:
                yield (
                    f"{change.place}: this `equivalent` is not one of the mutants. Correct or "
                    "remove it."
                )
        kinds = dict.fromkeys(each.kind for each in self._variants)
        for kind, (_, place) in checks.excuses.items():
            if kind not in kinds:
                cure = (
                    f"Choose from {', '.join(map(repr, kinds))}, or remove" if kinds else "Remove"
                )
                yield f"{place}: {name} has no {kind!r} to excuse. {cure} this line."

    def under(self, key: Key) -> Iterator[str]:
        place = self._checks.place
        yield from self.right_answers(key, "the hidden cases")
        yield from self.wrong_answers(key, "the hidden cases")
        yield from self._options(key)
        yield from self._surviving_mutants(key)
        yield from self._surviving_variants(key)
        for what, cheat in self._cheats():
            if points_earned(key, self._name, {**self._source.namespace, self._name: cheat}):
                yield (
                    f"{place}: {what} earns points for {self._name}. Make the main cases' `draw` "
                    "more varied."
                )

    def right_answers(self, key: Key, cases: str) -> Iterator[str]:
        source, name = self._source, self._name
        rights = [(source.lesson.place(self._reference.line), source.namespace)]
        rights += [(place_of(e), source.answering(name, e)) for e in self._checks.right_answers]
        for place, namespace in rights:
            if (result := self._judge(key, namespace)).status != "passed":
                cure = "Fix it" if result.status == "error" else "Fix it, or loosen the `tolerance`"
                yield (
                    f"{place}: this right answer to {name} fails {cases}. "
                    f"{cure}.\n{details(result)}"
                )

    def wrong_answers(self, key: Key, cases: str) -> Iterator[str]:
        source, name = self._source, self._name
        for answer in self._checks.wrong_answers:
            if self._judge(key, source.answering(name, answer)).status == "passed":
                yield (
                    f"{place_of(answer)}: this wrong answer passes {cases} of {name}. Add a case "
                    "that it gets wrong, or narrow a property's bounds."
                )
        for mistake in self._checks.mistakes.values():
            for answer in mistake.answers:
                verdict = assess_here(key, source.answering(name, answer)).alone(name)
                result = verdict.result
                if result.status == "passed":
                    yield (
                        f"{place_of(answer)}: “{mistake.name}” passes {cases} of {name}. Add a "
                        "case that it gets wrong."
                    )
                elif result.mistake != mistake.id and _is_bland(verdict.trials):
                    self._proof.notes.append(
                        f"“{mistake.name}” in {name} can give a result that many slips give. "
                        "It is then not named."
                    )
                elif result.mistake != mistake.id:
                    told = (
                        f"is taken for “{result.mistake_name}”"
                        if result.mistake
                        else "is not recognised"
                    )
                    yield (
                        f"{place_of(answer)}: on {cases} of {name}, “{mistake.name}” {told}. "
                        "Add a case that tells it from the other mistakes, or merge those that "
                        "behave alike."
                    )

    def _options(self, key: Key) -> Iterator[str]:
        """The handout must treat them all alike, and the grader tell them apart."""
        tries = [{self._name: each} for each in self._checks.options]
        if len({details(self._judge(self._source.public_key, each)) for each in tries}) > 1:
            yield f"{self._checks.place}: the self-check tells the options of {self._name} apart."
        if sum(passes(key, self._name, each) for each in tries) > 1:
            yield f"{self._checks.place}: several options of {self._name} earn its points."

    def stub(self, key: Key) -> Iterator[str]:
        code = self._source.stub(self._source.lesson.questions[self._name][0])
        if (
            self._is_code
            and self._judge(key, self._source.with_answer(code)).status != "not_attempted"
        ):
            yield (
                f"{self._source.lesson.place(self._reference.line)}: the untouched stub of "
                f"{self._name} does not reach its `raise`. Put the whole answer between the "
                "solution markers."
            )

    def _surviving_mutants(self, key: Key) -> Iterator[str]:
        place = self._checks.place
        for mutant in self._all_mutants:
            namespace = self._source.with_answer(mutant.code)
            if not passes(key, self._name, namespace):
                # One that lands near a property's bound may fall on either side of it.
                if not self._has_properties and self._passes_in_public(mutant.code, namespace):
                    yield (
                        f"{place}: a mutant of {self._name} passes the public cases and fails the "
                        f"hidden ones: {_change(mutant)}. Add an `example` on which that matters."
                    )
            elif self._has_properties:
                self._proof.notes.append(
                    f"Some mutants of {self._name} keep its properties, and so earn full marks."
                )
            elif not (mutant.is_noise or mutant.code in self._excused):
                yield (
                    f"{place}: a mutant of {self._name} earns full marks: {_change(mutant)}. Add a "
                    "case on which that matters or, if there is none, declare it `equivalent`."
                )

    def _surviving_variants(self, key: Key) -> Iterator[str]:
        """At most one of each kind, since one case cures them all."""
        problems: dict[str, str] = {}
        for each in self._variants:
            namespace = {**self._source.namespace, self._name: each.function}
            answer = f"{self._checks.place}: an answer to {self._name} that {each.what}"
            if not passes(key, self._name, namespace):
                if self._passes_in_public(each.what, namespace):
                    problems.setdefault(
                        each.kind,
                        f"{answer} passes the public cases and fails the hidden ones. Add an "
                        f"`example` {each.case}.",
                    )
            elif each.must_lose and each.kind not in self._checks.excuses:
                problems.setdefault(
                    each.kind,
                    f"{answer} earns full marks. Add a case {each.case} or, if the docstring "
                    f'rules that out, `q.excuse("{each.kind}", "the reason")`.',
                )
        yield from problems.values()

    def _passes_in_public(self, answer: str, namespace: dict[str, Any]) -> bool:
        if answer not in self._public_verdicts:
            self._public_verdicts[answer] = passes(self._source.public_key, self._name, namespace)
        return self._public_verdicts[answer]

    def _cheats(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        cases = [case for case in self._public.cases if case.expected is not None]
        if self._public.kind != "function":
            return
        namespace = self._source.namespace
        table = {
            _inputs([each.make(namespace) for each in case.probe.arguments]): to_python(
                case.expected
            )
            for case in cases
        }

        def always(value: Any) -> Callable[..., Any]:
            return lambda *args: iter(items(to_value(value))) if self._checks.first else value

        yield "a table of the public answers", lambda *args: table.get(_inputs(args), 0)
        for constant in (0, 1, *table.values()):
            yield "a constant answer", always(constant)

    def _judge(self, key: Key, namespace: dict[str, Any]) -> QuestionResult:
        return assess_here(key, namespace).alone(self._name).result


def _is_bland(trials: list[Trial]) -> bool:
    return bool(trials) and is_bland([each for each in failing_scope(trials) if not each.right])


def _inputs(args: Any) -> str:
    return repr([to_value(arg) for arg in args])


def _normal(code: str) -> str:
    return ast.unparse(ast.parse(code))


def _change(mutant: Mutant) -> str:
    return f"`{mutant.old_line}` changed to `{mutant.new_line}`"
