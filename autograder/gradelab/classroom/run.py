"""One command's work on an output folder: add to its record, grade what is new, derive the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from gradelab.errors import UserError
from gradelab.grade.guide import Guide
from gradelab.grade.results import Result
from gradelab.notebook.choice import NamedFiles

from . import adding
from .decided import Decided
from .decisions import Decision, DecisionLog, Entry, Topic
from .folder import GUIDE, RECORD, OutputFolder
from .intake.collect import collect, collect_one
from .intake.entries import plain_name
from .migration import check_lab, from_format_1
from .pages import Move, Renderer, StudentPages, code_digest
from .record import Attempt, Outline, Record, StoredResult
from .records.classbook import Classbook, ClassOptions, Enrolment
from .records.counting import bind_overrides
from .records.facts import StudentFacts
from .records.lateness import parse_option
from .records.mentions import one_student
from .records.numbers import some
from .records.options import remember, remembered
from .records.scoring import standing_of
from .records.times import parse_time
from .similarity.likenesses import Author, Likenesses
from .standing import Standing
from .summary import ClassSummary, StudentLine
from .uploads import GRADEBOOK, Uploads

# Grades the work of these names, in any order. Each result has its name as `student`.
GradeAll = Callable[[list[str], Callable[[str], NamedFiles]], Iterable[Result]]


class ClassRun:
    """Nothing reaches the record before `finish` has checked all of the input."""

    summary: ClassSummary
    enrolment: Enrolment
    likenesses: Likenesses

    def __init__(
        self,
        folder: OutputFolder,
        options: ClassOptions,
        outline: Outline | None,
        guide: Guide | None,
    ) -> None:
        record = folder.record() or from_format_1(folder, outline)
        if not record:
            if not outline:
                raise _no_record(folder.path)
            record = Record(outline=outline)
        if outline:
            check_lab(folder.path, record.outline.lab, outline.lab)
            record.outline = outline
        self.folder, self.record, self.guide = folder, record, guide or folder.guide()
        self.log = DecisionLog(folder.path)
        self.decisions = self.log.about_attempts()
        self.decided: list[Entry] = []  # by this command
        self._changed: set[str] = set()
        self._has_fresh_gradebook = bool(options.gradebook)
        self.options, self.notices = remembered(options, folder.path)  # about this command only
        self.book = Classbook(self.options, record.outline)
        self.messages: list[str] = []  # about the class, and so in the report too
        self.steps: list[str] = []
        self.moves: list[Move] = []
        self.regraded: set[str] = set()
        self._given: list[Attempt] = []

    @classmethod
    @contextmanager
    def open(
        cls,
        out: Path,
        options: ClassOptions | None = None,
        outline: Outline | None = None,
        guide: Guide | None = None,
    ) -> Iterator["ClassRun"]:
        """Without an outline, the folder must hold a record, whose lab is taken as it was."""
        folder, options = OutputFolder(out), options or ClassOptions()
        if not outline and not folder.is_started:
            raise _no_record(out)
        if options.gradebook and options.gradebook.resolve() == (out / GRADEBOOK).resolve():
            raise UserError(
                f"{options.gradebook} would be overwritten. Keep your export under another name."
            )
        with folder.claimed():
            yield cls(folder, options, outline, guide)

    def add(
        self, paths: Sequence[Path], student: str | None = None, received: str | None = None
    ) -> None:
        folder, record, others = self.folder, self.record, set()
        if student:
            found = [collect_one(paths, folder.workspace, [folder.path])]
            # Two students may send the same file, so one that is someone else's stays theirs.
            everyone = self.book.register(record, self.decisions).everyone
            others = {
                attempt
                for attempt, each in self.decisions.items()
                if each.student not in ("", student)
                if not set(everyone.look_up(each.student)) & set(everyone.look_up(student))
            }
        else:
            known = self.book.known_ids | {each.student for each in record.attempts if each.sender}
            lab = record.outline.lab
            found = collect(paths, lab, folder.workspace, skip=[folder.path], known_ids=known)
        if received and len(found) > 1:
            raise UserError(
                f"--received is the time of one submission, and {len(found)} were found. Name one."
            )
        self._given = adding.add(record, folder, found, others)
        if student or received:
            self.decide(self._given, student=student, received=received)

    def decide(
        self,
        attempts: Sequence[Attempt],
        student: str | None = None,
        received: str | None = None,
        count: bool = False,
        remove: bool = False,
    ) -> None:
        changes: dict[str, object] = {"removed": True} if remove else {}
        if student or count:
            register = self.book.register(self.record, self.decisions)
            changes.setdefault("removed", False)
        if student:
            changes["student"] = student = plain_name(student.strip())
            # Without a list of the class, a name that fits nobody is a new student.
            must_exist = register.students and not register.members(student)
            if must_exist or register.everyone.look_up(student):
                parse_option("--student", student, lambda e: one_student(register.everyone, e))
        if when := parse_option("--received", received, parse_time):
            changes["received"] = self.book.policy.with_zone(when)
        if count:
            changes["chosen_in"] = self.record.last_run
            for own in register.attempts.values():
                for each in own if attempts[0] in own else ():
                    self._change(each, chosen_in=0)
        for each in attempts:
            self._change(each, **changes)

    def undo(self, attempts: Sequence[Attempt]) -> None:
        for each in attempts:
            self.decisions.pop(each.id, None)
            self._changed.add(each.id)

    def finish(self, renderer: Renderer, grade_all: GradeAll | None = None) -> None:
        """Without `grade_all`, every attempt must have its result already."""
        folder, record, book = self.folder, self.record, self.book
        if not (record.attempts or self.options.overrides):
            raise UserError(f"{folder.path} holds no submissions yet. Name some to grade.")
        with_worksheet = {each.id for each in self._given if self._has_fresh_gradebook}
        self.enrolment = enrolment = book.enrol(record, self.decisions, with_worksheet)
        remember(self.options, folder)
        self._save_decisions()  # first: without them, a mailed file would be a student of its own
        folder.save(RECORD, record)
        folder.save(GUIDE, self.guide)

        everyone = sorted(enrolment.facts.values(), key=lambda each: each.student)
        self._decided = Decided(self.log, self.guide, record, folder, enrolment.register.groups)
        for each in everyone:
            self._decided.complete(each)
        # As it is read back, where a 4 has become 4.0.
        outline = msgspec.convert(msgspec.to_builtins(record.outline), Outline)
        shared = outline, self.options.due, self.options.timezone
        with_comments = bool(book.gradebook and book.gradebook.comment_column is not None)
        pages = StudentPages(
            folder, renderer, record.outline.title, everyone, shared, with_comments
        )
        self.likenesses = Likenesses(folder, self.guide, outline, f"{code_digest()} {outline}")
        self._settle([each for each in everyone if not pages.reuse(each)], pages, grade_all)
        record.shown, record.answers = record.last_run, dict(sorted(record.answers.items()))
        folder.save(RECORD, record)
        pages.close()
        self.moves = sorted(pages.moves, key=lambda each: each.student)
        self._write_summaries(renderer, pages, [pages.lines[each.student] for each in everyone])
        self._notice_old_work()

    def result(self, attempt: Attempt) -> StoredResult | None:
        """None if it has to be graded."""
        if attempt.problem:
            return self._ungradable(attempt.problem)
        stored = self.folder.result(attempt.work)
        if attempt.is_bare:
            lost = "Its file and its result are gone. Name its download again."
            return stored or self._ungradable(lost)
        return stored if stored and stored.fingerprint == self.record.outline.fingerprint else None

    def _ungradable(self, why: str) -> StoredResult:
        lab, maximum = self.record.outline.lab, self.record.outline.scale.max_score
        return StoredResult(
            {}, Result("", lab, "ungradable", maximum, message=why, attention=[why])
        )

    def _change(self, attempt: Attempt, **changes: object) -> None:
        decision = msgspec.structs.replace(self.decisions.pop(attempt.id, Decision()), **changes)
        if decision != Decision():
            self.decisions[attempt.id] = decision
        self._changed.add(attempt.id)

    def _save_decisions(self) -> None:
        for attempt in sorted(self._changed):
            self.decided += self.log.put(Topic("attempt", attempt), self.decisions.get(attempt))

    def _settle(
        self, changed: list[StudentFacts], pages: StudentPages, grade_all: GradeAll | None
    ) -> None:
        """Each student's pages are written as soon as all of their attempts have a result."""
        fingerprint, bindings = self.record.outline.fingerprint, []
        waiting: dict[str, list[tuple[StudentFacts, dict[str, StoredResult]]]] = defaultdict(list)
        ungraded: dict[str, Attempt] = {}

        def write_if_ready(facts: StudentFacts, stored: dict[str, StoredResult]) -> None:
            if len(stored) == len(facts.attempts):
                results = {name: each.result for name, each in stored.items()}
                bindings.extend(new := bind_overrides(facts, results, self.record.shown))
                lasting = all(each.status != "grader_fault" for each in results.values())
                self._decided.note_answers(facts, stored)
                standing = standing_of(facts, stored, self.record.outline)
                if standing.attempt:
                    self.likenesses.add(standing.attempt, standing.result)
                if any(not each.question for each in new):
                    self._notice_first_total(facts, standing)
                pages.write(facts, standing, lasting)
                stored.clear()

        for facts in changed:
            stored = {}
            for attempt in facts.attempts:
                found = self.result(attempt)
                is_fault = found and found.result.status == "grader_fault" and attempt.files
                if found and not (is_fault and grade_all):
                    stored[attempt.id] = found
                else:
                    ungraded[attempt.work] = attempt
                    waiting[attempt.work].append((facts, stored))
            write_if_ready(facts, stored)
        if ungraded and not grade_all:
            raise UserError(
                f"{self.folder.path} holds work that is not graded yet. Finish that with "
                f"`gradelab grade {self.record.outline.lab} -o {self.folder.path}`."
            )
        if ungraded and grade_all:
            for result in grade_all(list(ungraded), lambda work: self.folder.files(ungraded[work])):
                work = result.student
                found = self.folder.keep_result(work, StoredResult(fingerprint, result))
                for facts, stored in {id(e[0]): e for e in waiting.pop(work)}.values():
                    self.regraded.add(facts.student)
                    stored |= {each.id: found for each in facts.attempts if each.work == work}
                    write_if_ready(facts, stored)
        self.record.bindings += sorted(bindings, key=str)

    def _write_summaries(
        self, renderer: Renderer, pages: StudentPages, rows: list[StudentLine]
    ) -> None:
        enrolment, outline = self.enrolment, self.record.outline
        ids = {each.label: sorted(set(each.ids.values())) for each in enrolment.facts}
        attempts = {each.id: each for each in self.record.attempts}
        authors = [Author(row.student, attempts[row.attempt]) for row in rows if row.work]
        similar = self.likenesses.pairs(authors)
        self.summary = summary = ClassSummary(
            outline, rows, enrolment.missing, enrolment.unknown, ids, self.folder, similar
        )
        self.folder.write("similar.csv", renderer.similar_csv(summary))
        self.folder.write("grades.csv", renderer.grades_csv(summary))
        uploads = Uploads(self.folder)
        uploads.write_gradebook(self.book, enrolment, pages, outline.scale.max_score or 1)
        uploads.write_feedback(enrolment, pages)
        self.steps, self.messages = uploads.steps, [*enrolment.warnings, *uploads.warnings]
        if summary.waiting:
            self.messages.append(
                "Not final, and in no gradebook, until their answers are marked: "
                f"{some(summary.waiting)}."
            )
        if frozen := [row.student for row in rows if row.work and not row.notebook]:
            self.messages.append(
                "An earlier release kept these results without their files, so they cannot be "
                f"regraded until you name their download again: {some(frozen)}."
            )
        self.folder.write("report.html", renderer.report_page(summary, self.messages))

    def _notice_first_total(self, facts: StudentFacts, standing: Standing) -> None:
        """It may have been meant for work on paper, by someone who had not seen this file."""
        is_unseen = all(0 < self.record.shown < each.run for each in facts.attempts)
        if is_unseen and standing.total and standing.total.score < (standing.raw_score or 0):
            self.notices.append(
                f"{facts.student}: the new total of {standing.total.score:g} was applied to their "
                f"first file, which the checks give {standing.raw_score:g}. Delete its row if it "
                "was for other work."
            )

    def _is_removed(self, attempt: Attempt) -> bool:
        return attempt.id in self.decisions and self.decisions[attempt.id].removed

    def _notice_old_work(self) -> None:
        """The instructor may expect what they have just named to count."""
        given = {each.id for each in self._given}
        if removed := [e.student for e in self._given if self._is_removed(e)]:
            self.notices.append(f"Taken out earlier, and still left out: {some(removed)}.")
        if superseded := [
            facts.student
            for facts in self.enrolment.facts.values()
            if len(facts.attempts) > 1 and facts.attempts[-1].id not in given
            if any(each.id in given for each in facts.attempts)
        ]:
            self.notices.append(
                f"The folder holds a later attempt than this for: {some(sorted(superseded))}."
            )


def _no_record(out: Path) -> UserError:
    return UserError(f"{out} holds no grades. Name a folder that `gradelab grade` has written.")
