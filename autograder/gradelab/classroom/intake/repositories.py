"""Cloned repositories, named `[CLASSROOM-]ASSIGNMENT-USERNAME`.

Only the name is used. A student can write any file in a repository, and any commit date.
"""

import re
from collections.abc import Collection
from contextlib import suppress

from gradelab.classroom.intake.delivery import Claim, Delivery, count_known, shared_prefixes
from gradelab.classroom.intake.entries import Entry, Refusal
from gradelab.classroom.intake.submission import Submission

MARKERS = {".git", ".classroom50.yaml"}
TEACHER_DOWNLOAD = re.compile(r"(.+)_submissions_\d{4}_\d\d_\d\d_T[\d_]+")
CLASSROOM_CLONE = re.compile(r"(.+)-submissions")


def claim(entries: list[Entry], folder: str, lab: str, known: Collection[str]) -> Claim:
    prefix = _prefix([each for each in entries if each.kind == "folder"], folder, lab, known)
    attempts, rest = [], []
    for entry in entries:
        username = entry.name.removeprefix(prefix)
        if entry.kind == "folder" and username not in ("", entry.name):
            submission = Submission(
                username, ids={"github": username}, sender=f"github {entry.name}"
            )
            attempts.append(Delivery(submission, [entry]))
        else:
            rest.append(entry)
    return attempts, rest


def is_repository(entry: Entry) -> bool:
    with suppress(Refusal):
        return entry.kind == "folder" and any(each.name in MARKERS for each in entry.listing())
    return False


def _prefix(folders: list[Entry], parent: str, lab: str, known: Collection[str]) -> str:
    """Every part of a name may hold hyphens, so nothing is cut off without evidence."""
    download = TEACHER_DOWNLOAD.fullmatch(parent)
    names = [folder.name for folder in folders if download or is_repository(folder)]
    if named := download or CLASSROOM_CLONE.fullmatch(parent):
        prefix = f"{named[1].lower()}-"
        if any(name.startswith(prefix) for name in names) or prefix == f"{lab}-":
            return prefix
    prefixes = ["", *shared_prefixes(names, "-")]
    return max(
        prefixes,
        key=lambda prefix: (
            count_known(names, prefix, known),
            prefix.endswith(f"{lab.lstrip('0123456789-')}-"),
        ),
    )
