"""`gradelab grade`."""

import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from gradelab.authoring.course import LabFolder
from gradelab.authoring.shipped import corrections_waiting
from gradelab.classroom.record import Outline
from gradelab.classroom.records.classbook import ClassOptions
from gradelab.classroom.run import ClassRun
from gradelab.errors import GraderFault, UserError
from gradelab.grade.guide import Guide
from gradelab.grade.pool import LocalWorkers, Workers, grade_all
from gradelab.grade.results import Result
from gradelab.notebook.choice import NamedFiles
from gradelab.processes import usable_cores
from gradelab.publish.stored_spec import current_spec
from gradelab.review import pages
from gradelab.review.grades import number
from gradelab.sandbox.environments import described, lab_environment
from gradelab.sandbox.messages import SandboxPolicy
from gradelab.terminal import say, say_some

from .startup import prepare_for_labs


@dataclass
class WorkerOptions:
    workers: int | None = None
    scheduler: str | None = None
    confined: bool = True


def grade(
    lab: LabFolder,
    paths: list[Path],
    out: Path,
    options: ClassOptions,
    worker_options: WorkerOptions,
    student: str | None = None,
    received: str | None = None,
) -> None:
    if sys.platform == "win32":
        raise UserError(
            "Grading needs a sandbox, which Windows lacks. Use WSL: run `wsl --install` in "
            "PowerShell and restart. Then, in Ubuntu, install gradelab into a virtual environment "
            "under ~ and repeat this command; your files are under /mnt/c. "
            "docs/installing.md has the steps."
        )
    _check_paths(paths, out, is_about_a_file=bool(student or received))
    prepare_for_labs()  # one that has changed is loaded again
    started, spec = time.monotonic(), current_spec(lab)
    fingerprint = {
        **spec.fingerprint,
        "environment": described(lab_environment(spec.requirements).versions),
    }
    if not worker_options.confined:  # so that a run in the sandbox trusts none of these results
        fingerprint["sandbox"] = "off"
    guide, spec = spec.guide, replace(spec, fingerprint=fingerprint, guide=Guide())

    def start_workers(jobs: int) -> Workers:
        if worker_options.scheduler:
            from gradelab.grade.cluster import ClusterWorkers

            return ClusterWorkers(
                worker_options.scheduler, spec, SandboxPolicy(worker_options.confined)
            )
        secrets = tuple(str(each.resolve()) for each in (lab.course.root, out, *paths))
        count = min(jobs, worker_options.workers or usable_cores())
        return LocalWorkers(spec, SandboxPolicy(worker_options.confined, secrets=secrets), count)

    def grade_these(works: list[str], load: Callable[[str], NamedFiles]) -> Iterator[Result]:
        workers = started_workers.enter_context(closing(start_workers(len(works))))
        yield from _with_progress(grade_all(spec, works, load, workers), len(works))

    with (
        ClassRun.open(out, options, Outline.of(spec), guide) as run,
        ExitStack() as started_workers,
    ):
        if paths:
            run.add(paths, student, received)
        run.finish(pages, grade_these)
    summary = run.summary
    unchanged = len(summary.rows) - len(run.regraded)
    say(
        f"{spec.key.lab}: graded {summary.graded} of {len(summary.rows)} submissions in "
        f"{time.monotonic() - started:.1f} s"
        + (f" ({unchanged} did not need running)." if unchanged else ".")
    )
    print_summary(run)
    if waiting := corrections_waiting(lab):
        say("", waiting)
    if faults := sum(row.status == "grader_fault" for row in summary.rows):
        raise GraderFault(
            f"{faults} submission(s) met a fault of the grader or the machine. Run the "
            "command again."
        )


def _check_paths(paths: Sequence[Path], out: Path, is_about_a_file: bool) -> None:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist. Check the path.")
        if path.resolve() == out.resolve():
            raise UserError(f"{out} holds the submissions. Choose another folder with -o.")
    if not paths and is_about_a_file:
        raise UserError("--student and --received are about one submission. Name its file.")
    if not paths and not out.is_dir():
        raise UserError(f"{out} holds no submissions yet. Name some to grade.")


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Grading", total, console=Console(stderr=True), transient=True)


def print_summary(run: ClassRun) -> None:
    summary, out = run.summary, run.folder.path
    if summary.scores:
        maximum, so_far = summary.outline.scale.max_score, ", so far" * bool(summary.waiting)
        say(f"Mean {summary.mean:g}, median {summary.median:g}, of {maximum:g}{so_far}.")
    say(*filter(None, [pages.scale_note(summary.outline.scale)]), *run.notices, *run.messages)
    mistakes = [
        f"{len(each.rows):3}  {each.question}: {example.mistake_name}"
        for each in summary.clusters(named=True)[:5]
        if (example := summary.example(each))
    ]
    say_some("Commonest mistakes:", mistakes)
    print_changes(run)
    say_some(
        "For you to look at:",
        [f"{row.student}: {' '.join(row.concerns)}" for row in summary.needing_attention],
    )
    alike = [f"{each.student} and {each.other}: {each.evidence}" for each in summary.similar]
    say_some("Alike, which changes no score (see similar.csv):", alike, most=5)
    say_some("No submission:", [each.label for each in summary.missing])
    say_some("Not on the roster:", summary.unknown)
    say("", f"Grades:    {out / 'grades.csv'}", f"Report:    {(out / 'report.html').resolve()}")
    if summary.waiting or summary.needing_attention or summary.similar:
        say(f"To mark:   gradelab mark {shlex.quote(str(out))}")
    print_steps(run.steps)


def print_changes(run: ClassRun) -> None:
    moves = [
        f"{each.student}: {number(each.before) or 'no score'} → "
        f"{number(each.after) or 'no score'} ({each.why})"
        for each in run.moves
    ]
    say_some("Scores that moved:", moves, most=len(moves))


def print_steps(steps: Sequence[str]) -> None:
    say_some("To upload:", [f"{at}. {step}" for at, step in enumerate(steps, 1)])
