"""Marking one question across the class, an answer at a time."""

from dataclasses import dataclass

from flask import Blueprint, redirect, request, url_for
from msgspec import structs
from werkzeug import Response

from gradelab.classroom.decisions import Entry, Item, Mark, Topic
from gradelab.classroom.marks import Marks
from gradelab.errors import UserError
from gradelab.labcheck.result import QuestionResult
from gradelab.notebook.outputs import ShownCell, shown_cell

from .class_view import Answer
from .desk import Outdated
from .web import Reply, page, points_field, reply, text_field, the_desk

views = Blueprint("marking", __name__)

MOST_VARIANTS = 30  # students whose code is read, to show how a group's differs


@dataclass
class Progress:
    question: str
    answers: list[Answer]
    open: list[Answer]
    is_needed: bool  # wrong code has its score already, unless markers differ on it

    @classmethod
    def of(cls, question: str) -> "Progress":
        desk = the_desk()
        answers, marks = desk.view.answers[question], desk.marks
        waiting, is_needed = [], False
        for each in answers:
            marked = marks.marked(question, each.key)
            if not marked or marked.is_disputed or (each.is_written and marked.points is None):
                waiting.append(each)
            is_needed |= each.is_written or bool(marked and marked.is_disputed)
        return cls(question, answers, waiting, is_needed)

    @property
    def students_waiting(self) -> int:
        return sum(len(each.rows) for each in self.open)


def _url(answer: Answer) -> str:
    return url_for("marking.answer", question=answer.question, key=answer.key)


def _find(question: str, key: str) -> Answer | None:
    return next(
        (each for each in the_desk().view.answers.get(question, ()) if each.key == key), None
    )


@views.get("/")
def overview() -> str:
    return page("overview.html", progress=list(map(Progress.of, the_desk().view.answers)))


@views.get("/next")
def next_unmarked() -> Response:
    """After one answer in its question, and then in the other questions that must be marked."""
    question, key = request.args.get("question", ""), request.args.get("after", "")
    view = the_desk().view
    if question in view.answers:
        progress = Progress.of(question)
        keys, waiting = [each.key for each in progress.answers], set(progress.open)
        at = keys.index(key) if key in keys else -1
        around = progress.answers[: max(at, 0)] if progress.is_needed else []
        if found := [each for each in (*progress.answers[at + 1 :], *around) if each in waiting]:
            return redirect(_url(found[0]))
    others = (Progress.of(each) for each in view.answers if each != question)
    if found := next((each.open for each in others if each.is_needed and each.open), []):
        return redirect(_url(found[0]))
    return redirect(url_for(".overview"))


@views.get("/question/<question>")
def first(question: str) -> Response:
    if question not in the_desk().view.answers:
        return redirect(url_for(".overview"))
    progress = Progress.of(question)
    return redirect(_url((progress.open or progress.answers)[0]))


@views.get("/question/<question>/<key>")
def answer(question: str, key: str) -> str | Response:
    desk, view = the_desk(), the_desk().view
    if not (found := _find(question, key)):  # its authors have handed in something else since
        return redirect(url_for(".first", question=question))
    results, cells = _work_of(found)
    guide, topic = view.guide.questions.get(question), Topic("mark", key, question)
    marks, progress = desk.marks, Progress.of(question)
    mark = value if isinstance(value := desk.log.value(topic), Mark) else Mark()
    earlier = (Topic("mark", each, question) for each in view.earlier_keys(found))
    offers = desk.log.standing(topic) if desk.log.is_disputed(topic) else []
    if not (offers or desk.log.value(topic)):
        offers = [e for each in earlier for e in desk.log.standing(each) if e.value][:1]
    disputed = marks.disputed_items(question)
    return page(
        "answer.html",
        answer=found,
        results=results,
        cells=cells,
        prompt=list(map(shown_cell, guide.prompt if guide else ())),
        model=list(map(shown_cell, guide.model_answer if guide else ())),
        progress=progress,
        mark=mark,
        marked=marks.marked(question, key),
        rubric=marks.rubric(question) | marks.items_of(question, mark) | disputed,
        disputed_items=disputed,
        offers=[(each, _worth(marks, each)) for each in offers],
        version=desk.version(topic),
        item_topic=lambda item: Topic("item", item, question),
    )


def _worth(marks: Marks, entry: Entry) -> object:
    return isinstance(entry.value, Mark) and marks.worth(entry.topic.question, entry.value)


def _work_of(answer: Answer) -> tuple[list[QuestionResult], list[ShownCell]]:
    """The different forms that it takes, and the cells of a written one."""
    view = the_desk().view
    rows = answer.rows[: 1 if answer.is_written else MOST_VARIANTS]
    found = filter(None, (view.question_result(row, answer.question) for row in rows))
    results = list({each.code: each for each in found}.values())
    numbers = results[0].cells if results and answer.is_written else []
    cells = view.cells(view.attempts[rows[0].attempt]) if numbers else {}
    return results, [cells[each] for each in numbers if each in cells]


