"""A cell's top-level statements as IPython reads them, and a shell for their magics."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import warnings
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import Any

from .quiet import do_nothing

_MAX_SYNTAX_ERRORS = 20
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# These only wrap their code, so it is run statement by statement like any other.
_WRAPPING_MAGIC = re.compile(r"\A\s*%%(needs|lesson|time|capture|prun)\b(.*)")
_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")


@dataclass(frozen=True)
class Statement:
    first: int  # line numbers in the cell
    last: int
    node: ast.stmt | SyntaxError

    @classmethod
    def of(cls, node: ast.stmt) -> Statement:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        return cls(first, node.end_lineno or first, node)


def needs(source: str) -> list[str] | None:
    """The questions that a lesson's cell waits for. None for any other cell."""
    magic = _WRAPPING_MAGIC.match(source)
    return magic[2].split() if magic and magic[1] in ("needs", "lesson") else None


def statements(source: str) -> list[Statement]:
    """A syntax error is a statement of its own, and the rest of the cell is still read."""
    source = _WRAPPING_MAGIC.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    lines = re.sub(r"(?m)^%time[ \t]+", "", source).split("\n")
    found: list[Statement] = []
    while len(found) < _MAX_SYNTAX_ERRORS:
        try:
            found += map(Statement.of, _parse("\n".join(lines)))
            break
        except _UNREADABLE as cause:
            error = cause if isinstance(cause, SyntaxError) else SyntaxError("cannot be read")
            first, last = _statement_around(lines, min(error.lineno or 1, len(lines)))
            found.append(Statement(first, last, error))
            lines[first - 1 : last] = [""] * (last - first + 1)
    return sorted(found, key=lambda each: each.first)


@lru_cache(maxsize=64)
def definitions_by_line(source: str) -> dict[int, list[Any]]:
    """Functions, lambdas and classes at any depth, by the line on which their code starts."""
    found: dict[int, list[Any]] = {}
    for each in statements(source):
        for node in ast.walk(each.node) if isinstance(each.node, ast.AST) else ():
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                found.setdefault(Statement.of(node).first, []).append(node)
            elif isinstance(node, ast.Lambda):
                found.setdefault(node.lineno, []).append(node)
    return found


def lines_of(filename: str) -> list[str]:
    return [line.rstrip("\r\n") for line in linecache.getlines(filename)]


def _parse(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            body = ast.parse(source).body
        except SyntaxError as error:
            from IPython.core.inputtransformer2 import TransformerManager

            blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
            try:
                python = TransformerManager().transform_cell(source)
            except Exception:  # IPython's tokenizer has many ways to give up on broken code
                raise error from None
            body = ast.parse("\n" * blank_lines + python).body
    return [each for node in body for each in _one_import_each(node)]


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """So that one missing module does not take the others on its line with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _statement_around(lines: list[str], number: int) -> tuple[int, int]:
    starts = [
        index + 1
        for index, line in enumerate(lines)
        if _STATEMENT_START.match(line) and not (index and lines[index - 1].startswith("@"))
    ]
    first = max((each for each in starts if each <= number), default=1)
    return first, min((each - 1 for each in starts if each > number), default=len(lines))


def start_shell(module: ModuleType, folder: str) -> Any:
    """A real IPython whose variables are `module`'s. It starts no program, and opens no window."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        system = getoutput = showtraceback = enable_gui = staticmethod(do_nothing)

        def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
            return None, "agg"

        def ask_exit(self) -> None:
            sys.exit()

    # Only the notebook of a process of its own is `__main__`, and may be what `display` finds.
    make = Shell.instance if module.__name__ == "__main__" else Shell
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = make(user_module=module, ipython_dir=folder, config=settings)
    for kind, names in (("line", "timeit"), ("cell", "timeit bash sh script")):
        for name in names.split():
            shell.register_magic_function(do_nothing, kind, name)
    return shell
