"""The order of a student's attempts, which of them counts, and which an override belongs to."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from gradelab.classroom.record import NO_ATTEMPT, Attempt, Binding
from gradelab.errors import UserError
from gradelab.grade.results import Result

from .facts import Override, StudentFacts

Results = Mapping[str, Result]  # by the attempt's id


def in_order(attempts: Iterable[Attempt], due: datetime | None) -> list[Attempt]:
    """By what the platforms and the instructor recorded. Otherwise, by arrival in the record."""
    ordered: list[Attempt] = []
    for attempt in attempts:
        later = (at for at, each in enumerate(ordered) if _precedes(attempt, each, due))
        ordered.insert(next(later, len(ordered)), attempt)
    return ordered


def is_order_a_guess(first: Attempt, second: Attempt, due: datetime | None) -> bool:
    """Files that a later command adds are later work, unless they may be from an old download."""
    if _precedes(first, second, due):
        return False
    is_other_route = not first.is_bare and second.sender not in ("", first.sender)
    return first.run >= second.run or is_other_route


def counting(facts: StudentFacts, among: Sequence[Attempt], results: Results) -> Attempt | None:
    """The latest with work that can be scored. None if a total set by hand is all there is."""
    if chosen := [each for each in among if each.id == facts.chosen]:
        return chosen[0]
    by_hand = {each.attempt for each in facts.overrides if not each.question}
    usable = [each for each in among if each.id in by_hand or has_work(results[each.id])]
    if not usable and NO_ATTEMPT in by_hand:
        return None
    usable = usable or [each for each in among if results[each.id].status == "graded"]
    if not usable:
        return among[-1] if among else None
    # Sending the same files again is no new work, so it neither is late nor undoes a decision.
    return next(each for each in usable if is_same_work(each, usable[-1]))


def has_work(result: Result) -> bool:
    """A fault of the grader says nothing against an attempt, so no earlier one takes its place."""
    return result.status == "grader_fault" or any(
        each.code if each.status == "unmarked" else each.status != "not_attempted"
        for each in result.questions
    )


def is_same_work(one: Attempt, other: Attempt) -> bool:
    return one is other or one.content == other.content != ""


def bind_overrides(facts: StudentFacts, results: Results, shown: int) -> list[Binding]:
    """A new row was written with the last grades in view, and not what has arrived since."""
    new = [each for each in facts.overrides if each.attempt is None]
    if new:
        seen = [each for each in facts.attempts if each.run <= shown]
        attempt = counting(facts, seen or facts.attempts, results)
        for override in new:
            override.attempt = attempt.id if attempt else NO_ATTEMPT
        refuse_duplicates(facts.student, facts.overrides)
    return [Binding(each.student, each.question, each.score, each.attempt or "") for each in new]


def refuse_duplicates(student: str, overrides: Iterable[Override]) -> None:
    first: dict[tuple[str | None, str | None], Override] = {}
    for each in (each for each in overrides if each.place):
        if (other := first.setdefault((each.question, each.attempt), each)) is not each:
            raise UserError(
                f"{each.place}: {other.place.rpartition(', ')[2]} already overrides "
                f"{each.question or 'the total'} for {student}. Keep one of the two, or say "
                'in an "attempt" column which attempt each is for.'
            )


def _precedes(one: Attempt, other: Attempt, due: datetime | None) -> bool:
    if (first := one.submitted_at) and (second := other.submitted_at):
        return _moment(first) < _moment(second)
    if one.order and other.order:
        return one.order < other.order
    return _is_late(one, due) is False and _is_late(other, due) is True


def _is_late(attempt: Attempt, due: datetime | None) -> bool | None:
    """All that Canvas says about the time."""
    return (
        _moment(attempt.submitted_at) > due if attempt.submitted_at and due else attempt.marked_late
    )


def _moment(when: datetime) -> datetime:
    return when.replace(tzinfo=when.tzinfo or UTC)
