"""The `gradelab` command. Each command imports what it needs, so that `--help` is instant."""

import gc
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gradelab.errors import GraderFault, UserError

app = typer.Typer(
    help="Auto-graded Python labs: build them, prove them sound, grade a class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
data_app = typer.Typer(help="The course's data sets.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(data_app, name="data")

CourseOption = Annotated[
    Path | None, Option(metavar="DIR", help="The course; by default this folder.")
]
LabArgument = Annotated[str, Argument(metavar="LAB", help="A lab's name, or any unique prefix.")]
LabsArgument = Annotated[list[str] | None, Argument(metavar="[LAB]...", help="By default, all.")]
Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="Where to write.")]
NoSandbox = Annotated[bool, Option("--no-sandbox", help="Only for notebooks that you trust.")]
RosterOption = Annotated[Path | None, Option(help="The class list, to see who is missing.")]
GradebookOption = Annotated[Path | None, Option(help="Your LMS's grade export, to fill in.")]
StudentOption = Annotated[str | None, Option(metavar="WHO", help="Whose work this is.")]
ReceivedOption = Annotated[str | None, Option(metavar="WHEN", help="When it arrived.")]


class Target(StrEnum):
    CLASSROOM50 = "classroom50"
    GITHUB_ACTIONS = "github-actions"
    GRADESCOPE = "gradescope"
    NBGRADER = "nbgrader"
    COLAB = "colab"


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"gradelab {version('gradelab')}")
        raise typer.Exit


