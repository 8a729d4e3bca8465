"""The one grading function: a student's files in, a `Result` out."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from gradelab.errors import GraderFault, UserError
from gradelab.labcheck.key import Question
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.verdict import Attempt, assess
from gradelab.read.cells import Ungradable
from gradelab.read.choice import choose
from gradelab.read.program import Program, Reader
from gradelab.sandbox.host import Sandbox, Walls

from . import remarks
from .exam import Exam
from .results import Result, Status
from .sitting import Papers, Sitting, Slow

Files = Sequence[tuple[str, bytes]]  # (name, content)


class Grader:
    """Grades one submission at a time, keeping a warm process between them."""

    def __init__(self, exam: Exam, walls: Walls) -> None:
        self._exam, self._papers = exam, Papers(exam)
        names = [question.name for question in exam.key.questions]
        self._reader = Reader(exam.key.lab, names, set(exam.handout_cells))
        self._sandbox = Sandbox(exam.requirements, exam.data_files, walls, self._papers.modules)

    def grade(self, student: str, files: Files, hurried: bool = False) -> Result:
        """Raises `UserError` if student code cannot be confined here."""
        for _ in range(2):
            try:
                self._sandbox.start()  # warms up while the notebook is read
                return self._grade(student, choose(self._reader, files), hurried)
            except Ungradable as problem:
                return without_score(self._exam, student, "ungradable", str(problem))
            except (Slow, UserError):
                raise
            except Exception as error:  # whatever it is, the rest of the class goes on
                is_expected = isinstance(error, GraderFault | OSError)
                fault = (str(error) if is_expected else repr(error)).rstrip(".") + "."
                self._sandbox.stop()
        return without_score(self._exam, student, "grader_fault", fault)

    def try_grade(self, student: str, files: Files, hurried: bool) -> Result | None:
        """None if `hurried` and the code is slow."""
        try:
            return self.grade(student, files, hurried)
        except Slow:
            return None

    def close(self) -> None:
        self._sandbox.close()

    def _grade(self, student: str, program: Program, hurried: bool) -> Result:
        exam, questions = self._exam, self._exam.key.questions
        with closing(Sitting(self._papers, self._sandbox, program, hurried)) as sitting:
            attempts = sitting.first_attempts()
            verdicts = _assess_all(questions, attempts, sitting if exam.key.helpers else None)
        result = Result(
            student, exam.key.lab, "graded", max_score=exam.scale.max_score, file=program.file
        )
        for verdict, attempt in zip(verdicts, attempts, strict=True):
            verdict, concern = remarks.with_context(verdict, program)
            result.questions.append(verdict)
            if verdict.status != "passed" and remarks.lacks_something(
                attempt.outcomes, sitting.skipped, attempt.reach["defined"]
            ):
                concern = (
                    f"`{verdict.name}` needs a module or a file that the grader does not have."
                )
            result.attention += [concern] if concern else []
        if not exam.show_hidden:
            public = _assess_all([question.public_part for question in questions], attempts, None)
            result.public_questions = [remarks.with_context(each, program)[0] for each in public]
        if not program.work and not result.attention:
            result.attention.append("No question was attempted. Was the notebook saved?")
        result.attention += [f"Graded {program.file}, but {why}" for why in program.passed_over]
        result.notes = remarks.notes(program, sitting.skipped)
        result.score = result.raw_score = exam.scale.score(result.points)
        return result


def _assess_all(
    questions: Sequence[Question], attempts: Sequence[Attempt], sitting: Sitting | None
) -> list[QuestionResult]:
    verdicts: dict[str, QuestionResult] = {}

    def passed(name: str) -> bool:
        return verdicts[name].works

    for question, attempt in zip(questions, attempts, strict=True):
        verdicts[question.name] = assess(
            question, attempt, passed, partial(sitting.retry, question) if sitting else None
        )
    return list(verdicts.values())


def without_score(exam: Exam, student: str, status: Status, reason: str) -> Result:
    if status == "grader_fault":
        reason = f"Not graded, through no fault of the submission. {reason} Grade it again."
    return Result(
        student,
        exam.key.lab,
        status,
        max_score=exam.scale.max_score,
        message=reason,
        attention=[reason],
    )
