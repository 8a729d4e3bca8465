"""The real record, pages and uploads, in this process, behind a grader that costs nothing."""

import csv
import json
from itertools import count

from gradelab.classroom.record import Outline
from gradelab.classroom.records.classbook import ClassOptions
from gradelab.classroom.run import ClassRun
from gradelab.grade.results import Result, Scale
from gradelab.labcheck.result import QuestionResult
from gradelab.review import pages
from intake.layouts import LAB, as_folder, as_zip
from support import Graded

FILES = ("roster", "gradebook", "extensions", "overrides")
OVERRIDES = "student,question,score,reason\n"
PDF = b"%PDF-1.4"


def work(cost=4, gradient=6, note=""):
    """A notebook that earns these points. None is no answer, and text a written one."""
    return json.dumps({"cost": cost, "gradient": gradient, "note": note}).encode()


def question(name, answer, points):
    if isinstance(answer, str):
        return QuestionResult(name, 0, points, "unmarked", message="To be read.", code=answer)
    if answer is None:
        return QuestionResult(name, 0, points, "not_attempted")
    if answer >= points:
        return QuestionResult(name, points, points, "passed")
    finding = {"mistake_name": "A <slip>", "hint": "Mind the sign.", "code": f"x = '<b>{answer}'"}
    return QuestionResult(name, answer, points, "failed", f"slip-{answer}", "Wrong.", **finding)


class Interrupted(Exception):
    pass


class CheapLab:
    def __init__(self, folder, name=LAB):
        self.folder, self.out, self.name = folder, folder / "out", name
        self.points, self.settings = {"cost": 4, "gradient": 6}, {}
        self.graded, self._numbers, self.guide = 0, count(1), None

    @property
    def outline(self):
        scale = Scale(sum(self.points.values()), **self.settings)
        checks = {"checks": str((self.points, self.settings))}
        return Outline(self.name, "A <lab>", dict(self.points), scale, checks)

    def download(self, files):
        return as_zip(self.folder / f"download-{next(self._numbers)}" / "submissions.zip", files)

    def mail(self, name, content):
        return as_folder(self.folder / f"mail-{next(self._numbers)}", {name: content}) / name

    def grade(self, *inputs, student=None, received=None, stop_after=None, **options):
        """Takes a download as a dict of files, and an option's file as its content."""
        for name in options.keys() & FILES:
            if isinstance(content := options[name], str | bytes):
                data = content.encode() if isinstance(content, str) else content
                options[name] = as_folder(self.folder, {f"{name}.csv": data}) / f"{name}.csv"
        paths = [self.download(each) if isinstance(each, dict) else each for each in inputs]

        def grade_all(works, load):
            for done, name in enumerate(works):
                if done == stop_after:
                    raise Interrupted
                self.graded += 1
                yield self._result(name, load(name))

        with ClassRun.open(self.out, ClassOptions(**options), self.outline, self.guide) as self.run:
            if paths:
                self.run.add(paths, student, received)
            self.run.finish(pages, grade_all)
        return Graded(self.out, "\n".join([*self.run.notices, *self.run.messages, *self.run.steps]))

    def column(self, heading):
        return {name: row[heading] for name, row in Graded(self.out, "").rows.items()}

    @property
    def totals(self):
        return {name: float(each) if each else None for name, each in self.column("total").items()}

    @property
    def flagged(self):
        return {name: text for name, text in self.column("attention").items() if text}

    @property
    def upload(self):
        with (self.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def _result(self, name, files):
        (file, data), scale = files[0], self.outline.scale
        if not data.startswith(b"{"):
            why = f"{file} is a PDF."
            return Result(name, self.name, "ungradable", message=why, attention=[why])
        answers = json.loads(data)
        questions = [question(each, answers.get(each), most) for each, most in self.points.items()]
        score = scale.score(sum(each.score for each in questions))
        return Result(name, self.name, "graded", scale.max_score, score, questions, file=file)
