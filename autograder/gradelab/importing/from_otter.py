"""Reading an Otter master notebook, with Otter's own parsers."""

import re
import warnings
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otter.assign import blocks, solutions
from otter.assign.assignment import Assignment as OtterAssignment
from otter.assign.blocks import BlockType
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.question_config import QuestionConfig
from otter.assign.tests_manager import AssignmentTestsManager
from otter.assign.utils import is_ignore_cell
from otter.test_files import TestFile

from gradelab.authoring import markers
from gradelab.authoring.settings import HONOURED_SETTINGS
from gradelab.errors import UserError
from gradelab.files import read_text

from .assignment import Assignment, PeerTest

# The assignment's settings that have been used, or whose work every lab does anyway.
_SETTLED = {"name", "config_file", "requirements", "files", "generate", "tests", "run_tests"}
_SETTLED |= {"init_cell", "check_all_cell", "show_question_points", "seed"}
_OTTERS_OWN_LINE = re.compile(r"(?m)^(import otter\s*$|grader(\.\w+\(| *= *otter\.).*)\n?")
_SOLUTION_LABEL = re.compile(r"(?i)(\*\*|<strong>)solution:?(\*\*|</strong>):?\s*")


@dataclass
class _Block:
    """A question, with each of its cells: its number, the block that it is in, and itself."""

    number: int
    config: Any
    cells: list[tuple[int, BlockType, Any]] = field(default_factory=list)


def is_a_master(notebook: Any) -> bool:
    cells = blocks.extract_all_fenced_otter_cells(notebook.cells)
    return any(c.source and blocks.is_block_boundary_cell(c, BlockType.QUESTION) for c in cells)


def read_master(path: Path, notebook: Any) -> Assignment:
    return _MasterReader(path, notebook).assignment


