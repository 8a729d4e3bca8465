"""A notebook as a program: the statements that its answers need, and what was left out."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .cells import Notebook
from .slicing import needed
from .statements import Statement, Unreadable, parse_cell


@dataclass
class Program:
    file: str
    notebook: Notebook
    statements: list[Statement]  # those to run, in the notebook's order
    places: dict[Statement, str]  # the cell of every statement, needed or not
    unreadable: list[tuple[str, Unreadable]]
    left_out: list[str]  # cells where the student added something that no answer needs
    definitions: dict[str, Statement]  # the one that counts, by question
    functions: set[str]  # names that must stay callable
    unreadable_answers: tuple[str, ...]
    passed_over: list[str] = field(default_factory=list)  # why other files could not be read

    def place(self, statement: Statement) -> str:
        return f"{self.places[statement]}, line {statement.line}"

    @property
    def work(self) -> tuple[str, ...]:
        """Empty for an untouched handout, and equal for copies of the same answers."""
        started = self.unreadable_answers or not all(
            each.is_stub for each in self.definitions.values()
        )
        return (
            tuple(each.source for each in self.statements) + self.unreadable_answers
            if started
            else ()
        )


@dataclass
class Reader:
    lab: str
    questions: Sequence[str]
    handout_cells: Collection[str]

    @cached_property
    def _given_imports(self) -> list[Statement]:
        """Deleting the cell with `import numpy as np` is one accident, and must not cost all."""
        parts = (part for source in sorted(self.handout_cells) for part in parse_cell(source))
        statements = (part for part in parts if isinstance(part, Statement))
        return [each for each in statements if isinstance(each.node, ast.Import)]

    def program(self, file: str, notebook: Notebook) -> Program:
        questions = set(self.questions)
        places: dict[Statement, str] = {}
        unreadable: list[tuple[str, Unreadable]] = []
        ours: set[Statement] = set()
        for where, source in notebook.code:
            unchanged = source.strip() in self.handout_cells
            for part in parse_cell(source):
                if isinstance(part, Unreadable):
                    unreadable.append((where, part))
                elif part.is_inert or not (unchanged and part.reads & questions):
                    places.pop(part, None)  # of two equal cells, the later counts
                    places[part] = where
                    if unchanged:
                        ours.add(part)
        bound = {name for each in places for name in each.binds}
        restored = [each for each in self._given_imports if not each.binds & bound]
        places = dict.fromkeys(restored, "the handout's imports") | places
        ours.update(restored)
        broken = {
            name: part for _, part in unreadable for name in part.defines if name in questions
        }
        answered = {name for each in places if not each.is_stub for name in each.binds & questions}
        # A leftover copy of a stub never replaces an answer.
        statements = [each for each in places if not (each.is_stub and each.binds & answered)]
        kept = needed(statements, questions, harmless=ours)
        definitions: dict[str, Statement] = {}
        for each in kept:
            for name in each.binds & questions:
                if name not in definitions or isinstance(each.node, ast.FunctionDef):
                    definitions[name] = each
        accounted = {*kept, *ours}
        left_out = [
            places[each]
            for each in statements
            if each not in accounted and not isinstance(each.node, ast.FunctionDef)
        ]
        return Program(
            file,
            notebook,
            kept,
            places,
            unreadable,
            list(dict.fromkeys(left_out)),
            definitions,
            functions=questions | _called_and_rebound(kept),
            unreadable_answers=tuple(part.source for part in broken.values()),
        )


def in_prose(notebook: Notebook, name: str) -> str | None:
    """The Markdown or raw cell that holds a definition of `name`, if any."""
    definition = f"def {name}("
    return next((where for where, source in notebook.prose if definition in source), None)


def _called_and_rebound(statements: list[Statement]) -> set[str]:
    """Helpers and built-ins that the code calls, and that some statement also assigns to."""
    counts = Counter(name for each in statements for name in each.binds)
    rebound = [name for name, count in counts.items() if count > 1 or hasattr(builtins, name)]
    code = "\n".join(each.source for each in statements) if rebound else ""
    return {name for name in rebound if re.search(rf"(?<![\w.]){re.escape(name)}\(", code)}
