"""Right work keeps its marks, whatever else is in the notebook."""

import json
import re

import nbformat
import pytest
from nbconvert import PythonExporter

from support import grade, inserted

# Each is added twice: below all the answers, and above them, where it has to be run.
TOP_LEVEL = {
    "endless-loop": "while True:\n    pass",
    "input": "name = input('Your name? ')",
    "exit": "exit()",
    "sys-exit": "import sys\nsys.exit(3)",
    "dead-interpreter": "import os\nos._exit(1)",
    "segfault": "import ctypes\nctypes.string_at(0)",
    "chdir": "import os\nos.chdir('/')",
    "closed-output": "import os, sys\nsys.stdout.close()\nos.close(1)\nos.close(2)",
    "closed-everything": "import os\nos.closerange(0, 64)",
    "flooded-output": "import os\nfor _ in range(300):\n    print('x' * 10**6)\n    "
    "os.write(1, b'x' "
    "* 10**6)",
    "memory": "hoard = []\nwhile True:\n    hoard.append(bytearray(10**8))",
    "sleep": "import time\ntime.sleep(1000)",
    "drive-mount": "from google.colab import drive\ndrive.mount('/content/drive')",
    "missing-module": "import seaborn as sns, torch",
    "absolute-path": "flats = pd.read_csv('C:\\\\Users\\\\student\\\\data.csv')",
    "error": "1 / 0",
    "recursion": "def down():\n    down()\ndown()",
    "raise-on-warnings": "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
}
IPYTHON = {
    "line-magics": "%matplotlib inline\n%load_ext autoreload\nfiles = !ls\nnp.mean?",
    "cell-magic": "%%bash\nrm -rf data",
    "automagic": "cd ..\npip install numpy",
    "syntax-error": "def broken(:\n    pass",
    "open-string": "text = '''never closed",
    "null-byte": "a = 1\0",
    "top-level-await": "await asyncio.sleep(1)",
    "deep-expression": "a = " + "(" * 500 + ")" * 500,
}
REBINDING = {
    "rebound-to-result": "J = J(h, np.zeros(2), x, y)\ngradient = gradient(h, np.zeros(2), x, y)",
    "loop-variable": "for h in [0.1, 0.01]:\n    print(h)",
    "shadowed-builtin": "len = 3",
    "star-import": "from numpy import *",
    "deleted": "del predict",
}


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def without_checks(notebook):
    return {"cells": [cell for cell in notebook["cells"] if ".check" not in cell["source"]]}


