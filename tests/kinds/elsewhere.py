"""Running the peers and the platform bundles on a lab of any kind."""

import json
import os
import sys
import zipfile
from collections import Counter

from nbgrader.api import Gradebook

from gradelab.publish.export.targets import export
from support import BIN, run, write_class

WITH_KERNEL = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}


def otter_scores(autograder, notebook, folder):
    folder.mkdir()
    run("run", "-a", autograder, "-o", folder, notebook, command=[BIN / "otter"], cwd=folder)
    tests = json.loads((folder / "results.json").read_text())["tests"]
    return {each["name"]: each["score"] for each in tests if "score" in each}


def nbgrader(folder, *arguments):
    return run(*arguments, command=[BIN / "nbgrader"], cwd=folder, env=WITH_KERNEL)


def nbgrader_grades(folder, assignment, student, notebook):
    """By cell: the automatic score, which is None where it waits for a person, and the most."""
    with Gradebook(f"sqlite:///{folder}/gradebook.db", "gradelab") as book:
        grades = book.find_submission_notebook(notebook, assignment, student).grades
        return {each.name: (each.auto_score, each.max_score) for each in grades}


def through_nbgrader(lab, fill_in, folder):
    """Exports, releases, and grades the released notebook as `fill_in` leaves it."""
    export("nbgrader", lab, folder)
    nbgrader(folder, "generate_assignment", lab.name)
    name = f"{lab.name}/{lab.name}.ipynb"
    released = (folder / "release" / name).read_text()
    write_class(folder / "submitted", {f"student-001/{name}": fill_in(json.loads(released))})
    nbgrader(folder, "autograde", lab.name)
    scores, waiting = Counter(), {}
    for cell, (score, most) in nbgrader_grades(folder, lab.name, "student-001", lab.name).items():
        part, _, question = cell.partition("-")
        if part == "answer":
            waiting[question] = most
        elif most:
            scores[question] += score
    return released, dict(scores), waiting


def through_gradescope(lab, notebook, folder):
    steps = export("gradescope", lab, folder)
    with zipfile.ZipFile(folder / f"{lab.name}-gradescope.zip") as archive:
        archive.extractall(folder / "source")
    write_class(folder / "submission", {lab.name: notebook})
    run(command=[sys.executable, "-I", folder / "source/grade.py"], cwd=folder)
    return steps, json.loads((folder / "results/results.json").read_text())


def through_a_push(lab, notebook, folder):
    """Classroom 50's result and its text, and the key that students can read."""
    export("classroom50", lab, folder)
    bundle, checkout = folder / "autograders" / lab.name, folder / "template"
    write_class(checkout, {lab.name: notebook})
    run(command=[sys.executable, "-I", bundle / "grade.py"], cwd=checkout)
    return (
        json.loads((checkout / "result.json").read_text()),
        (checkout / "release-body.md").read_text(),
        (bundle / "spec.json").read_text(),
    )


def answered(notebook, answers):
    for cell in notebook["cells"]:
        about = cell["metadata"].get("gradelab", {})
        if about.get("role") == "answer":
            cell["source"] = answers.get(about["question"], cell["source"])
    return notebook
