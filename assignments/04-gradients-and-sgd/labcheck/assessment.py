"""Assessing a question, given runners. The grading rules live here and in `trials.score`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from .diagnosis import diagnose, is_stub, listed
from .explanation import Verdict, explain
from .key import Key, Question
from .outcomes import Returned
from .result import QuestionResult
from .runner import CPU_SECONDS, LocalRunner, Runner
from .substitutes import Altered, Substitute, Tidied
from .trials import Substitutes, TrialLog, score

MAX_SCORED_TRIES = 3

Runners = Callable[[Question], Sequence[Runner]]


def assess_here(key: Key, namespace: dict[str, Any], seconds: float = CPU_SECONDS) -> Assessor:
    """For the functions in `namespace` as they are now."""
    runners = [LocalRunner(key, namespace)]
    return Assessor(key, lambda question: runners, TrialLog(key, seconds))


class Assessor:
    """One notebook's results. A question is tried with each of its runners, and the best counts."""

    def __init__(self, key: Key, runners: Runners, log: TrialLog, scored: bool = True) -> None:
        """Unless `scored`, the hidden cases are left out, and no solution is used."""
        self._key, self._runners, self._log, self._scored = key, runners, log, scored
        self._best: dict[str, Verdict] = {}
        self._settled: set[str] = set()
        self._explained: dict[Verdict, QuestionResult] = {}
        self._builds_on: dict[str, set[str]] = {}

    def result(self, name: str) -> QuestionResult:
        if name not in self._settled:
            self._settled.add(name)
            self._settle(self._key.question(name))
        return self._best[name].result

    def explained(self, name: str) -> QuestionResult:
        """The result, with all that more runs can find out about it."""
        self.result(name)
        if (best := self._best[name]) not in self._explained:
            self._explained[best] = explain(best, self._key, self._log)
        return self._explained[best]

    def alone(self, name: str) -> Verdict:
        """At its first runner, whatever the questions that it builds on do."""
        question = self._key.question(name)
        return self._judge(question, self._runners(question)[0])

    def reopen(self, names: Iterable[str]) -> None:
        """After these questions have got new runners. No result gets worse by it."""
        self._settled.difference_update(names)

    def preview(self, question: Question, runner: Runner, substitutes: Substitutes = ()) -> float:
        """The score that the public cases promise."""
        # The first try is the one that feedback is likely to quote, so all of it is observed now.
        is_first = not substitutes and runner is self._runners(question)[0]
        observe = self._log.public if is_first else self._log.glance
        return score(question, observe(question, runner, substitutes))

    def missing_names(self, name: str) -> set[str]:
        """What the question looked for in vain; its own name, if it was not found."""
        is_absent = self.result(name).status == "not_attempted"
        absent = set(self._key.question(name).defines if is_absent else ())
        return absent.union(filter(None, (each.missing_name for each in self._log.errors(name))))

    def _settle(self, question: Question) -> None:
        ranked = sorted(self._runners(question), key=lambda each: self._promise(question, each))
        first, *others = runners = ranked[:MAX_SCORED_TRIES]
        self._keep(self._judge(question, first))
        for runner in others:
            if self.preview(question, runner) > self.result(question.name).score:
                self._keep(self._judge(question, runner))
        for runner in runners:
            is_attempted = not is_stub(question, self._log.glance(question, runner))
            if is_attempted and self.result(question.name).score < question.points:
                self._try_with_help(question, runner)

    def _promise(self, question: Question, runner: Runner) -> tuple[float, bool, bool]:
        """Sorts the best first. Wrong numbers tell more than an error or a stub does."""
        trials = self._log.glance(question, runner)
        returns = any(isinstance(trial.outcome, Returned) for trial in trials)
        return -score(question, trials), is_stub(question, trials), not returns

    def _keep(self, verdict: Verdict) -> None:
        earlier = self._best.setdefault(verdict.result.name, verdict)
        if better(earlier.result, verdict.result) is verdict.result:
            self._best[verdict.result.name] = verdict

    def _try_with_help(self, question: Question, runner: Runner) -> None:
        """One mistake costs once. Without solutions at hand, say which question to fix first."""
        name, uses = question.name, self._log.uses(question, runner)
        self._builds_on.setdefault(name, set()).update(uses)
        broken = [each for each in uses if not self.result(each).works]
        own = self.result(name)
        if not uses or self._is_circular(name):
            return
        if question.kind == "tests":  # as with the peers, each stands on the student's own code
            if broken and not own.waits_for:
                message = f"{own.message} It uses your answer to `{broken[0]}`: fix that one first."
                result = replace(own, message=message, waits_for=broken[0])
                self._best[name] = replace(self._best[name], result=result)
        elif self._scored and (solutions := self._key.solutions_of(uses, for_question=name)):
            if question.kind == "variable":  # its value is made already: only a new run can help
                return
            # If all that it uses is right, only a form such as a column can be in the way.
            may_tell_more = not own.helped and (broken or not own.mistake)
            if not may_tell_more and self.preview(question, runner, solutions) <= own.score:
                return
            verdict = self._judge(question, runner, solutions)
            helped = verdict.result
            is_alike = own.mistake and helped.mistake == own.mistake and helped.status == own.status
            tells_more = may_tell_more and not is_alike and (broken or helped.mistake)
            if helped.score > own.score or (helped.score == own.score and tells_more):
                note = f"Checked with a correct {listed(broken or uses)} in place of yours."
                helped = replace(helped, message=f"{helped.message} {note}", helped=True)
                self._best[name] = replace(verdict, result=helped)
        elif broken:
            first = self.result(broken[0]).waits_for or broken[0]  # not one that waits in its turn
            message = f"It builds on `{first}`. Fix `{first}` first, then check this again."
            self._block(own, own.score, message, first)
        elif (
            own.status != "timeout"
            and question.kind != "variable"
            and self._passes_if_tidied(question, runner, uses)
        ):
            alone = (each for each in uses if self._passes_if_tidied(question, runner, [each]))
            culprit = next(alone, uses[0])
            message = (
                f"Its mathematics is right, but it cannot use `{culprit}` as written. Make that "
                "return plain numbers or NumPy arrays of the shape in its docstring, and leave its "
                "arguments unchanged."
            )
            self._block(own, question.points, message, culprit)

    def _block(self, own: QuestionResult, points: float, message: str, first: str) -> None:
        result = QuestionResult(
            own.name,
            points,
            own.max_score,
            "blocked",
            None,
            message,
            code=own.code,
            waits_for=first,
        )
        self._best[own.name] = replace(self._best[own.name], result=result)

    def _is_circular(self, name: str) -> bool:
        """Two answers that only call each other would each pass with the other's solution."""
        reached: set[str] = set()
        fresh = self._builds_on[name]
        while fresh:
            reached |= fresh
            fresh = {each for one in fresh for each in self._builds_on.get(one, ())} - reached
        return name in reached

    def _passes_if_tidied(self, question: Question, runner: Runner, uses: list[str]) -> bool:
        """Right code fails too if another function, also right, hands it a tuple or a column."""
        used = (each for each in map(self._key.question, uses) if each.kind == "function")
        tidied = tuple(Tidied(each.name, bool(each.parts), each.cases[0].expected) for each in used)
        return self.preview(question, runner, tidied) == question.points and (
            self._judge(question, runner, tidied).result.status == "passed"
        )

    def _judge(self, question: Question, runner: Runner, substitutes: Substitutes = ()) -> Verdict:
        trials = self._log.complete(question, runner, substitutes, with_hidden=self._scored)
        definition, earned = runner.definition(question), score(question, trials)

        def seen(*more: Substitute) -> str:
            public = self._log.public(question, runner, (*substitutes, *more))
            return repr([trial.outcome for trial in public])

        # A variable is to blame only if the result depends on it, unlike one that is just printed.
        read = definition.notebook_variables if earned < question.points else ()
        suspects = (name for name in question.notebook_names if name in read)
        blamed = tuple(name for name in suspects if seen(Altered(name)) != seen())
        result = diagnose(question, replace(definition, notebook_variables=blamed), trials, earned)
        return Verdict(result, runner, substitutes, trials)


def better(earlier: QuestionResult | None, later: QuestionResult) -> QuestionResult:
    """The earlier of two that are as good, since that is the one which the student saw."""

    def rank(result: QuestionResult) -> tuple[float, bool, bool, bool]:
        return (
            result.score,
            result.works,
            result.status != "not_attempted",
            result.status != "error",
        )

    return earlier if earlier and rank(earlier) >= rank(later) else later
