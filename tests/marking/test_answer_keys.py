"""Which written answers share one mark."""

import pytest

from gradelab.classroom.answers import answer_keys
from gradelab.grade.results import Result
from gradelab.labcheck.diagnosis import unmarked
from gradelab.labcheck.key import Question
from gradelab.labcheck.written import MAX_CHARACTERS
from gradelab.notebook.outputs import ShownCell

INSIDE = "for each in rows:\n    total += each\n    print(total)"
AFTER = "for each in rows:\n    total += each\nprint(total)"
PASTED_PICTURE = f"![plot](data:image/png;base64,{'A' * MAX_CHARACTERS})"


def key(text, is_code):
    answer = unmarked(Question("why", 2, [], [], [], {}, [], kind="written"), {1: text})
    result = Result("student-001", "lab", "graded", questions=[answer])
    return answer_keys(result, lambda: {1: ShownCell(is_code, text)}, {})["why"]


@pytest.mark.parametrize(
    ("one", "other", "is_code"),
    [
        (INSIDE, AFTER, True),
        ("line.split('  ')", "line.split(' ')", True),
        ("# first\nplot(x)", "# first plot(x)", True),
        (f"```\n{INSIDE}\n```", f"```\n{AFTER}\n```", False),
        ("- a\n  - b\n- c", "- a\n- b\n  - c", False),
        (f"{PASTED_PICTURE} It rises.", f"{PASTED_PICTURE} It falls.", False),
    ],
    ids=["block", "text", "comment", "fenced", "list", "long"],
)
def test_answers_that_say_different_things_are_marked_apart(one, other, is_code):
    assert key(one, is_code) != key(other, is_code)


def test_white_space_that_means_nothing_is_marked_once():
    assert key("It  falls,\nslowly. ", False) == key("It falls, slowly.", False)
    assert key(INSIDE.replace("\n", "  \n\n"), True) == key(INSIDE, True)
