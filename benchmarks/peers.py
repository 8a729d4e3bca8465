"""Stock Otter and stock nbgrader, timed on a sample, on all cores."""

import json
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import nbformat
from classes import Notebook, write_class
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from timing import CORES, Command, seconds, seconds_in_parallel

from gradelab.authoring.course import LabFolder

Scores = dict[str, dict[str, float]]


@dataclass
class PeerTimes:
    sample_seconds: float
    start_up: float  # paid once per class
    scores: Scores

    def for_class(self, size: int) -> float:
        return self.start_up + (self.sample_seconds - self.start_up) * size / len(self.scores)


def otter(lab: LabFolder, notebooks: list[Path], folder: Path) -> PeerTimes:
    """`otter run` takes one submission, so it has no start-up to spread."""
    jobs: list[tuple[Command, Path]] = []
    for path in notebooks:
        (out := folder / path.stem).mkdir(parents=True)
        jobs.append((["otter", "run", "-a", lab.dist / "autograder.zip", "-o", out, path], out))
    elapsed = seconds_in_parallel(jobs)
    tests = {out.name: json.loads((out / "results.json").read_bytes())["tests"] for _, out in jobs}
    scores = {
        student: {test["name"]: test["score"] for test in each if "score" in test}
        for student, each in tests.items()
    }
    return PeerTimes(elapsed, 0, scores)


def release(course: Path, name: str) -> Path:
    """nbgrader's handout."""
    if not (handout := course / "release" / name / f"{name}.ipynb").exists():
        seconds(["nbgrader", "generate_assignment", name], course)
    return handout


def nbgrader(
    master: Path, name: str, notebooks: Iterable[tuple[str, Notebook]], folder: Path
) -> PeerTimes:
    """A copy of the course per core, since two processes cannot share its database."""
    courses = [Path(shutil.copytree(master, folder / str(n))) for n in range(CORES)]
    for course, (student, notebook) in zip(cycle(courses), notebooks):
        write_class(course / "submitted" / student / name, [(name, notebook)])
    jobs = [(["nbgrader", "autograde", name], course) for course in courses]
    elapsed = seconds_in_parallel(jobs)
    start_up = seconds_in_parallel(jobs)  # with nothing left to do
    scores: Scores = {}
    for course in courses:
        with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
            for submission in book.assignment_submissions(name):
                own = scores.setdefault(submission.student_id, {})
                for grade in submission.notebooks[0].grades:
                    question = grade.name.partition("-")[2]
                    own[question] = own.get(question, 0) + grade.score
    return PeerTimes(elapsed, start_up, scores)


def otter_assign(lab: LabFolder, folder: Path) -> float:
    """On the same lesson in Otter's own format, with a public and a hidden test per question."""
    shutil.copytree(
        lab.dist,
        folder,
        ignore=shutil.ignore_patterns("tests", "*.zip", "spec.json", "hidden.json"),
    )
    raw: Callable[[str], NotebookNode] = nbformat.v4.new_raw_cell
    code: Callable[[str], NotebookNode] = nbformat.v4.new_code_cell
    solved = nbformat.read(folder / "solution.ipynb", as_version=4)
    files = [path.name for path in folder.iterdir() if path.suffix != ".ipynb"]
    settings = f"# ASSIGNMENT CONFIG\ngenerate: true\ntests: {{ok_format: false}}\nfiles: {files}"
    cells = [raw(settings)]
    for cell in solved.cells:
        about = cell.metadata.get("gradelab", {})
        if about.get("role") == "answer":
            name = about["question"]
            tests = [
                code(
                    f"{mark}def test_{n}(env):\n    from labcheck.scoring import public_cases\n"
                    f'    public_cases("{name}", env)\n\ntest_{n}(globals())'
                )
                for n, mark in enumerate(["", "# HIDDEN\n"])
            ]
            cells += [raw(f"# BEGIN QUESTION\nname: {name}"), raw("# BEGIN SOLUTION")]
            cells += [code(re.sub("### (BEGIN|END)", r"# \1", cell.source)), raw("# END SOLUTION")]
            cells += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS"), raw("# END QUESTION")]
        else:
            cells.append(cell)
    solved.cells = cells
    nbformat.write(solved, folder / "master.ipynb")
    return seconds(["otter", "assign", "master.ipynb", "assigned", "--no-pdfs"], folder)
