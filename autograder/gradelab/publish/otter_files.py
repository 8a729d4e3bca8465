"""Otter's test files, and the autograder.zip that Otter makes from them."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path

from gradelab.authoring.settings import Settings
from gradelab.files import write_tree, zip_bytes
from gradelab.labcheck.key import Key, Question

from .otter_config import valid_config

_PUBLIC = """\
from otter.test_files import test_case

from labcheck.scoring import public_cases

OK_FORMAT = False

name = {name!a}


@test_case(name="public cases", points={points!r})
def test_public(env):
    public_cases(name, env)
"""

_HIDDEN = """

from labcheck.scoring import hidden_edge, hidden_main


@test_case(name="hidden main cases", points={points!r}, hidden=True)
def test_main(env):
    hidden_main(name, env)
"""

_EDGE = """

@test_case(name="hidden edge cases", points={points!r}, hidden=True)
def test_edge(env):
    hidden_edge(name, env)
"""

_IMPORTED = """

@test_case(name={label!a}, points={points!r}, hidden=True)
def test_{number}(env):
    imported_test(name, {label!a}, env)
"""


def public_tests(key: Key) -> dict[str, str]:
    # `otter check` divides by the points, so here they cannot be 0.
    return {
        f"tests/{each.name}.py": _PUBLIC.format(name=each.name, points=each.points or 1)
        for each in key.checked
    }


def hidden_tests(key: Key) -> dict[str, str]:
    return {f"tests/{each.name}.py": _hidden_test(each) for each in key.checked}


def _hidden_test(question: Question) -> str:
    if question.kind == "tests":
        return _PUBLIC.format(name=question.name, points=0) + _imported_tests(question)
    main_points = question.points - question.edge_points
    return (
        _PUBLIC.format(name=question.name, points=0)
        + _HIDDEN.format(points=main_points)
        + (_EDGE.format(points=question.edge_points) if question.edge_points else "")
    )


def _imported_tests(question: Question) -> str:
    tests = [(each.label, each.points) for each in question.cases]
    return (
        "\n\nfrom labcheck.scoring import imported_test\n"
        + "".join(
            _IMPORTED.format(number=number, label=label, points=points)
            for number, (label, points) in enumerate(tests, 1)
        )
        + "\n\nall_or_nothing = True\n" * question.all_or_nothing
    )


def autograder_zip(settings: Settings, files: Mapping[str, str | bytes]) -> bytes:
    """`files` holds tests/ and whatever must lie beside the submission."""
    from otter.generate import main as generate

    config = valid_config(settings)
    beside = sorted({name.partition("/")[0] for name in files} - {"tests"})
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        own = {"otter_config.json": config, "requirements.txt": settings.requirements_text}
        write_tree(Path(), {**files, **own})
        generate(files=beside, no_environment=True)
        with zipfile.ZipFile(io.BytesIO(Path("autograder.zip").read_bytes())) as made:
            return zip_bytes({name: made.read(name) for name in made.namelist()})
