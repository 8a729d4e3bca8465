"""Adding submissions to the record. What it holds already is recognised, and nothing leaves it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count

from gradelab.files import joined_digest

from .folder import OutputFolder
from .intake.entries import Refusal, unreadable
from .intake.loose import names_nobody
from .intake.submission import Submission
from .record import Attempt, Record

# No digits, which a spreadsheet would turn into a number, and no vowels, which would make words.
_ID_LETTERS = "bcdfghjklmnpqrstvwxz"
_ID_LENGTH = 8
_READERS = 3  # threads, each with one submission in memory


def add(
    record: Record, folder: OutputFolder, found: Sequence[Submission], others: Collection[str] = ()
) -> list[Attempt]:
    """The attempt of each submission. `others` are the ids of attempts known to be none of them."""
    known = {_identity(each): each for each in record.attempts if each.id not in others}
    # The same download brings what format 1 did not keep.
    bare = {(each.stem, each.work, each.problem): each for each in known.values() if each.is_bare}
    run, taken = record.last_run + 1, {each.id for each in record.attempts}
    given, new = [], []
    # Reading, hashing and writing all let other threads run.
    with ThreadPoolExecutor(_READERS) as pool:
        attempts = list(pool.map(partial(_attempt, run=run, folder=folder), found))
    for submission, attempt in zip(found, attempts, strict=True):
        if old := bare.pop((attempt.stem, attempt.work, attempt.problem), None):
            known[_identity(attempt)] = _completed(old, attempt)
        if known.setdefault(_identity(attempt), attempt) is attempt:
            attempt.id = new_id(attempt, taken)
            new.append((submission.download, attempt))
        given.append(known[_identity(attempt)])
    _settle_names(record, new, found)
    record.attempts += [attempt for _, attempt in new]
    return given


def new_id(attempt: Attempt, taken: set[str]) -> str:
    """The same in every copy of the folder. It is added to `taken`."""
    made = ""
    while not made or made in taken:
        seed = hashlib.sha256(f"{_identity(attempt)}{made}".encode()).digest()
        made = "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in seed[:_ID_LENGTH])
    taken.add(made)
    return made


def _identity(attempt: Attempt) -> tuple[str, str, str | None, int, str]:
    # Moodle's time is not in its download: it is added later, from the worksheet.
    has_time = attempt.sender and attempt.submitted_at and attempt.platform != "moodle"
    when = str(attempt.submitted_at) if has_time else ""
    return attempt.sender or attempt.stem, attempt.work, attempt.problem, attempt.order, when


def _attempt(submission: Submission, run: int, folder: OutputFolder) -> Attempt:
    shared = {name for name in Attempt.__struct_fields__ if name in vars(submission)} - {"files"}
    attempt = Attempt(id="", run=run, **{name: vars(submission)[name] for name in shared})
    attempt.student = attempt.student.replace("/", "_")
    if attempt.problem:
        return attempt
    files = []
    for each in submission.files:
        try:
            files.append((each.name, each.path.read_bytes()))
        except OSError as error:
            if not isinstance(refusal := unreadable(error), Refusal):
                raise refusal from error
            attempt.problem = f"{each.name} {refusal}"
            return attempt
    attempt.files = [name for name, _ in files]
    names = [hashlib.sha256(name.encode(errors="replace")).digest() for name, _ in files]
    contents = [hashlib.sha256(data).digest() for _, data in files]
    attempt.work = joined_digest(chain.from_iterable(zip(names, contents, strict=True)))
    attempt.content = joined_digest(contents)
    folder.keep_files(attempt.work, files)
    return attempt


def _completed(old: Attempt, given: Attempt) -> Attempt:
    for name in ("files", "content", "sender", "reply_to", "order", "source", "entry", "is_bare"):
        setattr(old, name, getattr(given, name))
    old.ids, old.marked_late = old.ids | given.ids, given.marked_late
    old.submitted_at = given.submitted_at or old.submitted_at
    return old


def _settle_names(
    record: Record, new: list[tuple[int, Attempt]], found: Sequence[Submission]
) -> None:
    """A file's name is a person, from one command to the next, unless there are signs of two."""
    earlier: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in record.attempts:
        if not attempt.sender:
            earlier[attempt.stem.casefold()].append(attempt)
    namesakes: dict[str, list[tuple[int, Attempt]]] = defaultdict(list)
    for download, attempt in new:
        if not attempt.sender:
            namesakes[attempt.student].append((download, attempt))
    taken = {each.student for each in record.attempts} | set(namesakes)
    given = {each.student for each in found}
    strangers = _downloads_of_mostly_new_names(record, found)

    for name, rivals in namesakes.items():
        downloads = [download for download, _ in rivals]
        # Another spelling is the same person, unless both are handed in side by side.
        before = [e for e in earlier[name.casefold()] if e.stem == name or e.stem not in given]
        is_anyones = names_nobody(record.outline.lab, name)
        are_several = len(set(downloads)) < len(rivals) or not strangers.isdisjoint(downloads[1:])
        for download, attempt in rivals:
            in_place = [e for e in before if (e.source, e.entry) == (attempt.source, attempt.entry)]
            if (are_several and not in_place) or (is_anyones and (before or rivals[1:])):
                where = attempt.entry if downloads.count(download) > 1 else attempt.source
                _rename(attempt, _free_name(name, where, taken))
            elif in_place or len({each.student for each in before}) == 1:
                _rename(attempt, (in_place or before)[-1].student)
                if not in_place and download in strangers:
                    attempt.attention.append(
                        f"{attempt.entry} from {attempt.source} was taken for a later attempt by "
                        "the student of that name. If it is someone else's, say whose with "
                        "`gradelab attempts`."
                    )


def _downloads_of_mostly_new_names(record: Record, found: Sequence[Submission]) -> set[int]:
    """Such a folder may be another section. One of mostly known names holds resubmissions."""
    names: dict[int, set[str]] = defaultdict(set)
    for each in found:
        names[each.download].add(each.student.casefold())
    seen, strangers = {each.stem.casefold() for each in record.attempts}, set()
    for download, own in names.items():
        if 2 * len(own & seen) < len(own):
            strangers.add(download)
        seen |= own
    return strangers


def _free_name(name: str, where: str, taken: set[str]) -> str:
    choices = (f"{name} ({where}{f' {n}' if n > 1 else ''})" for n in count(1))
    taken.add(free := next(each for each in choices if each not in taken))
    return free


def _rename(attempt: Attempt, student: str) -> None:
    if student != attempt.student:
        attempt.ids, attempt.student = {**attempt.ids, "file": attempt.student}, student
