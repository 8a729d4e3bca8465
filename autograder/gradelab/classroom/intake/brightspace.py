"""Brightspace: `USER-ASSIGNMENT - NAME - TIME` per attempt, as a folder or before a file's name."""

import re

from gradelab.classroom.intake.delivery import Claim, Delivery
from gradelab.classroom.intake.entries import Entry
from gradelab.classroom.intake.submission import Submission
from gradelab.classroom.intake.times import recorded_time

NAME = re.compile(
    r"(?P<head>(?P<user>\d+)-\d+ - (?P<who>.+?)) - "
    r"(?P<date>(?:(?! - ).)*?20\d\d(?:(?! - ).)*?)\s(?P<hour>\d\d?)[_.h]?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?(?: - (?P<file>.+))?"
)
STUDENT_NUMBER = re.compile(r"\b[A-Za-z]?\d{5,}\b")


def parse(entry: Entry) -> re.Match[str] | None:
    return NAME.fullmatch(entry.name) if " - " in entry.name else None


def claim(entries: list[Entry]) -> Claim:
    deliveries: dict[tuple[str, ...], Delivery] = {}
    rest = []
    for entry in entries:
        if not (match := parse(entry)):
            rest.append(entry)
            continue
        key = match.group("user", "date", "hour", "minute", "half")
        delivery = deliveries.setdefault(key, Delivery(_submission(match), []))
        delivery.entries.append(entry.renamed(match["file"] or "attempt"))
    return list(deliveries.values()), rest


def _submission(match: re.Match[str]) -> Submission:
    ids = {"brightspace": match["user"]}
    if number := STUDENT_NUMBER.search(match["who"]):
        ids["sid"] = number[0]
    name = STUDENT_NUMBER.sub("", match["who"]).strip(" -()")
    # 03-04-2027 could be either month, and a wrong guess would cost points.
    is_clear = re.search(r"[^\W\d]|^20\d\d", match["date"])
    text = f"{match['date']} {match['hour']}:{match['minute']}{match['half'] or ''}"
    return Submission(
        f"{name}_{match['user']}",
        name=name,
        ids=ids,
        sender=f"brightspace {match['user']}",
        submitted_at=recorded_time(text) if is_clear else None,
        reply_to=match["head"],
    )
