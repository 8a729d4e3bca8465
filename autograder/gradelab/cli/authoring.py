"""The commands that make and prepare a course."""

from pathlib import Path

from gradelab.authoring.course import Course
from gradelab.errors import UserError
from gradelab.terminal import say, say_some

from .startup import prepare_for_labs
from .verifying import verify


def init(folder: Path) -> None:
    from gradelab.authoring.scaffold import copy_course

    copy_course(folder)
    say(
        f"Made a course in {folder}, with its own hidden seed. It holds the solutions: keep it "
        "private.",
        f"Next: cd {folder}, then `gradelab build`, and give students a folder from assignments/.",
    )


def new(root: Path, name: str) -> None:
    from gradelab.authoring.scaffold import start_lab

    folder = start_lab(Course.at(root), name)
    say(
        f"Made {folder}. Edit lesson.py and checks.py there.",
        f"Next: `gradelab verify {name}`, then `gradelab build {name}`.",
    )


def build(root: Path, prefixes: list[str]) -> None:
    labs = Course.at(root).labs(prefixes)
    prepare_for_labs()
    from gradelab.publish.build import build as build_lab

    for lab in labs:
        kept = [f"{path} is kept as {copy}" for path, copy in build_lab(lab)]
        say_some("Someone may have worked in these:", kept)
        say(
            f"Built {lab.name}: handout in {root / 'assignments' / lab.name}, private files in "
            f"{root / 'dist' / lab.name}"
        )


def import_lab(root: Path, notebook: Path, name: str, confined: bool) -> None:
    prepare_for_labs()
    from gradelab.importing.folder import import_notebook

    course = Course.at(root)
    imported = import_notebook(notebook, course, name)
    lab = course.lab(name)
    by_hand = sum(each.is_written for each in imported.questions)
    say(
        f"Made {lab.folder} from {imported.peer}'s {notebook.name}: "
        f"{len(imported.questions) - by_hand} tested question(s), and {by_hand} for a person to "
        f"mark, worth {sum(each.points for each in imported.questions):g} points."
    )
    say_some("Changed or not carried over:", imported.remarks, most=len(imported.remarks))
    say(
        "",
        "`grade` runs the tests unchanged, in the sandbox, beside the student's code. That "
        "protects your machine, your files and other students' grades. It does not stop code that "
        "is written to fool a test from doing so, as it could with the peer.",
        "",
    )
    try:
        verify(root, [name], 1, confined)
    except UserError as error:
        raise UserError(
            f"{error}\nThe lab is written. When that is mended, run `gradelab verify {name}`."
        ) from None
    say(f"Next: `gradelab build {name}`, or `gradelab grade {name} SUBMISSIONS -o DIR`.")


def export(root: Path, target: str, prefix: str, out: Path) -> None:
    lab = Course.at(root).lab(prefix)
    prepare_for_labs()
    from gradelab.publish.export.targets import export as export_lab

    say(*export_lab(target, lab, out))


def fetch(root: Path, source: str | None) -> None:
    from gradelab.authoring import datasets

    say_some("Put into data/:", datasets.fetch(Course.at(root).root / "data", source))
    say(
        "These files carry no licence: do not publish them, or a handout that holds them.",
        "Next: `gradelab build`, since every expected value is computed from the data.",
    )
