"""`gradelab demo`."""

from pathlib import Path

from gradelab.authoring.course import Course, LabFolder
from gradelab.authoring.scaffold import copy_course
from gradelab.authoring.source import LabSource
from gradelab.classroom.records.classbook import ClassOptions
from gradelab.files import write_tree
from gradelab.terminal import say
from gradelab.verify.demo import written
from gradelab.verify.sample import Sampler, as_files

from . import authoring, grading


def demo(root: Path | None, out: Path, confined: bool) -> None:
    def grade(lab: LabFolder, students: dict[str, str], folder: Path, about: str) -> None:
        write_tree(sample := folder / "sample-class", students)
        say(f"Generated {len(students)} students in {sample}, {about}.")
        grading.grade(lab, [sample], folder, ClassOptions(), options)

    own, options = out / "course", grading.WorkerOptions(confined=confined)
    if not own.exists():
        copy_course(own)
    root = root or (Path() if Path("solutions", "seed.txt").exists() else own)
    lab, *_ = Course.at(root).labs() or [Course.at(root).lab("")]
    authoring.build(root, [lab.name])
    grade(lab, Sampler(LabSource(lab)).demo_class(), out, "one of whom copied from another")
    say("")
    lab = written.add_lab(Course.at(own))
    students = as_files(written.written_class(LabSource(lab)))
    grade(lab, students, out / "written", "with written answers and plots for you to mark")
