"""The source of the functions and classes that an author writes in checks.py."""

import ast
import copy
from types import CodeType, FunctionType
from typing import Any

from gradelab.errors import UserError
from gradelab.labcheck.cells import definitions_by_line, lines_of

from .answers import Answer, Edit
from .lesson import Reference


def place_of(answer: Answer) -> str:
    if isinstance(answer, Edit):
        return answer.place
    return f"{_code_of(answer).co_filename}, line {_node_of(answer).lineno}"


def answer_source(answer: Answer, reference: Reference) -> str:
    """The code that a student who gave this answer would have in their cell."""
    if not isinstance(answer, Edit):
        return _as_the_answer(answer, reference)
    source = _as_the_answer(answer.of, reference) if answer.of else reference.source
    signature, _, body = ("\n" * (reference.kind == "variable") + source).partition("\n")
    for old, new in answer.changes:
        if old not in body:
            raise UserError(
                f"{answer.place}: edit() finds no {old!r} to replace. The code is:\n{source}"
            )
        body = body.replace(old, new)
    try:
        ast.parse(edited := f"{signature}\n{body}".lstrip("\n"))
    except SyntaxError as error:
        raise UserError(
            f"{answer.place}: after edit() the code has an error, {error.msg}:\n{edited}"
        ) from None
    return edited


def _as_the_answer(answer: Any, reference: Reference) -> str:
    name, node = reference.name, _node_of(answer)
    if isinstance(node, ast.ClassDef) != (reference.kind == "class"):
        form = "a class" if reference.kind == "class" else "a function"
        raise UserError(f"{place_of(answer)}: write an answer to {name} as {form}, or an edit().")
    if reference.kind != "variable":
        return function_source(answer, name)
    if node.args.args:
        raise UserError(f"{place_of(answer)}: {name} is a variable. Write `lambda: its value`.")
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node.body)}"
    return f"{function_source(answer, f'find_{name}')}\n{name} = find_{name}()"


def function_source(function: Any, name: str) -> str:
    """A `def` or a `class` of that name. A lambda becomes a `def`."""
    node = copy.copy(_node_of(function))
    if isinstance(node, ast.Lambda):
        return f"def {name}({ast.unparse(node.args)}):\n    return {ast.unparse(node.body)}"
    node.name, node.decorator_list = name, []
    return ast.unparse(node)


def _code_of(function: Any) -> CodeType:
    """For a class, that of its first method."""
    members = vars(function).values() if isinstance(function, type) else [function]
    if not (found := [each for each in members if isinstance(each, FunctionType)]):
        raise UserError(f"{function!r} has no source to copy. Wrap it in a lambda in checks.py.")
    return found[0].__code__


def _node_of(function: Any) -> Any:
    code = _code_of(function)
    by_line = definitions_by_line("\n".join(lines_of(code.co_filename)))
    if isinstance(function, type):
        above = (
            node for line in sorted(by_line) if line < code.co_firstlineno for node in by_line[line]
        )
        return [node for node in above if isinstance(node, ast.ClassDef)][-1]
    spots = [
        (line, column)
        for line, _, column, end in code.co_positions()
        if end and line and column is not None
    ]
    candidates = [
        node
        for node in by_line.get(code.co_firstlineno, [])
        if isinstance(node, ast.Lambda) == (code.co_name == "<lambda>")
        and (isinstance(node, ast.FunctionDef) or all(_holds(node, spot) for spot in spots))
    ]
    # Of lambdas inside one another, the innermost that holds all of the code.
    return max(candidates, key=lambda node: node.col_offset)


def _holds(node: ast.Lambda, spot: tuple[int, int]) -> bool:
    body = node.body
    return (
        (body.lineno, body.col_offset) <= spot <= (body.end_lineno or 0, body.end_col_offset or 0)
    )
