"""The source of the functions that an author writes in checks.py."""

import ast
import copy
import linecache
from functools import cache
from typing import Any

from gradelab.errors import UserError

from .checks import Answer, Edit

FunctionNode = ast.FunctionDef | ast.Lambda


def place_of(answer: Answer) -> str:
    if isinstance(answer, Edit):
        return answer.place
    return f"{answer.__code__.co_filename}, line {answer.__code__.co_firstlineno}"


def answer_source(answer: Answer, name: str, reference: str) -> str:
    """The code that a student who gave this answer would have in their cell."""
    if not isinstance(answer, Edit):
        return function_source(answer, name)
    source = function_source(answer.of, name) if answer.of else reference
    signature, _, body = source.partition("\n")
    for old, new in answer.changes:
        if old not in body:
            raise UserError(
                f"{answer.place}: edit() finds no {old!r} to replace. The code is:\n{source}"
            )
        body = body.replace(old, new)
    try:
        ast.parse(edited := f"{signature}\n{body}")
    except SyntaxError as error:
        raise UserError(
            f"{answer.place}: after edit() the code has an error, {error.msg}:\n{edited}"
        ) from None
    return edited


def function_source(function: Any, name: str) -> str:
    """A `def` of that name, whether the author wrote a def or a lambda."""
    node = copy.copy(_node_of(function))
    if isinstance(node, ast.Lambda):
        return f"def {name}({ast.unparse(node.args)}):\n    return {ast.unparse(node.body)}"
    node.name, node.decorator_list = name, []
    return ast.unparse(node)


def _node_of(function: Any) -> FunctionNode:
    if not hasattr(function, "__code__"):
        raise UserError(f"{function!r} has no source to copy. Wrap it in a lambda in checks.py.")
    code = function.__code__
    spots = [(line, column) for line, _, column, end in code.co_positions() if end]
    text = "".join(linecache.getlines(code.co_filename))
    candidates = [
        node
        for node in _functions_by_line(text).get(code.co_firstlineno, [])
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


@cache
def _functions_by_line(text: str) -> dict[int, list[FunctionNode]]:
    found: dict[int, list[FunctionNode]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, FunctionNode):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            found.setdefault(first, []).append(node)
    return found
