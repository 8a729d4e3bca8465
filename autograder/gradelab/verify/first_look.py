"""A question's cases one at a time, since the first to fail tells enough about most answers."""

from collections.abc import Iterator
from typing import Any

from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.findings import Trial
from gradelab.labcheck.key import Group, Key
from gradelab.labcheck.runner import LocalRunner
from gradelab.labcheck.trials import TrialLog

CPU_SECONDS = 0.5  # for an answer that is meant to fail, and may hang


def one_by_one(key: Key, name: str, namespace: dict[str, Any], seconds: float) -> Iterator[Trial]:
    """First the main cases that decide the score: hidden ones, if the key has any."""
    question, log, runner = key.question(name), TrialLog(key, seconds), LocalRunner(key, namespace)
    for case in sorted(question.cases, key=lambda each: (each.long, each.edge, each.public)):
        group = Group(name, case.edge, case.public, case.long, [case])
        yield from log.of_group(question, runner, group, ())


def points_earned(key: Key, name: str, namespace: dict[str, Any]) -> float:
    first = next(one_by_one(key, name, namespace, CPU_SECONDS))
    if not (first.right or first.case.edge):
        return 0
    return assess_here(key, namespace, CPU_SECONDS).alone(name).result.score


def passes(key: Key, name: str, namespace: dict[str, Any]) -> bool:
    return points_earned(key, name, namespace) == key.question(name).points
