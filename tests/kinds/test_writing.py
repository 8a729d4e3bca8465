"""A lab of the newer kinds, as its author meets it."""

import json
import os
import re

import jupytext
import nbformat
import pytest
from nbclient import NotebookClient

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.labcheck.assessment import assess_here
from gradelab.publish.build import MANIFEST, build
from gradelab.publish.handout import handout_files
from gradelab.publish.stored_spec import current_spec
from gradelab.verify.handout import handout_problems
from gradelab.verify.proof import prove
from gradelab.verify.sample import Sampler
from support import grade

LESSON = '''\
# %% [markdown]
# # Sizes
# ![A ruler](figures/ruler.png)

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd

import plots

sizes = pd.read_csv("data/iris.csv")["sepal_length"].to_numpy()

# %%
def middle(values):
    """The mean."""
    ### BEGIN SOLUTION
    return values[:2000].sum() / len(values)
    ### END SOLUTION

# %%
typical = middle(sizes)

# %%
### BEGIN SOLUTION
doubled = 2 * typical
### END SOLUTION

# %%
### BEGIN SOLUTION
unit = "b"
### END SOLUTION

# %%
class Shift:
    """Subtracts what it was fitted to."""

    def fit(self, value):
        ### BEGIN SOLUTION
        self.value = value
        return self
        ### END SOLUTION

    def apply(self, value):
        return value - self.value

# %% [markdown]
# Why do sizes vary?

# %% [markdown]
# ### QUESTION why
# Flowers are living things, and no two of them grow in just the same way. ![](secret.png)

# %%
print(doubled)
'''
CHECKS = """\
from gradelab.authoring import Lab, edit, held_out

lab = Lab()
q = lab.question(middle, points=4)
q.forbid("loops", np.mean)
q.case("values", example=([-0.001, 0, 0.005],), draw=lambda rng: (rng.vector(5),))
q.property("it lies inside", lambda mean, v: v.min() < mean, draw=lambda rng: (rng.vector(5),))
q.right(lambda values: sum(values) / len(values))
q.right(lambda values: np.average(values))
q.wrong(lambda values: np.mean(values))
q = lab.question("doubled", points=2)
q.mistake("Not doubled", "Read it again.", lambda: typical)
lab.choice("unit", points=1, options="abc", why={"a": "Too large."})
q = lab.question(Shift, points=4, use=lambda Shift, a, b: Shift().fit(a).apply(b))
q.case("numbers", example=(1, 3), draw=lambda rng: (rng.number(), rng.number()))
q.right(edit("self.value = value", "self.value = float(value)"))
q.right(edit("self.value = value", "self.value = +value"))
lab.written("why", points=2, rubric={"Says why": 2})
"""


@pytest.fixture
def lab(empty_course):
    folder = empty_course / "solutions/sizes"
    (folder / "figures").mkdir(parents=True)
    files = {"lesson.py": LESSON, "checks.py": CHECKS, "figures/ruler.png": "r", "secret.png": "s"}
    for name, text in files.items():
        (folder / name).write_text(text)
    return Course(empty_course).lab("sizes")


def change(lab, file, old, new):
    text = (lab.folder / file).read_text()
    assert old in text
    (lab.folder / file).write_text(text.replace(old, new, 1))
    return text.partition(old)[0].count("\n") + 1


def test_noise_needs_no_excuse_and_a_wrong_function_costs_its_variable_nothing(lab, tmp_path):
    source = LabSource(lab)
    proof = prove(source)
    assert proof.problems == []
    sampler = Sampler(source)
    wrong = {**sampler.references, "middle": "def middle(values):\n    return 1"}
    shifted = source.with_answer(sampler.references["Shift"].replace("value - ", "value + "))
    found = assess_here(source.public_key, shifted).explained("Shift")
    assert (found.place, found.marks[0].kind) == ("return value + self.value", "operator")
    students = {
        "once": wrong,
        "unwritten": {name: each for name, each in wrong.items() if name != "middle"},
        "twice": {**wrong, "doubled": "doubled = 3 * typical"},
    }
    notebooks = {name: sampler.notebook(each) for name, each in students.items()}
    graded = grade(lab.course.root, tmp_path, notebooks, lab="sizes")
    assert [graded.lost(each) for each in students] == [
        ["middle", "why"],
        ["middle", "why"],
        ["middle", "doubled", "why"],
    ]
    assert "Checked with a correct `middle`" in graded.questions("once")["doubled"]["message"]
    assert "11.6" not in json.dumps(graded.result("once")["questions"][1])


