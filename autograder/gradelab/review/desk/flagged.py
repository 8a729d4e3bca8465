"""The queue of flagged submissions, and the decisions about one student's attempts."""

from collections.abc import Callable

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from gradelab.classroom.attempts import listing
from gradelab.classroom.decisions import Accepted, Entry, Kind, SetScore, Topic
from gradelab.classroom.record import Attempt
from gradelab.classroom.run import ClassRun
from gradelab.classroom.summary import StudentLine
from gradelab.errors import UserError

from .desk import Outdated
from .web import Reply, page, points_field, reply, text_field, the_desk

views = Blueprint("flagged", __name__)


@views.get("/flagged")
def following() -> Response:
    after, queue = request.args.get("after", ""), the_desk().view.flagged
    for row in [row for row in queue if row.student > after] or queue:
        return redirect(url_for(".student", who=row.student))
    return redirect(url_for("marking.overview"))


@views.get("/student")
def student() -> str | Response:
    desk, view, who = the_desk(), the_desk().view, request.args.get("who", "")
    if not (row := view.rows.get(who)):
        return redirect(url_for(".following", after=who))
    attempts = view.facts[who].attempts
    shown = view.attempts.get(request.args.get("attempt", row.attempt))
    listed = listing(view.run, view.run.enrolment, attempts)
    version = desk.version(*_topics(row))
    return page(
        "student.html",
        row=row,
        listed=[each for each in listed if each.student == who],
        shown=shown,
        cells=view.cells(shown) if shown else {},
        everyone=sorted(each.label for each in view.run.enrolment.register.everyone.people),
        version=version,
    )


@views.post("/student")
def decide() -> Reply:
    desk, who = the_desk(), request.args.get("who", "")
    row, attempt = desk.view.rows.get(who), desk.view.attempts.get(text_field("attempt"))
    if not (row and attempt) or row.attempt != text_field("counting"):
        raise Outdated("This student's attempts have changed meanwhile.")
    action, version, topics = text_field("action"), text_field("version"), _topics(row)
    if action in ("accept", "override"):
        with desk.unchanged(version, *topics):
            entries = _accept(row) if action == "accept" else _override(row)
        desk.publish()
    else:
        entries = desk.publish(_about_the_attempt(action, attempt, version, topics))
    is_open = who in desk.view.rows and (desk.view.rows[who].concerns or not row.concerns)
    return reply(
        url_for(".student", who=who) if is_open else url_for(".following", after=who), entries
    )


def _topics(row: StudentLine) -> list[Topic]:
    view = the_desk().view
    kinds: list[tuple[Kind, str]] = [("attempt", ""), ("accepted", ""), ("override", "")]
    kinds += [("override", each) for each in view.outline.questions]
    attempts = view.facts[row.student].attempts
    return [Topic(kind, each.id, question) for each in attempts for kind, question in kinds]


def _accept(row: StudentLine) -> list[Entry]:
    desk, topic = the_desk(), Topic("accepted", row.attempt)
    before = value.remarks if isinstance(value := desk.log.value(topic), Accepted) else []
    shown = [each for each in row.concerns if each in request.form.getlist("remark")]
    return desk.put(topic, Accepted([*before, *shown]))


def _override(row: StudentLine) -> list[Entry]:
    """No score takes the override back."""
    desk, view, question = the_desk(), the_desk().view, text_field("question")
    if question and question not in row.cells:
        raise UserError(f"{question} could not be graded. Override the total.")
    highest = view.outline.questions[question] if question else view.outline.scale.max_score
    for each in view.facts[row.student].overrides:
        if each.place and (each.question or "", each.attempt) == (question, row.attempt):
            raise UserError(f"{each.place} sets this score. Change it there.")
    score, reason = points_field("score", highest), " ".join(text_field("reason").split())
    if score is not None and not reason:
        raise UserError("Give a reason: the student will see it.")
    value = None if score is None else SetScore(score, reason)
    return desk.put(Topic("override", row.attempt, question), value)


def _about_the_attempt(
    action: str, attempt: Attempt, version: str, topics: list[Topic]
) -> Callable[[ClassRun], None]:
    fields = {each: text_field(each) for each in ("student", "received") if action == each}
    if not all(fields.values()):
        raise UserError("Fill in that field first.")

    def decide(run: ClassRun) -> None:
        with the_desk().unchanged(version, *topics):
            count, remove = action == "count", action == "remove"
            run.decide([attempt], fields.get("student"), fields.get("received"), count, remove)

    return decide
