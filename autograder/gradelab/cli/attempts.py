"""`gradelab attempts`."""

from dataclasses import dataclass
from pathlib import Path

from gradelab.classroom.attempts import Listed, listing, select
from gradelab.classroom.run import ClassRun
from gradelab.errors import UserError
from gradelab.review import pages
from gradelab.terminal import say, say_some

from .grading import print_changes, print_steps


@dataclass
class Change:
    student: str | None = None
    received: str | None = None
    count: bool = False
    remove: bool = False
    undo: bool = False


def attempts(out: Path, who: str | None, number: int | None, change: Change) -> None:
    with ClassRun.open(out) as run:
        chosen = select(run, who, number)
        if change == Change():
            _print_table(listing(run, run.book.enrol(run.record, run.decisions, ()), chosen))
            return
        if not who and number is None:
            raise UserError("Say which: name an attempt's id, a student, or --run N.")
        if len(chosen) > 1 and (change.count or change.received or (change.student and not who)):
            choices = ", ".join(each.id for each in chosen[:10])
            raise UserError(
                f"That is about one attempt, and {len(chosen)} fit. Name one: {choices}."
            )
        if change.undo:
            run.undo(chosen)
        run.decide(chosen, change.student, change.received, change.count, change.remove)
        run.finish(pages)
        _print_table(listing(run, run.enrolment, chosen))
    ids = {each.id for each in chosen}
    affected = {f.student for f in run.enrolment.facts.values() if ids & {e.id for e in f.attempts}}
    print_changes(run)
    rows = (row for row in run.summary.needing_attention if row.student in affected)
    say_some("For you to look at:", [f"{row.student}: {' '.join(row.concerns)}" for row in rows])
    print_steps(run.steps)


def _print_table(lines: list[Listed]) -> None:
    rows = [("student", "attempt", "run", "received", "checks", "", "from")]
    for each in lines:
        attempt = each.attempt
        source = "/".join(filter(None, [attempt.source, attempt.entry]))
        rows.append(
            (
                each.student,
                attempt.id,
                str(attempt.run),
                each.received,
                each.score,
                each.state,
                source,
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
