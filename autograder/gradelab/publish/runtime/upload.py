"""Grading the one checkout or upload that a platform hands over."""

import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gradelab.classroom.intake.collect import one_submission
from gradelab.errors import GraderFault, UserError
from gradelab.files import read_text
from gradelab.grade.grader import Grader, without_score
from gradelab.grade.results import Result
from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.key import Question
from gradelab.labcheck.storage import loads
from gradelab.sandbox.messages import SandboxPolicy

_STUDENT = "student"  # the platform knows who it is


def read_spec(bundle: Path) -> GradingSpec:
    spec: GradingSpec = loads(read_text(bundle / "spec.json"))
    return spec


def pushed_points(question: Question) -> float:
    """A push scores only what cases that students may read can decide."""
    return 0 if question.provisional or question.kind == "written" else question.points


def grade_push(spec: GradingSpec) -> Result:
    result = grade_upload(spec, Path.cwd())
    worth = {each.name: pushed_points(each) for each in spec.key.questions}
    questions = [
        each if worth[each.name] else replace(each, score=0, max_score=0)
        for each in result.questions
    ]
    return replace(result, questions=questions, max_score=sum(worth.values()))


def grade_upload(
    spec: GradingSpec, folder: Path, memory_mb: int = SandboxPolicy.memory_mb
) -> Result:
    """Trouble with the machine comes back as a `grader_fault`, which must be given no score."""
    secrets = (str(folder.resolve()), str(Path(__file__).resolve().parent))
    try:
        with tempfile.TemporaryDirectory() as workspace:
            submission = one_submission(folder, _STUDENT, Path(workspace))
            files = [(each.name, each.path.read_bytes()) for each in submission.files]
        if submission.problem:
            return without_score(spec, _STUDENT, "ungradable", submission.problem)
        with closing(Grader(spec, SandboxPolicy(memory_mb=memory_mb, secrets=secrets))) as grader:
            result = grader.grade(_STUDENT, files)
    except (UserError, GraderFault, OSError) as error:
        return without_score(spec, _STUDENT, "grader_fault", str(error))
    notes, attention = (
        [*submission.notes, *result.notes],
        [*result.attention, *submission.attention],
    )
    return replace(result, notes=notes, attention=attention)
