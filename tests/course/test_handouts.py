"""What students get: current, free of secrets, and working alone in a real kernel."""

import json
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from gradelab.labcheck.values import leaves
from gradelab.publish.build import MANIFEST
from gradelab.publish.handout import handout_files
from gradelab.publish.leaks import leaks
from support import BIN, LAB_01, LABS, REPOSITORY, run, write_class

WITHOUT_GRADELAB = "import sys\nsys.modules['gradelab'] = None"


def handout(lab):
    folder = REPOSITORY / "assignments" / lab
    paths = (
        path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    )
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def comparable(name, content):
    """A key's error texts are NumPy's and Python's, and its last digits the processor's."""
    text = content if isinstance(content, str) else content.decode()
    if not name.endswith("key.json"):
        return text
    return json.loads(
        text,
        parse_float=lambda number: pytest.approx(float(number), rel=1e-5, abs=1e-9),
        parse_constant=str,
        object_hook=lambda each: {**each, "detail": ""},
    )


@pytest.mark.parametrize("lab", LABS)
def test_the_committed_handout_is_current(sampler_of, lab):
    fresh, committed = handout_files(sampler_of(lab).source), handout(lab)
    assert sorted([*fresh, MANIFEST]) == sorted(committed)
    for name in fresh:
        stored = committed[name]
        if name.endswith("key.json"):
            stored = json.loads(
                stored, parse_constant=str, object_hook=lambda each: {**each, "detail": ""}
            )
        is_current = comparable(name, fresh[name]) == stored
        assert is_current, f"assignments/{lab}/{name} is stale: run `gradelab build`"


@pytest.mark.parametrize("lab", LABS)
def test_a_handout_holds_no_solution_no_mistakes_code_and_no_hidden_value(sampler_of, lab):
    sampler, files = sampler_of(lab), handout(lab)
    source, key = sampler.source, sampler.source.spec().key
    assert leaks(files, source, key) == []
    everything = "\n".join(files.values()).replace("\\n", "\n").replace('\\"', '"')
    wrong = [code for known in sampler.mistakes.values() for _, code in known]
    for code in [*sampler.references.values(), *wrong]:
        body = re.sub(r"\s+", " ", code.partition("\n")[2]).strip()
        assert len(body) < 25 or body not in re.sub(r"\s+", " ", everything)

    def numbers(public):
        cases = (
            case for question in key.questions for case in question.cases if case.public == public
        )
        return {f"{leaf:.8g}" for case in cases for leaf in leaves(case.expected or 0)}

    written = set(re.findall(r"-?\d+\.\d+", everything))
    hidden = {each for each in numbers(public=False) - numbers(public=True) if len(each) >= 9}
    assert len(hidden) > 50
    assert len(numbers(public=True) & written) > 50  # so the search can find such numbers
    # Draws from one small data set share a few values by chance, such as 2/7 of a maximum.
    assert len(hidden & written) <= len(hidden) // 10


def executed(notebook, folder):
    write_class(folder, {folder.name: notebook})
    notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WITHOUT_GRADELAB))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(folder)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [
        each for each in outputs if each.output_type == "error" or each.get("name") == "stderr"
    ] == []
    return notebook


def shown(notebook, role, kind="text/plain"):
    cells = [
        cell for cell in notebook.cells if cell.metadata.get("gradelab", {}).get("role") == role
    ]
    return {
        cell.metadata.gradelab.get("question", cell.source): "".join(
            each.get("data", {}).get(kind, "") for each in cell.outputs
        )
        for cell in cells
    }


@pytest.fixture
def folder(tmp_path):
    return lambda lab: shutil.copytree(REPOSITORY / "assignments" / lab, tmp_path / lab)


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.slow
def test_run_all_on_the_untouched_notebook_reaches_the_end(folder, lab):
    notebook = executed(json.loads(handout(lab)[f"{lab}.ipynb"]), folder(lab))
    assert all("not attempted" in text for text in shown(notebook, "check").values())
    waiting = {
        code: text
        for code, text in shown(notebook, "display").items()
        if code.startswith("%%needs")
    }
    assert len(waiting) >= 4
    for code, text in waiting.items():
        assert f"waits for `{code.split()[1]}`" in text
    assert "".join(shown(notebook, "summary").values()).startswith("0 of")


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.slow
def test_a_solved_notebook_runs_and_draws(folder, sampler_of, lab):
    sampler = sampler_of(lab)
    notebook = executed(sampler.notebook(sampler.right_in_style(1)), folder(lab))
    assert all(text.startswith("✓") for text in shown(notebook, "check").values())
    assert not any("waits for" in text for text in shown(notebook, "display").values())
    assert sum(map(bool, shown(notebook, "display", "image/png").values())) >= 3
    assert "All done" in "".join(shown(notebook, "summary").values())


@pytest.mark.slow
def test_the_self_check_names_mistakes_stops_loops_and_says_what_to_fix_first(folder, sampler):
    answers = {
        **sampler.references,
        "gradient": dict(sampler.mistakes["gradient"])["no-averaging"],
        "predict": sampler.with_body(
            "predict",
            "while True:\n        try:\n            pass\n        except:\n            pass",
        ),
        "mse": "import yaml\n"
        + sampler.references["mse"].replace("    if", "    yaml.dump(1)\n    if"),
    }
    checks = shown(executed(sampler.notebook(answers), folder(LAB_01)), "check")
    told = checks["gradient"]
    for text in (
        "No averaging",
        "Hint:",
        "x=np.array([1.0, 2.0, 4.0])",
        "expected  [1, 4.333333]",
        "got       [3, 13]",
        "Finite differences",
    ):
        assert text in told
    assert "Fix `gradient` first" in checks["gradient_descent"]
    assert "a loop that never ends" in checks["predict"]
    assert "needs `yaml`" in checks["mse"]


@pytest.mark.slow
def test_otter_check_works_on_the_handout(folder, sampler):
    answers = {**sampler.references, "mse": dict(sampler.mistakes["mse"])["a-stray-half"]}
    here = write_class(folder(LAB_01), {"wrong": sampler.notebook(answers)})
    printed = run("check", "wrong.ipynb", command=[BIN / "otter"], cwd=here)
    assert "A stray half" in printed
    assert printed.count("All test cases passed") == 5
