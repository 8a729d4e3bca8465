"""An autograder zip for Gradescope."""

from dataclasses import replace
from pathlib import Path

from gradelab.authoring.source import LabSource
from gradelab.files import zip_bytes

from .bundle import grader_files
from .package import Package, asset


def package(source: LabSource, out: Path) -> Package:
    spec, lab = source.spec(), source.lab.name
    name = f"{lab}-gradescope.zip"
    files = {
        # Without show_hidden, a result also holds what the public cases alone say.
        **grader_files(source, replace(spec, show_hidden=False), "gradescope"),
        "visibility.txt": "after_published" if spec.show_hidden else "hidden",
        "setup.sh": asset("setup.sh"),
        "run_autograder": asset("run_autograder"),
    }
    written = [each for each in spec.key.questions if each.kind == "written"]
    worth = spec.scale.max_score / spec.scale.points
    automatic = spec.scale.max_score - worth * sum(each.points for each in written)
    by_hand = ", ".join(f"{each.name} ({worth * each.points:g})" for each in written)
    return Package(
        {name: zip_bytes(files)},
        [
            f"Create a programming assignment worth {automatic:g} points.",
            *[f"Enable manual grading, and add to its outline: {by_hand}."] * bool(written),
            f"Upload {out / name} under Configure Autograder.",
            f"Run `gradelab build {lab}`, and give students assignments/{lab}.",
            f"Try dist/{lab}/solution.ipynb under Test Autograder.",
        ],
        ["The zip holds the solutions and the hidden cases: keep it private."],
    )
