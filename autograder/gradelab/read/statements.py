"""A cell's top-level statements, as IPython reads them, each with the names it touches."""

import __future__

import ast
import dis
import re
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from gradelab.labcheck.reach import nested_code

_SHORT_CELL = 5_000
_MAX_JOINED_CHUNKS = 200
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_MAGICS_THAT_RUN_THEIR_CELL = {"needs", "time", "capture", "prun"}
_CHUNK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^\s*def\s+(\w+)", re.MULTILINE)
_NAME_OPERATIONS = ["LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME", "STORE_GLOBAL", "STORE_ATTR"]
_NAME_OPCODES = re.compile(b"[" + re.escape(bytes(dis.opmap[op] for op in _NAME_OPERATIONS)) + b"]")


@dataclass(frozen=True, eq=False)
class Statement:
    line: int
    source: str
    code: CodeType
    first_line_in_code: int  # differs from `line` in a cell that was read in pieces
    node: ast.stmt
    binds: frozenset[str]
    reads: frozenset[str]  # global names, those inside its functions included
    writes_global: frozenset[str]
    sets_attributes: bool
    words: frozenset[str]  # every name, attribute and module that it mentions

    @property
    def is_star_import(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    @property
    def is_inert(self) -> bool:
        """It binds names to code or to constants, and changes nothing else."""
        match self.node:
            case ast.FunctionDef(decorator_list=[]) | ast.Import() | ast.ImportFrom():
                return True
            case ast.Assign(targets=[ast.Name()], value=ast.Constant() | ast.Lambda()):
                return True
        return False

    @property
    def without_docstring(self) -> str:
        if not (
            isinstance(self.node, ast.FunctionDef) and ast.get_docstring(self.node, clean=False)
        ):
            return self.source
        docstring, lines = self.node.body[0], self.source.split("\n")
        start, end = (
            line - self.first_line_in_code for line in (docstring.lineno, docstring.end_lineno or 0)
        )
        return "\n".join(lines[:start] + lines[end + 1 :]) if start else self.source

    @property
    def is_stub(self) -> bool:
        if not isinstance(self.node, ast.FunctionDef):
            return False
        body = self.node.body[ast.get_docstring(self.node, clean=False) is not None :]
        return len(body) == 1 and isinstance(body[0], ast.Raise)


@dataclass(frozen=True)
class Unreadable:
    line: int
    reason: str
    source: str
    line_in_source: int = 0

    @property
    def defines(self) -> list[str]:
        return _DEFINITION.findall(self.source)


Part = Statement | Unreadable


def parse_cell(source: str) -> tuple[Part, ...]:
    # Most cells of a class are the handout's, and worth remembering.
    return (_parse_short_cell if len(source) < _SHORT_CELL else _parse_cell)(source)


def _parse_cell(source: str) -> tuple[Part, ...]:
    if magic := _CELL_MAGIC.match(source):
        if magic[1] not in _MAGICS_THAT_RUN_THEIR_CELL:
            return (Unreadable(1, f"`%%{magic[1][:40]}` cells are not run", source),)
        source = "\n" * magic[0].count("\n") + source[magic.end() :]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return tuple(_parse(source, 0))
        except _UNREADABLE:
            return tuple(_repair(source))


_parse_short_cell = lru_cache(maxsize=256)(_parse_cell)


def _repair(source: str) -> Iterator[Part]:
    """Read IPython's own syntax, and keep whatever a syntax error does not touch."""
    source = re.sub(r"(?m)^([ \t]*)%time[ \t]+", r"\1", source)
    source = re.sub(r"(?m)^%pylab\b.*", "import numpy as np; from pylab import *", source)
    try:
        yield from _parse_as_ipython(source, 0)
        return
    except _UNREADABLE:
        lines = source.split("\n")
    starts = [
        i
        for i, line in enumerate(lines)
        if i == 0 or (_CHUNK_START.match(line) and not lines[i - 1].startswith("@"))
    ]
    bounds, at = [*starts, len(lines)], 0
    while at < len(starts):
        parts, taken = _next_chunk(lines, bounds[at : at + _MAX_JOINED_CHUNKS])
        yield from parts
        at += taken


def _next_chunk(lines: list[str], bounds: list[int]) -> tuple[list[Part], int]:
    """The shortest run of chunks that parses; a string or a bracket can span several."""
    start, errors = bounds[0], []
    for taken, end in enumerate(bounds[1:], 1):
        try:
            return _parse_as_ipython("\n".join(lines[start:end]), start), taken
        except _UNREADABLE as error:
            errors.append(error)
            if not re.search("never closed|triple-quoted|EOF", str(error)):
                break
    return [_unreadable(errors[0], "\n".join(lines[start : bounds[1]]), start, start + 1)], 1


def _unreadable(error: BaseException, source: str, offset: int, first_line: int) -> Unreadable:
    if isinstance(error, SyntaxError):
        line = offset + error.lineno if error.lineno else first_line
        return Unreadable(
            line, f"{type(error).__name__}: {error.msg[:200]}", source, max(line - first_line, 0)
        )
    return Unreadable(first_line, "Python cannot read it", source)


def _parse_as_ipython(source: str, offset: int) -> list[Part]:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return _parse(source, offset)
    except SyntaxError as error:
        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        try:
            python = TransformerManager().transform_cell(source)
        except Exception:  # IPython's tokenizer has many ways to give up on broken code
            raise error from None
        return _parse(python, offset + blank_lines)


def _parse(source: str, offset: int) -> list[Part]:
    lines, parts = source.split("\n"), list[Part]()
    for whole in ast.parse(source).body:
        first = min(each.lineno for each in [whole, *getattr(whole, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : whole.end_lineno])
        for node in _one_import_each(whole):
            try:
                parts.append(_statement(node, text, first, offset))
            except _UNREADABLE as error:
                parts.append(_unreadable(error, text, offset, offset + first))
    return parts


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """So that one missing module does not take the others on its line with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _statement(node: ast.stmt, source: str, first: int, offset: int) -> Statement:
    # Each statement is a file of its own, so a traceback finds its line in any cell order.
    filename = f"<{first}-{zlib.crc32(source.encode(errors='replace')):08x}>"
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), filename, "exec", flags=flags, dont_inherit=True)
    touched: dict[str, set[str]] = {operation: set() for operation in _NAME_OPERATIONS}
    words: set[str] = set()
    for inner in nested_code(code):
        for operation, name in _name_operations(inner):
            if inner is code or operation not in ("STORE_NAME", "STORE_ATTR"):
                touched[operation].add(name)
        words.update(word for name in inner.co_names for word in name.split("."))
    return Statement(
        line=offset + first,
        first_line_in_code=first,
        source=source,
        code=code,
        node=node,
        binds=frozenset(touched["STORE_NAME"]),
        reads=frozenset(touched["LOAD_NAME"] | touched["LOAD_GLOBAL"]),
        writes_global=frozenset(touched["STORE_GLOBAL"]),
        sets_attributes=bool(touched["STORE_ATTR"]) or "setattr" in touched["LOAD_NAME"],
        words=frozenset(words),
    )


def _name_operations(code: CodeType) -> Iterator[tuple[str, str]]:
    """What `dis.get_instructions` would give for these few operations, many times faster."""
    raw = code.co_code
    for match in _NAME_OPCODES.finditer(raw[::2]):
        at = 2 * match.start()
        operation, index, shift = dis.opname[raw[at]], raw[at + 1], 8
        while at and raw[at - 2] == dis.EXTENDED_ARG:
            at -= 2
            index, shift = index | raw[at + 1] << shift, shift + 8
        yield operation, code.co_names[index >> 1 if operation == "LOAD_GLOBAL" else index]