@app.callback()
def _common(
    context: typer.Context,
    course: CourseOption = None,
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    context.obj = course


def _root(context: typer.Context, course: Path | None) -> Path:
    """`--course` may stand before the command or after it."""
    return course or context.obj or Path()


@app.command()
def demo(
    context: typer.Context,
    out: Out = Path("demo"),
    course: CourseOption = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Make a sample class, and grade it."""
    from gradelab.cli.startup import prepare_for_labs

    prepare_for_labs()
    from gradelab.cli import demo

    demo.demo(course or context.obj, out, confined=not no_sandbox)


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a private copy of the course, with a fresh hidden seed."""
    from gradelab.cli import authoring

    authoring.init(folder)


@app.command()
def update(context: typer.Context, course: CourseOption = None) -> None:
    """Bring the shipped files that you have not edited up to this version."""
    from gradelab.cli import updating

    updating.update(_root(context, course))


@app.command()
def new(
    context: typer.Context,
    lab: Annotated[str, Argument(metavar="LAB")],
    course: CourseOption = None,
) -> None:
    """Start a lab of your own, from a small working one."""
    from gradelab.cli import authoring

    authoring.new(_root(context, course), lab)


@app.command("import")
def import_lab(
    context: typer.Context,
    notebook: Annotated[Path, Argument(metavar="NOTEBOOK")],
    lab: Annotated[str, Argument(metavar="LAB")],
    course: CourseOption = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Make a lab from an Otter master or an nbgrader source notebook."""
    from gradelab.cli import authoring

    authoring.import_lab(_root(context, course), notebook, lab, confined=not no_sandbox)


@app.command()
def build(context: typer.Context, labs: LabsArgument = None, course: CourseOption = None) -> None:
    """Write the handouts to assignments/, and the private files to dist/."""
    from gradelab.cli import authoring

    authoring.build(_root(context, course), labs or [])


@app.command()
def verify(
    context: typer.Context,
    labs: LabsArgument = None,
    course: CourseOption = None,
    seeds: Annotated[
        int, Option(min=1, help="How many hidden seeds to try, the course's first.")
    ] = 1,
    watch: Annotated[bool, Option("--watch", help="Prove again after each edit.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Prove that the labs' checks are sound."""
    from gradelab.cli import verifying

    run = verifying.watch if watch else verifying.verify
    run(_root(context, course), labs or [], seeds, confined=not no_sandbox)


@app.command()
def grade(
    context: typer.Context,
    lab: LabArgument,
    out: Out,
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Notebooks, folders or LMS downloads to add."),
    ] = None,
    course: CourseOption = None,
    student: StudentOption = None,
    received: ReceivedOption = None,
    roster: RosterOption = None,
    gradebook: GradebookOption = None,
    column: Annotated[str | None, Option(help="The gradebook's column for this lab.")] = None,
    due: Annotated[
        str | None, Option(metavar="WHEN", help="Such as '2027-03-01 23:59 Europe/Warsaw'.")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="For times that name no zone.")
    ] = None,
    late_penalty: Annotated[
        float | None, Option(metavar="PERCENT", help="Of the maximum, per started day.")
    ] = None,
    extensions: Annotated[Path | None, Option(help="Students and their own due dates.")] = None,
    overrides: Annotated[Path | None, Option(help="Scores that you set, with reasons.")] = None,
    workers: Annotated[
        int | None, Option("--workers", "-j", min=1, help="By default, one per core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Add submissions to a lab's record, and grade what is new or changed."""
    from gradelab.authoring.course import Course
    from gradelab.classroom.records.classbook import ClassOptions
    from gradelab.cli import grading

    options = ClassOptions(
        roster=roster,
        gradebook=gradebook,
        column=column,
        due=due,
        timezone=timezone,
        late_penalty=late_penalty,
        extensions=extensions,
        overrides=overrides,
    )
    worker_options = grading.WorkerOptions(workers, scheduler, confined=not no_sandbox)
    found = Course.at(_root(context, course)).lab(lab)
    grading.grade(found, paths or [], out, options, worker_options, student, received)


@app.command()
def attempts(
    folder: Annotated[Path, Argument(metavar="DIR", help="An output folder of `grade`.")],
    who: Annotated[
        str | None, Argument(metavar="[WHICH]", help="A student, or an attempt's id.")
    ] = None,
    run: Annotated[int | None, Option(metavar="N", help="Those that this run added.")] = None,
    student: StudentOption = None,
    received: ReceivedOption = None,
    count: Annotated[bool, Option("--count", help="Make this attempt count.")] = False,
    remove: Annotated[bool, Option("--remove", help="Leave it out. Its files are kept.")] = False,
    undo: Annotated[bool, Option("--undo", help="Drop what you decided about it.")] = False,
) -> None:
    """List what was handed in, or say whose it is and which counts."""
    from gradelab.cli import attempts

    attempts.attempts(folder, who, run, attempts.Change(student, received, count, remove, undo))


@app.command()
def mark(
    folder: Annotated[Path, Argument(metavar="DIR", help="An output folder of `grade`.")],
    port: Annotated[int, Option(min=0, max=65535, help="By default, any free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Mark written answers, and look at what is flagged, in your browser."""
    from gradelab.cli import marking

    marking.mark(folder, port, open_browser=not no_browser)


@app.command()
def term(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Output folders of `grade`, earliest first.")
    ],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="Such as term.csv.")],
    weight: Annotated[
        list[str] | None, Option(metavar="LAB=N", help="One per lab; by default, its points.")
    ] = None,
    drop_lowest: Annotated[int, Option(metavar="N", min=0, help="Labs per student.")] = 0,
    roster: RosterOption = None,
    gradebook: GradebookOption = None,
    column: Annotated[str | None, Option(help="The gradebook's column for the total.")] = None,
) -> None:
    """Join several labs into one table, and see who is falling behind."""
    from gradelab.cli import term

    term.term(folders, out, weight or [], drop_lowest, roster, gradebook, column)


@app.command()
def export(
    context: typer.Context, target: Target, lab: LabArgument, out: Out, course: CourseOption = None
) -> None:
    """Package a lab for a teaching platform."""
    from gradelab.cli import authoring

    authoring.export(_root(context, course), target.value, lab, out)


@data_app.command()
def fetch(
    context: typer.Context,
    source: Annotated[
        str | None, Option("--from", metavar="DIR", help="A folder or an address that has them.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Put the original data sets into data/, in place of the stand-ins."""
    from gradelab.cli import authoring

    authoring.fetch(_root(context, course), source)


def main() -> None:
    # The libraries make millions of lasting objects, and every array here is tiny.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except (UserError, GraderFault, OSError) as error:
        from gradelab.labcheck.wording import printable

        cure = (
            " Fix that and run the command again; finished work is kept."
            if isinstance(error, OSError)
            else ""
        )
        print(printable(f"Error: {error}{'.' if cure else ''}{cure}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)
    finally:
        gc.freeze()  # or the last collections go through every library
