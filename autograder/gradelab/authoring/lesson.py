"""A lesson: its cells, its reference solutions, and which cell depends on which."""

import ast
import math
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from types import CodeType
from typing import Any

from gradelab.errors import UserError
from gradelab.labcheck.cells import statements
from gradelab.labcheck.definitions import operands
from gradelab.labcheck.key import Kind

from . import markers
from .lesson_file import FileCell, LessonFile
from .markers import BEGIN, END


@dataclass
class Statement:
    node: ast.stmt  # with the lesson's line numbers
    code: CodeType

    @cached_property
    def binds(self) -> set[str]:
        """Names at the top level, and not those of a class's own body."""
        if isinstance(self.node, ast.ClassDef):
            return {self.node.name}
        return {*operands(self.code, "STORE_NAME")}

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def reads(self) -> frozenset[str]:
        return operands(self.code, "LOAD_NAME", "LOAD_GLOBAL")


@dataclass(eq=False)
class Cell:
    kind: str  # "code", "markdown" or "raw"; or "tests", which only says where those stand
    source: str
    line: int
    attachments: dict[str, Any] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)
    question: str | None = None
    needs: list[str] = field(default_factory=list)  # questions that it cannot run without
    is_display: bool = False  # `grade` skips it; settled when the lesson is run

    @property
    def binds(self) -> set[str]:
        return {name for each in self.statements for name in each.binds}

    @property
    def reads(self) -> set[str]:
        return {name for each in self.statements for name in each.reads}


@dataclass
class Reference:
    name: str
    kind: Kind
    parameters: list[str]
    source: str  # without the markers, and a function's without its docstring
    hidden_lines: list[str]  # what lies between the markers
    line: int
    has_docstring: bool


