"""The handouts on macOS's own Python 3.9, and in Pyodide, which JupyterLite runs."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from support import LAB_01, LABS, REPOSITORY, run, write_class

HERE, TOOLS = Path(__file__).parent, REPOSITORY / ".tools"
OLD = [TOOLS / "python3.9/bin/python"]
BROWSER = ["node", HERE / "pyodide.cjs", TOOLS / "pyodide"]
STUBBORN_LOOP = """\
def h(theta, x):
    while True:
        try:
            x = abs(x)
        except:
            pass
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (TOOLS / "pyodide").is_dir(), reason="needs tests/pythons/install.sh"),
]


def handout(lab, tmp_path):
    return shutil.copytree(REPOSITORY / "assignments" / lab, tmp_path / "lab")


def self_checks(python, folder, answers):
    (folder / "answers.json").write_text(json.dumps(answers))
    run(HERE / "self_checks.py", command=python, cwd=folder)
    return json.loads((folder / "told.json").read_bytes())


@pytest.mark.parametrize("lab", LABS)
def test_a_solved_lab_runs_from_top_to_bottom_on_python_3_9(lab, sampler_of, tmp_path):
    sampler, folder = sampler_of(lab), handout(lab, tmp_path)
    write_class(folder, {lab: sampler.notebook(sampler.references)})
    printed = run(HERE / "every_cell.py", f"{lab}.ipynb", command=OLD, cwd=folder)
    assert "waits for" not in printed
    assert "All done" in printed


@pytest.mark.parametrize("python", [OLD, BROWSER], ids=["3.9", "pyodide"])
def test_the_self_check_says_the_same(python, sampler, tmp_path):
    right, folder = sampler.references, handout(LAB_01, tmp_path)
    answers = [
        [name, [*right.values(), code]]
        for name in right
        for code in (right[name], sampler.mistakes[name][0][1])
    ]
    answers.append(["h", ["def h(theta, x):\n    return theta[0] + theta[1] * x + x"]])
    told = self_checks(python, folder, answers)
    assert told == self_checks([sys.executable], folder, answers)
    assert (told[0], "Mistake:" in told[1], "^" in told[-1]) == ("✓ h: passed", True, True)


def test_without_threads_or_processes_a_loop_is_stopped_and_the_summary_is_honest(
    sampler, tmp_path
):
    answers = [["h", [STUBBORN_LOOP]], [None, [*sampler.references.values()]]]
    stopped, summary = self_checks(BROWSER, handout(LAB_01, tmp_path), answers)
    assert "did not finish" in stopped
    assert summary.startswith("6 of 6 functions pass")
    assert "for the running kernel only" in summary
