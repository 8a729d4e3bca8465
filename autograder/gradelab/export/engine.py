"""A copy of the grader that runs where gradelab is not installed."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement

from gradelab.authoring.source import LabSource
from gradelab.build.handout import Files
from gradelab.course import ENGINE, Course
from gradelab.files import read_text
from gradelab.grade.exam import Exam

from .package import asset

# Anyone may know it: the cases that it gives can be read in the bundle anyway.
PRACTICE_SEED = "provisional"
_IMPORTED = {"ipython", "msgpack", "nono-py", "numpy", "packaging", "psutil", "pyseccomp"}
_STARTED_BY_NAME = "gradelab.sandbox.server"


def grader_files(source: LabSource, exam: Exam, adapter: str) -> Files:
    """`adapter` is a module of onsite/. install.sh makes the Python that runs grade.py."""
    return {
        **_modules([f"gradelab.export.onsite.{adapter}", _STARTED_BY_NAME]),
        "grade.py": asset("grade.py.txt", adapter=adapter),
        "install.sh": asset("install.sh"),
        "requirements.txt": _requirements(source.lab.course),
        "exam.jsonl": exam.to_json(),
    }


def practice_exam(source: LabSource) -> Exam:
    """For students to read: no reference code, nothing from the course's seed, plain points."""
    exam = source.exam(source.key(PRACTICE_SEED, with_helpers=False))
    return replace(exam, show_hidden=True, points_possible=None, score_threshold=None)


def _requirements(course: Course) -> str:
    wanted = _IMPORTED.union(course.requirements)
    declared = [each for each in metadata.requires("gradelab") or () if "extra ==" not in each]
    bounded = [each for each in declared if Requirement(each).name in wanted]
    return "\n".join(
        ["# The grader", *bounded, "", "# The lab", course.requirements_text.strip(), ""]
    )


def _modules(pending: list[str]) -> Files:
    """These modules of the engine, with every one that they import."""
    found: Files = {}
    while pending:
        module = pending.pop()
        base = Path(*module.split("."))
        for path in (base / "__init__.py", base.with_suffix(".py")):
            if path.as_posix() not in found and (ENGINE.parent / path).is_file():
                found[path.as_posix()] = text = read_text(ENGINE.parent / path)
                names = [module.rpartition(".")[0], *_imports(text, ".".join(path.parent.parts))]
                pending += [name for name in names if name.partition(".")[0] == "gradelab"]
    return found


def _imports(code: str, package: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            # `from . import wire` names a module; a class in capitals must not match one on macOS.
            yield from (f"{module}.{alias.name}" for alias in node.names if alias.name.islower())
