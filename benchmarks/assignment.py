"""A scikit-learn assignment in nbgrader's own format, and students' answers to it."""

import json
import random
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from classes import BLANK_RATE, TIDY, Notebook
from nbformat import v4

NAME = "classifiers"

_SETUP = """\
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = load_breast_cancer(return_X_y=True)
print(X.shape)"""

_PICTURE = """\
plt.scatter(X[:, 0], X[:, 1], c=y, s=8)
plt.xlabel("mean radius")
plt.ylabel("mean texture")
plt.show()"""


@dataclass(frozen=True)
class Task:
    name: str
    prompt: str
    rights: list[str]
    wrong: str
    public: str
    hidden: str


_SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, {}, random_state=0)"
_KNN = """\
from sklearn.neighbors import KNeighborsClassifier

means = {{}}
for k in (1, 5, 15):
    knn = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
    means[k] = cross_val_score(knn, X_train, y_train, cv=3).mean()
best_k = {}(means, key=means.get)"""
_FOREST = """\
from sklearn.ensemble import RandomForestClassifier

forest = RandomForestClassifier({}, random_state=0).fit(X_train, y_train)"""

TASKS = [
    Task(
        "split",
        "Keep a stratified quarter of the rows for testing, with `random_state=0`.",
        [_SPLIT.format(f"{each}, stratify=y") for each in ("test_size=0.25", "train_size=0.75")],
        _SPLIT.format("test_size=0.25"),
        "assert len(X_test) == len(y_test) == 143",
        "assert y_test.sum() == 90 and y_test[:5].tolist() == y[held_out][:5].tolist()",
    ),
    Task(
        "model",
        "Fit `model`: a pipeline of a scaler and a logistic regression.",
        [
            "model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)",
            "model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))\n"
            "model.fit(X_train, y_train)",
        ],
        "model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)",
        "assert model.score(X_test, y_test) > 0.9",
        "assert model[0].n_samples_seen_ == len(X_train)",
    ),
    Task(
        "recall",
        "Write `recall(truth, predicted)` for the class 1.",
        [
            "def recall(truth, predicted):\n    return np.mean(predicted[truth == 1])",
            "def recall(truth, predicted):\n    counts = confusion_matrix(truth, predicted)\n"
            "    return counts[1, 1] / counts[1].sum()",
        ],
        "def recall(truth, predicted):\n    return np.mean(truth[predicted == 1])",
        "assert recall(np.array([1, 1, 0]), np.array([1, 0, 1])) == 0.5",
        "assert recall(np.array([1, 1, 1, 1, 0]), np.array([1, 0, 0, 0, 0])) == 0.25",
    ),
    Task(
        "neighbours",
        "Of 1, 5 and 15 neighbours, find `best_k` by 3-fold cross-validation. Keep the `means`.",
        [_KNN.format("max")],
        _KNN.format("min"),
        "assert best_k in (1, 5, 15)",
        "assert means[best_k] == max(means.values()) > 0.9",
    ),
    Task(
        "forest",
        "Fit `forest`: 30 trees of depth 4 at most, with `random_state=0`.",
        [_FOREST.format("30, max_depth=4"), _FOREST.format("n_estimators=30, max_depth=4")],
        _FOREST.format("30"),
        "assert forest.score(X_test, y_test) > 0.9",
        "assert len(forest.estimators_) == 30 and forest.max_depth == 4",
    ),
]
_HELD_OUT = "held_out = train_test_split(np.arange(len(y)), stratify=y, random_state=0)[1]\n"


def write_source(course: Path, copies: int = 1) -> Path:
    """Into an nbgrader course. More `copies` of the tasks make a longer notebook."""
    cells = [v4.new_markdown_cell("# Three classifiers"), v4.new_code_cell(_SETUP)]
    cells.append(v4.new_code_cell(_PICTURE))
    for copy in range(copies):
        for task in TASKS:
            label = task.name + f"_{copy}" * bool(copy)
            hidden = _HELD_OUT * ("held_out" in task.hidden) + task.hidden
            answer = f"### BEGIN SOLUTION\n{task.rights[0]}\n### END SOLUTION"
            tests = f"{task.public}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
            cells += [
                v4.new_markdown_cell(f"## {label}\n\n{textwrap.fill(task.prompt)}"),
                v4.new_code_cell(answer, metadata=_marks(label, solution=True)),
                v4.new_code_cell(
                    tests, metadata=_marks(f"test-{label}", grade=True, locked=True, points=2)
                ),
            ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (path := course / "source" / NAME / f"{NAME}.ipynb").parent.mkdir(parents=True)
    nbformat.write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def notebooks(handout: Path, size: int, seed: int) -> Iterator[tuple[str, Notebook]]:
    blank, tasks = handout.read_bytes(), {task.name: task for task in TASKS}
    for number in range(size):
        student, rng = f"student-{number:04}", random.Random(f"{seed}/{number}")
        notebook = json.loads(blank)
        for cell in notebook["cells"]:
            task = tasks.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
            if task and (luck := rng.random()) > BLANK_RATE:
                code = task.wrong if luck > 1 - TIDY.mistake_rate else rng.choice(task.rights)
                cell["source"] = f"author = {student!r}\n{code}"
        yield student, notebook


def _marks(label: str, **kind: float) -> dict[str, object]:
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return {"nbgrader": {"schema_version": 3, "grade_id": label, **plain, **kind}}
