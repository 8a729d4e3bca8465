"""What the exports hold, and what they must not."""

import ast
import json
import sys
import zipfile
from contextlib import chdir
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from export.platforms import NOTEBOOK, files_in
from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.files import as_bytes
from gradelab.labcheck.storage import loads
from gradelab.publish.export import classroom50, colab, github_actions, gradescope, nbgrader
from gradelab.publish.leaks import leaks
from support import LAB_01, run

PUBLIC = {"classroom50": classroom50, "github-actions": github_actions, "colab": colab}


@pytest.mark.parametrize("target", PUBLIC)
def test_students_can_read_no_solution_and_no_final_value(
    exported, sampler, private_key, target, tmp_path
):
    files = files_in(exported(target))
    if target == "colab":
        cells = json.loads(files[NOTEBOOK])["cells"]
        with chdir(tmp_path):
            exec("".join(next(cell for cell in cells if cell["id"] == "unpack")["source"]), {})
        files |= files_in(tmp_path)
    assert any(name.endswith("labcheck/key.json") for name in files)
    assert leaks(files, sampler.source, private_key) == []

    mistakes = [code for known in sampler.mistakes.values() for _, code in known]
    everything = b"".join(files.values()).decode()
    assert [
        code for code in mistakes if code in everything or json.dumps(code)[1:-1] in everything
    ] == []


def test_the_search_would_find_a_private_spec(exported, sampler, private_key):
    with zipfile.ZipFile(exported("gradescope") / f"{LAB_01}-gradescope.zip") as archive:
        found = leaks({"spec.json": archive.read("spec.json")}, sampler.source, private_key)
    assert "a hidden input" in "".join(found)
    assert "gives away J" in "".join(found)


def test_public_exports_are_reproducible_whatever_the_seed(exported, own_course, tmp_path):
    (own_course / "solutions/seed.txt").write_text("another seed")
    source = LabSource(Course(own_course).lab(LAB_01))
    for target, module in PUBLIC.items():
        again = module.package(source, tmp_path).files
        first = files_in(exported(target))
        assert [name for name in again if as_bytes(again[name]) != first[name]] == []


@pytest.mark.parametrize("target", ["gradescope", "nbgrader"])
def test_the_command_makes_private_exports_again_byte_for_byte(exported, course, tmp_path, target):
    printed = run("export", target, "01", "-o", tmp_path, "--course", course)
    assert printed.startswith(f"Exported {LAB_01} for {target} to {tmp_path}. Next:\n  1. ")
    assert "holds the solutions" in printed
    assert files_in(tmp_path) == files_in(exported(target))


def test_otter_settings_reach_the_private_exports(own_course, tmp_path):
    settings = {"points_possible": 14, "score_threshold": 0.5, "show_hidden": False}
    (own_course / "otter_config.json").write_text(json.dumps(settings))
    source = LabSource(Course(own_course).lab(LAB_01))
    spec = source.spec()
    source.spec = lambda: spec  # once is enough

    (zipped,) = gradescope.package(source, tmp_path).files.values()
    (tmp_path / "made.zip").write_bytes(zipped)
    with zipfile.ZipFile(tmp_path / "made.zip") as archive:
        assert archive.read("visibility.txt") == b"hidden"
        assert loads(archive.read("spec.json").decode()).scale.score(14) == 14
    made = nbgrader.package(source, tmp_path)
    cells = json.loads(made.files[f"source/{LAB_01}/{NOTEBOOK}"])["cells"]
    assert sum(cell["metadata"].get("nbgrader", {}).get("points", 0) for cell in cells) == 14
    assert "score_threshold" in made.notes[-1]


def test_a_bundle_carries_the_grader_alone_and_installs_what_it_imports(exported):
    files = files_in(exported("classroom50") / "autograders" / LAB_01)
    parts = {name.split("/")[1] for name in files if name.startswith("gradelab/")}
    assert "sandbox" in parts
    assert not parts & {"_course", "authoring", "cli", "verify", "review"}

    nodes = [
        node for name in files if name.endswith(".py") for node in ast.walk(ast.parse(files[name]))
    ]
    imported = [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    imported += [
        node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]
    # A whole class needs the first three, and a live notebook ipylab. IPython brings traitlets.
    ours = {"yaml", "dateparser", "distributed", "ipylab", "traitlets", "gradelab"}
    ours |= sys.stdlib_module_names
    distributions = packages_distributions()
    needed = {
        canonicalize_name(distributions[name][0])
        for name in {each.partition(".")[0] for each in imported} - ours
    }
    lines = files["requirements.txt"].decode().partition("# The lab")[0].strip().splitlines()[1:]
    bounded = {each.name for each in map(Requirement, lines) if each.specifier}
    assert bounded == needed | {"ipywidgets", "jinja2", "matplotlib", "pandas", "scipy"}


@pytest.mark.parametrize(
    ("module", "limit"), [(classroom50, "MAX_BUNDLE_BYTES"), (colab, "MAX_CODE_CHARACTERS")]
)
def test_an_export_that_its_platform_would_refuse_is_not_made(
    sampler, monkeypatch, tmp_path, module, limit
):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(UserError, match="smaller"):
        module.package(sampler.source, tmp_path)


def test_nothing_in_the_students_process_holds_a_solution(exported, built, sampler, private_key):
    """Stock Otter and nbgrader run the tests there."""
    with zipfile.ZipFile(built(LAB_01).dist / "autograder.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= files_in(exported("nbgrader"))
    del files[f"source/{LAB_01}/{NOTEBOOK}"]  # from which nbgrader strips them
    found = leaks(files, sampler.source, private_key)
    assert {each.split()[0] for each in found} == {
        "files/labcheck/hidden.json",
        f"hidden/{LAB_01}/key.json",
    }
    assert not any("gives away" in each for each in found)
