"""The rows that have a peer: classes, `build` and `verify`."""

import json
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import assignment
import peers
from bench import Bench
from classes import MESSY, TIDY, Habits, write_class
from timing import CORES

from gradelab.authoring.course import LabFolder

CLASS = 200


def tidy(bench: Bench) -> None:
    ratios = _listed(_class_ratio(bench, lab, TIDY) for lab in bench.labs)
    work = f"a tidy class of {CLASS}, on every lab"
    bench.targets.append((work, "at least 60× the faster peer", ratios))


def messy(bench: Bench) -> None:
    ratios = _listed(_class_ratio(bench, lab, MESSY) for lab in bench.labs)
    bench.targets.append((f"a messy class of {CLASS}", "at least 20×", ratios))


def _class_ratio(bench: Bench, lab: LabFolder, habits: Habits) -> float:
    handed_in, work = bench.class_of(lab, habits, CLASS), f"A {habits.name} class"
    ours = bench.note(f"{work}: gradelab", lab, bench.grade(lab.name, handed_in))
    course = bench.nbgrader_course(lab)
    sample = bench.cohort(lab).notebooks(peers.release(course, lab.name), bench.sample, habits)
    times = {"nbgrader autograde": peers.nbgrader(course, lab.name, sample, bench.new_folder())}
    if habits is TIDY:  # enough to show that it is the slower peer, by far
        few = sorted(handed_in.iterdir())[:CORES]
        times["otter run"] = peers.otter(lab, few, bench.new_folder())
    for peer, each in times.items():
        _assert_same_scores(bench.out, each.scores)
        bench.note(f"{work}: `{peer}`", lab, each.for_class(CLASS))
    return min(each.for_class(CLASS) for each in times.values()) / ours


def _assert_same_scores(out: Path, theirs: peers.Scores) -> None:
    for student, scores in theirs.items():
        for question in json.loads((out / "results" / f"{student}.json").read_bytes())["questions"]:
            score = scores[question["name"]]
            # The peers have no solution to stand in for a wrong function that another calls.
            is_helped = question["helped"] and score < question["score"]
            assert score == question["score"] or is_helped, (student, score, question)


def imported(bench: Bench) -> None:
    course, handout = bench.imported
    students = partial(assignment.notebooks, handout, seed=bench.seed)
    ours = bench.grade(assignment.NAME, write_class(bench.new_folder(), students(CLASS)))
    peer = peers.nbgrader(course, assignment.NAME, students(bench.sample), bench.new_folder())
    _assert_same_scores(bench.out, peer.scores)
    theirs = peer.for_class(CLASS)
    bench.targets.append(
        (
            "an imported scikit-learn assignment, against nbgrader, which it came from",
            "at least 10×",
            f"{theirs / ours:.0f}× ({ours:.1f} s against {theirs:.0f} s)",
        )
    )


def authoring(bench: Bench) -> None:
    def from_cold(command: str, lab: LabFolder) -> float:
        for built in (lab.dist, lab.handout):
            shutil.rmtree(built, ignore_errors=True)
        return bench.gradelab(command, lab.name)

    ratios: dict[str, list[float]] = {"verify": [], "build": []}
    for lab in bench.labs:
        ours = {each: bench.note(f"`{each}`", lab, from_cold(each, lab)) for each in ratios}
        theirs = bench.note("`otter assign`", lab, peers.otter_assign(lab, bench.new_folder()))
        for command, time in ours.items():
            ratios[command].append(theirs / time)
    for command, each in sorted(ratios.items()):
        target = "twice as fast as `otter assign`"
        bench.targets.append((f"`{command}`, from cold", target, _listed(each, decimals=1)))


def _listed(ratios: Iterable[float], decimals: int = 0) -> str:
    return ", ".join(f"{each:.{decimals}f}×" for each in ratios)
