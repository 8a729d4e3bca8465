"""All that the instructor's files say about a class, put together as each student's facts."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import structs

from gradelab.classroom.decisions import Decision
from gradelab.classroom.record import NO_ATTEMPT, Attempt, Outline, Record
from gradelab.classroom.records.numbers import some
from gradelab.errors import UserError

from .counting import in_order, refuse_duplicates
from .enrolment import Register
from .facts import Override, StudentFacts
from .gradebooks.base import Grade
from .gradebooks.platforms import Moodle, read_gradebook
from .lateness import LatePolicy
from .mentions import Mention
from .options import ClassOptions
from .overrides import read_overrides
from .people import Person
from .replies import reply_address
from .roster import read_roster
from .worksheet import Handin

__all__ = ["ClassOptions", "Classbook", "Enrolment"]

_UNDECIDED = Decision()


@dataclass
class Enrolment:
    register: Register
    facts: dict[Person, StudentFacts] = field(default_factory=dict)  # of all who have a row
    warnings: list[str] = field(default_factory=list)

    @property
    def missing(self) -> list[Person]:
        return [each for each in self.register.students if each not in self.facts]

    @property
    def unknown(self) -> list[str]:
        return sorted(each.label for each in self.facts if self.register.is_unknown(each))


class Classbook:
    """Reads every file at once, so that a slip in one is reported before any grading."""

    def __init__(self, options: ClassOptions, outline: Outline) -> None:
        if options.column and not options.gradebook:
            raise UserError("--column names a column of the gradebook. Add --gradebook FILE.")
        self.policy = LatePolicy(options)
        self._roster = read_roster(options.roster) if options.roster else []
        self.gradebook = read_gradebook(options.gradebook) if options.gradebook else None
        self.assignment = (
            self.gradebook.assignment(outline.lab, options.column) if self.gradebook else None
        )
        self._listed = self.gradebook.people if self.gradebook else []
        self._override_rows = (
            read_overrides(options.overrides, outline) if options.overrides else []
        )

    @property
    def known_ids(self) -> set[str]:
        people = self._roster + self._listed
        return {value for each in people for kind, value in each.ids.items() if kind != "moodle"}

    def register(self, record: Record, decisions: Mapping[str, Decision]) -> Register:
        return Register(record.attempts, decisions, self._roster, self._listed)

    def enrol(
        self, record: Record, decisions: Mapping[str, Decision], with_worksheet: Collection[str]
    ) -> Enrolment:
        """`with_worksheet` are the attempts that came in one command with the gradebook."""
        register = self.register(record, decisions)
        enrolment, overrides = Enrolment(register), self._overrides(register, record)
        extensions, is_moodle = self._extensions(register), isinstance(self.gradebook, Moodle)
        for person in register.everyone.people:
            own = register.attempts.get(person, [])
            kept = [each for each in own if not decisions.get(each.id, _UNDECIDED).removed]
            on_paper = [
                each
                for each in overrides.get(person, [])
                if not each.question and each.attempt in (None, NO_ATTEMPT)
            ]
            if not (kept or on_paper):
                continue
            handin, attention = self._handin(register, person), register.complaints(person)
            timed = self._timed(kept, handin, with_worksheet, attention)
            due = self._due(extensions.get(person), handin)
            attempts = in_order((self._as_decided(each, decisions) for each in timed), due)
            chosen = _chosen(attempts, decisions, attention)
            if due and attempts and attempts[-1].marked_late and not attempts[-1].submitted_at:
                attention.append(
                    "Canvas marked this late, but its download has no times, so no penalty was "
                    "applied. Use Canvas's own late policy, or `gradelab attempts --received`."
                    + " This student has an extension."
                    * (person in extensions)
                )
            enrolment.facts[person] = StudentFacts(
                person.label,
                person.name,
                attempts,
                chosen,
                overrides.get(person, []),
                due,
                self.policy.percent,
                attention,
                # A team that the worksheet does not name has a number that may be anyone's.
                *(
                    ("", "")
                    if is_moodle and not handin
                    else reply_address(person, attempts, register.groups)
                ),
            )
        enrolment.warnings = [*self._check_times(enrolment, record), *_check_groups(enrolment)]
        handins = ((e, self._handin(register, e)) for e in enrolment.missing)
        if unseen := [
            e.label for e, it in handins if it and it.time_text and e not in register.attempts
        ]:
            enrolment.warnings.append(
                f"Moodle has work that was in no download so far, from: {some(unseen)}."
            )
        return enrolment

    def filled(
        self, register: Register, grades: Mapping[Person, Grade | None]
    ) -> tuple[bytes, list[str]]:
        assert self.gradebook and self.assignment
        rows = register.gradebook_rows
        placed = {rows[who]: grade for who, grade in grades.items() if grade and who in rows}
        content, warnings = self.gradebook.filled([(self.assignment, placed)])
        if unscored := [who.label for who, grade in grades.items() if not grade]:
            warnings.append(f"No score to put in the gradebook for: {some(unscored)}.")
        if unplaced := [who.label for who, grade in grades.items() if grade and who not in rows]:
            warnings.append(f"No row in the gradebook for: {some(unplaced)}.")
        return content, warnings

    def _overrides(self, register: Register, record: Record) -> dict[Person, list[Override]]:
        bound = {
            (person, each.question, each.score): each.attempt
            for each in record.bindings
            for person in register.everyone.look_up(each.student)
        }
        found = defaultdict(list)
        for who, row in self._override_rows:
            for person in _meant(who, register):
                ids = [each.id for each in register.attempts.get(person, [])]
                if row.question and not ids:
                    raise who.error(
                        f"{person.label} has no submission. Override the total instead of a "
                        "question."
                    )
                if row.attempt and row.attempt not in (*ids, NO_ATTEMPT):
                    raise who.error(
                        f'attempt "{row.attempt}" is not one of {person.label}\'s. Write one of '
                        f"{', '.join([*ids, NO_ATTEMPT])}, or leave it empty."
                    )
                attempt = row.attempt or bound.get((person, row.question, row.score))
                own = structs.replace(row, attempt=attempt)
                if not register.everyone.look_up(who.text):
                    own.student, own.is_for_group = person.label, True
                found[person].append(own)
                refuse_duplicates(person.label, found[person])
        return found

    def _extensions(self, register: Register) -> dict[Person, datetime]:
        found, lines = {}, dict[Person, int]()
        for each in self.policy.extensions:
            for person in _meant(each.who, register):
                if (line := lines.setdefault(person, each.who.row.line)) != each.who.row.line:
                    raise each.who.error(
                        f"line {line} already gives {person.label} an extension. "
                        "Keep one of the two."
                    )
                found[person] = each.due
        return found

    def _handin(self, register: Register, person: Person) -> Handin | None:
        if isinstance(self.gradebook, Moodle) and (row := register.gradebook_rows.get(person)):
            return Handin(self.gradebook.table, self.gradebook.rows[row.line])
        return None

    def _timed(
        self,
        attempts: list[Attempt],
        handin: Handin | None,
        with_worksheet: Collection[str],
        attention: list[str],
    ) -> list[Attempt]:
        """Moodle's worksheet has only the latest time, so the record keeps each that it sees."""
        uploads = [each for each in attempts if each.platform == "moodle" or each.is_bare]
        if not (handin and uploads):
            return attempts
        if handin.is_draft:
            attention.append("Moodle has this as a draft, which the student has not submitted.")
        text, last = handin.time_text, uploads[-1]
        if not text or text == last.time_text:
            return attempts
        try:
            when = handin.submitted_at.replace(tzinfo=None)
        except UserError:
            if self.policy.due:
                raise
            return attempts
        known = [each.submitted_at.replace(tzinfo=None) for each in uploads if each.submitted_at]
        if known and when <= max(known):
            if not last.submitted_at:
                attention.append("The worksheet is older than this attempt. Download it again.")
        elif last.submitted_at:
            attention.append(
                f"Moodle shows a later change ({text}) than this attempt. If its files differ, "
                "download the submissions again."
            )
        elif last.id in with_worksheet:
            last.submitted_at, last.time_text = when, text
        else:  # the two may be from different days, so this time is used but not kept
            timed = structs.replace(last, submitted_at=when)
            return [timed if each is last else each for each in attempts]
        return attempts

    def _as_decided(self, attempt: Attempt, decisions: Mapping[str, Decision]) -> Attempt:
        decision = decisions.get(attempt.id, _UNDECIDED)
        when = decision.received or attempt.submitted_at
        if not when and not decision.student:
            return attempt
        return structs.replace(
            attempt,
            submitted_at=when and self.policy.with_zone(when),
            attention=[] if decision.student else attempt.attention,
        )

    def _due(self, extension: datetime | None, handin: Handin | None) -> datetime | None:
        """The latest that anyone has granted."""
        if not self.policy.due:
            return None
        granted = map(self.policy.with_zone, handin.due_dates if handin else [])
        return max([extension or self.policy.due, *granted])

    def _check_times(self, enrolment: Enrolment, record: Record) -> list[str]:
        """Says what the platform did not record."""
        latest = {e.student: e.attempts[-1] for e in enrolment.facts.values() if e.attempts}
        untimed = sorted(student for student, each in latest.items() if not each.submitted_at)
        warnings, due = [], self.policy.due
        if late := [student for student in untimed if latest[student].marked_late]:
            warnings.append(
                "Marked late by Canvas, which does not say by how much, so no penalty was applied: "
                f"{some(late)}."
            )
        if due and untimed:
            hint = (
                " For Moodle, pass the grading worksheet as --gradebook, with its column "
                '"Last modified (submission)".'
            )
            warnings.append(
                "The source records no submission times"
                + ("" if len(untimed) == len(latest) else f" for {some(untimed)}")
                + ", so the due date was not applied."
                + hint * any(latest[student].platform == "moodle" for student in untimed)
            )
        if (
            due
            and isinstance(self.gradebook, Moodle)
            and "status" not in self.gradebook.table.fields
        ):
            warnings.append(
                'The worksheet has no "Status" column, so the extensions granted in Moodle are '
                "not known. Download it again, and delete no column."
            )
        has_wall_times = isinstance(self.gradebook, Moodle) or any(
            each.submitted_at and not each.submitted_at.tzinfo for each in record.attempts
        )
        if due and has_wall_times and not self.policy.zone:
            warnings.append(
                "The submission times have no time zone, and were read in that of the due date "
                f"({due.tzinfo}). If the platform uses another, pass --timezone."
            )
        return warnings


