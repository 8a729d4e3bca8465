"""All that the instructor's files say about a class, behind the calls that `grade` makes."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from gradelab.classroom.intake.submission import Submission
from gradelab.classroom.records.enrolment import Enrolment, Register
from gradelab.classroom.records.gradebook import Gradebook, some
from gradelab.classroom.records.lateness import Extension, LatePolicy, days_late
from gradelab.classroom.records.numbers import show
from gradelab.classroom.records.options import ClassOptions, remember, remembered
from gradelab.classroom.records.overrides import Override, read_overrides
from gradelab.classroom.records.roster import read_roster
from gradelab.classroom.standing import Standing
from gradelab.errors import UserError
from gradelab.grade.results import Result, Scale

__all__ = ["ClassOptions", "Classbook", "Enrolment", "remember", "remembered"]


class Classbook:
    """Reads every file at once, so that a slip in one is reported before any grading."""

    def __init__(
        self, options: ClassOptions, lab: str, questions: Mapping[str, float], scale: Scale
    ) -> None:
        if options.column and not options.gradebook:
            raise UserError("--column names a column of the gradebook. Add --gradebook FILE.")
        self._scale = scale
        self._policy = LatePolicy(options)
        self._roster = read_roster(options.roster) if options.roster else []
        self._book = options.gradebook and Gradebook(options.gradebook, lab, options.column)
        self._override_rows = []
        if options.overrides:
            self._override_rows = read_overrides(options.overrides, questions, scale.max_score)
        self._register = Register([], [], [])
        self._overrides: dict[str, dict[str | None, Override]] = {}
        self._extensions: dict[str, Extension] = {}

    @property
    def known_ids(self) -> set[str]:
        people = self._roster + (self._book.people if self._book else [])
        return {value for each in people for kind, value in each.ids.items() if kind != "moodle"}

    @property
    def column(self) -> str | None:
        """The heading of the gradebook column that is filled."""
        return self._book.title if self._book else None

    def enrol(self, submissions: Sequence[Submission]) -> Enrolment:
        """Call once, before grading. Fills in names and recorded times, and adds attention."""
        if not (self._roster or self._book or self._override_rows or self._policy.due):
            return Enrolment(warnings=self._check_times(submissions))
        register = Register(submissions, self._roster, self._book.people if self._book else [])
        self._register = register
        self._assign_exceptions()
        for submission in submissions:
            row = register.gradebook_rows.get(submission.student)
            if self._book and row and not submission.submitted_at:
                needed = bool(self._policy.due)
                submission.submitted_at = self._book.submitted_at(row, needed=needed)
        placeholders = [
            Submission(person.label, name=person.name, problem="Nothing was submitted.")
            for person in register.absent
            if person.label in self._overrides
        ]
        missing = [person.label for person in register.missing]
        return Enrolment(missing, register.unknown, self._check_times(submissions), placeholders)

    def standing(self, result: Result, submission: Submission) -> Standing:
        """Question overrides first, then the late penalty. A total override is final."""
        overrides = self._overrides.get(submission.student, {})
        score, adjustments = self._overridden(result, overrides.values())
        when = submission.submitted_at and self._policy.with_zone(submission.submitted_at)
        due, percent = self._due(submission.student), self._policy.percent
        days = days_late(when, due) if when and due else None
        unmarked = [
            each.name
            for each in result.questions
            if each.status == "unmarked" and each.max_score and not {None, each.name} & {*overrides}
        ]
        if unmarked and self._scale.score_threshold is not None and not score:
            score = None  # the marks may yet carry it over the threshold
        if total := overrides.get(None):
            score = total.score
            adjustments.append(f"Total set to {show(total.score)}: {total.reason}")
        elif days and due and percent and score:
            cost = min(score, days * percent / 100 * self._scale.max_score)
            score = round(score - cost, 6)
            adjustments.append(
                f"{days} {'day' if days == 1 else 'days'} late (due {due:%Y-%m-%d %H:%M %Z}), "
                f"at {percent:g}% a day: -{show(cost)}"
            )
        return Standing(
            result,
            score,
            submission.name,
            submission.notes,
            submission.attention,
            adjustments,
            when.isoformat(timespec="seconds") if when else None,
            days,
            unmarked,
            {name: each.score for name, each in overrides.items() if name},
        )

    def gradebook(self, scores: Mapping[str, float | None]) -> tuple[bytes, list[str]] | None:
        if not self._book:
            return None
        rows = self._register.gradebook_rows
        totals = {who: own[None].score for who, own in self._overrides.items() if None in own}
        scored = {who: score for who, score in {**totals, **scores}.items() if score is not None}
        content, warnings = self._book.filled(
            {
                rows[who]: score / self._scale.max_score
                for who, score in scored.items()
                if who in rows
            }
        )
        if unscored := [who for who in scores if who not in scored]:
            warnings.append(f"No score to put in the gradebook for: {some(unscored)}.")
        if unplaced := [who for who in scored if who not in rows]:
            warnings.append(f"No row in the gradebook for: {some(unplaced)}.")
        return content, warnings

    def _assign_exceptions(self) -> None:
        everyone = self._register.everyone
        self._overrides, self._extensions = {}, {}
        for override in self._override_rows:
            person = override.who.student(everyone)
            own = self._overrides.setdefault(person.label, {})
            if (first := own.setdefault(override.question, override)) is not override:
                raise override.who.error(
                    f"line {first.who.row.line} already overrides "
                    f"{override.question or 'the total'} for {person.label}. Keep one of the two."
                )
            if override.question and person in self._register.absent:
                raise override.who.error(
                    f"{person.label} has no submission. Override the total instead of a question."
                )
        for extension in self._policy.extensions:
            student = extension.who.student(everyone).label
            if (earlier := self._extensions.setdefault(student, extension)) is not extension:
                raise extension.who.error(
                    f"line {earlier.who.row.line} already gives {student} an extension. "
                    "Keep one of the two."
                )

    def _check_times(self, submissions: Sequence[Submission]) -> list[str]:
        """Says what the platform did not record."""
        warnings = []
        due = self._policy.due
        untimed = [each for each in submissions if not each.submitted_at]
        if late := [each for each in untimed if each.marked_late]:
            warnings.append(
                "Marked late by Canvas, which does not say by how much, so no penalty was applied: "
                f"{some([each.student for each in late])}."
            )
        if not due:
            return warnings
        for submission in late:
            extended = " This student has an extension." * (submission.student in self._extensions)
            submission.attention.append(
                "Canvas marked this late, but its download has no times, so no penalty was "
                f"applied. Use Canvas's own late policy, or an override.{extended}"
            )
        if untimed:
            whose = some([each.student for each in untimed])
            hint = " For Moodle, pass the grading worksheet as --gradebook: it has the times."
            warnings.append(
                "The source records no submission times"
                + ("" if len(untimed) == len(submissions) else f" for {whose}")
                + ", so the due date was not applied."
                + hint * any("moodle" in each.ids for each in untimed)
            )
        times = [each.submitted_at for each in submissions if each.submitted_at]
        if not self._policy.zone and any(when.tzinfo is None for when in times):
            warnings.append(
                "The submission times have no time zone, and were read in that of the due date "
                f"({due.tzinfo}). If the platform uses another, pass --timezone."
            )
        return warnings

    def _overridden(
        self, result: Result, overrides: Iterable[Override]
    ) -> tuple[float | None, list[str]]:
        points = {each.name: each.score for each in result.questions}
        score, adjustments = result.raw_score, []
        for override in overrides:
            if override.question and score is None:
                adjustments.append(
                    f"The override of {override.question} was not applied, since nothing could be "
                    "graded. Only the total can be overridden."
                )
            elif override.question:
                before, points[override.question] = points.get(override.question, 0), override.score
                score = self._scale.score(sum(points.values()))
                adjustments.append(
                    f"{override.question} set to {show(override.score)} "
                    f"(was {show(before)}): {override.reason}"
                )
        return score, adjustments

    def _due(self, student: str) -> datetime | None:
        return self._extensions[student].due if student in self._extensions else self._policy.due