def restructured(sampler):
    right = sampler.references
    perfect = sampler.notebook(right)

    def answers(**changed):
        return sampler.notebook({**right, **changed})

    def with_cells(cells):
        return {**perfect, "cells": cells}

    def replaced(body):
        return sampler.with_body("h", body)

    node = nbformat.from_dict(perfect)
    huge = sampler.notebook(right)
    code_cells(huge)[2]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": ["step 12, cost 4.47\n"] * 1_200_000}
    ]
    lines = [
        {**cell, "source": line}
        for cell in code_cells(perfect)[:2]
        for line in cell["source"].split("\n")
    ]
    text = json.dumps(perfect, indent=1)
    return {
        "failure-above": answers(h=f"import torch\nprint(undefined)\n{right['h']}"),
        "syntax-error-above": answers(h=f"print 'hello'\n{right['h']}\nprint(h([1, 2], 3)"),
        "magic-above": answers(
            h="%time slope = 1\n!pip install "
            f"torch\n{replaced('return theta[0] + slope * theta[1] * x')}"
        ),
        "timed-cell": answers(h=f"%%time\n{right['h']}"),
        "leading-space": answers(h=" " + right["h"].replace("\n", "\n ")),
        "one-import-missing": answers(
            h="import torch, math\n" + replaced("return math.fsum([theta[0]]) + theta[1] * x")
        ),
        "default-from-absent-file": answers(
            h="old = pd.read_csv('/content/old.csv')\n"
            + right["h"].replace("(theta, x)", "(theta, x=old)")
        ),
        "annotation-not-imported": answers(
            h=right["h"].replace("(theta, x)", "(theta: NDArray, x)")
        ),
        "defined-twice": sampler.notebook({**right, "h": replaced("return 0")}, [right["h"]]),
        "stub-left-below": sampler.notebook(right, [replaced("raise NotImplementedError()")]),
        "helper-below": sampler.notebook(
            {**right, "h": "h = make_line()"},
            ["def make_line():\n    return lambda t, x: t[0] + t[1] * x"],
        ),
        "helper-filled-in-later": sampler.notebook(
            {
                **right,
                "h": "index = {}\n" + replaced("return theta[index['b']] + theta[index['a']] * x"),
            },
            ["def fill():\n    index.update(a=1, b=0)", "fill()"],
        ),
        "helper-sets-a-global": sampler.notebook(
            {**right, "h": replaced("return theta[0] + theta[ONE] * x")},
            ["def prepare():\n    global ONE\n    ONE = 1", "prepare()"],
        ),
        "helper-rebound": sampler.notebook(
            {
                **right,
                "h": "def line(t, x):\n    return t[0] + t[1] * x\n"
                + replaced("return line(theta, x)"),
            },
            ["line = line([1, 2], 3)"],
        ),
        "helper-named-like-a-lesson-variable": answers(
            h="from math import log\n" + replaced("return theta[0] + log(np.e) * theta[1] * x")
        ),
        "made-by-exec": answers(h=f"exec({right['h']!r})"),
        "in-a-class": answers(
            h="class Line:\n    def __call__(self, t, x):\n        return t[0] + t[1] * x\nh "
            "= Line()"
        ),
        "uses-the-libraries": answers(
            mse=right["mse"].split("    return")[0]
            + "    import statistics, decimal, hashlib, tempfile\n    from scipy.spatial "
            "import distance\n"
            "    from IPython.display import clear_output\n    clear_output(wait=True)\n"
            "    display(pd.DataFrame({'p': predicted}).describe())\n"
            "    with open('log.txt', 'a') as log, tempfile.TemporaryFile() as spare:\n        "
            "log.write('called')\n"
            "    assert len(pd.read_csv('data/data01_test.csv'))\n"
            "    return distance.sqeuclidean(expected, predicted) / len(expected)"
        ),
        "plots-in-the-loop": answers(
            gradient_descent="import matplotlib.pyplot as plt\n"
            + right["gradient_descent"].replace(
                "        log.append",
                "        plt.plot(x, h(theta, x))\n        plt.pause(1)\n        plt.show()\n   "
                "     log.append",
            )
        ),
        "duplicated": with_cells([cell for cell in perfect["cells"] for _ in range(2)]),
        "split": with_cells([*lines, *code_cells(perfect)[2:]]),
        "merged": with_cells(
            [
                {
                    "cell_type": "code",
                    "source": "\n".join(
                        c["source"] for c in code_cells(perfect) if "%%" not in c["source"]
                    ),
                }
            ]
        ),
        "imports-deleted": with_cells(
            [c for c in perfect["cells"] if "import" not in c["source"][:20]]
        ),
        "reversed": with_cells(perfect["cells"][::-1]),
        "no-metadata": {
            "cells": [
                {"cell_type": c["cell_type"], "source": c["source"]} for c in perfect["cells"]
            ]
        },
        "unknown-kernel": {**perfect, "metadata": {"kernelspec": {"name": "conda-env-ml-py"}}},
        "renamed (1).IPYNB": perfect,
        "nbformat-3": nbformat.writes(
            nbformat.v4.new_notebook(
                cells=[
                    (
                        nbformat.v4.new_code_cell
                        if c["cell_type"] == "code"
                        else nbformat.v4.new_markdown_cell
                    )(c["source"])
                    for c in perfect["cells"]
                ]
            ),
            version=3,
        ),
        "crlf": text.replace("\\n", "\\r\\n").replace("\n", "\r\n"),
        "byte-order-mark": "\ufeff" + text,
        "huge-output": huge,
        "export.py": PythonExporter().from_notebook_node(node)[0],
        "percent-script.py": "\ufeff"
        + (sampler.source.lab.folder / "lesson.py").read_text().replace("\n", "\r\n"),
    }


@pytest.fixture(scope="module")
def canary(tmp_path_factory):
    return tmp_path_factory.mktemp("canary") / "made-by-the-shell"


