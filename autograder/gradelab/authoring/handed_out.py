"""What students get of a lab: a stub for each answer, and the files beside the notebook."""

import ast
import re
from functools import cached_property
from urllib.parse import quote

from gradelab.errors import UserError
from gradelab.files import read_text
from gradelab.labcheck.expectations import Options
from gradelab.labcheck.missing import assigned_in, defined_in
from gradelab.labcheck.rules import in_words

from . import markers
from .blame import blaming_the_author
from .imported import ImportedTests
from .lesson import Cell, imports_in
from .loading import LoadedLab


class HandedOut(LoadedLab):
    def ends_its_question(self, cell: Cell) -> bool:
        return bool(cell.question and self.lesson.questions[cell.question][-1] is cell)

    def solved(self, cell: Cell) -> str:
        """A question's cell, under the lines that state what its checks demand."""
        checks, lines = self.checks.get(cell.question or ""), []
        if checks and checks.forbidden:
            lines.append(
                f"# Rule: write it without {' or '.join(map(in_words, checks.forbidden))}."
            )
        if checks and checks.options:
            several = isinstance(self.namespace[checks.name], list | tuple | set)
            lines.append(f"# Set it to {Options(checks.options, several)}.")
        return "\n".join([*lines, cell.source])

    def stub(self, cell: Cell) -> str:
        name, source = cell.question or "", self.solved(cell)
        kind = self.lesson.kind(name)
        if cell.kind != "code":
            return markers.stub(source, markers.TEXT_STUB)
        if kind in ("tests", "written") and markers.is_in_otters_style(source):
            return markers.otters_stub(source)
        # Only a function's stub raises, so that Run All gets past an unanswered question.
        replacement = "...  # YOUR CODE HERE" if kind == "written" else markers.CODE_STUB
        if kind == "variable":
            is_hidden = name in assigned_in("\n".join(markers.REGION.findall(source)) or source)
            replacement = f"{f'{name} = ' * is_hidden}...  # YOUR CODE HERE"
        if markers.BEGIN not in source:
            return source.removesuffix(cell.source) + replacement
        return markers.stub(source, replacement)

    def names_to_define(self, question: str) -> list[str]:
        """Of an imported question: what its stubs name or, failing that, what its tests read."""
        cells, tests = self.lesson.questions[question], self.declared[question]
        assert isinstance(tests, ImportedTests)
        stubs = "\n".join(self.stub(each) for each in cells if each.kind == "code")
        public = [each.probe.show([]) for each in tests.cases if each.public]
        shown = {*defined_in(stubs), *assigned_in(stubs), *re.findall(r"\w+", " ".join(public))}
        own = (each for cell in cells for each in cell.statements)
        bound = [name for each in own for name in sorted(each.binds) if not each.is_import]
        return [name for name in dict.fromkeys(bound) if name in shown]

    @cached_property
    def public_text(self) -> str:
        """All of the lesson but the model answers that a person marks against."""
        lesson = self.lesson
        return "\n".join(
            self.stub(e) if e.question and lesson.kind(e.question) == "written" else e.source
            for e in lesson.cells
        )

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The data and pictures that the lesson names, and the modules that it imports."""
        lab, text = self.lab, self.public_text
        found = {
            path: content
            for path, content in lab.files.items()
            if any(_names(text, each(path.rpartition("/")[2])) for each in (str, quote))
        }
        paths = [*lab.course.solutions.glob("*.py"), *lab.folder.glob("*.py")]
        available = {e.stem: e for e in paths if e.stem != "lesson" and e.stem != "checks"}
        imported = {name for each in self.lesson.statements for _, name in imports_in(each.node)}
        for name in self.declarations.files:
            listed = {
                p: each
                for p, each in lab.files.items()
                if f"{p}/".startswith(f"{name.rstrip('/')}/")
            }
            found |= listed
            if name.removesuffix(".py") in available:
                imported.add(name.removesuffix(".py"))
            elif not listed:
                raise UserError(
                    f"{self.declarations.place}: {lab.folder} has no data file {name}. Put it "
                    "there, or take it out of `files`."
                )
        while pending := sorted(imported & available.keys()):
            source = read_text(path := available.pop(pending[0]))
            found[path.name] = source.encode()
            with blaming_the_author(lab.course.solutions):
                imported |= {name for _, name in imports_in(ast.parse(source, path))}
        return dict(sorted(found.items()))


def _names(text: str, file: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(file)}(?![\w-])", text))
