"""Opening an output folder of format 1, which kept one result per student and no files."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from gradelab.errors import UserError
from gradelab.grade.results import Result, Scale

from .adding import new_id
from .folder import RECORD, OutputFolder, read_json, refuse_newer
from .record import Attempt, Outline, Record, StoredResult

# Remarks that are now worked out afresh on each run.
_DERIVED = ("Not in the ", "Not matched to ", "Canvas marked ", "Found in ", "The latest ")
_TOLD_APART = "each has its own row"
_RESTORED = (
    "An earlier release dropped this row when other files were graded, and it has been put back. "
    "If it does not belong here, take it out with `gradelab attempts`."
)


def from_format_1(folder: OutputFolder, outline: Outline | None) -> Record | None:
    """None if there is no result. No old file is changed until the record is saved."""
    current = _stored(folder.path / "results")
    dropped = [
        {**stored, "intake_attention": [_RESTORED]}
        for student, stored in _stored(folder.path / "earlier/results").items()
        if student not in current
    ]
    rows = [(each, msgspec.convert(each, Result)) for each in (*dropped, *current.values())]
    if not rows:
        return None
    outline = outline or _outline(folder.path, [result for _, result in rows[len(dropped) :]])
    check_lab(folder.path, rows[0][1].lab, outline.lab)
    record = Record(outline=outline, shown=1)
    taken: set[str] = set()
    for stored, result in rows:
        if result.message == "Nothing was submitted.":  # the overrides file makes this row again
            continue
        attempt = _attempt(stored, result)
        attempt.id = new_id(attempt, taken)
        record.attempts.append(attempt)
        if attempt.work:
            fingerprint = {k: v for k, v in stored["fingerprint"].items() if k != "submission"}
            folder.keep_result(attempt.work, StoredResult(fingerprint, result))
    return record


def check_lab(path: Path, held: str, wanted: str) -> None:
    if held != wanted:
        raise UserError(f"{path} holds the grades of {held}. Choose another folder with -o.")


def _stored(results: Path) -> dict[str, dict[str, Any]]:
    found = {}
    for path in sorted(results.glob("*.json")):
        stored = read_json(path)
        refuse_newer(path, stored.get("format"))
        if stored.get("format") == 1:
            try:
                _attempt(stored, msgspec.convert(stored, Result))
            except (KeyError, TypeError, ValueError) as error:
                raise UserError(
                    f"{path} cannot be read: {error}. Delete it, and name its download again."
                ) from None
            found[stored["student"]] = stored
        elif "format" in stored:
            raise UserError(
                f"{results.with_name(RECORD)} is missing. Put it back, or grade into a new folder."
            )
    return found


def _attempt(stored: dict[str, Any], result: Result) -> Attempt:
    work, when = stored["fingerprint"].get("submission", ""), stored["submitted_at"]
    attention = stored["intake_attention"]
    is_told_apart = any(_TOLD_APART in each for each in attention)
    stem = re.sub(r" \(.*\)$" if is_told_apart else r"\.ipynb$", "", result.student)
    return Attempt(
        id="",
        run=1,
        student=result.student,
        work=work,
        content=work,
        name=stored["name"],
        ids={"file": stem} if stem != result.student else {},
        submitted_at=datetime.fromisoformat(when) if when else None,
        notes=[each for each in stored["intake_notes"] if not each.startswith(_DERIVED)],
        attention=[e for e in attention if not e.startswith(_DERIVED) and _TOLD_APART not in e],
        problem=None if work else result.message,
        is_bare=True,
    )


def _outline(path: Path, results: list[Result]) -> Outline:
    """For a command that has no course to ask. The results do not say what a threshold was."""
    graded = [each for each in results if each.status == "graded"]
    if graded:
        points = {each.name: each.max_score for each in graded[0].questions}
        scale = Scale(sum(points.values()), graded[0].max_score)
        if all(scale.score(each.points) == each.raw_score for each in graded):
            return Outline(graded[0].lab, graded[0].lab, points, scale, {})
    raise UserError(
        f"{path} is from an earlier release. Bring it up to date with "
        f"`gradelab grade LAB -o {path}`."
    )
