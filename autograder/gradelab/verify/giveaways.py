"""Functions in the handout's modules that a student could hand in as an answer."""

import __future__

import ast
from collections.abc import Iterator
from contextlib import suppress

from gradelab.authoring.source import LabSource

from .first_look import passes

_UNREAD_ANNOTATIONS = __future__.annotations.compiler_flag


def giveaways(source: LabSource) -> Iterator[str]:
    questions = [each for each in source.public_key.checked if each.kind in ("function", "class")]
    # Only a `use` can see more of an answer than what it returns.
    driven = [e for e in questions if any(getattr(case.probe, "use", None) for case in e.cases)]
    for file, function in _functions(source):
        code = compile(ast.Module([function], []), file, "exec", _UNREAD_ANNOTATIONS)
        # Most of those that return nothing draw, which is slow.
        for name in (each.name for each in (questions if _gives_a_value(function) else driven)):
            namespace = dict(source.namespace)
            with suppress(NameError):  # a decorator or a default that only its module knows
                exec(code, namespace)
                namespace[name] = namespace[function.name]
                if passes(source.public_key, name, namespace):
                    yield (
                        f"{file} gives away {name}: its `{function.name}` passes the checks. "
                        "Take the student's function as an argument."
                    )


def _functions(source: LabSource) -> Iterator[tuple[str, ast.FunctionDef]]:
    for file, content in source.files.items():
        body = ast.parse(content).body if file.endswith(".py") else []
        yield from ((file, each) for each in body if isinstance(each, ast.FunctionDef))


def _gives_a_value(function: ast.AST) -> bool:
    ends = (ast.Return, ast.Yield, ast.YieldFrom)
    return any(isinstance(each, ends) and each.value for each in ast.walk(function))
