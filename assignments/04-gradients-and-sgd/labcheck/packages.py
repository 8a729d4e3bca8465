"""The libraries on the student's side: their versions, and those that the grader lacks."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .backports import STANDARD_MODULES
from .definitions import is_own_function, operands, reachable
from .key import read_key
from .result import QuestionResult

VERSIONS_ATTRIBUTE = "data-labcheck-versions"  # in a check's saved output, for `grade` to read
# What any notebook may count on, beside the lab's requirements. pandas styles tables with Jinja.
NOTEBOOK_TOOLS = {"ipython": "IPython", "ipywidgets": "ipywidgets", "jinja2": "jinja2"}
_NOT_IN_A_SANDBOX = {"multiprocessing", "subprocess", "socket"}


@cache
def installed_versions(*distributions: str) -> dict[str, str]:
    from importlib import metadata

    versions = {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for name in distributions:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def with_packages_checked(
    result: QuestionResult, namespace: dict[str, Any], folder: Path
) -> QuestionResult:
    """A module in `folder` is the handout's or the student's own."""
    packages = read_key().packages
    offered = {*packages, *NOTEBOOK_TOOLS.values(), *STANDARD_MODULES} - _NOT_IN_A_SANDBOX
    offered |= {path.stem for path in folder.iterdir()}
    answers = filter(callable, map(namespace.get, read_key().question(result.name).defines))
    foreign = sorted({each for one in answers for each in _modules_used(one, namespace)} - offered)
    if not foreign:
        return result
    message = (
        f"It needs `{foreign[0]}`, which the grader does not offer. Write it with plain "
        f"Python and these packages: {', '.join(packages)}."
    )
    return QuestionResult(result.name, 0, result.max_score, "failed", message=message)


def _modules_used(function: object, namespace: dict[str, Any]) -> set[str]:
    names = {_module_of(function)}
    for each in reachable(function, namespace).values():
        if is_own_function(each, namespace):
            names |= operands(each.__code__, "IMPORT_NAME")
            read = operands(each.__code__, "LOAD_GLOBAL") & namespace.keys()
            names |= {_module_of(namespace[name]) for name in read}
    return {name.partition(".")[0] for name in names} - {"", namespace.get("__name__")}


def _module_of(value: object) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return module if isinstance(module, str) else ""
