"""Grading one notebook: run it, and run it another way only while a score can still rise."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from gradelab.labcheck.assessment import Assessor
from gradelab.labcheck.diagnosis import listed, unmarked
from gradelab.labcheck.execution import STATEMENT_SECONDS, Failure, RunOptions, Span, other_options
from gradelab.labcheck.key import Question, cell_digest
from gradelab.labcheck.missing import assigned_in, explain_missing
from gradelab.labcheck.outcomes import Raised, Stopped
from gradelab.labcheck.result import QuestionResult, QuestionStatus
from gradelab.labcheck.runner import CPU_SECONDS, Runner
from gradelab.labcheck.trials import TrialLog, score
from gradelab.labcheck.written import answers
from gradelab.notebook.choice import Choice
from gradelab.sandbox.environments import described, plain_versions
from gradelab.sandbox.host import Sandbox
from gradelab.sandbox.lending import lend
from gradelab.sandbox.messages import Job
from gradelab.sandbox.runner import SHORT_SECONDS, NotebookRun, OutOfPatience, RunLimits

from . import remarks
from .results import Result
from .spec import GradingSpec

SandboxLike = Callable[[dict[str, str]], Sandbox]  # for these versions; raises OSError


class NotebookGrading:
    """A `quick` one raises OutOfPatience where more time could change its result."""

    def __init__(self, spec: GradingSpec, choice: Choice, quick: bool) -> None:
        self._spec, self._key, self._choice, self._quick = spec, spec.key, choice, quick
        self._notebook, self._seconds = choice.notebook, STATEMENT_SECONDS * spec.key.time_factor
        self._runners: dict[str, list[Runner]] = {}
        self._log = TrialLog(self._key, CPU_SECONDS)
        self._scored = Assessor(self._key, self._runners_of, self._log)
        self._unscored = Assessor(self._key, self._runners_of, self._log, scored=False)
        self._lost = list(self._key.names)
        self._checks = {
            number: [e.name for e in self._key.checked if {e.name, *e.grade_ids} & {*labels}]
            for number, labels in self._notebook.tested_at.items()
        }
        self._failures: list[Failure] = []
        self._hung: frozenset[Span] = frozenset()  # in a run, so its exact repeat leaves them out
        self._notes: list[str] = []
        self._attention: list[str] = []

    def grade(self, student: str, sandbox: Sandbox, sandbox_like: SandboxLike) -> Result:
        self._failures = self._run_in(sandbox)
        if disputed := self._disputed():
            self._run_as_the_student_did(disputed, sandbox, sandbox_like)
        explained = [self._with_context(self._scored.explained(name)) for name in self._key.names]
        checked = [self._helped(result, sandbox) for result, _ in explained]
        found = answers(self._key.outline, self._notebook.cells)
        written = [unmarked(self._key.question(name), answer) for name, answer in found.items()]
        questions, public = self._in_order(checked + written), None
        if not self._spec.show_hidden:
            unscored = map(self._with_context, map(self._unscored.explained, self._key.names))
            public = self._in_order([result for result, _ in unscored] + written)
        attention = [*self._attention, *(concern for _, concern in explained if concern)]
        is_blank = all(each.status == "not_attempted" for each in checked)
        if not attention and is_blank and not any(found.values()):
            attention.append("No question was attempted. Was the notebook saved?")
        name, scale = self._notebook.name, self._spec.scale
        attention += [f"Graded {name}, but {why}" for why in self._choice.damaged]
        if self._lost and (copies := self._choice.near_copies):
            attention.append(f"Graded {name}. {copies[0]} has the same answers, and other cells.")
        return Result(
            student,
            self._key.lab,
            "graded",
            scale.max_score,
            scale.score(sum(each.score for each in questions)),
            questions,
            public,
            file=name,
            notes=[*self._notes, *remarks.notes(self._failures, self._key.display_names)],
            attention=attention,
        )

    def _in_order(self, results: list[QuestionResult]) -> list[QuestionResult]:
        by_name = {each.name: each for each in results}
        return [by_name[each.name] for each in self._key.questions]

    def _runners_of(self, question: Question) -> list[Runner]:
        return self._runners[question.name]

    def _run_in(self, sandbox: Sandbox) -> list[Failure]:
        """Returns the statements that failed under the usual options."""
        failures = self._run_patiently(sandbox, RunOptions())
        missing = {each for name in self._lost for each in self._scored.missing_names(name)}
        for options in other_options(failures, missing, self._notebook.code, self._key):
            self._run_patiently(sandbox, options)
        return failures

    def _run_patiently(self, sandbox: Sandbox, options: RunOptions) -> list[Failure]:
        failures = self._run(sandbox, options, self._lost) if self._lost else []
        if self._quick and any(isinstance(each.outcome, Stopped) for each in failures):
            if self._lost:
                raise OutOfPatience
            return []  # with more time, those statements might have run
        return failures

    def _helped(self, result: QuestionResult, sandbox: Sandbox) -> QuestionResult:
        """A variable is made again, with correct versions of the wrong answers behind it."""
        question, code = self._key.question(result.name), self._notebook.code
        broken = [each for each in question.builds_on if not self._scored.result(each).works]
        solutions = self._key.solutions_of(broken, for_question=question.name)
        own = (each for each in code.values() if cell_digest(each) not in self._key.stubs)
        is_answered = solutions and any(question.name in assigned_in(each) for each in own)
        if result.score == result.max_score or not is_answered:
            return result
        others = frozenset(self._key.names) - {question.name}
        cells = RunOptions().cells_to_run(code, self._key)
        job = Job(cells, self._choice.modules, passed=others, lent=solutions)
        log, earned = TrialLog(self._key, CPU_SECONDS), 0.0
        with closing(NotebookRun(sandbox, job, RunLimits(self._seconds))) as run:
            # Only the score is taken from here, since this code could see solutions.
            for runner in run.checkpoints(set(others), lambda name, definition, spans: definition):
                if question.name in runner.definitions:
                    earned = max(earned, score(question, log.complete(question, runner, (), True)))
        if earned <= result.score:
            return result
        message = f"Checked with a correct {listed(broken)} in place of yours."
        status: QuestionStatus = "passed" if earned == question.points else "partial"
        return QuestionResult(
            result.name,
            earned,
            result.max_score,
            status,
            None,
            message,
            helped=True,
            code=result.code,
        )

    def _run(
        self, sandbox: Sandbox, options: RunOptions, names: list[str], exact: bool = False
    ) -> list[Failure]:
        with closing(self._new_run(sandbox, options, names, exact)) as run:
            promised = self._try_at_checkpoints(run, names, exact)
            lost = self._settle(names)
        if run.ends_early_at is not None and lost and not self._quick:
            self._attention.append(
                f"It hangs or crashes in so many places that it was run only to cell "
                f"{run.ends_early_at}."
            )
        # Those cases ran after later cells, which may have changed an object that the answer uses.
        doubtful = [
            each.name
            for each in lost
            if (each.helped and not each.mistake) or promised[each.name] > each.score
        ]
        if doubtful and not exact:
            failures = run.failures.values()
            self._hung = frozenset(e.span for e in failures if e.outcome == Stopped("time"))
            self._run(sandbox, options, doubtful, exact=True)
        return list(run.failures.values())

    def _new_run(
        self, sandbox: Sandbox, options: RunOptions, names: list[str], exact: bool
    ) -> NotebookRun:
        cells = options.cells_to_run(self._notebook.code, self._key)
        others = frozenset(self._key.names) - set(names)
        hung = self._hung if exact else frozenset()
        job = Job(cells, self._choice.modules, options.pass_over, others, hung, self._checks)
        limits = RunLimits(SHORT_SECONDS if self._quick else self._seconds, self._quick, exact)
        return NotebookRun(sandbox, job, limits, partial(lend, sandbox, self._key))

    def _try_at_checkpoints(
        self, run: NotebookRun, names: list[str], exact: bool
    ) -> dict[str, float]:
        """Collects each question's runners. Returns the most that its public cases promised."""
        promised, passed = dict.fromkeys(names, 0.0), set(self._key.names) - set(names)
        self._runners.update({name: [] for name in names})
        for runner in run.checkpoints(passed, partial(remarks.located, cells=run.cells)):
            for name in filter(runner.definitions.__contains__, names):
                question = self._key.question(name)
                self._runners[name].append(runner)
                promised[name] = max(promised[name], self._scored.preview(question, runner))
                if promised[name] == question.points and not exact:
                    passed.add(name)
        return promised

    def _settle(self, names: list[str]) -> list[QuestionResult]:
        """Scores them with their new runners. Returns those that lose points."""
        self._scored.reopen(names)
        self._unscored.reopen(names)
        results = [self._scored.result(name) for name in names]
        for name in names:  # now, while no other run has the sandbox
            self._scored.explained(name)
            if not self._spec.show_hidden:
                self._unscored.explained(name)
        won = {each.name for each in results if each.score == each.max_score}
        self._lost = [name for name in self._lost if name not in won]
        return [each for each in results if each.name not in won]

    def _disputed(self) -> list[str]:
        """Lost here, though the notebook says that it passed, or says nothing and it raises."""
        saved = self._notebook.saved
        # Another Python alone is worth fetching only for its syntax.
        errors = {each.outcome.error for each in self._failures if isinstance(each.outcome, Raised)}
        may_differ = len(saved.versions) > 1 or "SyntaxError" in errors

        def raises(name: str) -> bool:
            return self._with_context(self._scored.result(name))[0].status == "error"

        unchecked = (name for name in self._lost if may_differ and name not in saved.checked)
        return [*filter(saved.passed.__contains__, self._lost), *filter(raises, unchecked)]

    def _run_as_the_student_did(
        self, disputed: list[str], sandbox: Sandbox, sandbox_like: SandboxLike
    ) -> None:
        theirs = plain_versions(self._notebook.saved.versions, self._spec.requirements)
        cause = "It may have been changed after that check."
        if not theirs.items() <= sandbox.environment.versions.items():
            cause = self._run_under(theirs, disputed, sandbox_like) or cause
        self._attention += [
            f"`{name}` passed its check in the student's notebook, and loses points here. {cause}"
            for name in self._lost
            if name in self._notebook.saved.passed
        ]

    def _run_under(
        self, versions: dict[str, str], disputed: list[str], sandbox_like: SandboxLike
    ) -> str | None:
        """Returns how that fell short of running under them, if it did."""
        if self._quick:
            raise OutOfPatience
        try:
            other = sandbox_like(versions)
        except OSError as error:
            cause = f"The student's versions ({described(versions)}) could not be had: {error}"
            unproven = (name for name in disputed if name not in self._notebook.saved.passed)
            self._attention += [f"`{name}` may be right there. {cause}" for name in unproven]
            return cause
        before, failures = self._lost, self._run_in(other)
        used = other.environment.versions
        if won := [f"`{name}`" for name in before if name not in self._lost]:
            self._failures = failures
            self._notes.append(f"Graded {', '.join(won)} under {described(used)}.")
        if versions.items() <= used.items():
            return None
        return f"The student ran {described(versions)}, and the closest here is {described(used)}."

    def _with_context(self, result: QuestionResult) -> tuple[QuestionResult, str | None]:
        notebook, name = self._notebook, result.name
        result, concern = explain_missing(
            result, self._failures, notebook.code, notebook.prose, self._key
        )
        if name in self._lost and remarks.lacks_something(self._log.errors(name), self._failures):
            concern = f"`{name}` needs a module or a file that the grader does not have."
        return result, concern
