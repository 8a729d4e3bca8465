"""Files, folders and zips that no platform named: each is one student, called by its stem."""

import re
from collections.abc import Collection

from gradelab.classroom.intake.delivery import Delivery
from gradelab.classroom.intake.entries import Entry
from gradelab.classroom.intake.submission import Submission

PAPERWORK = re.compile(
    r".*\.(csv|tsv|xlsx?|ods|ya?ml|toml|log)|readme(\.(md|txt))?|requirements\.txt|index\.html"
    r"|(scores|otter_config)\.json",
    re.IGNORECASE,
)
ANYONES = re.compile(
    r"(untitled|notebook|lab|hw|homework|assignment|exercise|submission|answers|work)[\d\W_]*",
    re.IGNORECASE,
)
PRINTOUT_SUFFIXES = (".pdf", ".html")


def claim(entries: list[Entry]) -> list[Delivery]:
    # A printout beside the notebook of the same name is no second student.
    with_work = {entry.stem for entry in entries if entry.is_work or entry.is_zip}
    return [
        Delivery(Submission(entry.stem), [entry])
        for entry in entries
        if not (entry.name.lower().endswith(PRINTOUT_SUFFIXES) and entry.stem in with_work)
    ]


def is_lab_name(lab: str, stem: str) -> bool:
    """Also as browsers and Colab rename a copy, and without the lab's number."""
    words = re.findall(r"[^\W_]+", lab.lstrip("0123456789"))
    pattern = rf"(copy.of.)?\d*[\W_]*{'[-_ ]?'.join(words)}([-_ ]*(copy|\(?\d\)?))*"
    return bool(re.fullmatch(pattern, stem, re.IGNORECASE))


def names_nobody(lab: str, stem: str) -> bool:
    """Whether any student might call their file so."""
    return is_lab_name(lab, stem) or bool(ANYONES.fullmatch(stem))


def is_paperwork(entry: Entry, known: Collection[str]) -> bool:
    """The instructor's own files, which often lie among the submissions."""
    return (
        entry.kind == "file"
        and not entry.is_work
        and bool(PAPERWORK.fullmatch(entry.name))
        and entry.stem.casefold() not in known
    )