@views.post("/question/<question>/<key>")
def decide(question: str, key: str) -> Reply:
    desk, topic = the_desk(), Topic("mark", key, question)
    if not (found := _find(question, key)):
        raise Outdated("This answer has been replaced or overridden meanwhile.")
    action, _, subject = text_field("action").partition(" ")
    with desk.unchanged(text_field("version"), topic):
        if desk.log.is_disputed(topic) and action not in ("adopt", "full", "zero"):
            raise UserError("Two marks differ here. Take one of them first.")
        mark, entries = _as_typed(found, topic), list[Entry]()
        if action == "add":
            subject, entries = _add_item(found)
        mark = _after(action, subject, mark, found)
        is_empty = not (mark.items or mark.comment) and mark.points is None
        entries += desk.put(topic, None if is_empty else mark)
    is_done = action in ("full", "zero", "adopt", "next")
    onward = url_for(".next_unmarked", question=question, after=key)
    return reply(onward if is_done else _url(found), entries)


def _as_typed(answer: Answer, topic: Topic) -> Mark:
    desk, question = the_desk(), answer.question
    points = points_field("points", desk.view.outline.questions[question])
    before = desk.log.value(topic)
    if not isinstance(before, Mark):
        result = desk.view.question_result(answer.rows[0], question)
        before = Mark(base=result.score if result else 0)
    return structs.replace(before, points=points, comment=text_field("comment"))


def _after(action: str, subject: str, mark: Mark, answer: Answer) -> Mark:
    desk, question = the_desk(), answer.question
    rubric, highest = desk.marks.rubric(question), desk.view.outline.questions[question]
    items = {key: each.points for key, each in desk.marks.items_of(question, mark).items()}
    match action:
        case "toggle" if subject in items:
            del items[subject]
        case "toggle" | "add":
            if subject not in rubric:
                raise Outdated("That item has been taken out of the rubric meanwhile.")
            is_first = not items and mark.points is None
            items[subject] = rubric[subject].points
            if is_first and rubric[subject].points < 0:  # a deduction is from full marks
                return structs.replace(mark, items=items, points=highest)
        case "full":
            # Items are better than bare points: students read them, and they follow a change.
            items = {key: each.points for key, each in rubric.items() if each.points > 0}
            if not answer.is_written or round(sum(items.values()) - highest, 6):
                return structs.replace(mark, items={}, points=highest - mark.base)
            return structs.replace(mark, items=items, points=None)
        case "zero":
            return structs.replace(mark, items={}, points=0)
        case "clear":
            return Mark()
        case "adopt":
            other = entry.value if (entry := desk.log.entries.get(subject)) else None
            return other if isinstance(other, Mark) else Mark()
    return structs.replace(mark, items=items)


def _typed_item(question: str, prefix: str = "") -> Item:
    view = the_desk().view
    if not (text := " ".join(text_field(f"{prefix}text").split())):
        raise UserError("A rubric item needs its words. Students will read them.")
    points = points_field(f"{prefix}points", view.outline.questions[question], True) or 0
    if points < 0 and not view.answers[question][0].is_written:
        raise UserError("A mark cannot take points that the checks gave. Use an override.")
    return Item(text, points)


def _add_item(answer: Answer) -> tuple[str, list[Entry]]:
    desk, question = the_desk(), answer.question
    item = _typed_item(question, "new_")
    if any(each.text == item.text for each in desk.marks.rubric(question).values()):
        raise UserError("The rubric has an item with those words. Pick it, or edit it.")
    key = item.text
    while desk.marks.item(question, key):  # an item that once had these words may still be in use
        key += "'"
    return key, desk.put(Topic("item", key, question), item)


@views.post("/rubric/<question>/<key>")
def edit_item(question: str, key: str) -> Reply:
    """`key` is that of the answer on the page."""
    desk, topic = the_desk(), Topic("item", request.form["item"], question)
    if question not in desk.view.answers:
        raise Outdated("This question has nothing to mark any more.")
    with desk.unchanged(text_field("version"), topic):
        item = structs.replace(_typed_item(question), removed=text_field("action") == "remove")
        return reply(url_for(".answer", question=question, key=key), desk.put(topic, item))


@views.post("/undo")
def undo() -> Reply:
    desk, ids = the_desk(), request.form.getlist("entry")
    desk.undo(ids)
    if any(
        desk.log.entries[e].topic.kind not in ("mark", "item") for e in {*ids} & {*desk.log.entries}
    ):
        desk.publish()  # the queue of flagged submissions is made from the grades
    return reply("")
