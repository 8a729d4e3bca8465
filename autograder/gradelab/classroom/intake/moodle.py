"""Moodle: `NAME_PARTICIPANT_assignsubmission_PLUGIN`, as a folder or before a file's name."""

import re

from gradelab.classroom.intake.delivery import Claim, Delivery
from gradelab.classroom.intake.entries import Entry
from gradelab.classroom.intake.submission import Submission

NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def parse(entry: Entry) -> re.Match[str] | None:
    return NAME.fullmatch(entry.name) if "_assignsubmission_" in entry.name else None


def claim(entries: list[Entry]) -> Claim:
    attempts: dict[str, Delivery] = {}
    rest = []
    for entry in entries:
        if not (match := parse(entry)):
            rest.append(entry)
            continue
        # The name is part of the key because a team's number can equal a participant's.
        student = f"{match['name']}_{match['id']}"
        submission = Submission(
            student, name=match["name"], ids={"moodle": match["id"]}, sender=f"moodle {student}"
        )
        attempt = attempts.setdefault(student, Delivery(submission, []))
        plugin = entry.name.partition("_assignsubmission_")[2].rstrip("_")
        attempt.entries.append(entry.renamed(match["file"] or plugin))
    return list(attempts.values()), rest
