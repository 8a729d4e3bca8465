"""Several labs' grades as one: a row per student, a weighted total, and who is falling behind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gradelab.errors import UserError

from .record import Outline
from .records.gradebooks.base import Assignment, Grade, Gradebook
from .records.numbers import some
from .records.people import Directory, Person
from .run import ClassRun
from .summary import StudentLine

PASS_SHARE = 0.5  # of a lab or of the term, below which a student is behind
RECENT = 2  # labs


@dataclass
class Lab:
    outline: Outline
    column: str | None  # its heading in the gradebook, if it was graded with --column
    people: dict[Person, StudentLine | None]  # None for those who sent nothing
    excused: set[Person]
    weight: float

    @classmethod
    def of(cls, run: ClassRun) -> "Lab":
        register, book, rows = run.enrolment.register, run.book, run.summary.rows
        lines = {row.student: row for row in rows}
        people = {each: lines[each.label] for each in run.enrolment.facts}
        excused = {
            person
            for person, row in register.gradebook_rows.items()
            if book.gradebook
            and book.assignment
            and book.gradebook.is_excused(row, book.assignment)
        }
        everyone = {**dict.fromkeys(run.enrolment.missing), **people}
        outline = run.record.outline
        return cls(outline, run.options.column, everyone, excused, outline.scale.max_score)


@dataclass
class Entry:
    """One student in one lab."""

    line: StudentLine | None = None
    share: float = 0  # of the lab's maximum, so far
    is_excused: bool = False
    is_dropped: bool = False

    @property
    def state(self) -> str:
        """Why it has no final score, if it has none."""
        if self.is_excused:
            return "excused"
        if not self.line:
            return "missing"
        return self.line.state if self.line.final_score is None else ""

    @property
    def is_open(self) -> bool:
        return self.state not in ("", "missing", "excused")


@dataclass(eq=False)
class TermRow:
    person: Person
    entries: list[Entry]
    share: float | None = None  # None for someone excused from everything
    doubts: list[str] = field(default_factory=list)
    behind: list[str] = field(default_factory=list)

    @property
    def is_final(self) -> bool:
        return not self.doubts and not any(each.is_open for each in self.entries)


class Term:
    def __init__(
        self, labs: Sequence[Lab], drop: int, roster: Sequence[Person], gradebook: Gradebook | None
    ) -> None:
        if drop >= len(labs):
            raise UserError(
                f"--drop-lowest {drop} leaves none of the {len(labs)} labs. Drop fewer."
            )
        self.labs, self.drop, self._gradebook = labs, drop, gradebook
        self._everyone, self._rows = Directory([]), dict[Person, TermRow]()
        listed = self._join(roster)
        self._in_gradebook = self._join(gradebook.people if gradebook else [])
        on_list = listed or self._in_gradebook
        shown = {row.person for person, row in on_list.items() if person.is_student}
        for at, lab in enumerate(labs):
            for person, row in self._join(list(lab.people), per_lab=True).items():
                line, maximum = lab.people[person], lab.outline.scale.max_score or 1
                share = (line.score or 0) / maximum if line else 0
                row.entries[at] = Entry(line, share, person in lab.excused)
                if line or not on_list:  # someone on an old list only has left the course
                    shown.add(row.person)
        self._columns = self._lab_columns()
        rows = (row for person, row in self._rows.items() if person in shown)
        self.rows = sorted(rows, key=lambda row: row.person.label)
        for row in self.rows:
            self._total(row)
            row.behind = list(self._worries(row))

    @property
    def behind(self) -> list[TermRow]:
        """The lowest total first."""
        return sorted((row for row in self.rows if row.behind), key=lambda row: row.share or 0)

    def filled(self, column: str | None) -> tuple[bytes, list[str]]:
        """Each lab's column that the gradebook has, and the total in `column`."""
        book, shown = self._gradebook, set(self.rows)
        assert book
        rows = {listed: row for listed, row in self._in_gradebook.items() if row in shown}
        grades: list[tuple[Assignment, Mapping[Person, Grade]]] = [
            (
                assignment,
                {p: Grade(e.share) for p, r in rows.items() if not (e := r.entries[at]).state},
            )
            for at, assignment in self._columns.items()
        ]
        if column or book.has_one_assignment:
            total = book.assignment("the total", column)
            if total in self._columns.values():
                raise UserError(f"--column \"{column}\" is a lab's own column. Name the total's.")
            final = {p: r.share for p, r in rows.items() if r.is_final and r.share is not None}
            grades.append((total, {person: Grade(share) for person, share in final.items()}))
        if not grades:
            choices = "".join(f'\n  --column "{each.heading}"' for each in book.assignments())
            raise UserError(
                f"{book.table.path} has no column named after one of these labs. Say which is for "
                f"the term's total:{choices}"
            )
        content, warnings = book.filled(grades)
        absent = [lab.outline.lab for at, lab in enumerate(self.labs) if at not in self._columns]
        if absent and not book.has_one_assignment:
            warnings.append(f"No column in the gradebook for: {some(absent)}.")
        placed = {row.person for row in rows.values()}
        if unplaced := [row.person.label for row in self.rows if row.person not in placed]:
            warnings.append(f"No row in the gradebook for: {some(unplaced)}.")
        return content, warnings

    def _join(self, people: Sequence[Person], per_lab: bool = False) -> dict[Person, TermRow]:
        copies = {_portable(each): each for each in people}
        matching, joined = self._everyone.match(list(copies)), {}
        resembling = {each: self._everyone.candidates(each)[1] for each in matching.doubts}
        for copy, person in copies.items():
            if known := matching.pairs.get(copy):
                known.learn_from(copy)
            elif per_lab and copy in matching.doubts:
                for other in set(resembling[copy]) - set(matching.pairs.values()):
                    self._rows[other].doubts.append(f"May also be {person.label}.")
            self._everyone.add(known := known or copy)
            blank = TermRow(known, [Entry() for _ in self.labs])
            joined[person] = row = self._rows.setdefault(known, blank)
            if per_lab and copy in matching.doubts:
                row.doubts.append(f"Not joined to the other labs: {matching.doubts[copy]}.")
        return joined

    def _lab_columns(self) -> dict[int, Assignment]:
        book, columns = self._gradebook, {}
        for at, lab in enumerate(self.labs):
            found = book.matching(lab.outline.lab, lab.column) if book else []
            if book and len(found) == 1 and not book.has_one_assignment:
                columns[at] = book.assignment(lab.outline.lab, lab.column)
                for listed, row in self._in_gradebook.items():
                    row.entries[at].is_excused = book.is_excused(listed, columns[at])
        return columns

    def _total(self, row: TermRow) -> None:
        counted = [
            (each, lab.weight)
            for each, lab in zip(row.entries, self.labs, strict=True)
            if lab.weight and not each.is_excused
        ]
        counted.sort(key=lambda pair: (pair[0].share, -pair[1]))
        drop = max(0, min(self.drop, len(counted) - 1))
        for each, _ in counted[:drop]:
            each.is_dropped = True
        if kept := counted[drop:]:
            row.share = sum(e.share * weight for e, weight in kept) / sum(w for _, w in kept)

    def _worries(self, row: TermRow) -> Iterator[str]:
        """Only from settled scores: an answer that waits for its mark is no sign of trouble."""
        named = zip((lab.outline.lab for lab in self.labs), row.entries, strict=True)
        settled = [(lab, each) for lab, each in named if each.state in ("", "missing")]
        if row.doubts or not settled:
            return
        if row.is_final and row.share is not None and row.share < PASS_SHARE:
            yield f"The total is under {PASS_SHARE:.0%}."
        *earlier, (lab, last) = settled
        usual = sum(each.share for _, each in earlier) / len(earlier) if earlier else 0
        if missed := [lab for lab, each in settled[-RECENT:] if not each.line]:
            yield f"Sent nothing for {' or '.join(missed)}."
        elif last.share < PASS_SHARE:
            before = f", after an average of {usual:.0%}" * bool(earlier)
            yield f"{last.share:.0%} in {lab}{before}."


def _portable(person: Person) -> Person:
    """Moodle numbers its participants afresh for each assignment, and names rows by that number."""
    number = person.ids.get("moodle")
    ids = {
        kind: value
        for kind, value in person.ids.items()
        if kind != "moodle" and not (number and value.endswith(f"_{number}"))
    }
    label = person.label.removesuffix(f"_{number}")
    return replace(person, label=label, ids=ids, aliases=list(person.aliases))
