"""From a question's trials and score to the result that the student reads."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from .definitions import Definition
from .examples import example_of
from .expectations import Property
from .findings import GENERAL_MISTAKES, Trial, breach_in, finding, general_mistake, known_mistake
from .key import ITS_VALUE, Question
from .marks import Mark
from .outcomes import Outcome, Raised, Returned, Stopped, matches
from .probes import Inspect
from .result import QuestionResult, QuestionStatus
from .values import leaves, show
from .written import MAX_CHARACTERS

_ONLY_SO_FAR = "That is all that can be checked here. Whether it is right shows when it is graded."


def diagnose(
    question: Question, definition: Definition, trials: list[Trial], score: float
) -> QuestionResult:
    name = question.name
    result = QuestionResult(
        name, score, question.points, "not_attempted", code=definition.code, graded=definition.place
    )
    if not definition.exists:
        message = f"There is no {question.kind} `{name}`. Run its cell, and keep the name as it is."
        if question.kind == "variable":
            message = f"`{name}` has no value yet. Give it one in its cell, and run that."
        return replace(result, message=message)
    if question.kind == "tests":
        result = replace(result, failed_tests=[e.case.label for e in trials if not e.right])
    is_unseen = definition.is_blank and not trials  # all of its tests are hidden
    if score == question.points and (score or not result.failed_tests) and not is_unseen:
        slopes = "".join(_slope_check(question, each) for each in trials[:1] if each.right)
        if question.provisional and all(each.case.public for each in trials):
            return replace(result, status="passed", message=_ONLY_SO_FAR, provisional=True)
        return replace(result, status="passed", message="Passed.", slope_check=slopes)
    if is_stub(question, trials):
        message = "Replace the line `raise NotImplementedError()` with your code."
        return replace(result, message=message)
    if is_unseen or (definition.is_blank and not score):
        return replace(
            result, score=0, message=f"Give {listed(question.defines)} a value, and run its cell."
        )
    scope = failing_scope(trials)
    failures = [trial for trial in scope if not trial.right]
    blamed, ids = "", []
    if definition.notebook_variables:
        ids = ["uses-a-notebook-variable"]
        blamed = f" It reads {listed(definition.notebook_variables)} from outside the function."
    elif known := known_mistake(trials, scope):
        ids = [known[0]]
        failures = [_as_stored(each, *known) for each in failures]
    elif general := general_mistake(question, failures):
        ids = [general]
    result, first = named(result, question, ids), failures[0]
    raised = first.outcome if first.quotable and isinstance(first.outcome, Raised) else Raised("")
    marks = [Mark("raises", raised.inside, raised.line)] if raised.line else []
    if place := breach_in(first)[1:]:
        marks = [Mark("forbidden", place[0], place[1])]
    said = finding(question, failures)
    if not isinstance(first.case.probe, Inspect) and first.case.label != ITS_VALUE:
        said = f"{'Test' if question.kind == 'tests' else 'Case'} “{first.case.label}”: {said}"
    return replace(
        marked(result, marks),
        status="partial" if score else _status(first.outcome),
        message=f"{said}{blamed} {_hint(first)}".strip(),
        line=raised.line,
        example=example_of(question, first, trials, definition.parameters),
        slope_check=_slope_check(question, first),
        behaviour="" if ids else _behaviour(trials),
        helpers=definition.helpers,
    )


def unmarked(question: Question, answer: Mapping[int, str]) -> QuestionResult:
    """A person marks even a blank one, since the answer may stand somewhere else."""
    return QuestionResult(
        question.name,
        0,
        question.points,
        "unmarked",
        message="A person marks this answer." if answer else "No answer was found in its place.",
        code="\n\n".join(answer.values())[:MAX_CHARACTERS],
        cells=list(answer),
    )


def failing_scope(trials: list[Trial]) -> list[Trial]:
    """The main cases if the score is 0, and otherwise all draws of the first edge case to fail."""
    main = [trial for trial in trials if not trial.case.edge]
    wrong = [trial.case.label for trial in trials if trial.case.edge and not trial.right]
    if wrong and all(each.right for each in [t for t in main if not t.case.public] or main):
        return [trial for trial in trials if trial.case.label == wrong[0]]
    return main


def named(result: QuestionResult, question: Question, ids: list[str]) -> QuestionResult:
    texts = [question.mistakes.get(each) or GENERAL_MISTAKES[each] for each in ids]
    return replace(
        result,
        mistake="+".join(ids) or None,
        mistake_name=", and with it: ".join(name for name, _ in texts),
        hint=" ".join(hint for _, hint in texts),
        behaviour="" if ids else result.behaviour,
    )


def marked(result: QuestionResult, marks: list[Mark]) -> QuestionResult:
    return replace(result, marks=marks, place=marks[0].line.strip() if marks else None)


def _as_stored(trial: Trial, mistake: str, way: int) -> Trial:
    """Numbers that may not be quoted equal the key's for their mistake, and those may be."""
    ways = trial.case.mistakes.get(mistake) if trial.case.public and not trial.quotable else None
    for known in ways[way] if ways else ():
        if isinstance(known, Returned) and matches(trial.outcome, known, trial.case.tolerance):
            return replace(trial, outcome=known, quotable=True)
    return trial


def is_stub(question: Question, trials: Sequence[Trial]) -> bool:
    """Also true of a function that does not exist, which has no trials."""
    if question.kind == "tests" and not trials:
        return False
    own = [*question.defines, *question.methods]
    tried = (e for e in trials if not (e.case.edge or isinstance(e.case.probe, Inspect)))
    return all(
        isinstance(each, Raised) and each.error == "NotImplementedError" and each.inside in own
        for each in (trial.outcome for trial in tried)
    )


def _hint(trial: Trial) -> str:
    """A property's is about its measure, so it would mislead where there is none."""
    if isinstance(wanted := trial.case.expectation, Property):
        try:
            wanted.measured(trial.value)
        except Exception:
            return ""
    return trial.case.hint


def _status(outcome: Outcome) -> QuestionStatus:
    if isinstance(outcome, Stopped) and outcome.is_timeout:
        return "timeout"
    if isinstance(outcome, Raised) and outcome.is_a_failed_test:
        return "failed"
    return "failed" if isinstance(outcome, Returned) else "error"


def _slope_check(question: Question, trial: Trial) -> str:
    if trial.case.slopes is None or not trial.quotable or trial.value is None:
        return ""
    return (
        f"Finite differences: on the example, nudging each parameter and watching "
        f"{question.slope_of} gives the slopes {show(trial.case.slopes)}. "
        f"Your gradient is {show(trial.value)[:300]}."
    )


def _behaviour(trials: list[Trial]) -> str:
    """Public cases only, so that it tells nothing about the hidden ones."""

    def seen(outcome: Outcome) -> object:
        if not isinstance(outcome, Returned):
            return outcome.error if isinstance(outcome, Raised) else outcome.reason
        found = leaves(outcome.value)
        return [f"{each + 0.0:.4g}" if isinstance(each, float) else each for each in found]

    everything = [seen(trial.outcome) for trial in trials if trial.case.public]
    return f"{zlib.crc32(repr(everything).encode()):08x}"


def listed(names: Sequence[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last
