"""What is skipped or done beforehand for speed changes no grade, and carries nothing over."""

import json
import time
from contextlib import closing

import pytest

from gradelab.grade.grader import Grader
from gradelab.sandbox import lending
from gradelab.sandbox.messages import SandboxPolicy
from support import grade, inserted

PYPLOT = "import matplotlib.pyplot as plt\n"
INK = """\
def ink():
    plt.figure(figsize=(1, 1)).gca().fill([0, 1, 1], [0, 0, 1], "k")
    plt.savefig("ink.png")
    return plt.imread("ink.png")[..., 0].min() < 0.5
"""
FRESH = f"""{PYPLOT}
import pandas as pd
assert plt.get_fignums() == [] and plt.rcParams["lines.linewidth"] == 2
assert pd.get_option("display.precision") == 6
plt.figure(), plt.rc("lines", linewidth=9), pd.set_option("display.precision", 1)
from sklearn import tree
"""
HIDES_FILES = """\
import os
held = [open(f"f{n}", "wb", 0) for n in range(20)]
for each in held:
    os.remove(each.name)
os.utime(".", (0, 0))
for each in held:
    each.write(bytes(2**23))
while True: pass
"""


@pytest.fixture(scope="module")
def graded(course, sampler, tmp_path_factory):
    right = sampler.notebook(sampler.references)
    needs_ink = sampler.with_body("predict", "return real(theta, population) if ink() else 0")
    real = sampler.references["predict"].replace("def predict", "def real")
    hides = sampler.with_body("h", f"exec({HIDES_FILES!r}, {{}})")
    saves = (
        f"{PYPLOT}plt.plot([1, 2])\nplt.tight_layout()\nplt.savefig('a.png', dpi=10)\n"
        "plt.savefig('a.pdf', bbox_inches='tight')\ndisplay(plt.gcf())\n"
        "assert plt.imread('a.png').shape == (48, 64, 4) and open('a.pdf', 'rb').read(4) == b'%PDF'"
    )
    by_key = "at = [0, 1]\ndef h(theta, x):\n    return theta[at[0]] + theta[at[1]] * x"
    later = f"at.clear()\n{sampler.references['mse']}"
    changes = sampler.notebook({**sampler.references, "h": by_key, "mse": later})
    notebooks = {
        "saves": inserted(right, saves),
        "reads-pixels": sampler.notebook(
            {**sampler.references, "predict": f"{PYPLOT}{INK}{real}\n{needs_ink}"}
        ),
        "hangs-and-changes": inserted(changes, "while True: pass"),
        "hides-files": sampler.notebook({**sampler.references, "h": hides}),
        **{f"fresh-{n}": inserted(right, f"{FRESH}# {n}") for n in range(2)},
    }
    return grade(course, tmp_path_factory.mktemp("shortcuts"), notebooks, "-j", 1)


def test_a_cell_can_save_a_picture_and_open_it(graded):
    assert (graded.lost("saves"), graded.result("saves")["notes"]) == ([], [])


def test_a_graded_function_gets_a_real_picture(graded):
    assert graded.lost("reads-pixels") == []


def test_a_run_that_is_repeated_without_its_endless_statement_still_mends_the_score(graded):
    assert graded.lost("hangs-and-changes") == []


def test_warming_leaves_no_figure_or_setting_and_offers_no_more_packages(graded):
    for student in ("fresh-0", "fresh-1"):
        (note,) = graded.result(student)["notes"]
        assert "No module named 'sklearn'" in note


def test_removed_files_count_whatever_the_folders_time_is_set_to(graded):
    assert "too much to disk" in graded.questions("hides-files")["h"]["message"]


def test_the_cells_of_a_lab_with_variables_get_real_pictures(own_course, tmp_path):
    (lab := own_course / "solutions/06-ink").mkdir()
    (lab / "lesson.py").write_text(
        f"# %% [markdown]\n# # Ink\n\n# %%\n{PYPLOT}{INK}\n# %%\n### QUESTION dark\n"
        "### BEGIN SOLUTION\ndark = 7.0 * ink()\n### END SOLUTION\n"
    )
    (lab / "checks.py").write_text(
        "from gradelab.authoring import Lab\nlab = Lab()\nlab.question('dark', points=1)\n"
    )
    graded = grade(own_course, tmp_path, {"student-001.py": "dark = 7.0 * ink()"}, lab="06")
    assert graded.lost("student-001") == []


def test_a_slow_grader_does_not_cost_a_student_the_quote_of_their_result(sampler, monkeypatch):
    """Each of its calls of a lent solution keeps the guests waiting for longer than a tick."""
    monkeypatch.setattr("gradelab.sandbox.lending.CPU_SECONDS", 1)
    real_argument = lending._argument

    def slow_argument(*arguments):
        time.sleep(0.03)
        return real_argument(*arguments)

    monkeypatch.setattr(lending, "_argument", slow_argument)
    wrong = {
        "h": sampler.with_body("h", "return x"),
        "predict": sampler.with_body("predict", "return [h(theta, 1) for _ in range(20)][0]"),
    }
    notebook = json.dumps(sampler.notebook({**sampler.references, **wrong})).encode()
    with closing(Grader(sampler.source.spec(), SandboxPolicy())) as grader:
        result = grader.grade("student-001", [("lab.ipynb", notebook)])
    (predict,) = (each for each in result.questions if each.name == "predict")
    assert predict.helped and predict.example.got
