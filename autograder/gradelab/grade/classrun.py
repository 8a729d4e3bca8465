"""Grading a class: find the submissions, grade what changed, write every output."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from gradelab.course import digest
from gradelab.errors import UserError
from gradelab.intake.collect import collect
from gradelab.intake.submission import Submission
from gradelab.records.classbook import Classbook, ClassOptions, remember, remembered
from gradelab.report.grades import grades_csv
from gradelab.report.pages import feedback_page, report_page
from gradelab.report.summary import ClassSummary

from .exam import Exam
from .folder import OutputFolder
from .grader import Files, without_score
from .pool import Workers, grade_all
from .results import Result

Track = Callable[[Iterable[Result], int], Iterable[Result]]
StartWorkers = Callable[[int, Sequence[Path]], Workers]  # given the job count and secret folders


@dataclass
class Move:
    student: str
    before: float | None
    after: float | None
    why: str


@dataclass
class ClassRun:
    exam: Exam
    out: Path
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
        lab, self._folder = self.exam.key.lab, OutputFolder(self.out)
        _check_paths(paths, self.out, options)
        with self._folder.claimed(lab):
            options, reused = remembered(options, self.out)
            points = {question.name: question.points for question in self.exam.key.questions}
            self._book = Classbook(options, lab, points, self.exam.scale)
            found = collect(
                paths, lab, self._folder.workspace, skip=[self.out], known_ids=self._book.known_ids
            )
            enrolment = self._book.enrol(found)
            found += enrolment.stand_ins
            remember(options, self.out)
            self.messages += [*reused, *enrolment.warnings]
            self.summary = ClassSummary(self.exam, enrolment.missing, enrolment.unknown)
            self._submissions = {each.student: each for each in found}
            self._folder.assign_names(self._submissions)
            self._digests: dict[str, str] = {}
            changed = [each.student for each in found if not self._settle_without_running(each)]
            if changed:
                secrets = {each.path.parent for one in found for each in one.files}
                with closing(start_workers(len(changed), [*secrets, self.out])) as workers:
                    results = grade_all(self.exam, changed, self._load, workers)
                    for result in track(results, len(changed)):
                        self.regraded += 1
                        result.fingerprint = self._fingerprint(result.student)
                        self._record(result, self._folder.stored(result.student))
            self._write_summaries()

    def _load(self, student: str) -> Files:
        files = [(each.name, each.path.read_bytes()) for each in self._submissions[student].files]
        self._digests[student] = digest(
            part for name, data in files for part in (name.encode(errors="replace"), data)
        )
        return files

    def _fingerprint(self, student: str) -> dict[str, str]:
        return {"submission": self._digests.get(student, ""), **self.exam.fingerprint}

    def _settle_without_running(self, submission: Submission) -> bool:
        student, earlier = submission.student, self._folder.stored(submission.student)
        if submission.problem:
            self._record(
                without_score(self.exam, student, "ungradable", submission.problem), earlier
            )
            return True
        if not earlier or earlier.status == "grader_fault" or earlier.student != student:
            return False
        try:
            self._load(student)
        except OSError:
            return False
        if earlier.fingerprint != self._fingerprint(student):
            return False
        self._record(Result(**vars(earlier)), earlier)
        return True

    def _record(self, result: Result, earlier: Result | None) -> None:
        folder, submission = self._folder, self._submissions[result.student]
        result.name = submission.name
        result.intake_notes, result.intake_attention = submission.notes, submission.attention
        self._book.adjust(result, submission)
        feedback = folder.file_of(result.student, "feedback")
        if result != earlier or not (folder.path / feedback).exists():
            # The result goes last: a run that resumes takes it as proof that the page is there.
            folder.write(feedback, feedback_page(result, self.exam.key.title))
            folder.write(folder.file_of(result.student, "results"), result.to_json())
        if earlier and earlier.score != result.score:
            self.moves.append(
                Move(result.student, earlier.score, result.score, _why(earlier, result))
            )
        self.summary.add(result, feedback)

    def _write_summaries(self) -> None:
        folder, summary = self._folder, self.summary
        if moved := folder.set_aside_others():
            self.messages.append(
                f"The files of {moved} student(s) who are not in this run were moved to "
                f"{self.out / 'earlier'}."
            )
        folder.write("grades.csv", grades_csv(summary))
        if filled := self._book.gradebook({row.student: row.score for row in summary.rows}):
            folder.write("gradebook.csv", filled[0])
            self.gradebook_column = self._book.column
            self.messages += filled[1]
        else:  # one from an earlier run would look ready to upload
            (self.out / "gradebook.csv").unlink(missing_ok=True)
        folder.write("report.html", report_page(summary, self.messages))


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


def _why(earlier: Result, result: Result) -> str:
    changed = [
        name for name, value in result.fingerprint.items() if earlier.fingerprint.get(name) != value
    ]
    reasons = (
        [f"the {' and the '.join(changed)} changed"] if changed and earlier.fingerprint else []
    )
    before = {question.name: question.score for question in earlier.questions}
    reasons += [
        f"{each.name} {before[each.name]:g} → {each.score:g}"
        if each.name in before
        else f"{each.name} is new"
        for each in result.questions
        if before and before.get(each.name) != each.score
    ]
    if earlier.adjustments != result.adjustments:
        reasons += result.adjustments or ["an adjustment was removed"]
    return "; ".join(reasons) or result.message or "it could be graded this time"
