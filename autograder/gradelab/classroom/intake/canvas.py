"""Canvas: `NAME[_LATE]_USERID_FILEID_FILENAME`, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gradelab.classroom.intake.delivery import Claim, Delivery
from gradelab.classroom.intake.entries import Entry
from gradelab.classroom.intake.submission import Submission

TAIL = r"_(?:(?P<file_id>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})" + TAIL)
AFTER_NAME = r"(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)" + TAIL
NAMED = re.compile(r"(?P<name>[^\s.A-Z]*?)" + AFTER_NAME)
NAME_ENDS_IN_NUMBER = re.compile(r"(?P<name>[^\s.A-Z]*?_\d+)" + AFTER_NAME)
DATE = re.compile(r"_20\d\d_[01]?\d_[0-3]?\d[_T.]")  # as in the name of Otter's zip
# What Canvas adds to a file name that the student has used before.
REPEAT = re.compile(r"-(\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.[^.]+$)")


@dataclass
class _Upload:
    name: str
    user: str
    late: bool
    file_id: int  # grows with time; 0 for a text or link entry
    entry: Entry


def claim(entries: list[Entry], known: Collection[str]) -> Claim:
    parsed = [(entry, _parse(entry, known)) for entry in entries]
    uploads = [upload for _, upload in parsed if upload]
    file_ids = [(upload.user, upload.file_id) for upload in uploads if upload.file_id]
    # Loose files such as hw_1_2_x and hw_1_2_y fit the pattern by chance.
    repeated = len(file_ids) - len(set(file_ids))
    if 2 * len(uploads) < len(entries) or 2 * repeated >= len(uploads):
        return [], entries
    by_user = defaultdict(list)
    for upload in uploads:
        by_user[upload.user].append(upload)
    attempts = [each for own in by_user.values() for each in _attempts(own)]
    return attempts, [entry for entry, upload in parsed if not upload]


def _parse(entry: Entry, known: Collection[str]) -> _Upload | None:
    if "_" not in entry.name or entry.kind == "folder":
        return None
    match = ANONYMOUS.fullmatch(entry.name) or NAMED.fullmatch(entry.name)
    if match and known and match["user"] not in known:
        other = NAME_ENDS_IN_NUMBER.fullmatch(entry.name)
        match = other if other and other["user"] in known else match
    if not match or DATE.match(entry.name, match.start("user") - 1):
        return None
    file = entry.renamed(match["file"] or match["page"])
    return _Upload(
        match["name"], match["user"], bool(match["late"]), int(match["file_id"] or 0), file
    )


def _attempts(uploads: list[_Upload]) -> Iterator[Delivery]:
    uploads = sorted(uploads, key=lambda upload: upload.file_id)
    while uploads:
        last = uploads[-1]
        # One attempt may hold several files, but all carry one marker and none repeats another.
        named = {
            REPEAT.sub("", each.entry.name): each for each in uploads if each.late == last.late
        }
        current = list(named.values())
        uploads = [each for each in uploads if each not in current]
        is_anonymous = last.name == "anon"
        submission = Submission(
            f"{last.name}_{last.user}",
            ids={"canvas_anonymous" if is_anonymous else "canvas": last.user},
            sender=f"canvas {last.user}",
            reply_to=_reply_to(current, is_anonymous),
            order=last.file_id,
            marked_late=last.late,
        )
        yield Delivery(submission, [upload.entry for upload in current])


def _reply_to(uploads: list[_Upload], is_anonymous: bool) -> str:
    """Canvas shows feedback under the name of the student's own file, so it must be of its kind."""
    for suffix in (".ipynb", ".zip"):
        for each in uploads:
            if each.entry.name.lower().endswith(suffix):
                # Canvas takes the first two pieces that are numbers, so the name must hold none.
                name = "anon" if is_anonymous else f"for-{each.name.replace('_', '-')}"
                return f"{name}_{each.user}_{each.file_id}_feedback{suffix}"
    return ""
