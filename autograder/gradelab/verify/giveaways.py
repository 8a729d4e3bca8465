"""Functions in the handout's modules that a student could hand in as an answer."""

import __future__

import ast
from collections.abc import Iterator
from contextlib import suppress

from gradelab.authoring.source import LabSource

from .first_look import passes

_UNREAD_ANNOTATIONS = __future__.annotations.compiler_flag


def giveaways(source: LabSource) -> Iterator[str]:
    references = (each for each in source.lesson.references.values() if each.kind != "variable")
    must_return = {each.name: _gives_a_value(ast.parse(each.source)) for each in references}
    for file, function in _functions(source):
        code = compile(ast.Module([function], []), file, "exec", _UNREAD_ANNOTATIONS)
        returns = _gives_a_value(function)  # else it could only draw, which is slow
        for name in (each for each in must_return if returns or not must_return[each]):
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
