"""Inside the sandbox: run the student's statements, then call their functions on request.

Nothing that this side reports is trusted. It never learns an expected value.
"""

import builtins
import linecache
import marshal
import os
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from gradelab.labcheck.calls import call_each, describe_error, quietly
from gradelab.labcheck.key import Outcome
from gradelab.labcheck.local import correct_version
from gradelab.labcheck.reach import reach

from . import wire


def serve(channel: int) -> None:
    def reply(message: Any) -> None:
        unsent = memoryview(wire.pack(message))
        while unsent:
            unsent = unsent[os.write(channel, unsent) :]

    reply("confined")
    requests = open(channel, "rb", closefd=False)  # noqa: SIM115
    job = wire.read(requests)
    notebook = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(notebook)
    with quietly():
        _run_statements(job, namespace, reply)
    reply(
        {name: reach(name, earlier, names, namespace) for name, earlier, names in job["questions"]}
    )
    functions = {name: namespace[name] for name in job["functions"] if name in namespace}
    helpers: dict[str, Any] = {}
    while (request := wire.read(requests)) is not None:
        if isinstance(request, dict):
            helpers = {
                name: correct_version(name, marshal.loads(code)) for name, code in request.items()
            }
            continue
        number, name, calls = request
        namespace.update(functions | helpers)  # also undoes a rebinding by an earlier call
        _seed(job)
        reply([number, call_each(name, calls, namespace)])


def _seed(job: dict[str, Any]) -> None:
    if job["seed"] is not None:
        random.seed(job["seed"])
        np.random.seed(job["seed"])


def _run_statements(
    job: dict[str, Any], namespace: dict[str, Any], reply: Callable[[Any], None]
) -> None:
    """Announces each statement first, so that a hang or a crash can be pinned on it."""
    errors: dict[int, Outcome] = {}
    statements = job["statements"]

    def run(index: int) -> Outcome | None:
        statement = statements[index]
        if not statement["is_safe"]:
            reply(index)
        if statement["starts_cell"]:
            _seed(job)
        return _run(statement, job["functions"], namespace)

    for index in range(len(statements)):
        if error := run(index):
            errors[index] = error
    # Cells that were run out of order: what was missing then may be defined by now.
    for last_try in (False, False, True):
        for index in [i for i, error in errors.items() if error["error"] == "NameError"]:
            later = [each for i, each in enumerate(statements) if i > index and i not in errors]
            if {name for each in later for name in each["defines"]} & {
                *statements[index]["defines"]
            }:
                continue
            # A default such as `x=x`, from a file that is not here, need not cost the function.
            absent = (
                {*statements[index]["defaults"]} - {*namespace, *vars(builtins)} if last_try else ()
            )
            namespace.update(dict.fromkeys(absent))
            if not run(index):
                del errors[index]
            for name in absent:
                del namespace[name]
    reply({"errors": [[index, error] for index, error in errors.items()]})


def _run(
    statement: dict[str, Any], functions: list[str], namespace: dict[str, Any]
) -> Outcome | None:
    code = marshal.loads(statement["code"])
    lines = [""] * (statement["first_line"] - 1) + statement["source"].split("\n")
    linecache.cache[code.co_filename] = (0, None, lines, code.co_filename)
    before = {name: namespace.get(name, getattr(builtins, name, None)) for name in functions}
    try:
        exec(code, namespace)
    except MemoryError:
        raise
    except BaseException as error:
        return describe_error(error, namespace)
    finally:
        # `J = J(...)` and `from numpy import *` are accidents, not new answers.
        for name, function in before.items():
            is_lost = statement["is_star"] or not callable(namespace.get(name))
            if is_lost and callable(function) and name in namespace:
                namespace[name] = function
    return None
