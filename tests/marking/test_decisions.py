"""Marking through the page's own forms, on the real record."""

import json
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gradelab.classroom.marks import Marked
from gradelab.classroom.standing import HandScore, Standing
from gradelab.errors import UserError
from gradelab.grade.guide import Guide, QuestionGuide
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.review import pages
from gradelab.review.desk.app import create_app
from gradelab.review.desk.desk import Desk
from intake import layouts
from records.cheap import OVERRIDES, PDF, CheapLab, work
from records.exports import CANVAS_COLUMN, canvas_export
from support import Graded

A, B, C = (f"student-00{n}" for n in (1, 2, 3))


class Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.buttons, self._is_in_comment = [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes, self._is_in_comment = dict(attributes), tag == "textarea"
        if tag == "form":
            self._action, self._fields = attributes["action"], {}
        elif tag == "input":
            self._fields.setdefault(attributes["name"], []).append(attributes.get("value", ""))
        elif tag == "button" and "value" in attributes:
            self.buttons.append((attributes["value"], self._action, self._fields))

    def handle_data(self, data):
        if self._is_in_comment:
            self._fields["comment"], self._is_in_comment = data, False


class Tab:
    def __init__(self, desk):
        self.desk, self.undoable = desk, []
        self.client = create_app(desk, "token", "ticket").test_client()

    def open(self, path):
        url = path if path.startswith("/token") else f"/token/{path}"
        response = self.client.get(url, follow_redirects=True)
        assert response.status_code == 200
        self.html, self.url = response.text, response.request.full_path
        return self

    def answer(self, student, question="gradient"):
        answers = self.desk.view.answers[question]
        key = next(e.key for e in answers if any(row.student == student for row in e.rows))
        return self.open(f"question/{question}/{key}")

    def click(self, button, expect=200, nth=0, **typed):
        value, url, fields = [e for e in Forms(self.html).buttons if e[0].startswith(button)][nth]
        response = self.client.post(url, data={**fields, **typed, "action": value})
        assert response.status_code == expect, response.text
        if expect != 200:
            return response.json["error"]
        self.undoable.append(response.json["undo"])
        return self.open(response.json["url"])

    def edit_item(self, number, **typed):
        return self.click("save", nth=number, **typed)

    def undo(self, expect=200):
        response = self.client.post("/token/undo", data={"entry": self.undoable.pop()})
        assert response.status_code == expect


def essays(**texts):
    students = {"a": A, "b": B, "c": C}
    return layouts.loose(
        {students[who]: work(gradient=text, note=who) for who, text in texts.items()}
    )


def marked(lab, desk):
    desk.publish()
    return list(lab.column("gradient").values())


def test_the_same_answer_is_marked_once_and_a_changed_item_reaches_everyone(lab):
    export = canvas_export(dict.fromkeys((A, B, C), ""))
    lab.grade(essays(a="It  falls.", b="It falls.", c="It rises."), gradebook=export)
    tab = Tab(desk := Desk(lab.out))
    assert len(desk.view.answers["gradient"]) == 2 and A not in tab.answer(A).html
    assert A in tab.open(tab.url.rstrip("?") + "?names=shown").html

    tab.answer(A).click("toggle Right", comment="=1+1 <b>good</b>")
    assert marked(lab, desk) == ["4", "4", "unmarked"]
    tab.answer(C).click("full").answer(C).edit_item(1, text="Right idea", points="3,5")
    assert marked(lab, desk) == ["3.5", "3.5", "5.5"]
    assert [row[CANVAS_COLUMN] for row in lab.upload[1:]] == ["15", "15", "19"]
    feedback = Graded(lab.out, "").feedback(B)
    assert "Right idea (+3.5)" in feedback and "=1+1 &lt;b&gt;good" in feedback

    tab.click("remove")
    assert marked(lab, desk) == ["unmarked", "unmarked", "2"]  # a comment alone is no mark
    tab.undo(), tab.undo()
    assert marked(lab, desk) == ["4", "4", "6"]


def test_without_show_hidden_a_student_reads_the_words_of_a_mark_and_no_points():
    answer = QuestionResult("why", 0, 3, "unmarked", message="To be read.", code="So.")
    by_hand = HandScore(1.5, "", True, Marked(1.5, [("Half of it", 1.5)], "Go on."))
    result = Result("", "lab", "graded", 3, 0, [answer], [answer])
    standing = Standing(A, "", result, 3, 1.5, 0, overrides={"why": by_hand})
    page = pages.feedback_page(standing, "").partition("<body>")[2]
    for text in (page, pages.feedback_notebook(standing, "", ""), pages.feedback_comment(standing)):
        assert "Half of it" in text and "Go on." in text
        assert "1.5" not in text and "to be marked" not in text


def test_a_deduction_is_from_full_marks_and_no_mark_leaves_the_questions_range(lab):
    lab.grade(essays(a="One", b="Two"))
    tab = Tab(desk := Desk(lab.out))
    tab.answer(A).click("add", new_text="No units", new_points="-1.5")
    tab.answer(B).click("toggle Right", points="5")
    assert marked(lab, desk) == ["4.5", "6"]
    assert "“7”" in tab.click("save", 400, points="7")
    assert "needs its words" in tab.click("add", 400, new_points="1")
    assert "has an item" in tab.click("add", 400, new_text="Right")


def test_a_mark_survives_new_checks_a_new_rubric_and_the_same_answer_sent_again(lab):
    lab.grade(essays(a="One", b="Two"))
    tab = Tab(Desk(lab.out))
    tab.answer(A).click("toggle Right").answer(B).click("full")
    lab.points["cost"] = 5
    lab.guide = Guide({"gradient": QuestionGuide([], [], {"Says why": 1, "Correct": 5})})
    lab.grade(lab.mail(f"{A}.ipynb", work(cost=2, gradient="One")))
    assert list(lab.column("gradient").values()) == ["4", "5"]


def test_a_changed_answer_waits_again_and_shows_its_old_mark(lab):
    lab.grade(essays(a="One"))
    stale = Tab(desk := Desk(lab.out))
    stale.answer(A).click("toggle Says why", comment="Go on")
    lab.grade(lab.mail(f"{A}.ipynb", work(gradient="One, and two")))
    assert marked(lab, desk) == ["unmarked"]
    assert "replaced" in stale.click("full", 409)
    tab = Tab(desk).open("next")
    assert "earlier answer&#39;s mark: 2" in tab.html and "Go on" in tab.html
    tab.click("adopt")
    assert marked(lab, desk) == ["2"]


def test_credit_for_wrong_code_reaches_its_group_latecomers_and_no_further(lab):
    lab.grade(layouts.loose({A: work(cost=1), B: work(cost=2)}))
    tab = Tab(Desk(lab.out)).answer(A, "cost")
    assert "cannot take points" in tab.click("add", 400, new_text="Bad", new_points="-1")
    tab.click("add", new_text="Nearly", new_points="1.5")
    lab.grade(lab.mail(f"{C}.ipynb", work(cost=1, note="late")))
    assert list(lab.column("cost").values()) == ["2.5", "2", "2.5"]

    regrouped = CheapLab._result

    def by_other_checks(name, files):
        result = regrouped(lab, name, files)
        object.__setattr__(result.questions[0], "mistake", f"renamed-{result.questions[0].score}")
        return result

    lab._result, lab.points["gradient"] = by_other_checks, 5
    graded = lab.grade()
    assert list(lab.column("cost").values()) == ["2.5", "2", "2.5"]
    assert "Nearly (+1.5)" in graded.feedback(C) and graded.result(C)["raw_score"] == 6


@pytest.mark.parametrize("is_one_process", [True, False])
def test_a_second_tab_cannot_replace_or_undo_what_it_has_not_seen(lab, is_one_process):
    lab.grade(essays(a="One"))
    desk = Desk(lab.out)
    one, other = Tab(desk).answer(A), Tab(desk if is_one_process else Desk(lab.out)).answer(A)
    one.click("toggle Right")
    assert "changed meanwhile" in other.click("zero", 409)
    other.answer(A).click("toggle Says why")
    one.undo(409)
    one.answer(A), other.edit_item(1, points="3")
    assert "changed meanwhile" in one.edit_item(1, expect=409, points="1")
    assert marked(lab, desk) == ["5"]


def test_copies_of_a_folder_join_and_what_differs_waits_for_a_person(lab, tmp_path):
    export = canvas_export(dict.fromkeys((A, B, C), ""))
    lab.grade(essays(a="One", b="Two", c="Three"), gradebook=export)
    copy = shutil.copytree(lab.out, tmp_path / "copy")
    here, there = Tab(desk := Desk(lab.out)), Tab(Desk(copy))
    here.answer(A).click("full").answer(B).click("zero")
    there.answer(A).click("full").answer(B).click("toggle Right").answer(C).click("toggle Says")
    shutil.copytree(copy / "decisions", lab.out / "decisions", dirs_exist_ok=True)
    assert marked(lab, desk) == ["6", "unmarked", "2"] and len(lab.upload[1:]) == 2

    assert here.open("next").html.count("Take this mark") == 2
    assert "Two marks differ" in here.click("toggle", 400)
    here.click("adopt", nth=1)
    assert marked(lab, desk) == ["6", "4", "2"]
    here.undo()
    assert marked(lab, desk) == ["6", "unmarked", "2"]

    here.answer(A).edit_item(2, points="1"), there.answer(A).edit_item(2, points="1.5")
    shutil.copytree(copy / "decisions", lab.out / "decisions", dirs_exist_ok=True)
    assert marked(lab, desk) == ["unmarked"] * 3 and "Markers differ" in here.answer(A).html
    here.edit_item(2, points="1")
    assert marked(lab, desk) == ["5", "unmarked", "1"]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["full", "zero", "join"])), max_size=7)
)
def test_a_mark_is_only_ever_replaced_by_someone_who_saw_it(tmp_path_factory, steps):
    lab = CheapLab(tmp_path_factory.mktemp("lab"))
    lab.grade(essays(a="One"))
    (lab.out / "decisions").mkdir()
    folders = [lab.out, shutil.copytree(lab.out, lab.folder / "copy")]
    tabs, known, beaten = [Tab(Desk(each)) for each in folders], [set(), set()], set()
    for number, (side, step) in enumerate([*steps, (0, "join")]):
        if step == "join":
            theirs, own = (folders[each] / "decisions" for each in (1 - side, side))
            shutil.copytree(theirs, own, dirs_exist_ok=True)
            known[side] |= known[1 - side]
            tabs[side].desk.refresh()
        else:
            tabs[side].answer(A).click(step, comment=str(number))
            beaten |= known[side]
            known[side].add((number, {"full": "6", "zero": "0"}[step]))
    standing = [points for _, points in known[0] - beaten]
    assert marked(lab, tabs[0].desk) == (standing if len(standing) == 1 else ["unmarked"])


