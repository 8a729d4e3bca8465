"""Copies in generated classes. The comparison is real, and the verdicts come from the generator."""

import ast
import csv
import json
import os
import random
import re
from dataclasses import replace

import pytest

from course.fresh_answers import RIGHT, WRONG
from gradelab.classroom.similarity.traits import shape
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.publish.guide import guide_of
from intake import layouts
from records.cheap import CheapLab, work
from support import LAB_01, LABS, grade

SEEDS = int(os.environ.get("SEEDS", 1))


class Generated(CheapLab):
    def __init__(self, folder, sampler, seed=0):
        super().__init__(folder)
        self.sampler, self.guide, self.rng = sampler, guide_of(sampler.source), random.Random(seed)
        self.points, self.students = dict.fromkeys(sampler.rights, 1), {}
        self.foreseen = set(map(shape, self.guide.right_answers + self.guide.known_mistakes))

    def independent(self, wrong=0.15, taste=None):
        """By question, a mistake's id or None, and the code."""
        sampler, rng = self.sampler, self.rng
        return {
            name: rng.choice(sampler.mistakes[name])
            if rng.random() < wrong
            else (None, rng.choice(codes) if taste is None else codes[taste % (len(codes) - 1) + 1])
            for name, codes in sampler.rights.items()
        }

    def pairs(self):
        files = {}
        for student, answers in self.students.items():
            cells = [{"source": code} for _, code in answers.values()]
            notebook = {"cells": cells, "metadata": {"by": student, "answers": answers}}
            files[student] = json.dumps(notebook).encode()
        self.grade(layouts.loose(files))
        return listed(self.out)

    def _result(self, name, files):
        questions = [
            QuestionResult(
                each, 0 if slip else 1, 1, "failed" if slip else "passed", slip, code=code
            )
            for each, (slip, code) in json.loads(files[0][1])["metadata"]["answers"].items()
        ]
        return Result(name, self.name, "graded", 1, 0, questions, file=files[0][0])


def listed(out):
    with (out / "similar.csv").open(encoding="utf-8", newline="") as table:
        return {(row["student"], row["other"]): row["evidence"] for row in csv.DictReader(table)}


def disguised(code):
    """Other names, brackets, spacing and indentation, and no comments."""
    nodes = list(ast.walk(tree := ast.parse(code)))
    own = {e.id for e in nodes if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store)}
    own -= {each.arg for each in nodes if isinstance(each, ast.arg)}
    for each in nodes:
        if isinstance(each, ast.Name) and each.id in own:
            each.id = f"my_{each.id[::-1]}"
    lines = (re.sub("^ +", lambda e: e[0][::2], each) for each in ast.unparse(tree).split("\n"))
    return "\n\n".join(lines).replace(" * ", "*").replace(", ", ",")


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize(
    ("lab", "size", "is_foreseen"),
    [(LABS[0], 200, True), (LABS[1], 30, True), (LABS[-1], 80, True), (LABS[0], 100, False)],
)
def test_every_planted_copy_is_listed_and_nobody_else(
    lab, size, is_foreseen, seed, sampler_of, tmp_path
):
    cohort = Generated(tmp_path, sampler_of(lab), seed)
    if not is_foreseen:  # the class draws on sources that the author does not know
        cohort.guide = replace(cohort.guide, right_answers=[], known_mistakes=[])
    for number in range(size):
        taste = (
            number if number % 3 == 0 and is_foreseen else None
        )  # some keep to one style throughout
        cohort.students[f"student-{number:03}"] = cohort.independent(number % 4 / 7, taste)
    own = [(each[1], each[3].strip()) for each in (*WRONG, *RIGHT) if each[0] == lab]
    own = [each for each in own if shape(each[1]) not in cohort.foreseen]
    own = sorted(own, key=lambda each: -len(each[1]))[:3]
    for number, (question, code) in enumerate(own):
        original = cohort.students[f"student-{number:03}"]
        original[question] = None, code
        copy = {name: (slip, disguised(each)) for name, (slip, each) in original.items()}
        cohort.students[f"student-9{number:02}"] = copy
    assert set(cohort.pairs()) == {(f"student-{n:03}", f"student-9{n:02}") for n in range(3)}


def test_shared_comments_and_the_same_odd_mistakes_are_evidence(sampler, tmp_path):
    cohort = Generated(tmp_path, sampler)
    students = cohort.students = {f"student-{n:03}": cohort.independent() for n in range(100)}
    for each in students.values():  # in a real class, hardly anyone types the solution exactly
        each |= {name: (slip, f"{code}\n    pass") for name, (slip, code) in each.items()}
    said = "no idea why this needs the half, but the numbers came out wrong on Tuesday without it"
    for name, lead in (("student-001", "# "), ("student-002", "#   I have ")):
        students[name]["J"] = None, f"{students[name]['J'][1]}\n    {lead}{said.upper()}"
    for each in list(students.values())[40:80]:
        each["h"] = each["h"][0], f"{each['h'][1]}\n# {said[::-1]}"  # from the lecture's slides
    students["student-003"] = students["student-004"] = cohort.independent(wrong=1)
    students["student-005"] = {name: (None, each) for name, each in sampler.references.items()}
    found = cohort.pairs()
    assert "names and all" in found.pop(("student-005", "(the solution)"))
    assert set(found) == {("student-003", "student-004"), ("student-001", "student-002")}
    assert "rare mistake in h, J" in found["student-003", "student-004"]
    assert "words of comments" in found["student-001", "student-002"]


def test_a_group_is_no_copy_of_itself(tmp_path):
    lab = CheapLab(tmp_path)
    roster = "username,group\nstudent-001,Team A\nstudent-002,Team A\nstudent-003,Team B\n"
    essay = work(gradient="total = sum(each * each for each in values if each > 0) / len(values)")
    lab.grade(layouts.loose({"Team A": essay, "Team B": essay}), roster=roster)
    assert list(listed(lab.out)) == [("student-001", "student-003")]


def test_copies_are_found_in_a_gradescope_export(tmp_path):
    lab = CheapLab(tmp_path)
    essay = work(gradient="total = sum(each * each for each in values if each > 0) / len(values)")
    lab.grade(layouts.gradescope({"student-001": essay, "student-002": essay}))
    assert list(listed(lab.out)) == [tuple(lab.totals)]


def test_copies_of_the_solution_keep_their_score_and_are_listed(course, built, sampler, tmp_path):
    solution = (built(LAB_01).dist / "solution.ipynb").read_bytes()
    handout = (built(LAB_01).handout / f"{LAB_01}.ipynb").read_bytes()
    copiers = [f"student-00{number}" for number in range(1, 6)]
    students = dict.fromkeys(copiers, solution) | {"student-006": handout, "student-007": handout}
    ordinary = sampler.notebook(sampler.right_in_style(1))
    graded = grade(course, tmp_path, students | {"student-008": ordinary, "student-009": ordinary})
    found = listed(graded.out)
    assert {who for pair in found for who in pair} == {*copiers, "(the solution)"}
    assert len(found) == 15 and "markers" in found["student-001", "(the solution)"]
    assert "Alike" in graded.printed
    for each in copiers:
        assert (graded.rows[each]["total"], graded.rows[each]["attention"]) == ("28", "")
        told = graded.feedback(each) + json.dumps(graded.result(each))
        assert not re.search("identical|similar|alike|It holds", told)
