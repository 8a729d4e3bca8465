"""Small automatic changes to a reference solution, each of which the checks should catch."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_OPPOSITES = [
    ("sum", "mean"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("std", "var"),
    ("ones", "zeros"),
    ("any", "all"),
]
_LARGE, _TINY = 10, 1e-6
_METHODS = {**dict(_OPPOSITES), **{second: first for first, second in _OPPOSITES}}


@dataclass
class Mutant:
    code: str
    old_line: str
    new_line: str
    is_noise: bool  # a limit or a tiny constant is moved a little, as in 2000 to 2001


def mutants(source: str) -> list[Mutant]:
    tree = ast.parse(source)
    original = ast.unparse(tree)
    found: dict[str, Mutant] = {}
    for parent, node in _body_nodes(tree):
        for replacement in _changes(node):
            _swap(parent, node, replacement)
            code = ast.unparse(tree)
            _swap(parent, replacement, node)
            for old, new in zip(original.split("\n"), code.split("\n"), strict=True):
                if old != new:
                    found[code] = Mutant(
                        code, old.strip(), new.strip(), _is_noise(node, replacement)
                    )
    return list(found.values())


def _is_noise(old: ast.AST, new: ast.AST) -> bool:
    match old, new:
        case ast.Constant(value=int(was) | float(was)), ast.Constant(value=int(now) | float(now)):
            return was >= _LARGE or abs(now - was) <= _TINY
    return False


def _body_nodes(tree: ast.Module) -> list[tuple[ast.AST, ast.AST]]:
    """Each after its parent."""
    (answer,) = tree.body
    assert isinstance(answer, ast.FunctionDef | ast.ClassDef)
    functions = answer.body if isinstance(answer, ast.ClassDef) else [answer]
    bodies = (each.body for each in functions if isinstance(each, ast.FunctionDef))
    parents = {child: each for each in ast.walk(tree) for child in ast.iter_child_nodes(each)}
    nodes = (node for body in bodies for statement in body for node in ast.walk(statement))
    return [(parents[node], node) for node in nodes]


def _swap(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for name, value in ast.iter_fields(parent):
        if isinstance(value, list):
            value[:] = [new if each is old else each for each in value]
        elif value is old:
            setattr(parent, name, new)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (changed(op=other()) for other in _OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=[first, *rest]):
            yield from (changed(ops=[other(), *rest]) for other in _OPERATORS.get(type(first), []))
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1) if value >= 1 else ast.Constant(0 if value else -1)
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in _METHODS:
            yield changed(attr=_METHODS[name])
        case ast.Call(keywords=keywords) if any(each.arg == "axis" for each in keywords):
            yield changed(keywords=[each for each in keywords if each.arg != "axis"])
