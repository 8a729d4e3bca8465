"""`new`, `build` and `verify` as an author meets them."""

import json
import re
import shutil

import pytest

from gradelab.authoring.course import Course
from gradelab.authoring.scaffold import start_lab
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.publish.build import build
from gradelab.verify.proof import prove
from support import REPOSITORY, run


@pytest.fixture
def lab(own_course):
    start_lab(Course(own_course), "06-spread")
    return Course(own_course).lab("06")


def change(lab, file, old, new):
    """Returns the number of the changed line."""
    path = lab.folder / file
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return text.partition(old)[0].count("\n") + 1


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_build_is_reproducible(lab):
    build(lab)
    first = contents(lab.handout), contents(lab.dist)
    run("build", "06", "--course", lab.course.root)
    assert (contents(lab.handout), contents(lab.dist)) == first
    assert not (lab.course.root / "kept").exists()


def test_a_rebuild_keeps_work_and_says_where(lab):
    build(lab)
    notebook = lab.handout / "06-spread.ipynb"
    fresh, versions = notebook.read_text(), []
    versions.append(fresh.replace("raise NotImplementedError()", "return 1"))
    notebook.write_text(versions[0])
    assert "kept/06-spread/06-spread-1.ipynb" in run("build", "06", "--course", lab.course.root)
    versions.append(fresh[:-50])
    notebook.write_text(versions[1])
    build(lab)
    assert [path.read_text() for path in sorted(lab.course.root.glob("kept/*/*"))] == versions
    assert notebook.read_text() == fresh


RETURN = "return values - np.mean(values)"


@pytest.mark.parametrize(
    ("file", "old", "new", "lines_up", "cure"),
    [
        ("lesson.py", f"{RETURN}\n    ### END SOLUTION", RETURN, 1, "never closed"),
        ("lesson.py", "### BEGIN SOLUTION", "### begin solution", 0, "write the marker as"),
        ("lesson.py", RETURN, "return values -* 1", 0, "SyntaxError"),
        ("lesson.py", RETURN, "return values[99]", 3, "raises IndexError"),
        ("lesson.py", RETURN, "return values * np.nan", 3, "returns NaN"),
        ("lesson.py", RETURN, "values.sort()", 3, "returns None"),
        (
            "lesson.py",
            "heights = np",
            "heights = np.loadtxt('data/absent.csv') + np",
            0,
            "go in data/",
        ),
        ("checks.py", "question(variance,", "question(varience,", 0, "Check the spelling"),
        ("checks.py", "question(variance,", "question(len,", 0, "not a question of lesson.py"),
        ("checks.py", "example=([1, 2, 6],)", "example=[1, 2, 6]", 0, "as a tuple"),
        ("checks.py", "rng.vector(1)", "rng.vecter(1)", 0, "plus rows, number"),
        ("checks.py", 'edit("mean"', 'edit("average"', 0, "finds no 'average'"),
        ("checks.py", "([1, 2, 6],)", "([1, 2, 6], 3)", 0, "arguments of deviations(values)"),
        ("checks.py", "rng.vector(1)", "np.random.rand(1)", 0, "other numbers each time"),
        ("checks.py", '"mean", "sum"', '"mean", "summ"', 0, "Check the spelling"),
        ("checks.py", "points=4", "points=4,,", 0, "invalid syntax"),
        ("../../otter_config.json", "42,", "42,,", 0, "JSON needs"),
        ("../../otter_config.json", "42", '"42"', 0, "make seed a whole number"),
        ("../../otter_config.json", "show_hidden", "show_hiden", 0, "Did you mean show_hidden"),
    ],
)
def test_a_slip_gets_file_line_and_cure(lab, file, old, new, lines_up, cure):
    line = change(lab, file, old, new) - lines_up
    with pytest.raises(
        UserError, match=rf"{file.split('/')[-1]}, line {line}: .*{re.escape(cure)}"
    ):
        build(lab)
    assert not lab.handout.exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("checks.py", "q.right(lambda values: np.var(values))", "", "needs 2 right answers"),
        ("checks.py", "np.var(values))", "np.std(values))", "this right answer to variance fails"),
        ("checks.py", ", ddof=1", "", "passes the hidden cases"),
        (
            "checks.py",
            "np.var(values, ddof=1)",
            "np.var(values) * len(values)",
            "is not recognised",
        ),
        (
            "checks.py",
            "rng.rows(heights, count=7)",
            "[1, 2, 6]",
            "a table of the public answers earns",
        ),
        ("checks.py", "rng.rows(heights, count=7)", "heights", "holds a hidden input"),
        (
            "lesson.py",
            RETURN,
            "return values - np.mean(values[:9])",
            "changed to `return values - np.mean(values[:10])`",
        ),
        (
            "lesson.py",
            "# For 1, 2 and 6 the",
            "# Use `values - np.mean(values)`. For",
            "gives away deviations",
        ),
        (
            "lesson.py",
            "plt.show()",
            "print(np.mean(deviations(heights) ** 2))",
            "under other names",
        ),
        ("lesson.py", "### BEGIN", f"{RETURN}\n    ### BEGIN", "the untouched stub of deviations"),
        (
            "lesson.py",
            "plt.show()",
            "plt.shwo()",
            "the solved lesson stops here. It raised AttributeError",
        ),
        (
            "lesson.py",
            "plt.show()",
            "plt.title('$x^^2$')\nplt.savefig('only drawing finds it.png')",
            "the solved lesson stops here. It raised ValueError",
        ),
        ("lesson.py", "plt.show()", "import drawign", "No module named 'drawign'"),
        ("lesson.py", "plt.show()", "import drawing", "drawing.py gives away variance"),
    ],
)
def test_verify_finds_what_is_unsound(lab, file, old, new, problem):
    (lab.folder / "drawing.py").write_text("def spread(numbers):\n    return numbers.var()\n")
    change(lab, file, old, new)
    assert problem in "\n".join(prove(LabSource(lab)).problems)


