"""The guide's two-layer network, which has every kind of question, through every way to grade."""

import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.wording import as_text
from gradelab.publish.build import build
from gradelab.publish.export.targets import export
from gradelab.publish.handout import handout_files
from gradelab.verify.proof import prove
from kinds import elsewhere
from support import grade, write_class

WRITTEN = {"why_random": "They would stay alike.", "learning_curve": "plt.plot([1, 3, 2])"}
PROVISIONAL = ["X_train", "parameter_count", "without_tanh"]


def changed(network, name, old, new):
    assert old in network.references[name]
    return network.references[name].replace(old, new)


@pytest.fixture(scope="module")
def mixed(network):
    """Answers, of which no right one builds on a wrong one; and their scores."""
    wrong = {
        "parameter_count": "parameter_count = 35",
        "overlapping": changed(network, "overlapping", "<=", "<"),
        "Network": changed(network, "Network", "argmax", "argmin"),
    }
    points = {each.name: each.points for each in network.source.public_key.checked}
    return {**network.references, **WRITTEN, **wrong}, points | dict.fromkeys(wrong, 0)


@pytest.fixture(scope="module")
def lab(network):
    build(network.source.lab)
    return network.source.lab


def test_it_is_sound_and_has_every_kind(network):
    assert prove(network.source, seeds=2).problems == []
    kinds = {each.kind for each in network.source.public_key.questions}
    assert kinds == {"function", "class", "variable", "written"}


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("ranges", '"max"]', '"mean"]', "lacks the column 'max'"),
        ("ranges", '"max"])', '"max"]).set_axis(list("abc"))', "lacks the label 'daisy'"),
        ("overlapping", "<=", "<", "lacks the member 'bed "),
        ("X_train", "/ spread", "* spread", "`X_train` does not have the right value"),
        ("X_train", "/ spread", "[:, 0]", "`X_train` should hold 440 numbers"),
        ("parameter_count", "4 * 5", "'a' * 0 or 'b' #", "should hold one number"),
        ("without_tanh", '"c"', '"e"', "to one of 'a', 'b', 'c', 'd'"),
        ("initialise", "n**-0.5", "1", "it should be any number from 0.8 to 1.2"),
        ("initialise", '"b2"', '"B2"', "lacks the key 'b2'"),
        ("initialise", "(h, k))", "(k, h))", "at the key 'W2', is a 4×3 table, where a 3×4"),
        (
            "backward",
            '"b1": D1',
            '"b1": -D1',
            "at the key 'b1', has the right size and the opposite",
        ),
        ("forward", 'X @ params["W1"]', 'np.array([x @ params["W1"] for x in X])', "uses a loop"),
        ("batches", "yield", "return", "it should `yield` its items"),
        ("has_stalled", ">=", ">", "is False, where True is right"),
        ("Network", "argmax", "argmin", "and it should be at least 0.9"),
    ],
)
def test_the_self_check_says_what_is_wrong(network, name, old, new, said):
    namespace = network.source.with_answer(changed(network, name, old, new))
    result = assess_here(network.source.public_key, namespace).explained(name)
    assert result.score == 0
    assert said in as_text(result)


def test_the_handout_knows_no_variable_and_no_choice(network):
    source = network.source
    for name, values in {
        "parameter_count": [43, 35, 0.5],
        "without_tanh": [*"abcd", " C "],
    }.items():
        said = {as_text(assess_here(source.public_key, {name: e}).result(name)) for e in values}
        assert [each.partition("\n")[0] for each in said] == [f"◇ {name}: answered"]
    files = handout_files(source)
    stored = {e["name"]: json.dumps(e) for e in json.loads(files["labcheck/key.json"])["questions"]}
    assert "43" not in stored["parameter_count"]
    assert "right" not in stored["without_tanh"] and "multiply out" not in stored["without_tanh"]
    assert f"{source.namespace['X_train'][0, 0]:.4f}"[:-1] not in stored["X_train"]
    notebook = files[f"{source.lab.name}.ipynb"]
    assert not any(each in notebook for each in ("Rubric", "same gradient", "semilogx", "load_ext"))
    assert "# Rule: write it without `sklearn`." in notebook
    assert "network.svg" in files and "scikit-learn" in files["requirements.txt"]