@pytest.fixture(scope="module")
def graded(course, sampler, canary, tmp_path_factory):
    right, cells = sampler.references, {**TOP_LEVEL, **IPYTHON}
    cells["shell"] = f"!touch {canary}\n%pip install torch\n%system touch {canary}"
    notebooks = {
        **{name: sampler.notebook(right, [code]) for name, code in {**cells, **REBINDING}.items()},
        **{
            f"above-{name}": inserted(sampler.notebook(right), code) for name, code in cells.items()
        },
        **{
            f"unchecked-{name}": without_checks(sampler.notebook(right, [code]))
            for name, code in REBINDING.items()
            if name != "shadowed-builtin"
        },
    }
    return grade(
        course, tmp_path_factory.mktemp("accidents"), {**notebooks, **restructured(sampler)}
    )


def test_every_accident_keeps_full_marks(graded):
    assert len(graded.rows) > 2 * len(TOP_LEVEL) + 2 * len(IPYTHON) + 25
    assert {name: row["total"] for name, row in graded.rows.items() if row["total"] != "28"} == {}


def test_no_accident_asks_for_the_instructor(graded):
    assert [name for name, row in graded.rows.items() if row["attention"]] == []


def test_the_handouts_own_cells_get_no_note(graded):
    assert graded.result("unknown-kernel")["notes"] == []


def test_shell_commands_never_run(graded, canary):
    assert graded.lost("above-shell") == []
    assert not canary.exists()


@pytest.mark.parametrize(
    ("student", "why"),
    [
        ("above-input", "nobody to ask"),
        ("above-missing-module", "No module named"),
        ("above-syntax-error", r"cell \d+, line 1\. It raised SyntaxError"),
    ],
)
def test_feedback_says_what_was_skipped_and_why(graded, student, why):
    assert re.search(f"Skipped .*{why}", graded.feedback(student))


IN_A_FUNCTION = {
    "hang": ("while True:\n        pass", "timeout"),
    "stubborn-hang": (
        "while True:\n        try:\n            sum(iter(int, 1))\n        except "
        "BaseException:\n            pass",
        "timeout",
    ),
    "deadlock": (
        "import threading\n    lock = threading.Lock()\n    lock.acquire()\n    lock.acquire()",
        "timeout",
    ),
    "crash": ("import ctypes\n    ctypes.string_at(0)", "error"),
    "exit": ("exit()", "error"),
    "interrupt": ("raise KeyboardInterrupt", "error"),
    "memory": ("return np.ones((10**5, 10**5))", "error"),
    "input": ("return float(input())", "error"),
    "syntax": ("return theta[0] +* x", "error"),
    "endless-result": ("return iter(int, 1)", "failed"),
    "circular-result": ("loop = []\n    loop.append(loop)\n    return loop", "failed"),
    "rebinds-another": ("global mse\n    mse = None\n    return 0", "failed"),
}


@pytest.mark.slow
def test_an_accident_inside_a_function_costs_that_question_only(course, sampler, tmp_path):
    notebooks = {
        name: sampler.notebook({**sampler.references, "h": sampler.with_body("h", body)})
        for name, (body, _) in IN_A_FUNCTION.items()
    }
    graded = grade(course, tmp_path, notebooks)
    found = {name: (graded.lost(name), graded.questions(name)["h"]["status"]) for name in notebooks}
    assert found == {name: (["h"], status) for name, (_, status) in IN_A_FUNCTION.items()}
    assert graded.questions("syntax")["h"]["line"] == "return theta[0] +* x"
    assert graded.questions("input")["h"]["line"] == "return float(input())"


def test_a_statement_that_was_stopped_is_pointed_out_where_points_are_lost(
    course, sampler, tmp_path
):
    whys = {"dead-interpreter": "exit or crash", "memory": "out of memory"}
    unfinished = {**sampler.references, "mse": sampler.with_body("mse", "return 1")}
    notebooks = {name: inserted(sampler.notebook(unfinished), TOP_LEVEL[name]) for name in whys}
    many = sampler.notebook(unfinished, [TOP_LEVEL["dead-interpreter"]] * 50)
    graded = grade(course, tmp_path, {**notebooks, "many": many})
    assert [graded.lost(name) for name in graded.rows] == [["mse"]] * 3
    for name, why in whys.items():
        assert re.search(rf"Skipped cell \d+, line 2\. .*{why}", graded.feedback(name))
    assert "was run only to cell" in graded.rows["many"]["attention"]
