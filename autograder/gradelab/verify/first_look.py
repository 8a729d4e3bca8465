"""One case of a question, which tells enough about most wrong answers."""

from typing import Any

from gradelab.labcheck.findings import Trial
from gradelab.labcheck.key import Group, Key
from gradelab.labcheck.runner import LocalRunner
from gradelab.labcheck.trials import TrialLog


def first_look(key: Key, name: str, namespace: dict[str, Any], seconds: float) -> Trial:
    """At the first of the main cases that decide the score: hidden ones, if the key has any."""
    question = key.question(name)
    case = min(question.cases, key=lambda each: (each.edge, each.public))
    group = Group(name, case.edge, case.public, case.long, [case])
    return TrialLog(key, seconds).of_group(question, LocalRunner(key, namespace), group, ())[0]
