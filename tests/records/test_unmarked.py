"""Answers that wait for a person's mark."""

import pytest

from gradelab.classroom.standing import HandScore, Standing
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.review import pages
from intake import layouts
from records.cheap import OVERRIDES, work
from records.exports import CANVAS_COLUMN, canvas_export

A, B = "student-001", "student-002"
ESSAY = work(gradient="It <converges>.")


def test_a_total_says_that_it_waits_and_reaches_the_gradebook_once_marked(lab):
    graded = lab.grade(
        layouts.loose({A: ESSAY, B: work()}), gradebook=canvas_export({A: "3", B: ""})
    )
    assert [graded.rows[A][each] for each in ("status", "gradient", "total")] == [
        "unmarked"
    ] * 2 + ["4"]
    assert graded.result(A)["unmarked"] == ["gradient"]
    assert all(e in graded.feedback(A) for e in ("4 / 10 so far", "– / 6", "It &lt;converges&gt;."))
    assert "1 unmarked" in (lab.out / "report.html").read_text()
    assert f"until their answers are marked: {A}." in graded.printed
    assert [row["ID"] for row in lab.upload[1:]] == ["4002"]

    graded = lab.grade(overrides=OVERRIDES + f"{A},gradient,2.5,Half of it")
    assert [graded.rows[A][each] for each in ("status", "gradient", "total")] == [
        "graded",
        "2.5",
        "6.5",
    ]
    assert graded.questions(A)["gradient"]["status"] == "marked"
    assert "so far" not in graded.feedback(A) and "Half of it" in graded.feedback(A)
    assert lab.upload[1][CANVAS_COLUMN] == "13"

    lab.grade(lab.mail(f"{A}.ipynb", work(gradient="It diverges.")))
    assert lab.column("status")[A] == "unmarked" and "gradient (2.5)" in lab.flagged[A]


@pytest.mark.parametrize(
    ("threshold", "mark", "total", "status"),
    [
        (None, "", 3, "unmarked"),
        (None, f"{A},gradient,6,Good", 9, "graded"),
        (None, f"{A},total,5,Agreed", 5, "graded"),
        (0.5, "", None, "unmarked"),
        (0.4, "", 9, "unmarked"),
        (0.5, f"{A},gradient,1,Enough", 9, "graded"),
        (0.5, f"{A},gradient,0,Off topic", 0, "graded"),
    ],
)
def test_the_threshold_and_the_penalty_wait_for_the_marks(threshold, mark, total, status, lab):
    lab.settings = {"score_threshold": threshold}
    policy = {"due": "2027-01-02 09:00 UTC", "late_penalty": 10}
    lab.grade(layouts.blackboard({A: ESSAY}), overrides=OVERRIDES + mark, **policy)
    assert (lab.totals, lab.column("status")) == ({A: total}, {A: status})


def test_any_name_can_be_marked_and_a_question_without_points_holds_nothing_back(lab):
    lab.points = {"q1_10": 0.5, "q11_0": 1, "part-a": 0}
    answers = b'{"q1_10": "text", "q11_0": 1, "part-a": "text"}'
    graded = lab.grade(layouts.loose({A: answers}), overrides=OVERRIDES + f"{A},q1_10,0.25,Half")
    assert list(graded.rows[A].values())[1:6] == ["graded", "0.25", "1", "0", "1.25"]


def test_without_show_hidden_no_feedback_gives_a_score_or_a_choice_away():
    hidden = QuestionResult("choice", 0, 2, "failed", message="Not that one.")
    public = QuestionResult("choice", 0, 2, "passed", message="Checked later.", provisional=True)
    result = Result("", "lab", "graded", 2, 0, [hidden], [public])
    marks = {"choice": HandScore(1.5, "Close enough", False)}
    standing = Standing(A, "", result, 2, 1.5, 0, overrides=marks, adjustments=["Close enough"])
    page, notebook = pages.feedback_page(standing, ""), pages.feedback_notebook(standing, "", "")
    assert "answered" in page and "answered" in notebook
    for text in (page.partition("<body>")[2], notebook, pages.feedback_comment(standing)):
        assert not any(each in text for each in ("passed", "Not that", "1.5", "Close enough"))
