import html
import os
import re
import shutil
import subprocess
from collections import Counter

import pytest
from nbgrader.api import Gradebook

from export.platforms import NOTEBOOK, PROVISIONAL, SCORES, files_in
from gradelab.publish.leaks import leaks
from support import BIN, LAB_01, write_class

pytestmark = pytest.mark.slow

READABLE = [kind for kind in SCORES if kind != "unreadable"]


def nbgrader(folder, *arguments, expect=0):
    done = subprocess.run(
        [BIN / "nbgrader", *arguments],
        cwd=folder,
        env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == expect, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def released(exported, tmp_path_factory):
    folder = shutil.copytree(exported("nbgrader"), tmp_path_factory.mktemp("nb") / "course")
    nbgrader(folder, "generate_assignment", LAB_01)
    return folder


@pytest.fixture(scope="module")
def autograded(released, work):
    handout = released / "release" / LAB_01 / NOTEBOOK
    submissions = {f"{kind}/{LAB_01}/{NOTEBOOK}": work.done_in(handout, kind) for kind in SCORES}
    write_class(released / "submitted", submissions)
    # nbgrader grades the others, and then reports the unreadable notebook as an error.
    log = nbgrader(released, "autograde", LAB_01, expect=1)
    assert re.findall(r"error processing assignment .* for student '(.*)'", log) == ["unreadable"]
    return released


@pytest.mark.parametrize("kind", READABLE)
def test_the_scores_are_those_of_grade_except_after_a_wrong_function(autograded, kind):
    scores = Counter()
    with Gradebook(f"sqlite:///{autograded}/gradebook.db", "gradelab") as book:
        (notebook,) = book.find_submission(LAB_01, kind).notebooks
        assert notebook.max_score == 28
        for each in notebook.grades:
            scores[each.name.partition("-")[2]] += each.auto_score
    assert dict(scores) == PROVISIONAL[kind]


def test_feedback_names_the_mistake_and_shows_no_solution(autograded, work, private_key):
    nbgrader(autograded, "generate_feedback", LAB_01)
    pages = {
        kind: (autograded / "feedback" / kind / LAB_01 / f"{LAB_01}.html").read_text("utf-8")
        for kind in READABLE
    }
    texts = {kind: html.unescape(re.sub("<[^<>]*>", "", page)) for kind, page in pages.items()}
    assert work.named_mistake in texts["partly-wrong"]
    assert "not attempted" in texts["blank"]
    assert leaks({"blank.html": texts["blank"]}, work.sampler.source, private_key) == []
    # The search does see code on such a page.
    assert leaks({"right.html": texts["right"]}, work.sampler.source, private_key)


def test_the_release_holds_no_solution(released, sampler, private_key):
    files = files_in(released / "release")
    assert f"{LAB_01}/{NOTEBOOK}" in files
    assert leaks(files, sampler.source, private_key) == []


def test_validate_works_away_from_the_course(released, work, tmp_path):
    folder = shutil.copytree(released / "release" / LAB_01, tmp_path / "fetched")
    handout = folder / NOTEBOOK
    write_class(folder, {kind: work.done_in(handout, kind) for kind in ("right", "partly-wrong")})
    printed = nbgrader(folder, "validate", "right.ipynb", "partly-wrong.ipynb")
    assert printed.startswith("Success!")
    assert "VALIDATION FAILED ON 3 CELL(S)" in printed


def test_missing_keys_fail_the_run_and_give_no_zero(released, work, tmp_path):
    ignored = shutil.ignore_patterns("hidden", "submitted", "autograded")
    folder = shutil.copytree(released, tmp_path / "course", ignore=ignored)
    right = work.done_in(folder / "release" / LAB_01 / NOTEBOOK, "right")
    write_class(folder / "submitted", {f"student-017/{LAB_01}/{NOTEBOOK}": right})
    assert "Copy hidden/ from the export" in nbgrader(folder, "autograde", LAB_01, expect=1)
    assert not (folder / "autograded/student-017" / LAB_01).exists()
