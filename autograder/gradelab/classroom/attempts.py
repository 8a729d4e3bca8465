"""Finding attempts in a record by what an instructor types, and describing them."""

from dataclasses import dataclass

from gradelab.errors import UserError

from .decisions import Decision
from .record import Attempt
from .records.classbook import Enrolment
from .records.counting import counting
from .records.lateness import parse_option
from .records.mentions import one_student
from .records.numbers import show
from .run import ClassRun


@dataclass
class Listed:
    student: str
    attempt: Attempt
    score: str  # from the checks, or why there is none
    state: str

    @property
    def received(self) -> str:
        when = self.attempt.submitted_at
        return f"{when:%Y-%m-%d %H:%M}" if when else "late" if self.attempt.marked_late else ""


def select(run: ClassRun, who: str | None, number: int | None) -> list[Attempt]:
    """By an attempt's id or a student, and by the run that added them."""
    found = run.record.attempts
    if who and not (found := [each for each in found if each.id == who]):
        register = run.book.register(run.record, run.decisions)
        person = parse_option("The student", who, lambda e: one_student(register.everyone, e))
        found = register.attempts.get(person, []) if person else []
    if not (found := [each for each in found if number in (None, each.run)]):
        raise UserError(f"No attempt fits. `gradelab attempts {run.folder.path}` lists them all.")
    return found


def listing(run: ClassRun, enrolment: Enrolment, attempts: list[Attempt]) -> list[Listed]:
    """With the other attempts of the same students, in the order in which they were made."""
    ids, lines = {each.id for each in attempts}, []
    for person, own in sorted(enrolment.register.attempts.items(), key=lambda e: e[0].label):
        if ids.isdisjoint(each.id for each in own):
            continue
        facts = enrolment.facts.get(person)
        kept = facts.attempts if facts else []
        removed = [each for each in own if run.decisions.get(each.id, Decision()).removed]
        results = {e.id: found.result for e in (*kept, *removed) if (found := run.result(e))}
        is_graded = all(each.id in results for each in kept)
        counts = counting(facts, kept, results) if facts and is_graded else None
        for each in (*kept, *removed):
            result = results.get(each.id)
            score = result.status.replace("_", " ") if result else "not graded"
            if result and result.raw_score is not None:
                score = show(result.raw_score)
            state = "counts" if each is counts else "removed" if each in removed else ""
            lines.append(Listed(person.label, each, score, state))
    return lines
