"""Scores that the instructor set by hand, each with its reason."""

from functools import partial
from pathlib import Path

from gradelab.classroom.record import Outline
from gradelab.classroom.records import mentions
from gradelab.classroom.records.facts import Override
from gradelab.classroom.records.mentions import Mention
from gradelab.classroom.records.numbers import parse_number
from gradelab.classroom.records.table import Table, squash

COLUMNS = mentions.COLUMNS | {
    "question": "question(name|id)?|part|problem|task|item",
    "score": "(new|final)?(score|points|grade|mark)|total|override",
    "reason": "reasons?|comments?|notes?|why",
    "attempt": "attempt(id)?",
}


def read_overrides(path: Path, outline: Outline) -> list[tuple[Mention, Override]]:
    questions, max_score = outline.questions, outline.scale.max_score
    example = "with the columns student, question, score and reason"
    table = Table(path, COLUMNS, [mentions.REQUIRED, "score", "reason"], example)

    def question_named(text: str) -> str | None:
        found = [text] if text in questions else [q for q in questions if squash(q) == squash(text)]
        if len(found) == 1:
            return found[0]
        if squash(text) not in ("", "total"):
            raise ValueError(f"is not in this lab. Write total, or one of {', '.join(questions)}.")
        return None

    overrides = []
    for row in table.rows:
        who = Mention.at(table, row)
        question = table.parse(row, "question", question_named)
        highest = questions[question] if question else max_score
        score = table.parse(row, "score", partial(parse_number, highest=highest))
        if not (reason := table.get(row, "reason")):
            raise table.error(row, "the reason is empty. Give one: the student will see it.")
        if "question" not in table.fields and set(questions) & set(row.cells) - {reason}:
            raise table.error(row, 'a question is named, but no column is headed "question".')
        attempt = table.get(row, "attempt").lower() or None
        override = Override(who.text, table.place(row), question, score, reason, attempt)
        overrides.append((who, override))
    return overrides