@pytest.mark.parametrize(
    ("file", "old", "new", "lines_up", "cure"),
    [
        ("lesson.py", "print(doubled)", "x = 1  # SOLUTION", 0, "between ### BEGIN SOLUTION"),
        ("lesson.py", "return value - self.value", "return 1 # SOLUTION", 0, "gradelab import"),
        ("lesson.py", "# Why do sizes vary?", "# **SOLUTION:** no", 0, "### QUESTION name"),
        ("lesson.py", "# Why do sizes vary?", "# <b>Solution</b>: no", 0, "### QUESTION name"),
        ("lesson.py", "%%\nprint(", '%% nbgrader={"solution": true}\nprint(', -1, "its metadata"),
        ("lesson.py", "print(doubled)", "### BEGIN HIDDEN TESTS", 0, "a hidden test"),
        (
            "lesson.py",
            "%% [markdown]\n# Why do",
            "%% [raw]\n# # BEGIN SOLUTION\n#",
            -1,
            "an answer",
        ),
        ("lesson.py", "QUESTION why", "QUESTION why not", 0, "with one name"),
        ("lesson.py", "print(doubled)", "doubled = 1", 0, "Use another name"),
        ("lesson.py", 'unit = "b"', "print(1)", 1, "assigning one variable"),
        ("lesson.py", "doubled = 2 * typical", "doubled = len", 1, "`use=` can pick"),
        ("lesson.py", "values[:2000].sum() / len(values)", "np.mean(values)", 3, "lift the rule"),
        ("checks.py", '"loops", np.mean', '"loop"', 0, 'Give "loops"'),
        ("checks.py", "lambda mean, v:", "lambda mean:", 0, "The measure takes the result"),
        ("checks.py", "v.min() < mean", "mean", 0, "Give bounds"),
        ("checks.py", "v.min() < mean", "mean['a']", 0, "the measure raises"),
        ("checks.py", "v.min() < mean", "middle(v) == mean", 0, "cannot call a question"),
        ("checks.py", "< mean,", "< mean, between=(2, 1),", 0, "the lower first"),
        ("checks.py", "example=(1, 3)", "example=(1, held_out(3))", 0, "is for a `property`"),
        ("checks.py", "example=(1, 3)", "example=(1,)", 0, "`use` takes the answer"),
        ("checks.py", ", use=lambda Shift, a, b: Shift().fit(a).apply(b)", "", 0, "is driven"),
        ("checks.py", '"doubled"', "doubled", 0, "name in quotes"),
        ("checks.py", "lambda: typical", "5.8", 0, "lambda: its value"),
        ("checks.py", "lambda: typical", "lambda: typcal", 0, "Fix this answer"),
        ("checks.py", 'options="abc"', 'options="acd"', 0, "Correct one of the two"),
        ("checks.py", '{"a":', '{"b":', 0, "Take it out of `why`"),
        ("checks.py", '{"a":', '{"z":', 0, "not an option"),
        ("checks.py", '"Says why": 2', '"Says why": 1', 0, "add up to 2"),
        ("checks.py", 'written("why"', 'written("wy"', 0, "### QUESTION wy"),
        ("checks.py", "Lab()", 'Lab(files=["gone.csv"])', 0, "take it out of `files`"),
    ],
)
def test_a_slip_gets_file_line_and_cure(lab, file, old, new, lines_up, cure):
    line = change(lab, file, old, new) - lines_up
    with pytest.raises(UserError) as error:
        build(lab)
    assert f"{file}, line {line}:" in str(error.value)
    assert cure in str(error.value)
    assert not lab.handout.exists()


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("print(doubled)", "def later(): import sklearn", "`sklearn` is imported here"),
        ("# ![A ruler](figures/", "# ![A ruler](../", "would not get the picture ../ruler.png"),
    ],
)
def test_verify_finds_what_the_handout_lacks(lab, old, new, problem):
    line = change(lab, "lesson.py", old, new)
    (found,) = handout_problems(LabSource(lab))
    assert f"lesson.py, line {line}: " in found and problem in found


def test_a_lab_has_its_own_packages_and_pictures(lab):
    (lab.folder / "requirements.txt").write_text("scikit-learn\nNumPy>=1\n")
    files = handout_files(LabSource(lab))
    assert re.findall(r"(?im)^(numpy.*|scikit.*)", files["requirements.txt"]) == [
        "scikit-learn",
        "NumPy>=1",
    ]
    assert "figures/ruler.png" in files and "secret.png" not in files


def test_the_lesson_runs_in_a_kernel_from_its_folder_and_the_newer_of_a_pair_counts(lab):
    notebook = jupytext.read(lab.folder / "lesson.py")
    before = sorted(lab.folder.rglob("*.*"))
    NotebookClient(
        notebook, kernel_name="python3", resources={"metadata": {"path": lab.folder}}
    ).execute()
    assert notebook.cells[-1].outputs[0].text.startswith("11.68")
    assert sorted(lab.folder.rglob("*.png")) == [each for each in before if each.suffix == ".png"]

    assert current_spec(lab).key.title == "Sizes"
    notebook.cells[0].source = "# Lengths\n![](attachment:a.png)"
    notebook.cells[0].attachments = {"a.png": {"image/png": "AAAA"}}
    nbformat.write(notebook, lab.folder / "lesson.ipynb")
    os.utime(lab.folder / "lesson.py", (1, 1))
    lab = lab.course.lab("sizes")
    assert current_spec(lab).key.title == "Lengths"
    handout = handout_files(LabSource(lab))["sizes.ipynb"]
    assert "AAAA" in handout and "11.68" not in handout

    notebook.cells[4].source = "typical = 1\nmiddle(size)"
    nbformat.write(notebook, lab.folder / "lesson.ipynb")
    with pytest.raises(UserError, match=r"lesson\.ipynb, cell 5, line 2: NameError"):
        LabSource(lab)
    os.utime(lab.folder / "lesson.ipynb", (0, 0))
    assert current_spec(lab.course.lab("sizes")).key.title == "Sizes"


def test_a_rebuild_keeps_what_was_added_or_edited(lab):
    build(lab)
    own = {"README.md": "ours", "tests/extra.py": "x = 1", "data/iris.csv": "1", "notes.txt": "n"}
    for name, text in own.items():
        (lab.handout / name).write_text(text)
    change(lab, "lesson.py", "![A ruler](figures/ruler.png)", "")
    kept = {path.name: copy.read_text() for path, copy in build(lab.course.lab("sizes"))}
    assert kept == {"README.md": "ours", "iris.csv": "1"}
    assert (lab.handout / "tests/extra.py").exists() and (lab.handout / "notes.txt").exists()
    assert not (lab.handout / "figures/ruler.png").exists()

    (lab.handout / MANIFEST).unlink()  # as in a handout from before there was one
    (lab.handout / "README.md").write_text("again")
    assert {copy.read_text() for _, copy in build(lab)} == {"again", "x = 1"}