class Lesson:
    def __init__(self, path: Path) -> None:
        file = LessonFile(path)
        self.path, self.place = path, file.place
        self.cells: list[Cell] = []
        self.references: dict[str, Reference] = {}
        named = (markers.QUESTION.match(each.source) for each in file.cells)
        self.tested = {each[2] for each in named if each and each[1] == "TESTS"}
        for cell in file.cells:
            self._add(cell)
        # Each question's cells. Its check follows the last.
        self.questions: dict[str, list[Cell]] = {}
        for each in self.cells:
            if each.question:
                self.questions.setdefault(each.question, []).append(each)
        if not self.questions:
            raise UserError(
                f"{path} has no question. Put a function's body between ### {BEGIN} and ### {END}."
            )
        prose = (each for each in self.cells if each.kind == "markdown" and not each.question)
        titles = ((each, re.match(r"\s*# +(.+)", each.source)) for each in prose)
        found = [(cell, title[1].strip()) for cell, title in titles if title]
        if not found:
            raise UserError(
                f"{self.place(1)}: begin with a Markdown cell that starts with `# Title`."
            )
        self.title_cell, self.title = found[0]
        self.statements = [each for cell in self.cells for each in cell.statements]
        first = next((cell.statements for cell in self.cells if cell.kind == "code"), [])
        assignments = [each for each in first if not each.is_import]
        self.variables = sorted(
            {n for each in assignments for n in each.binds} - {*self.references}
        )
        self._check_names()
        if not self.tested:  # imported tests may read anything, so every cell is run for them
            self._find_needs()

    @property
    def given_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.statements and not cell.question]

    @property
    def setup_cells(self) -> list[Cell]:
        """Those above the first question that are always run."""
        above = takewhile(lambda cell: not (cell.question and cell.kind != "markdown"), self.cells)
        return [cell for cell in above if cell.statements and not cell.is_display]

    def kind(self, question: str) -> Kind:
        if question in self.references:
            return self.references[question].kind
        return "tests" if question in self.tested else "written"

    def given_source(self, cell: Cell) -> str:
        """As students get it."""
        if not cell.is_display or self.tested:
            return cell.source
        return f"{' '.join(['%%needs', *cell.needs]) if cell.needs else '%%lesson'}\n{cell.source}"

    def behind(self, names: set[str], above: float = math.inf) -> list[Cell]:
        """The cells above that line that make these names, directly or not."""
        cells = [each for each in self.cells if each.line < above and not each.is_display]
        cells = [e for e in cells if not e.question or self.kind(e.question) != "written"]
        while True:
            found = [each for each in cells if each.binds & names]
            if (more := names.union(*(each.reads for each in found))) == names:
                return found
            names = more

    def _add(self, raw: FileCell) -> None:
        if raw.kind == "code":
            raw = replace(raw, source=markers.AUTHORS_LINE.sub("", raw.source))
        named = markers.QUESTION.match(raw.source)
        if raw.kind != "code" and not named:
            markers.refuse_secrets(raw, self.place)
        markers.check_markers(raw, self.place)
        cell = Cell(raw.kind, raw.source, raw.line, raw.attachments)
        if named:
            if not markers.NAME.fullmatch(named[2]):
                raise UserError(
                    f"{self.place(raw.line)}: follow ### {named[1]} with one name, of letters, "
                    "digits, _ and -."
                )
            cell.question, cell.source = named[2], raw.source[named.end() :]
            cell.line += named[0].count("\n")
            cell.kind = "tests" if named[1] == "TESTS" else cell.kind
        if not (cell.question or cell.source.strip()):
            return
        self.cells.append(cell)
        if cell.kind != "code":
            return
        cell.statements = self._statements(cell)
        if cell.question and (cell.question in self.tested or cell.question not in cell.binds):
            return
        markers.refuse_secrets(replace(raw, metadata={}) if named else raw, self.place)
        if cell.question or BEGIN in cell.source:
            reference = self._reference(cell)
            cell.question = reference.name
            self.references[reference.name] = reference

    def _statements(self, cell: Cell) -> list[Statement]:
        found = []
        for each in statements(cell.source):
            try:
                if isinstance(each.node, SyntaxError):
                    raise SyntaxError(
                        each.node.msg, ("", cell.line + (each.node.lineno or 1) - 1, 0, "")
                    )
                node = ast.increment_lineno(deepcopy(each.node), cell.line - 1)
                code = compile(ast.Module([node], []), self.path, "exec")
            except SyntaxError as error:
                raise UserError(
                    f"{self.place(error.lineno or cell.line)}: SyntaxError: {error.msg}. "
                    "Fix that line."
                ) from None
            found.append(Statement(node, code))
        return found

    def _reference(self, cell: Cell) -> Reference:
        hidden = "\n".join(markers.REGION.findall(cell.source) or [cell.source]).split("\n")
        hidden_lines = [line.strip() for line in hidden if line.strip()]
        source, node = markers.without_markers(cell.source), self._answer_in(cell)
        if isinstance(node, str):
            return Reference(node, "variable", [], source, hidden_lines, cell.line, True)
        has_docstring = ast.get_docstring(node) is not None
        if isinstance(node, ast.ClassDef):
            return Reference(node.name, "class", [], source, hidden_lines, cell.line, has_docstring)
        first = (node.body[0].end_lineno or 0) if has_docstring else node.body[0].lineno - 1
        body = markers.without_markers("\n".join(cell.source.split("\n")[first - cell.line + 1 :]))
        return Reference(
            node.name,
            "function",
            [argument.arg for argument in node.args.args],
            f"def {node.name}({ast.unparse(node.args)}):\n{body}",
            hidden_lines,
            cell.line,
            has_docstring,
        )

    def _answer_in(self, cell: Cell) -> ast.FunctionDef | ast.ClassDef | str:
        """The cell's one function or class, or else the variable that it assigns last."""
        nodes = [each.node for each in cell.statements]
        definitions = [each for each in nodes if isinstance(each, ast.FunctionDef | ast.ClassDef)]
        if definitions and len(nodes) == 1:
            return definitions[0]
        last = [each.binds for each in cell.statements if each.binds][-1:]
        name = cell.question or (min(last[0]) if last and len(last[0]) == 1 else None)
        if name and all(cell.question and each.name != name for each in definitions):
            return name
        cure = (
            "must hold one function or class and nothing else. Move the rest to another cell"
            if definitions
            else "must end by assigning one variable. Or begin it with `### QUESTION name`"
        )
        raise UserError(f"{self.place(cell.line)}: a cell with solution markers {cure}.")

    def _check_names(self) -> None:
        for name, reference in self.references.items():
            first, *others = self.questions[name]
            if others:
                raise UserError(
                    f"{self.place(others[0].line)}: {name} is a question twice. Rename one."
                )
            again = [each for each in self.cells if name in each.binds and each.line > first.line]
            if again and reference.kind == "variable":
                raise UserError(
                    f"{self.place(again[0].line)}: this cell assigns to {name}, which is a "
                    "question. Use another name here."
                )

    def _find_needs(self) -> None:
        """A cell that needs a question waits for it, unless a variable's answer needs the cell."""
        variables = [e for e in self.cells if e.question and self.kind(e.question) == "variable"]
        needed = {e for v in variables for e in self.behind(v.reads, above=v.line)}
        depends = {name: {name} for name in self.references}
        for cell in self.given_cells:
            if all(isinstance(each.node, ast.FunctionDef) for each in cell.statements):
                for each in cell.statements:  # helpers that the lab provides; they wait for nothing
                    depends.update(dict.fromkeys(each.binds, _union(depends, each.reads)))
                continue
            needs: set[str] = set()
            for each in cell.statements:
                needs |= _union(depends, each.reads)
                depends.update(dict.fromkeys(each.binds - self.references.keys(), needs))
            cell.needs = [name for name in self.references if name in needs]
            cell.is_display = bool(cell.needs) and cell not in needed


def _union(depends: dict[str, set[str]], names: frozenset[str]) -> set[str]:
    return {each for name in names for each in depends.get(name, ())}


def imports_in(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """The line and the top-level module of each, however deep it stands."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, each.name.partition(".")[0]) for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.lineno, node.module.partition(".")[0]
