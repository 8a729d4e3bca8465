"""Realistic classes: no two notebooks alike, with mixed styles, mistakes and saved pictures."""

import ast
import json
import random
import subprocess
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from own_cells import own_cell

from gradelab.authoring.course import LabFolder
from gradelab.authoring.source import LabSource
from gradelab.verify.sample import Sampler

BLANK_RATE = 0.03  # per question

Answers = dict[str, str]
Notebook = dict[str, Any]


@dataclass(frozen=True)
class Habits:
    name: str
    mistake_rate: float
    own_cell_rate: float  # of adding a cell of their own after a check


TIDY = Habits("tidy", 0.15, 0)
MESSY = Habits("messy", 1 / 3, 0.75)


class Cohort:
    def __init__(self, lab: LabFolder, seed: int) -> None:
        self.sampler, self._seed = Sampler(LabSource(lab)), seed
        solved = nbformat.read(lab.dist / "solution.ipynb", as_version=4)
        NotebookClient(solved, resources={"metadata": {"path": str(lab.dist)}}).execute(
            stderr=subprocess.DEVNULL
        )
        self._outputs = {cell.id: cell.outputs for cell in solved.cells if "outputs" in cell}

    def notebooks(self, handout: Path, size: int, habits: Habits) -> Iterator[tuple[str, Notebook]]:
        """`handout` is that of the tool being timed, since nbgrader's has cells of its own."""
        blank = handout.read_bytes()
        for number in range(size):
            student, rng = f"student-{number:04}", random.Random(f"{self._seed}/{number}")
            answers, notebook = self._answers(rng, habits), json.loads(blank)
            notebook["cells"] = list(self._cells(notebook["cells"], student, answers, rng, habits))
            yield student, notebook

    def _answers(self, rng: random.Random, habits: Habits) -> Answers:
        answers = {}
        for name, rights in self.sampler.rights.items():
            luck, mistakes = rng.random(), self.sampler.mistakes[name]
            if luck > BLANK_RATE:
                is_wrong = luck > 1 - habits.mistake_rate and mistakes
                answers[name] = rng.choice(mistakes)[1] if is_wrong else rng.choice(rights)
        return answers

    def _cells(
        self, cells: list[Any], student: str, answers: Answers, rng: random.Random, habits: Habits
    ) -> Iterator[Any]:
        for cell in cells:
            about = cell["metadata"].get("gradelab", {})
            role, name = about.get("role"), about.get("question")
            if role == "answer" and name in answers:
                cell["source"] = _as_typed(answers[name], "".join(cell["source"]), student)
            # The solution's verdicts would be untrue of these answers.
            if cell["id"] in self._outputs and role not in ("check", "summary"):
                cell["outputs"] = self._outputs[cell["id"]]
            yield cell
            if role == "check" and rng.random() < habits.own_cell_rate:
                question = self.sampler.source.public_key.question(name)
                example = question.cases[0].probe.show(question.parameters)
                yield nbformat.v4.new_code_cell(own_cell(rng, example), id=f"own-{cell['id']}")


def write_class(folder: Path, notebooks: Iterable[tuple[str, Notebook]]) -> Path:
    folder.mkdir(parents=True)
    for student, notebook in notebooks:
        (folder / f"{student}.ipynb").write_text(json.dumps(notebook, indent=1))
    return folder


def _as_typed(code: str, stub: str, student: str) -> str:
    """Under the stub's docstring, with a line of the student's own so that no cache can help."""
    signature, _, body = code.partition("\n")
    (function,) = ast.parse(stub).body
    assert isinstance(function, ast.FunctionDef)
    docstring = textwrap.indent(f'r"""{ast.get_docstring(function)}\n"""', "    ")
    return f"{signature}\n{docstring}\n    author = {student!r}\n{body}"