def test_verify_finds_a_cell_that_never_ends(lab, monkeypatch):
    monkeypatch.setattr("gradelab.authoring.loading.LESSON_SECONDS", 1)
    change(lab, "lesson.py", "import matplotlib.pyplot as plt", "while True: int()")
    with pytest.raises(UserError, match=r"lesson\.py, line 10: still running"):
        prove(LabSource(lab))


def test_a_handout_that_gives_away_an_answer_is_not_built(lab):
    change(lab, "lesson.py", "plt.show()", "print(np.mean(deviations(heights) ** 2))")
    with pytest.raises(UserError, match="gives away variance"):
        build(lab)
    assert not lab.handout.exists()


def test_a_new_lab_verifies_until_it_is_made_unsound(lab):
    assert "✓ 06-spread" in run("verify", "06", "--course", lab.course.root)
    change(lab, "checks.py", ", ddof=1", "")
    assert "✗ 06-spread" in run("verify", "06", "--course", lab.course.root, expect=2)


def test_the_guides_softmax_lab_is_sound(own_course):
    shutil.copytree(REPOSITORY / "docs/examples/06-softmax", own_course / "solutions/06-softmax")
    lab = Course(own_course).lab("06")
    assert prove(LabSource(lab), seeds=2).problems == []
    build(lab)
    run("grade", "06", lab.dist / "solution.ipynb", "-o", "out", cwd=own_course)
    result = json.loads((own_course / "out/results/solution.json").read_text())
    assert result["score"] == result["max_score"] > 0


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["build", "0"], "names several labs"),
        (["build", "07"], "Choose from: 01-linear-regression, 06-spread"),
        (["--course", "data", "build"], "is not a course"),
        (["new", "06-spread"], "exists already"),
        (["new", "../elsewhere"], "cannot name a lab"),
        (["init", "."], "is not empty"),
        (["grade", "01", "absent", "-o", "out"], "absent does not exist"),
        (["grade", "01", "data", "-o", "data"], "holds the submissions"),
    ],
)
def test_a_wrong_command_says_what_to_do(lab, arguments, error):
    assert error in run(*arguments, cwd=lab.course.root, expect=2)


def test_help_imports_nothing_heavy():
    imported = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert re.search(r"\| +typer\n", imported)
    assert not re.search(
        r"\| +(numpy|pandas|rich|jinja2|otter|nbformat|gradelab\.authoring)\n", imported
    )
