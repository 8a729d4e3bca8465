"""What the lesson needs and the handout lacks: a package, a picture, a place for an answer."""

import ast
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from gradelab.authoring.lesson import imports_in
from gradelab.authoring.markers import PICTURE
from gradelab.authoring.source import LabSource
from gradelab.labcheck.written import answers
from gradelab.publish.notebooks import solved_notebook, student_notebook
from gradelab.sandbox.readable import packages


def handout_problems(source: LabSource) -> Iterator[str]:
    yield from _packages(source)
    yield from _pictures(source)
    yield from _written_answers(source)


def _packages(source: LabSource) -> Iterator[str]:
    """Also those imported inside a function, which running the lesson may never reach."""
    paths = [*packages(source.lab.settings.distributions), *source.files]
    offered = {Path(each).name.partition(".")[0] for each in paths} | sys.stdlib_module_names
    code: list[tuple[Callable[[int], str], ast.AST]]
    code = [(source.lesson.place, each.node) for each in source.lesson.statements]
    for name, content in source.files.items():
        if name.endswith(".py"):
            code.append((f"{name}, line {{}}".format, ast.parse(content)))
    for place, tree in code:
        for line, module in imports_in(tree):
            if module not in offered:
                yield (
                    f"{place(line)}: `{module}` is imported here, and the handout lacks it. Add "
                    f"its package to {source.lab.folder / 'requirements.txt'}."
                )


def _pictures(source: LabSource) -> Iterator[str]:
    for cell in (each for each in source.lesson.cells if each.kind == "markdown"):
        text = source.stub(cell) if cell.question else cell.source
        have = {*source.files, *(f"attachment:{name}" for name in cell.attachments)}
        for found in PICTURE.finditer(text):
            path = unquote(found[2]).removeprefix("./")
            if path not in have and not re.match(r"(https?|data):|//", path):
                line = cell.line + text.count("\n", 0, found.start())
                yield (
                    f"{source.lesson.place(line)}: students would not get the picture {path}. Put "
                    f"it into {source.lab.folder}, and give its path from there."
                )


def _written_answers(source: LabSource) -> Iterator[str]:
    key, lesson = source.public_key, source.lesson
    blank, solved = (
        answers(key.outline, dict(enumerate(cell.source for cell in make(source).cells)))
        for make in (student_notebook, solved_notebook)
    )
    for name in blank:
        first = lesson.questions[name][0]
        if blank[name] or (first.source.strip() and not solved[name]):
            yield (
                f"{lesson.place(first.line)}: an answer to {name} could not be told from the cells "
                "around it. Put the question, in a Markdown cell of its own, right above it."
            )