def test_the_queue_settles_whose_file_which_attempt_and_an_override(lab):
    roster = "username\n" + "".join(f"{each}\n" for each in (A, B, C))
    files = {A: work(cost=1), B: work(cost=2), "Untitled": work(cost=3)}
    lab.grade(layouts.loose(files), roster=roster)
    lab.grade(lab.mail(f"{B}.ipynb", PDF))
    tab = Tab(desk := Desk(lab.out)).open("flagged")
    assert "Not in the roster" in tab.html
    assert "neither" in tab.click("student", 400, student="nobody")
    tab.click("student", student=C)
    assert lab.totals == {A: 7, B: 8, C: 9} and "An earlier attempt counts" in tab.html

    stale = Tab(desk).open("flagged")
    assert "Give a reason" in tab.click("override", 400, question="cost", score="4")
    tab.click("override", question="cost", score="4", reason="See the PDF")
    assert "changed meanwhile" in stale.click("remove", 409)
    tab.click("accept")
    assert lab.totals[B] == 10 and not lab.flagged and "Needs a look" in tab.html
    tab.undo(), tab.undo(), tab.undo()
    assert lab.totals == {"Untitled": 9, A: 7, B: 8}

    pdf = desk.view.facts[B].attempts[1].id
    tab.open(f"student?who={B}&attempt={pdf}").click("count")
    assert lab.totals[B] is None
    tab.click("override", score="5", reason="Read on paper")
    assert lab.totals[B] == 5 and B not in lab.flagged


