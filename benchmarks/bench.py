"""What the benchmark's rows share: a course, its generated classes, and the figures so far."""

import shutil
import sys
import tempfile
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import assignment
import peers
from classes import Cohort, Habits, write_class
from timing import Command, seconds

from gradelab.authoring.course import Course, LabFolder
from gradelab.authoring.scaffold import copy_course


class Bench:
    def __init__(self, folder: Path, prefixes: list[str], sample: int, seed: int) -> None:
        self.root, self.sample, self.seed = folder / "course", sample, seed
        copy_course(self.root)
        self.labs = Course.at(self.root).labs(prefixes)
        self.targets: list[tuple[str, str, str]] = []  # work, target, what was measured
        self.by_lab: dict[str, dict[str, float]] = defaultdict(dict)  # seconds
        self.by_size: list[tuple[str, str, str]] = []  # work, on a small input, on a large one
        self._cohorts: dict[str, Cohort] = {}
        self._classes: dict[tuple[str, Habits, int], Path] = {}

    def new_folder(self) -> Path:
        """It does not exist yet."""
        return Path(tempfile.mkdtemp(dir=self.root.parent), "new")

    def gradelab(self, *arguments: str | Path) -> float:
        return seconds(["gradelab", *arguments], self.root)

    def grading(self, lab: str, *arguments: str | Path) -> Command:
        """With no earlier results. They are left in `out`."""
        shutil.rmtree(self.out, ignore_errors=True)
        return ["gradelab", "grade", lab, *arguments, "-o", self.out]

    def grade(self, lab: str, *arguments: str | Path) -> float:
        return seconds(self.grading(lab, *arguments), self.root)

    @property
    def out(self) -> Path:
        return self.root.parent / "out"

    def note(self, work: str, lab: LabFolder, time: float) -> float:
        print(f"{lab.name}  {work}: {time:.2f} s", file=sys.stderr)
        self.by_lab[work][lab.name] = time
        return time

    def cohort(self, lab: LabFolder) -> Cohort:
        if lab.name not in self._cohorts:
            self.gradelab("build", lab.name)
            self._cohorts[lab.name] = Cohort(lab, self.seed)
        return self._cohorts[lab.name]

    def class_of(self, lab: LabFolder, habits: Habits, size: int) -> Path:
        if (key := (lab.name, habits, size)) not in self._classes:
            notebooks = self.cohort(lab).notebooks(lab.handout / f"{lab.name}.ipynb", size, habits)
            self._classes[key] = write_class(self.new_folder(), notebooks)
        return self._classes[key]

    def nbgrader_course(self, lab: LabFolder) -> Path:
        if not (course := self.root.parent / "nbgrader" / lab.name).exists():
            self.gradelab("export", "nbgrader", lab.name, "-o", course)
        return course

    @cached_property
    def imported(self) -> tuple[Path, Path]:
        """The scikit-learn assignment's nbgrader course and handout, once it is a lab here too."""
        self.gradelab(
            "import", assignment.write_source(course := self.new_folder()), assignment.NAME
        )
        self.gradelab("build", assignment.NAME)
        return course, peers.release(course, assignment.NAME)
