"""Grading the one checkout or upload that a platform hands over."""

import tempfile
from contextlib import closing
from pathlib import Path

from gradelab.errors import GraderFault, UserError
from gradelab.files import read_text
from gradelab.grade.exam import Exam
from gradelab.grade.grader import Grader, without_score
from gradelab.grade.results import Result
from gradelab.intake.collect import one_submission
from gradelab.sandbox.host import Walls

_STUDENT = "student"  # the platform knows who it is


def read_exam(bundle: Path) -> Exam:
    return Exam.from_json(read_text(bundle / "exam.jsonl"))


def grade_upload(exam: Exam, folder: Path, memory_mb: int = Walls.memory_mb) -> Result:
    """Trouble with the machine comes back as a `grader_fault`, which must be given no score."""
    secrets = (str(folder.resolve()), str(Path(__file__).resolve().parent))
    try:
        with tempfile.TemporaryDirectory() as workspace:
            submission = one_submission(folder, _STUDENT, Path(workspace))
            files = [(each.name, each.path.read_bytes()) for each in submission.files]
        if submission.problem:
            return without_score(exam, _STUDENT, "ungradable", submission.problem)
        with closing(Grader(exam, Walls(memory_mb=memory_mb, secrets=secrets))) as grader:
            result = grader.grade(_STUDENT, files)
    except (UserError, GraderFault, OSError) as error:
        return without_score(exam, _STUDENT, "grader_fault", str(error))
    result.intake_notes, result.intake_attention = submission.notes, submission.attention
    return result
