"""A question's cases one at a time, since the first to fail tells enough about most answers."""

from collections.abc import Iterator
from typing import Any

from gradelab.labcheck.findings import Trial
from gradelab.labcheck.key import Group, Key
from gradelab.labcheck.runner import LocalRunner
from gradelab.labcheck.trials import TrialLog


def one_by_one(key: Key, name: str, namespace: dict[str, Any], seconds: float) -> Iterator[Trial]:
    """First the main cases that decide the score: hidden ones, if the key has any."""
    question, log, runner = key.question(name), TrialLog(key, seconds), LocalRunner(key, namespace)
    for case in sorted(question.cases, key=lambda each: (each.long, each.edge, each.public)):
        group = Group(name, case.edge, case.public, case.long, [case])
        yield from log.of_group(question, runner, group, ())
