"""Right work under the student's own Python and libraries gets its marks."""

import json
import os
import shutil
import subprocess
from html import escape
from pathlib import Path

import pytest
from uv import find_uv_bin

from gradelab.notebook.saved_checks import COLAB_VERSIONS
from gradelab.sandbox.environments import environment_like
from support import LAB_01, grade, run, write_class

pytestmark = pytest.mark.slow

ONE_BY_ONE = (
    "def J(h, theta, x, y):\n    r = (h(theta, x) - y).reshape(-1, 1)\n"
    "    return float(r.T @ r) / (2 * len(y))"
)
NESTED_QUOTES = (
    'def h(theta, x):\n    print(f"{", ".join("ab")}")\n    return theta[0] + theta[1] * x'
)
REQUIREMENTS = ["matplotlib", "numpy", "pandas", "scipy"]


def saying(notebook, passed, **versions):
    html = f'<div data-labcheck-versions="{escape(json.dumps(versions))}">'
    data = {"text/plain": f"✓ {passed}: passed", "text/html": html}
    cell = {"cell_type": "code", "source": "", "outputs": [{"data": data}]}
    return {**notebook, "cells": [*notebook["cells"], cell]}


def test_work_that_passed_under_colabs_versions_is_graded_under_them(
    course, built, sampler, tmp_path
):
    finding = [find_uv_bin(), "python", "find", "3.12"]
    if subprocess.run(finding, env={**os.environ, "PYENV_VERSION": "3.12"}).returncode:
        pytest.skip("needs Python 3.12")
    right = sampler.references
    notebook = sampler.notebook({**right, "J": ONE_BY_ONE, "h": NESTED_QUOTES})
    roles = ("import", "setup", "answer", "check")
    cells = [c for c in notebook["cells"] if c["metadata"].get("gradelab", {}).get("role") in roles]
    write_class(tmp_path / "class", {"ran-there": {**notebook, "cells": cells}})
    run(
        Path(__file__).with_name("in_ipython.py"),
        tmp_path / "class/ran-there.ipynb",
        command=[environment_like(COLAB_VERSIONS, REQUIREMENTS).python, "-P"],
        cwd=shutil.copytree(built(LAB_01).handout, tmp_path / "handout"),
    )
    wrong = sampler.notebook({**right, "J": f"{ONE_BY_ONE} + 1"})
    notebooks = {
        "outputs-cleared": {**notebook, "metadata": {"colab": {}}},
        "only-says-so": saying(wrong, "J", **COLAB_VERSIONS),
        "says-nothing": sampler.notebook({**right, "J": ONE_BY_ONE}),
    }
    graded = grade(course, tmp_path, notebooks)
    for student in ("ran-there", "outputs-cleared"):
        assert (graded.lost(student), graded.rows[student]["attention"]) == ([], "")
        assert "under python 3.12, matplotlib 3.10.0, numpy 2.1.3" in graded.feedback(student)
    assert graded.lost("only-says-so") == graded.lost("says-nothing") == ["J"]
    assert (
        "`J` passed its check in the student's notebook" in graded.rows["only-says-so"]["attention"]
    )


def test_a_disagreement_that_remains_is_put_before_the_instructor(course, sampler, tmp_path):
    notebook = sampler.notebook({**sampler.references, "J": ONE_BY_ONE})
    notebooks = {
        "cannot-be-had": saying(notebook, "J", numpy="1.99.0"),
        "not-a-version": saying(notebook, "J", numpy="2.1.3 ; evil", python="/bin/sh", other="1.0"),
    }
    environment = {**os.environ, "UV_OFFLINE": "1", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    graded = grade(course, tmp_path, notebooks, env=environment)
    assert [graded.lost(name) for name in notebooks] == [["J"], ["J"]]
    assert "(numpy 1.99.0) could not be had" in graded.rows["cannot-be-had"]["attention"]
    assert "may have been changed after that check" in graded.rows["not-a-version"]["attention"]
    assert len(list(tmp_path.glob("cache/gradelab/*/bin"))) == 1


def test_a_pin_is_honoured_and_a_new_environment_regrades(own_course, sampler, tmp_path):
    notebooks = {"student-001": sampler.notebook({**sampler.references, "J": ONE_BY_ONE})}
    assert grade(own_course, tmp_path, notebooks).lost("student-001") == ["J"]
    pins = own_course / "solutions/requirements.txt"
    pins.write_text(pins.read_text().replace("numpy", "numpy==2.1.3  # as on Colab"))
    regraded = grade(own_course, tmp_path, {})
    assert regraded.lost("student-001") == []
    assert "the environment changed" in regraded.printed

    pins.write_text("numpy 2.1\n")
    assert "requirements.txt, line 1" in grade(own_course, tmp_path, {}, expect=2).printed
