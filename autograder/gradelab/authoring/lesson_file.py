"""The cells of a lesson.py or a lesson.ipynb, and the place of each of its lines."""

import linecache
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from gradelab.errors import UserError
from gradelab.files import read_text


@dataclass
class FileCell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    line: int  # in a notebook, counted through all of its cells
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)


class LessonFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cells = self._of_notebook() if path.suffix == ".ipynb" else self._of_script()

    def place(self, line: int) -> str:
        if self.path.suffix != ".ipynb" or not self.cells:
            return f"{self.path}, line {line}"
        number = bisect_right([each.line for each in self.cells], line)
        return f"{self.path}, cell {number}, line {line - self.cells[number - 1].line + 1}"

    def _of_script(self) -> list[FileCell]:
        text, cells, position = read_text(self.path), [], 0
        for cell in jupytext.reads(text, "py:percent").cells:
            first = cell.source.partition("\n")[0]
            position = max(position, text.find(f"{first}\n", position)) if first else position
            line = text.count("\n", 0, position) + 1
            cells.append(FileCell(cell.cell_type, cell.source, line, cell.metadata))
            position += len(cell.source)
        return cells

    def _of_notebook(self) -> list[FileCell]:
        cells, code = [], list[str]()
        for cell in read_notebook(self.path).cells:
            attachments = cell.get("attachments") or {}
            cells.append(
                FileCell(cell.cell_type, cell.source, len(code) + 1, cell.metadata, attachments)
            )
            is_code = cell.cell_type == "code"
            code += [f"{line * is_code}\n" for line in cell.source.split("\n")]
        linecache.cache[str(self.path)] = (0, None, code, str(self.path))
        return cells


def read_notebook(path: Path) -> Any:
    text = read_text(path)
    try:
        return nbformat.reads(text, as_version=4)
    except Exception as error:  # nbformat has no one type for a damaged file
        cause = str(error).partition("\n")[0][:100]
        raise UserError(
            f"{path} is not a notebook that can be read ({cause}). Save it from Jupyter as .ipynb."
        ) from None
