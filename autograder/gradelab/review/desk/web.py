"""What every view of the marking page needs: the desk, a page to render, and a form's fields."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from flask import current_app, request, url_for
from jinja2 import Environment

from gradelab.classroom.decisions import Entry
from gradelab.classroom.records.numbers import parse_number
from gradelab.errors import UserError
from gradelab.labcheck.wording import printable
from gradelab.review import pages

from .desk import Desk
from .rendering import cell_html

MAX_TEXT = 10_000

Reply = dict[str, Any]  # to a form: where to go next, and what an undo would take back


def the_desk() -> Desk:
    desk: Desk = current_app.config["DESK"]
    return desk


def page(template: str, **values: object) -> str:
    desk = the_desk()
    names = request.args.get("names") == "shown"
    shared = {"desk": desk, "view": desk.view, "url": url_for, "here": request.path, "names": names}
    return printable(_environment().get_template(f"desk/{template}").render(shared | values))


def reply(url: str, entries: Iterable[Entry] = ()) -> Reply:
    return {"url": url, "undo": [each.id for each in entries]}


def text_field(name: str) -> str:
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > MAX_TEXT:
        raise UserError(f"That is over {MAX_TEXT:,} characters. Shorten it.")
    return text


def points_field(name: str, highest: float, may_be_negative: bool = False) -> float | None:
    if not (text := text_field(name)):
        return None
    is_negative = may_be_negative and text[0] in "-−"
    try:
        points = parse_number(text[is_negative:].removeprefix("+").strip(), highest=highest)
    except ValueError as error:
        raise UserError(f"The points “{text}” {error}") from None
    return -points if is_negative else points


@cache
def _environment() -> Environment:
    made = pages.environment().overlay()
    made.filters = {**made.filters, "cell": cell_html}
    return made
