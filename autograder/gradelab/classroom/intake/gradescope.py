"""Gradescope: `submission_ID` folders, and one YAML file that says whose they are."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from gradelab.classroom.intake.delivery import Claim, Delivery
from gradelab.classroom.intake.entries import Entry, plain_name
from gradelab.classroom.intake.submission import Submission
from gradelab.errors import UserError

METADATA = "submission_metadata.yml"


def claim(entries: list[Entry]) -> Claim:
    metadata = next((each for each in entries if is_metadata(each)), None)
    if not metadata:
        return [], entries
    records = _load(metadata)
    by_name = {entry.name: entry for entry in entries}
    attempts = [
        attempt
        for key, record in records.items()
        for attempt in _attempts(key, record, by_name.get(key))
    ]
    return attempts, [each for each in entries if each.name not in records and each is not metadata]


def is_metadata(entry: Entry) -> bool:
    return entry.name == METADATA and entry.kind == "file"


def _load(metadata: Entry) -> dict[str, dict[str, Any]]:
    import yaml

    # The base loader builds only strings, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    with suppress(yaml.YAMLError, RecursionError, PermissionError):
        records = yaml.load(metadata.fetch().read_bytes(), loader)
        if isinstance(records, dict) and all(isinstance(each, dict) for each in records.values()):
            return {plain_name(key): record for key, record in records.items()}
    raise UserError(
        f"{METADATA} cannot be read as Gradescope's list of submissions. "
        "Export the submissions again."
    )


def _attempts(key: str, record: dict[str, Any], entry: Entry | None) -> list[Delivery]:
    people = [each for each in record.get(":submitters") or () if isinstance(each, dict)]
    when = _time(record.get(":created_at"))
    attempts = []
    for person in people or [{}]:
        name, email, sid = (_text(person.get(field)) for field in (":name", ":email", ":sid"))
        ids = {kind: value for kind, value in (("email", email), ("sid", sid)) if value}
        submission = Submission(email or sid or name or key, name=name, ids=ids, submitted_at=when)
        if len(people) > 1:
            submission.notes.append(f"Submitted by a group of {len(people)}.")
        if not people:
            submission.attention.append("Gradescope names no student for this submission.")
        submission.sender, submission.entry = f"gradescope {email or sid or key}", key
        attempts.append(Delivery(submission, [entry] if entry else []))
    return attempts


def _text(value: object) -> str:
    return (
        plain_name(value.strip()) if isinstance(value, str) and value not in ("~", "null") else ""
    )


def _time(value: object) -> datetime | None:
    """Ruby writes `2027-01-02 10:00:00.000000000 -08:00`, or a mapping that holds it as `utc`."""
    text = _text(value.get("utc") if isinstance(value, dict) else value)
    try:
        return datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", text.replace("UTC", "Z")))
    except ValueError:
        return None
