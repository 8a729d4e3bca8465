"""Whole terms, played in any order, against a plain model of what each grade should be."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gradelab.classroom.folder import OutputFolder
from gradelab.cli.attempts import Change, attempts
from intake import layouts
from records import exports
from records.cheap import OVERRIDES, PDF, CheapLab, Interrupted, work
from support import Graded

CLASS = [f"student-00{n}" for n in range(1, 4)]
DUE = datetime(2027, 1, 3, 0, 0)
POLICY = {"due": f"{DUE}", "timezone": "UTC", "late_penalty": 10}
BLANK = dict.fromkeys(CLASS, "")
EXPORTS = {
    "canvas": exports.canvas_export,
    "moodle": exports.moodle_worksheet,
    "blackboard": exports.blackboard_export,
    "brightspace": exports.brightspace_export,
}
EXAMPLES = int(os.environ.get("TERMS", 20))  # per platform

students = st.sampled_from(CLASS)
answers = st.none() | st.tuples(st.integers(0, 4), st.sampled_from([0, 3, 6, "written"]))
# After how many of its writes a command is killed, if it is.
kills = st.none() | st.integers(0, 14)


@dataclass
class Sent:
    answers: tuple | None  # None is a PDF
    time: datetime | None
    data: bytes
    overrides: dict = field(default_factory=dict)
    is_removed: bool = False


class Term(RuleBasedStateMachine):
    platform = ""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.lab, self.clock, self.numbers = CheapLab(self.folder / "term"), DUE, count(1)
        self.clock -= timedelta(days=1)
        self.sent = {each: [] for each in CLASS}
        self.on_platform, self.times = {each: {} for each in CLASS}, {}
        self.paper, self.extensions = {}, {}
        self.rows = []  # of overrides.csv: (student, question, score, the attempt in view)
        self.commands = []  # every one that brought files

    def teardown(self):
        try:
            self.the_outcome_is_that_of_one_go()
        finally:
            shutil.rmtree(self.folder)

    # What happens in a term

    @initialize(first=answers)
    def first_download(self, first):
        self.download({CLASS[0]: first}, None)

    @rule(new=st.dictionaries(students, answers), kill=kills)
    def download(self, new, kill):
        for student, each in new.items():
            sent = self.send(student, each, has_time=self.platform != "canvas")
            keeps_all = self.platform in ("blackboard", "brightspace")
            earlier = self.on_platform[student] if keeps_all else {}
            self.on_platform[student] = earlier | self.as_uploaded(student, sent.data)
            self.times[student] = f"{self.clock:%A, %d %B %Y, %I:%M %p}"
        files = {name: data for own in self.on_platform.values() for name, data in own.items()}
        export = EXPORTS[self.platform](BLANK, *[dict(self.times)] * (self.platform == "moodle"))
        self.bring([self.lab.download(files)], kill, gradebook=export)

    @rule(student=students, sent=answers, named=st.booleans(), kill=kills)
    def mail(self, student, sent, named, kill):
        data = self.send(student, sent).data
        path = self.lab.mail(f"{layouts.email(student)}.ipynb.json" if named else "lab.ipynb", data)
        self.bring([path], kill, received=f"{self.clock}", student=None if named else student)

    @rule(data=st.data(), kill=kills)
    def an_old_download_again(self, data, kill):
        paths, options = data.draw(st.sampled_from(self.commands))
        is_mail = "received" in options
        if not (is_mail and any(e.is_removed for own in self.sent.values() for e in own)):
            self.command(paths, kill, **options if is_mail else {})

    @rule(student=students, question=st.sampled_from(["cost", "gradient", "total"]), kill=kills)
    def override(self, student, question, kill):
        seen, score = self.counting(student), 1 + next(self.numbers) / 100
        decided = seen.overrides if seen else self.paper.setdefault(student, {})
        if question not in decided and (question == "total" or (seen and seen.answers)):
            decided[question] = score
            self.rows.append((student, question, score, seen))
            rows = "".join(f"{who},{what},{points},Why\n" for who, what, points, _ in self.rows)
            (self.lab.out / "overrides.csv").write_text(OVERRIDES + rows)
            if kill is None or not seen:
                self.command([], kill)
            else:
                # The row is first seen together with a resubmission.
                self.download({student: (4, 6)}, kill)

    @rule(student=students, days=st.integers(1, 3), kill=kills)
    def extend(self, student, days, kill):
        self.extensions[student] = days
        self.command([], kill, extensions=self.extensions_file())

    @rule(points=st.sampled_from([3, 6, 8]), kill=kills)
    def change_the_checks(self, points, kill):
        self.lab.points["gradient"] = points
        self.command([], kill)

    @precondition(lambda self: any(map(self.kept, CLASS)))
    @rule(data=st.data())
    def take_out(self, data):
        student = data.draw(st.sampled_from([each for each in CLASS if self.kept(each)]))
        sent = data.draw(st.sampled_from(self.kept(student)))
        sent.is_removed = True
        attempts(self.lab.out, self.id_of(sent), None, Change(remove=True))

    # What must hold

    @invariant()
    def everyone_has_one_row_with_the_right_grade(self):
        rows = Graded(self.lab.out, "").rows.values()
        found = [(layouts.number(row["name"]), row["total"], row["status"]) for row in rows]
        expected = {
            layouts.number(each): self.grade_of(each)
            for each in CLASS
            if self.kept(each) or self.paper.get(each)
        }
        assert sorted(number for number, *_ in found) == list(expected)
        for number, total, status in found:
            score, is_final = expected[number]
            assert (float(total) if total else None) == pytest.approx(score, abs=1e-4)
            assert (status != "unmarked") == is_final
        uploaded = [row for row in self.lab.upload if "Points Possible" not in str(row)]
        assert len(uploaded) == sum(e is not None and final for e, final in expected.values())

    def the_outcome_is_that_of_one_go(self):
        """All files go into a new folder before any is graded; then come the decisions."""
        fresh = CheapLab(self.folder / "one-go")
        fresh.points = self.lab.points
        for paths, options in self.commands:
            with suppress(Interrupted):
                fresh.grade(*paths, stop_after=0, **options, **POLICY)
        rows = "".join(
            f"{who},{what},{points},Why,{self.id_of(seen) if seen else 'none'}\n"
            for who, what, points, seen in self.rows
        )
        fresh.grade(
            overrides=f"{OVERRIDES[:-1]},attempt\n{rows}", extensions=self.extensions_file()
        )
        for sent in (each for own in self.sent.values() for each in own if each.is_removed):
            attempts(fresh.out, self.id_of(sent), None, Change(remove=True))
        for name in ("grades.csv", "gradebook.csv", "feedback.zip"):
            ours, theirs = self.lab.out / name, fresh.out / name
            assert ours.exists() == theirs.exists()
            assert not ours.exists() or ours.read_bytes() == theirs.read_bytes()

    # The model

    def kept(self, student):
        return [each for each in self.sent[student] if not each.is_removed]

    def counting(self, student):
        kept = self.kept(student)
        usable = [each for each in kept if each.answers or "total" in each.overrides]
        return usable[-1] if usable else kept[-1] if kept and not self.paper.get(student) else None

    def grade_of(self, student):
        """The score, and whether it is final."""
        sent = self.counting(student)
        decided = sent.overrides if sent else self.paper[student]
        if "total" in decided or not sent.answers:
            return decided.get("total"), True
        points = [
            decided.get(name, None if answer == "written" else min(answer, most))
            for (name, most), answer in zip(self.lab.points.items(), sent.answers, strict=True)
        ]
        due = DUE + timedelta(days=self.extensions.get(student, 0))
        days = max(0, -((due - sent.time) // timedelta(days=1))) if sent.time else 0
        penalty = days * sum(self.lab.points.values()) / 10
        return max(0, sum(each or 0 for each in points) - penalty), None not in points

    # The commands

    def send(self, student, answers, has_time=True):
        self.clock += timedelta(hours=7)
        note = str(next(self.numbers))
        data = work(*answers, note) if answers else PDF + note.encode()
        self.sent[student].append(sent := Sent(answers, self.clock if has_time else None, data))
        return sent

    def as_uploaded(self, student, data):
        arguments = {
            "canvas": {"first_file_id": 1000 * next(self.numbers)},
            "blackboard": {"time": f"{self.clock:%Y-%m-%d-%H-%M-%S}"},
            "brightspace": {"time": f"{self.clock:%b %d, %Y %I%M %p}"},
        }
        return getattr(layouts, self.platform)({student: data}, **arguments.get(self.platform, {}))

    def extensions_file(self):
        return "student,days\n" + "".join(f"{e},{days}\n" for e, days in self.extensions.items())

    def id_of(self, sent):
        folder = OutputFolder(self.lab.out)
        return next(e.id for e in folder.record().attempts if folder.files(e)[0][1] == sent.data)

    def bring(self, paths, kill, **options):
        self.commands.append((paths, options))
        self.command(paths, kill, **options)

    def command(self, paths, kill, **options):
        """A killed command is run again, as the manual says."""
        if kill is not None:
            write, writes = OutputFolder.write, count()

            def write_until_killed(*arguments):
                if next(writes) >= kill:
                    raise Interrupted
                write(*arguments)

            with pytest.MonkeyPatch.context() as patch, suppress(Interrupted):
                patch.setattr(OutputFolder, "write", write_until_killed)
                self.lab.grade(*paths, **options, **POLICY)
        self.lab.grade(*paths, **options, **POLICY)


@pytest.mark.parametrize("platform", EXPORTS)
def test_no_grade_is_lost_in_any_term(platform):
    machine = type("Term", (Term,), {"platform": platform})
    budget = settings(max_examples=EXAMPLES, stateful_step_count=15)
    run_state_machine_as_test(machine, settings=budget)
