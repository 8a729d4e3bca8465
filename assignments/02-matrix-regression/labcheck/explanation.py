"""Finding out more about a wrong answer, by more runs. None of them changes its score."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .backports import strict_zip
from .diagnosis import diagnose, failing_scope, marked, named
from .differences import missing_part
from .findings import Trial, two_mistakes
from .key import Group, Key, Question
from .marks import UNPROVEN_BY_AN_EDIT
from .outcomes import Stopped, matches
from .probes import Inspect
from .result import QuestionResult
from .runner import Runner
from .search import Search
from .substitutes import Solution
from .trials import Substitutes, TrialLog

_QUOTED_CASES = 3


@dataclass(frozen=True, eq=False)
class Verdict:
    """A result, and how it was come by."""

    result: QuestionResult
    runner: Runner
    substitutes: Substitutes
    trials: list[Trial]


def explain(verdict: Verdict, key: Key, log: TrialLog) -> QuestionResult:
    result, question = verdict.result, key.question(verdict.result.name)
    # It is right, blank or waiting, fails on hidden cases alone, or has no code to try.
    if not result.example or result.waits_for or question.kind == "variable":
        return result
    scope = [trial for trial in failing_scope(verdict.trials) if trial.case.public]
    failures = [trial for trial in scope if not trial.right]
    first = failures[0]
    involved = [question, *(key.question(each.name) for each in verdict.substitutes)]
    is_lendable = all(each.kind == "function" for each in involved)
    if (
        result.helped
        and is_lendable
        and not result.example.got
        and not isinstance(first.outcome, Stopped)
    ):
        result = _quoted(verdict, question, failures[:_QUOTED_CASES], log)
    if result.mistake or first.case.long or not question.defines:
        return result
    cases = [each for each in verdict.trials if each.case.public and not each.case.long]
    cases = [each for each in cases if not isinstance(each.case.probe, Inspect)]
    cases.sort(key=lambda each: (each is not first, not (each.right or each in scope)))
    search = Search(
        question.defines,
        len(question.parameters),
        [name for each in key.checked for name in each.defines],
        [replace(each.case, mistakes={}) for each in cases],
        [each.right or each in scope for each in cases],
        lacks_a_part=bool(missing_part(question, first.case, first.value)),
    )
    marks = verdict.runner.search(search, verdict.substitutes)
    edited = [mark for mark in marks if mark.kind not in UNPROVEN_BY_AN_EDIT]
    if not edited:
        result = named(result, question, two_mistakes(question, scope))
    return marked(result, [*edited, *result.marks, *marks[len(edited) :]])


def _quoted(
    verdict: Verdict, question: Question, failures: list[Trial], log: TrialLog
) -> QuestionResult:
    """What code says while it can see a solution is never quoted. So lend it values only."""
    result, runner = verdict.result, verdict.runner
    solutions = (each for each in verdict.substitutes if isinstance(each, Solution))
    lent = tuple(replace(each, code="", reveals=[], by_value=True) for each in solutions)
    cases = [each.case for each in failures]
    group = Group(question.name, cases[0].edge, public=True, long=False, cases=cases)
    again = [replace(each, quotable=True) for each in log.of_group(question, runner, group, lent)]
    pairs = strict_zip(again, failures)
    if not all(matches(new.outcome, old.outcome, old.case.tolerance) for new, old in pairs):
        return result
    definition = replace(runner.definition(question), notebook_variables=())
    main = [each for each in verdict.trials if not each.case.edge] if group.edge else []
    seen = diagnose(question, definition, [*main, *again], result.score)
    rest = re.search(r" (It reads|Checked with) .*", result.message)
    return replace(
        marked(result, seen.marks),
        message=seen.message + (rest[0] if rest else ""),
        line=seen.line,
        example=seen.example,
        slope_check=seen.slope_check,
    )