def _meant(who: Mention, register: Register) -> list[Person]:
    """One student, or the members of a group."""
    members = [] if register.everyone.look_up(who.text) else register.members(who.text)
    return members or [who.student(register.everyone)]


def _chosen(
    attempts: list[Attempt], decisions: Mapping[str, Decision], attention: list[str]
) -> str | None:
    choices = [(decisions[each.id].chosen_in, each.id) for each in attempts if each.id in decisions]
    run, chosen = max(choices, default=(0, None))
    if run and any(each.run > run for each in attempts):
        attention.append(
            f"A new attempt has arrived since you chose {chosen}, which still counts. Choose again "
            "with `gradelab attempts`."
        )
    if sum(bool(number) for number, _ in choices) > 1:
        attention.append(f"Several attempts were chosen, and {chosen} counts. Choose again.")
    return chosen if run else None


def _check_groups(enrolment: Enrolment) -> list[str]:
    """Canvas's exports do not list groups. Only the name on a file shows that it is a group's."""
    register = enrolment.register
    suspects = [
        facts.student
        for person, facts in enrolment.facts.items()
        for last in facts.attempts[-1:]
        if "canvas" in last.ids and last.id not in register.groups
        if (row := register.gradebook_rows.get(person)) and last.student == facts.student
        if row.name_keys().isdisjoint(Person.of([last]).name_keys())
    ]
    if not (suspects and enrolment.missing):
        return []
    return [
        f"These may be the work of groups, since the gradebook has another name for the sender: "
        f"{some(sorted(suspects))}. "
        "To grade every member, pass Canvas's export of the group set as --roster."
    ]
