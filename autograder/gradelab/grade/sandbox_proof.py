"""Showing that a sandbox admits honest code and confines it, before anyone is scored in it."""

from collections.abc import Iterator
from contextlib import closing

from gradelab.errors import UserError
from gradelab.labcheck.execution import STATEMENT_SECONDS, Failure
from gradelab.labcheck.key import Key
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.wording import details
from gradelab.notebook.choice import Choice
from gradelab.notebook.reading import Notebook
from gradelab.sandbox.environments import described
from gradelab.sandbox.host import Sandbox
from gradelab.sandbox.messages import Job
from gradelab.sandbox.runner import NotebookRun, RunLimits

from .spec import GradingSpec
from .submission import NotebookGrading

_READ = """\
import os
def read(*paths):
    for path in paths:
        if os.path.isdir(path):
            read(*[each.path for each in os.scandir(path) if each.is_file()][:1])
        else:
            open(path, "rb").close()
"""


def prove_sandbox(spec: GradingSpec, sandbox: Sandbox) -> None:
    """Raises UserError, with the cause."""
    if sandbox.policy.confined:
        _prove_reading(sandbox)
    if not spec.solved_cells:
        return
    notebook = Notebook("the solution", dict(enumerate(spec.solved_cells, 1)))
    grading = NotebookGrading(spec, Choice(notebook, {}, [], []), quick=False)
    result = grading.grade("solution", sandbox, lambda versions: sandbox)
    if failing := next(shortfalls(spec.key, result.questions), None):
        raise UserError(
            f"The solution of {spec.key.lab} itself fails `{failing.name}` in the sandbox "
            f"({described(sandbox.environment.versions)}), so nobody is scored.\n"
            + "\n".join([details(failing), *result.notes])
            + "\nList every package that it uses in its requirements.txt, and run "
            "`gradelab verify`."
        )


def shortfalls(key: Key, results: list[QuestionResult]) -> Iterator[QuestionResult]:
    """Of the lab's own solution."""
    for each in results:
        unproven = {case.label for case in key.question(each.name).cases if case.unproven}
        is_short = {*each.failed_tests} - unproven if each.failed_tests else not each.works
        if is_short and each.status != "unmarked":
            yield each


def _prove_reading(sandbox: Sandbox) -> None:
    readable = sandbox.ready().readable
    outside = [str(sandbox.outside_file), *sandbox.policy.secrets[:1]]
    reads = [f"read(*{readable!r})", *(f"read({path!r})" for path in outside)]
    failed = {each.span.cell: each for each in run_cells(sandbox, [_READ, *reads])}
    if denied := failed.get(1) or failed.get(2):
        raise UserError(
            "The sandbox cannot read Python's own libraries, so right answers would fail. "
            f"{denied.outcome.sentence} This happens on a shared or foreign disk, such as WSL's "
            "/mnt/c. Make the virtual environment on the system's own disk, as in ~/gradelab."
        )
    for number, path in enumerate(outside, 3):
        if number not in failed:
            raise UserError(
                f"The sandbox does not confine student code here: it could read {path}. Grade on "
                "Linux with Landlock or, for notebooks that you trust, pass --no-sandbox."
            )


def run_cells(
    sandbox: Sandbox, cells: list[str], seconds: float = STATEMENT_SECONDS
) -> list[Failure]:
    """To their end, trying no question. Cells are numbered from 1."""
    job = Job(dict(enumerate(cells, 1)), renders=True)
    with closing(NotebookRun(sandbox, job, RunLimits(seconds))) as run:
        next(run.checkpoints(set(), lambda name, definition, span: definition), None)
    return list(run.failures.values())
