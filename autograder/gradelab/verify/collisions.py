"""Hunting for false names: slips that the public cases take for some known mistake."""

import ast
from collections.abc import Iterator

import numpy as np

from gradelab.authoring.source import LabSource
from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.comparison import same
from gradelab.labcheck.edits import Editor, applied
from gradelab.labcheck.findings import Trial
from gradelab.labcheck.key import Case, Key
from gradelab.labcheck.outcomes import Returned, Stopped, matches
from gradelab.labcheck.values import numbers

from .first_look import one_by_one
from .mutants import mutants

CPU_SECONDS = 0.05  # a slip that hangs is never named


def collisions(source: LabSource, key: Key, name: str) -> Iterator[tuple[bool, str]]:
    """A name is false if the slip and the mistake part ways on another case.

    Each comes with whether that is sure. On an edge case, the answer's style may be the cause.
    """
    checks, told = source.checks[name], set[str]()
    if source.lesson.kind(name) == "variable":
        return
    declared = checks.mistakes.keys() & key.question(name).mistakes.keys()
    rights = [source.code(name, each) for each in checks.right_answers]
    for right in [source.lesson.references[name].source, *rights]:
        for code in dict.fromkeys(_slips(ast.unparse(ast.parse(right)))):
            namespace = source.with_answer(code)
            trials = one_by_one(source.public_key, name, namespace, CPU_SECONDS)
            failure = next((each for each in trials if not each.right), None)
            if not failure or _rules_out(failure, declared - told):
                continue
            public = assess_here(source.public_key, namespace, CPU_SECONDS).alone(name).result
            if (mistake := public.mistake or "") not in declared - told:
                continue
            if case := _parting_case(assess_here(key, namespace).alone(name).trials, mistake):
                told.add(mistake)
                found = (
                    f"{checks.mistakes[mistake].place}: another slip in {name} is taken for "
                    f"“{public.mistake_name}”, though the two differ on “{case.label}”. A main "
                    "case that tells them apart would cure that."
                )
                yield (False, found) if case.edge else (True, f"{found}\n{code}")


def _rules_out(failure: Trial, mistakes: set[str]) -> bool:
    """A slip is named only for a mistake that ends as it does on its first failing case."""
    case, outcome = failure.case, failure.outcome
    if isinstance(outcome, Stopped) and not case.edge:  # which many slips do
        return True
    known = (each for name in mistakes for way in case.mistakes.get(name, ()) for each in way)
    return case.has_one_outcome and not any(matches(outcome, e, case.tolerance) for e in known)


def _parting_case(trials: list[Trial], mistake: str) -> Case | None:
    """One on which the slip and each way to make the mistake give other, finite numbers."""
    for trial in (each for each in trials if each.case.expected is not None and not each.right):
        known = [each for way in trial.case.mistakes.get(mistake, ()) for each in way]
        values = [each.value if isinstance(each, Returned) else None for each in known]
        are_finite = all(
            numbers(each) and np.isfinite(numbers(each)).all() for each in [trial.value, *values]
        )
        if (
            known
            and are_finite
            and not any(same(trial.value, each, trial.case.tolerance) for each in values)
        ):
            return trial.case
    return None


def _slips(right: str) -> Iterator[str]:
    """Mutants, and what goes wrong in any function: a line left out, or in the wrong block."""
    yield from (each.code for each in mutants(right))
    for edit in Editor(right).edits():
        if edit.kind == "indent" or edit.splices[0][2] == "pass":
            try:
                compile(code := applied(right, edit) or right, "", "exec")
            except SyntaxError:
                continue
            yield code
