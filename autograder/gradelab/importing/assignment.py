"""A peer's assignment, as far as it has been read: the lesson's cells, and the questions."""

import re
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode, v4

from gradelab.authoring.imported import Style

_NEW_CELL: dict[str, Any] = {
    "code": v4.new_code_cell,
    "markdown": v4.new_markdown_cell,
    "raw": v4.new_raw_cell,
}


@dataclass
class PeerTest:
    label: str
    code: str
    style: Style
    points: float
    hidden: bool = False
    hint: str = ""
    setup: str = ""


@dataclass
class PeerQuestion:
    name: str
    is_written: bool = False
    written_points: float = 0
    tests: list[PeerTest] = field(default_factory=list)
    all_or_nothing: bool = False
    grade_ids: list[str] = field(default_factory=list)

    @property
    def points(self) -> float:
        return round(self.written_points + sum(each.points for each in self.tests), 6)


@dataclass
class Assignment:
    peer: str
    cells: list[NotebookNode] = field(default_factory=list)
    questions: list[PeerQuestion] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # what is changed or not carried over
    files: list[str] = field(default_factory=list)  # that it declares for students
    private_files: list[str] = field(default_factory=list)  # that it keeps from them
    requirements: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def add_cell(self, kind: str, source: str, like: Any = None, heading: str = "") -> None:
        """`like` is the peer's cell, whose attachments come along. Nothing else of it does."""
        cell = _NEW_CELL[kind](f"{heading}\n{source}".strip("\n") if heading else source)
        if like and like.get("attachments") and kind != "code":
            cell.attachments = like.attachments
        self.cells.append(cell)

    def add_question(self, wanted: str, number: int, **about: Any) -> PeerQuestion:
        """Under the nearest name that a lab can use."""
        name = re.sub(r"[^\w-]+", "_", str(wanted)).lstrip("-") or "question"
        while any(name == each.name for each in self.questions):
            name += "_"
        if name != wanted:
            self.remark(number, f"the question {wanted!r} is now called {name}.")
        self.questions.append(PeerQuestion(name, **about))
        return self.questions[-1]

    def remark(self, number: int, text: str) -> None:
        self.remarks.append(f"Cell {number}: {text}")
