"""Slips in a loop, made from a right answer by moving its statements and not its text.

Each takes a function whose last top-level loop is the one to spoil.
"""

import ast
from collections.abc import Callable
from typing import Any

from gradelab.authoring import edit
from gradelab.authoring.answers import Edit
from gradelab.authoring.code import function_source

Function = Callable[..., Any]


def returning_early(looped: Function, *old_and_new: str) -> Edit:
    """All that follows the loop is indented into it. Any further edits are made after that."""

    def change(body: list[ast.stmt], loop: ast.For) -> None:
        end = body.index(loop) + 1
        loop.body += body[end:]
        del body[end:]

    return _rewritten(looped, change, *old_and_new)


def visiting(looped: Function, part: str) -> Edit:
    """Only a slice of the passes is made, such as `1:`."""

    def change(body: list[ast.stmt], loop: ast.For) -> None:
        loop.iter = ast.parse(f"list({ast.unparse(loop.iter)})[{part}]", mode="eval").body

    return _rewritten(looped, change)


def overwriting(looped: Function) -> Edit:
    """Each `total += term` in the loop becomes `total = term`."""

    class Overwrite(ast.NodeTransformer):
        def visit_AugAssign(self, node: ast.AugAssign) -> ast.Assign:
            term = node.value
            signed = ast.UnaryOp(ast.USub(), term) if isinstance(node.op, ast.Sub) else term
            return ast.Assign([node.target], signed, lineno=node.lineno)

    return _rewritten(looped, lambda body, loop: Overwrite().visit(loop))


def _rewritten(
    looped: Function, change: Callable[[list[ast.stmt], ast.For], object], *old_and_new: str
) -> Edit:
    source = function_source(looped, looped.__name__)
    (function,) = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef)
    change(function.body, [each for each in function.body if isinstance(each, ast.For)][-1])
    old, new = (each.partition("\n")[2] for each in (source, ast.unparse(function)))
    return edit(old, new, *old_and_new, of=looped)