class _MasterReader:
    def __init__(self, path: Path, notebook: Any) -> None:
        self._path, self.assignment = path, Assignment("Otter")
        self._otter = OtterAssignment()
        self._otter.master, self._otter.lang = path, "python"
        self._tests = AssignmentTestsManager(self._otter)
        try:
            # Which checks the blocks, and reads the settings and the tests.
            with warnings.catch_warnings(action="ignore"):
                NotebookTransformer(self._otter, self._tests).transform_notebook(deepcopy(notebook))
            if (seed := self._otter.seed).variable:
                notebook = solutions.overwrite_seed_vars(
                    notebook, seed.variable, seed.student_value
                )
            self._read_cells(notebook)
        except UserError:
            raise
        except Exception as error:
            raise UserError(
                f"{path}: Otter cannot read this master: {error}. Fix that, so that `otter assign` "
                "takes it."
            ) from None

    def _read_cells(self, notebook: Any) -> None:
        question, inside = None, BlockType.QUESTION
        for number, whole in enumerate(notebook.cells, 1):
            for cell in blocks.extract_all_fenced_otter_cells([whole]):
                if not cell.source.strip():
                    if question and inside in (BlockType.PROMPT, BlockType.SOLUTION):
                        question.cells.append((number, inside, cell))
                elif is_ignore_cell(cell):
                    self.assignment.remark(number, "left out, as Otter ignores it.")
                elif blocks.is_assignment_config_cell(cell):
                    self._read_settings(number, blocks.get_cell_config(cell))
                elif begun := _boundary(cell, end=False):
                    inside = begun
                    if begun is BlockType.QUESTION:
                        question = _Block(number, QuestionConfig(blocks.get_cell_config(cell)))
                elif ended := _boundary(cell, end=True):
                    if question and ended is BlockType.QUESTION:
                        self._add_question(question)
                        question = None
                    inside = BlockType.QUESTION
                elif question:
                    question.cells.append((number, inside, cell))
                else:
                    self._add_given(number, cell)
        if question:
            raise UserError(
                f"{self._path}, cell {question.number}: this question never ends. Add a raw cell "
                "with # END QUESTION."
            )

    def _read_settings(self, number: int, written: dict[str, Any]) -> None:
        otter, assignment = self._otter, self.assignment
        assignment.files += [*otter.files, *otter.student_files]
        assignment.private_files += otter.autograder_files
        listed = otter.requirements or ""
        if isinstance(listed, str):
            beside = self._path.parent / (listed or "requirements.txt")
            listed = read_text(beside).splitlines() if listed or beside.is_file() else []
        assignment.requirements += listed
        generate = written.get("generate") if isinstance(written.get("generate"), dict) else {}
        unused = [name for name in written if name not in _SETTLED]
        for name, value in (generate or {}).items():
            if name in HONOURED_SETTINGS:
                assignment.settings[name] = value
            else:
                unused.append(f"generate.{name}")
        if otter.seed.variable:
            assignment.settings["seed"] = otter.seed.autograder_value
            assignment.settings["seed_variable"] = otter.seed.variable
        if unused:
            assignment.remark(number, f"these settings have no effect here: {', '.join(unused)}.")

    def _source(self, number: int, cell: Any) -> str:
        source = "\n".join(solutions.remove_ignored_lines(cell.source.split("\n")))
        if cell.cell_type == "code" and _OTTERS_OWN_LINE.search(source):
            self.assignment.remark(
                number, "the calls of Otter are left out. A lab has its own checks."
            )
            return _OTTERS_OWN_LINE.sub("", source)
        if "otter.assign.plugins" in source or "# BEGIN PLUGIN" in source:
            self.assignment.remark(number, "plugins are not run.")
        return source

    def _add_given(self, number: int, cell: Any) -> None:
        source = self._source(number, cell)
        if markers.holds_a_secret(cell.cell_type, source):
            self.assignment.remark(
                number, "left out: it is marked as a solution, outside a solution block."
            )
        else:
            self.assignment.add_cell(cell.cell_type, source, cell)

    def _add_question(self, block: _Block) -> None:
        config, assignment = block.config, self.assignment
        has_tests = self._tests.has_tests(config)
        if not (has_tests or config.manual):
            assignment.remark(block.number, f"{config.name} has no tests, so a person marks it.")
        question = assignment.add_question(
            config.name,
            block.number,
            is_written=not has_tests,
            all_or_nothing=config.all_or_nothing,
        )
        written = question if question.is_written else None
        if has_tests and config.manual:
            written = assignment.add_question(
                f"{config.name}-written", block.number, is_written=True
            )
        if written:
            written.written_points = config.points if written is question and config.points else 1
            if not (written is question and config.points):
                assignment.remark(
                    block.number, f"{written.name} has no points of its own, and gets 1."
                )
        code_owner = question.name
        texts: list[tuple[BlockType, Any]] = []
        has_code = False
        for number, inside, cell in block.cells:
            is_answer = inside in (BlockType.PROMPT, BlockType.SOLUTION)
            if inside is BlockType.TESTS:
                continue
            if not is_answer or solutions.has_tag(cell, solutions.OTTER_INCLUDE_TAG):
                self._add_given(number, cell)
            elif cell.cell_type != "code" and written:
                texts.append((inside, cell))
            elif cell.cell_type != "code":
                if inside is BlockType.PROMPT:
                    self._add_given(number, cell)
                else:
                    assignment.remark(number, "left out: it explains a solution that tests grade.")
            elif markers.is_in_otters_style(source := self._source(number, cell)):
                assignment.add_cell("code", source, heading=f"### QUESTION {code_owner}")
                has_code = True
            elif source.strip():
                # All of it is given, and is there for the student to add to.
                given = f"{source}\n# BEGIN SOLUTION NO PROMPT\n# END SOLUTION"
                assignment.add_cell("code", given, heading=f"### QUESTION {code_owner}")
                has_code = True
        if has_tests:
            question.tests = self._tests_of(block)
            assignment.add_cell("code", "", heading=f"### TESTS {question.name}")
        if written and (texts or not has_code or written is not question):
            self._add_text_answer(written.name, texts)

    def _add_text_answer(self, name: str, texts: list[tuple[BlockType, Any]]) -> None:
        prompt, model = (
            "\n\n".join(cell.source for inside, cell in texts if inside is kind)
            for kind in (BlockType.PROMPT, BlockType.SOLUTION)
        )
        model = _SOLUTION_LABEL.sub("", model)
        source = f"{prompt}\n\n### {markers.BEGIN}\n{model}\n### {markers.END}" if prompt else model
        self.assignment.add_cell("markdown", source, heading=f"### QUESTION {name}")
        if attached := {n: e for _, cell in texts for n, e in cell.get("attachments", {}).items()}:
            self.assignment.cells[-1].attachments = attached

    def _tests_of(self, block: _Block) -> list[PeerTest]:
        name = block.config.name
        info = self._tests._create_test_file_info(name)  # Otter has no public way to its tests
        cases = TestFile.resolve_test_file_points(info["points"], info["test_cases"])
        numbers = [number for number, inside, _ in block.cells if inside is BlockType.TESTS]
        for number, case in zip(numbers, cases, strict=False):
            if case.success_message:
                self.assignment.remark(number, "its success_message is not shown.")
        return [
            PeerTest(
                f"{name} - {at}",
                case.body,
                "doctest" if self._otter.tests.ok_format else "function",
                case.points,
                case.hidden,
                case.failure_message or "",
            )
            for at, case in enumerate(cases, 1)
        ]


def _boundary(cell: Any, end: bool) -> BlockType | None:
    return next((e for e in BlockType if blocks.is_block_boundary_cell(cell, e, end=end)), None)
