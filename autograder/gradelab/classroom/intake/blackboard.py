"""Blackboard: `ASSIGNMENT_USERNAME_attempt_TIME_FILENAME`, with a `.txt` receipt per attempt."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from gradelab.classroom.intake.delivery import Claim, Delivery, count_known, shared_prefixes
from gradelab.classroom.intake.entries import Entry, Refusal, plain_name
from gradelab.classroom.intake.submission import Submission

NAME = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<suffix>\..+))"
)
RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<username>[^()]+)\)\s*")
MAX_RECEIPT_BYTES = 2**20


def parse(entry: Entry) -> re.Match[str] | None:
    return NAME.fullmatch(entry.name) if "_attempt_" in entry.name else None


def claim(entries: list[Entry], known: Collection[str]) -> Claim:
    attempts: dict[tuple[str, str], Delivery] = {}
    usernames: dict[str, str] = {}
    rest = []
    for entry in entries:
        if not (match := parse(entry)):
            rest.append(entry)
            continue
        head = match["head"]
        attempt = attempts.setdefault((head, match["time"]), _attempt(head, match["time"]))
        if match["suffix"] != ".txt":
            attempt.entries.append(entry.renamed(match["file"] or f"attempt{match['suffix']}"))
        elif (receipt := _receipt(entry)) and head.endswith(f"_{receipt['username']}"):
            attempt.submission.name = receipt["name"]
            usernames[head] = receipt["username"]
    # Both the assignment and the username may hold underscores.
    heads = {head for head, _ in attempts}
    known = {*known, *(username.casefold() for username in usernames.values())} if heads else ()
    prefix = max(
        shared_prefixes(heads, "_"), key=lambda each: count_known(heads, each, known), default=""
    )
    for (head, _), attempt in attempts.items():
        username = usernames.get(head, head.removeprefix(prefix))
        attempt.submission.student = attempt.submission.ids["username"] = username
        attempt.submission.sender = f"blackboard {head}"
    return list(attempts.values()), rest


def _attempt(head: str, time: str) -> Delivery:
    attempt = Delivery(Submission(head), [])
    with suppress(ValueError):
        attempt.submission.submitted_at = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    return attempt


def _receipt(entry: Entry) -> re.Match[str] | None:
    """Only the first line is read: the student's own words come further down."""
    with suppress(Refusal, PermissionError):
        if entry.kind == "file" and entry.size() <= MAX_RECEIPT_BYTES:
            text = entry.fetch().read_text("utf-8-sig", "replace")
            return RECEIPT.fullmatch(plain_name(text.partition("\n")[0]))
    return None