def test_a_class_is_graded(network, lab, mixed, tmp_path):
    answers, scores = mixed
    styles = {"without_tanh": 'without_tanh = "(C)"', "parameter_count": "parameter_count = [43.0]"}
    wrong_helpers = {
        "without_tanh": 'without_tanh = "B"',
        "batches": changed(network, "batches", "0, m", "1, m"),
        "forward": changed(network, "forward", "np.tanh", "np.cos"),
        "X_train": "X_train = train[MEASUREMENT]",
    }
    students = {
        "mixed": answers,
        "styles": {**network.right_in_style(2), **styles},
        "helpers": {**network.references, **wrong_helpers},
        "blank": {},
    }
    notebooks = {name: network.notebook(each) for name, each in students.items()}
    graded = grade(lab.course.root, tmp_path, notebooks, lab=lab.name)
    assert graded.scores("mixed") == scores | dict.fromkeys(WRITTEN, 0)
    told = graded.questions("mixed")
    assert {name: (told[name]["status"], told[name]["code"]) for name in WRITTEN} == {
        name: ("unmarked", text) for name, text in WRITTEN.items()
    }
    assert told["parameter_count"]["mistake"] == "no-biases"
    assert "43" not in json.dumps(told["parameter_count"])
    assert graded.lost("styles") == list(WRITTEN)
    assert {*graded.lost("helpers")} == {*wrong_helpers, *WRITTEN}
    assert graded.questions("helpers")["without_tanh"]["mistake"] == "chose-b"
    assert "NameError" in graded.questions("helpers")["X_train"]["message"]
    assert {e["status"] for e in graded.questions("blank").values()} == {
        "not_attempted",
        "unmarked",
    }


@pytest.mark.slow
def test_the_handout_runs_in_a_kernel_and_promises_only_what_it_knows(network, lab, tmp_path):
    folder = shutil.copytree(lab.handout, tmp_path / "lab")
    answers = {**network.references, "why_random": WRITTEN["why_random"]}
    write_class(folder, {lab.name: network.notebook(answers)})
    notebook = nbformat.read(folder / f"{lab.name}.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = [out.data for e in notebook.cells for out in e.get("outputs", ()) if "data" in out]
    assert sum("image/png" in each for each in shown) == 1
    summary = shown[-1]["text/plain"].split("\n")
    assert summary[0] == "12 of 13 questions are done."
    assert [line[2:-10] for line in summary if line.endswith(": answered")] == PROVISIONAL
    assert "✎ why_random: to be marked by a person" in summary
    assert summary[-2:] == ["○ learning_curve: not attempted", "Next: `learning_curve`."]


@pytest.mark.slow
def test_stock_otter_agrees(network, lab, mixed, tmp_path):
    write_class(tmp_path, {lab.name: network.notebook(mixed[0])})
    notebook = tmp_path / f"{lab.name}.ipynb"
    assert (
        elsewhere.otter_scores(lab.dist / "autograder.zip", notebook, tmp_path / "out") == mixed[1]
    )


@pytest.mark.slow
def test_stock_nbgrader_agrees_and_leaves_the_rest_to_a_person(lab, mixed, tmp_path):
    released, scores, waiting = elsewhere.through_nbgrader(
        lab, lambda notebook: elsewhere.answered(notebook, mixed[0]), tmp_path / "course"
    )
    assert (scores, waiting) == (mixed[1], dict.fromkeys(WRITTEN, 2))
    assert "# without_tanh = ..." in released
    assert not any(each in released for each in ('= \\"c\\"', "same gradient", "semilogx"))


@pytest.mark.slow
def test_the_platforms_score_what_they_can(network, lab, mixed, tmp_path):
    notebook, scores = network.notebook(mixed[0]), mixed[1]
    steps, results = elsewhere.through_gradescope(lab, notebook, tmp_path / "gradescope")
    assert {each["name"]: each["score"] for each in results["tests"] if "score" in each} == scores
    assert "worth 28 points" in steps[1] and "why_random (2), learning_curve (2)" in steps[2]

    result, text, spec = elsewhere.through_a_push(lab, notebook, tmp_path / "push")
    assert (result["score"], result["max-score"]) == (18, 24)
    assert "| `parameter_count` | later | answered |" in text
    assert "multiply out" not in spec and '"right"' not in spec

    export("colab", lab, tmp_path / "colab")
    assert "](data:image/svg+xml;base64," in (tmp_path / f"colab/{lab.name}.ipynb").read_text()
    export("github-actions", lab, tmp_path / "actions")
    workflow = (tmp_path / "actions/template/.github/workflows/grade.yml").read_text()
    assert "q1-ranges" in workflow and "without_tanh" not in workflow