def test_a_row_of_the_overrides_file_prevails_and_says_so(lab):
    lab.grade(essays(a="One", b="One"))
    tab = Tab(desk := Desk(lab.out))
    tab.answer(A).click("full")
    tab.open(f"student?who={A}").click("override", question="gradient", score="1", reason="Why")
    lab.grade(overrides=OVERRIDES + f"{A},gradient,2,Agreed")
    assert marked(lab, desk) == ["2", "6"] and "(1) is not applied" in lab.flagged[A]
    error = tab.open("flagged").click("override", 400, question="gradient", score="3", reason="No")
    assert "overrides.csv, line 2" in error


def test_a_damaged_decision_is_named_and_a_copy_of_one_does_no_harm(lab):
    lab.grade(essays(a="One"))
    Tab(Desk(lab.out)).answer(A).click("full")
    (saved,) = (lab.out / "decisions").iterdir()
    assert json.loads(saved.read_bytes())["value"]["items"] == {"Right": 4, "Says why": 2}
    shutil.copy(saved, saved.with_stem("copy (1)"))
    saved.with_name(f"._{saved.name}").write_bytes(b"\0\5")
    assert lab.grade().rows[A]["total"] == "10"
    saved.write_text("{")
    with pytest.raises(UserError, match=f"{saved.name} cannot be read"):
        lab.grade()


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/tökén/", {}),
        ("/token/", {"Host": "grades.example"}),
        ("/token/", {"Origin": "http://localhost:8888"}),
        ("/token/", {"Origin": "null"}),
        ("/token/status", {"Sec-Fetch-Site": "same-site"}),
        ("/ticket", {"Sec-Fetch-Site": "cross-site"}),
    ],
)
def test_only_its_own_pages_are_answered(lab, path, headers):
    lab.grade(essays(a="One"))
    client = Tab(Desk(lab.out)).client
    for response in (client.get(path, headers=headers), client.post(path, headers=headers)):
        assert response.status_code in (400, 403) and "token" not in response.text
    assert client.get("/ticket").location == "/token/"
    assert client.get("/ticket").status_code == 403
