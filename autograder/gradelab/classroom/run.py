"""Grading a class: find the submissions, grade what changed, write every output."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from gradelab.errors import UserError
from gradelab.files import digest
from gradelab.grade.grader import without_score
from gradelab.grade.pool import Workers, grade_all
from gradelab.grade.results import Result
from gradelab.grade.spec import GradingSpec
from gradelab.notebook.choice import NamedFiles

from .folder import OutputFolder
from .intake.collect import collect
from .intake.submission import Submission
from .records.classbook import Classbook, ClassOptions, remember, remembered
from .records.gradebook import some
from .standing import Standing
from .summary import ClassSummary

Track = Callable[[Iterable[Result], int], Iterable[Result]]
StartWorkers = Callable[[int, Sequence[Path]], Workers]  # given the job count and secret folders


class Pages(Protocol):
    """How results are shown, which is the business of a layer above this one."""

    def feedback_page(self, standing: Standing, title: str) -> str: ...

    def report_page(self, summary: ClassSummary, messages: Sequence[str]) -> str: ...

    def grades_csv(self, summary: ClassSummary) -> str: ...


@dataclass
class Move:
    student: str
    before: float | None
    after: float | None
    why: str


@dataclass
class ClassRun:
    spec: GradingSpec
    out: Path
    pages: Pages
    summary: ClassSummary = field(init=False)
    regraded: int = 0
    gradebook_column: str | None = None
    moves: list[Move] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)

    def run(
        self,
        paths: Sequence[Path],
        options: ClassOptions,
        start_workers: StartWorkers,
        track: Track,
    ) -> None:
        lab, self._folder = self.spec.key.lab, OutputFolder(self.out)
        _check_paths(paths, self.out, options)
        with self._folder.claimed(lab):
            options, reused = remembered(options, self.out)
            points = {question.name: question.points for question in self.spec.key.questions}
            self._book = Classbook(options, lab, points, self.spec.scale)
            found = collect(
                paths, lab, self._folder.workspace, skip=[self.out], known_ids=self._book.known_ids
            )
            enrolment = self._book.enrol(found)
            found += enrolment.placeholders
            remember(options, self.out)
            self.messages += [*reused, *enrolment.warnings]
            self.summary = ClassSummary(self.spec, enrolment.missing, enrolment.unknown)
            self._submissions = {each.student: each for each in found}
            self._folder.assign_names(self._submissions)
            self._digests: dict[str, str] = {}
            changed = [each.student for each in found if not self._settle_without_running(each)]
            if changed:
                secrets = {each.path.parent for one in found for each in one.files}
                with closing(start_workers(len(changed), [*secrets, self.out])) as workers:
                    results = grade_all(self.spec, changed, self._load, workers)
                    for result in track(results, len(changed)):
                        self.regraded += 1
                        self._record(result, self._folder.stored(result.student))
            self._write_summaries()

    def _load(self, student: str) -> NamedFiles:
        files = [(each.name, each.path.read_bytes()) for each in self._submissions[student].files]
        self._digests[student] = digest(
            part for name, data in files for part in (name.encode(errors="replace"), data)
        )
        return files

    def _fingerprint(self, student: str) -> dict[str, str]:
        return {"submission": self._digests[student], **self.spec.fingerprint}

    def _settle_without_running(self, submission: Submission) -> bool:
        student, earlier = submission.student, self._folder.stored(submission.student)
        if submission.problem:
            self._record(
                without_score(self.spec, student, "ungradable", submission.problem), earlier
            )
            return True
        if (
            not earlier
            or earlier.result.status == "grader_fault"
            or earlier.result.student != student
        ):
            return False
        try:
            self._load(student)
        except OSError:
            return False
        if earlier.fingerprint != self._fingerprint(student):
            return False
        self._record(earlier.result, earlier)
        return True

    def _record(self, result: Result, earlier: Standing | None) -> None:
        folder, student = self._folder, result.student
        standing = self._book.standing(result, self._submissions[student])
        if student in self._digests:
            standing = replace(standing, fingerprint=self._fingerprint(student))
        feedback = folder.file_of(student, "feedback")
        if standing != earlier or not (folder.path / feedback).exists():
            # The result goes last: a run that resumes takes it as proof that the page is there.
            folder.write(feedback, self.pages.feedback_page(standing, self.spec.key.title))
            folder.write(folder.file_of(student, "results"), json.dumps(standing.to_dict()))
        if earlier and earlier.score != standing.score:
            self.moves.append(Move(student, earlier.score, standing.score, _why(earlier, standing)))
        self.summary.add(standing, feedback)

    def _write_summaries(self) -> None:
        folder, summary = self._folder, self.summary
        if moved := folder.set_aside_others():
            self.messages.append(
                f"The files of {moved} student(s) who are not in this run were moved to "
                f"{self.out / 'earlier'}."
            )
        folder.write("grades.csv", self.pages.grades_csv(summary))
        if waiting := [row.student for row in summary.rows if row.unmarked]:
            self.messages.append(
                f"Not final, and in no gradebook, until their answers are marked: {some(waiting)}."
            )
        final = {row.student: row.score for row in summary.rows if not row.unmarked}
        if filled := self._book.gradebook(final):
            folder.write("gradebook.csv", filled[0])
            self.gradebook_column = self._book.column
            self.messages += filled[1]
        else:  # one from an earlier run would look ready to upload
            (self.out / "gradebook.csv").unlink(missing_ok=True)
        folder.write("report.html", self.pages.report_page(summary, self.messages))


def _check_paths(paths: Sequence[Path], out: Path, options: ClassOptions) -> None:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist. Check the path.")
        if path.resolve() == out.resolve():
            raise UserError(f"{out} holds the submissions. Choose another folder with -o.")
    if options.gradebook and options.gradebook.resolve() == (out / "gradebook.csv").resolve():
        raise UserError(
            f"{options.gradebook} would be overwritten. Keep your export under another name."
        )


def _why(earlier: Standing, now: Standing) -> str:
    changed = [
        name for name, value in now.fingerprint.items() if earlier.fingerprint.get(name) != value
    ]
    reasons = (
        [f"the {' and the '.join(changed)} changed"] if changed and earlier.fingerprint else []
    )
    before = {question.name: question.score for question in earlier.result.questions}
    reasons += [
        f"{each.name} {before[each.name]:g} → {each.score:g}"
        if each.name in before
        else f"{each.name} is new"
        for each in now.result.questions
        if before and before.get(each.name) != each.score
    ]
    if earlier.adjustments != now.adjustments:
        reasons += now.adjustments or ["an adjustment was removed"]
    return "; ".join(reasons) or now.result.message or "it could be graded this time"
