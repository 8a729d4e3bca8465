"""A student's work as a program to run, chosen from the files that they handed in."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gradelab.labcheck.watchdog import TimeIsUp, run_limited

from .cells import SEND_NOTEBOOK, Notebook, Ungradable, read_cells
from .slicing import needed
from .statements import Statement, Unreadable, parse_cell

MAX_CANDIDATES = 50
READING_CPU_SECONDS = 10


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

    def choose(self, files: Sequence[tuple[str, bytes]]) -> Program:
        try:
            return run_limited(lambda: self._choose(files), READING_CPU_SECONDS)
        except TimeIsUp:
            raise Ungradable(
                "The code is too long or too tangled to read. Remove pasted data and cells with "
                "errors, and hand it in again."
            ) from None

    def _choose(self, files: Sequence[tuple[str, bytes]]) -> Program:
        """The one file with work in it. Notebooks go before scripts, which are often exports."""
        if len(files) > MAX_CANDIDATES:
            raise Ungradable(f"There are over {MAX_CANDIDATES} files. Hand in the one notebook.")
        blank: list[Program] = []
        damaged: list[Ungradable] = []
        unrelated: list[Ungradable] = []
        for scripts in (False, True):
            worked: dict[tuple[str, ...], Program] = {}
            for name, data in files:
                if name.lower().endswith(".py") != scripts:
                    continue
                try:
                    program = self._program(name, read_cells(name, data))
                except Ungradable as problem:
                    damaged.append(problem)
                    continue
                if mismatch := self._mismatch(program):
                    unrelated.append(mismatch)
                elif program.work:
                    worked.setdefault(program.work, program)
                else:
                    blank.append(program)
            if len(worked) > 1:
                names = ", ".join(program.file for program in worked.values())
                raise Ungradable(
                    f"Several files hold different answers: {names}. Keep only the one to "
                    "be graded."
                )
            if worked:
                return next(iter(worked.values()))
        # The work may be in the damaged file, so an untouched copy beside it is no zero.
        if blank and not damaged:
            return blank[0]
        raise [*damaged, *unrelated, Ungradable(f"No notebook was handed in. {SEND_NOTEBOOK}")][0]

    def _mismatch(self, program: Program) -> Ungradable | None:
        other = program.notebook.lab not in ("", self.lab)
        found = len(program.definitions) + len(program.unreadable_answers)
        if other and found * 2 < len(self.questions):
            cause = f"is the notebook of another lab, {program.notebook.lab}"
        elif not found and not any(in_prose(program.notebook, name) for name in self.questions):
            cause = "defines none of this lab's functions; it may belong to another lab"
        else:
            return None
        return Ungradable(f"{program.file} {cause}. Hand in the notebook of {self.lab}.")

    def _program(self, file: str, notebook: Notebook) -> Program:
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
