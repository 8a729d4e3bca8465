"""Putting a question's cases to a runner: each group once, under its time limit."""

from __future__ import annotations

from collections.abc import Sequence

from .backports import strict_zip
from .findings import Trial
from .key import Group, Key, Question
from .outcomes import Raised, Stopped
from .runner import Runner
from .substitutes import Substitute

DRAWING_FACTOR = 10  # a figure per step of a descent is slow, and still right
HONEST_SHARE = 0.1  # of a time limit, which is all that the slowest right style needs
_TOO_MANY_FIGURES = (Stopped("time"), Stopped("memory"))  # how a long case may end, if it draws

Substitutes = tuple[Substitute, ...]


class TrialLog:
    def __init__(self, key: Key, seconds: float) -> None:
        self._key, self._seconds = key, seconds * key.time_factor
        self._hung: set[tuple[str, bool]] = set()  # (question, whether with substitutes)
        self._trials: dict[tuple[Runner, Group, Substitutes], list[Trial]] = {}

    def glance(
        self, question: Question, runner: Runner, substitutes: Substitutes = ()
    ) -> list[Trial]:
        """The public cases, as far as they decide the score."""
        first = [group for group in question.groups[:1] if group.public]
        main = self._of_groups(question, runner, substitutes, first)
        return self.public(question, runner, substitutes) if _all_right(main) else main

    def public(
        self, question: Question, runner: Runner, substitutes: Substitutes = ()
    ) -> list[Trial]:
        groups = [group for group in question.groups if group.public and not group.long]
        return self._of_groups(question, runner, substitutes, groups)

    def complete(
        self, question: Question, runner: Runner, substitutes: Substitutes, with_hidden: bool
    ) -> list[Trial]:
        groups = [group for group in question.groups if with_hidden or group.public]
        short = [group for group in groups if not group.long]
        trials = self._of_groups(question, runner, substitutes, short)
        long: list[Trial] = []
        # The public long cases are needed only to show what the hidden ones found.
        for group in (each for each in groups if each.long and _all_right(trials)):
            long = self.of_group(question, runner, group, substitutes) + long
            if runner.definition(question).draws and long[0].outcome in _TOO_MANY_FIGURES:
                return trials
            if _all_right(long):
                break
        return trials + long

    def uses(self, question: Question, runner: Runner) -> list[str]:
        used = {*question.passed_in, *runner.definition(question).uses} - {question.name}
        return [name for name in self._key.names if name in used]

    def errors(self, name: str) -> list[Raised]:
        """All that the question has raised where it should not. They may be unfit to quote."""
        runs = (trials for (_, group, _), trials in self._trials.items() if group.question == name)
        outcomes = (trial.outcome for trials in runs for trial in trials if not trial.right)
        return [each for each in outcomes if isinstance(each, Raised)]

    def of_group(
        self,
        question: Question,
        runner: Runner,
        group: Group,
        substitutes: Substitutes,
        stop: Stopped | None = None,
    ) -> list[Trial]:
        """With `stop`, the group is taken to end so, and is not run."""
        if (runner, group, substitutes) not in self._trials:
            draws = runner.definition(question).draws and not group.long
            seconds = self._seconds * (DRAWING_FACTOR if draws else 1)
            # What has hung once is likely to hang again, and so is whatever calls it.
            suspects = [question.name, *([] if substitutes else self.uses(question, runner))]
            if any((name, bool(substitutes)) in self._hung for name in suspects):
                seconds *= HONEST_SHARE
            ended = stop or runner.run(group, seconds, substitutes)
            if isinstance(ended, Stopped) and ended.is_timeout and not group.edge:
                self._hung.add((question.name, bool(substitutes)))
            outcomes = ended if isinstance(ended, list) else [ended] * len(group.cases)
            self._trials[runner, group, substitutes] = [
                Trial(case, outcome, case.accepts(outcome), case.public and not substitutes)
                for case, outcome in strict_zip(group.cases, outcomes)
            ]
        return self._trials[runner, group, substitutes]

    def _of_groups(
        self, question: Question, runner: Runner, substitutes: Substitutes, groups: list[Group]
    ) -> list[Trial]:
        trials: list[Trial] = []
        stops: dict[bool, Stopped] = {}  # by whether the group was of edge cases
        for group in groups if runner.definition(question).exists else ():
            if group.edge and not group.public and score(question, trials) == 0:
                continue  # they could neither earn a point nor be shown
            # A stop in main cases would only come again. One in edge cases spares the rest.
            stop = stops.get(False) or stops.get(group.edge)
            trials += self.of_group(question, runner, group, substitutes, stop)
            if isinstance(last := trials[-1].outcome, Stopped) and last.reason != "calls":
                stops[group.edge] = last
        return trials


def score(question: Question, trials: Sequence[Trial]) -> float:
    """Public cases carry no points, unless there are no others."""
    if question.kind == "tests":
        return _score_of_tests(question, trials)
    scored = [trial for trial in trials if not trial.case.public] or trials
    wrong = [trial.case for trial in scored if not trial.right]
    if not scored or not all(case.edge for case in wrong):
        return 0
    return question.points - question.edge_points if wrong else question.points


def _score_of_tests(question: Question, trials: Sequence[Trial]) -> float:
    """As the peers count. Without the hidden ones, it is what the public ones promise."""
    right = [trial.right for trial in trials]
    if all(right):
        return question.points
    if question.all_or_nothing:
        return 0
    if question.provisional and all(trial.case.public for trial in trials):
        return round(question.points * sum(right) / len(right), 6)
    lost = sum((t.case.points or 0) * (1 - t.case.share(t.outcome)) for t in trials)
    return max(0, round(question.points - lost, 6)) if lost else question.points


def _all_right(trials: list[Trial]) -> bool:
    return bool(trials) and all(trial.right for trial in trials)
