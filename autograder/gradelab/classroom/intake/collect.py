"""The ways in: a class's paths, or one student's upload."""

import os
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gradelab.classroom.intake.contents import fill
from gradelab.classroom.intake.delivery import Delivery
from gradelab.classroom.intake.entries import DiskEntry, Entry, plain_name
from gradelab.classroom.intake.layout import Layout
from gradelab.classroom.intake.submission import Submission
from gradelab.errors import UserError

OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")


def collect(
    paths: Sequence[Path],
    lab: str,
    workspace: Path,
    *,
    skip: Sequence[Path] = (),
    known_ids: Collection[str] = (),
) -> list[Submission]:
    """Every attempt, in the order of `paths`. Archives' files are unpacked into `workspace`."""
    inputs = _inputs(paths, {os.path.realpath(folder) for folder in (*skip, workspace)})
    known = {each.casefold() for each in known_ids}
    with ExitStack() as archives:
        layout = Layout(lab, known, workspace, archives, one_input=len(inputs) == 1)
        downloads: list[list[Delivery]] = []
        # Students named one by one, as `downloads/*` does, are read as their folder would be.
        siblings: dict[str, tuple[int, list[Entry]]] = {}
        for parent, entry in inputs:
            if (found := layout.open(entry)) is None:
                siblings.setdefault(parent, (len(downloads), []))[1].append(entry)
            downloads.append(found or [])
        for parent, (at, entries) in siblings.items():
            downloads[at] = layout.deliveries(entries, plain_name(os.path.basename(parent)))
        submissions = [
            fill(replace(each.submission, download=at), each.entries, workspace)
            for at, deliveries in enumerate(downloads)
            for each in deliveries
        ]
    if not submissions:
        raise UserError(
            f"No submissions found in {', '.join(map(str, paths[:5]))}. "
            "Name notebooks, a folder of them, or the zip that your LMS gave you."
        )
    return submissions


def collect_one(paths: Sequence[Path], workspace: Path, skip: Sequence[Path]) -> Submission:
    """Paths that the instructor says are one student's work."""
    inputs = _inputs(paths, {os.path.realpath(folder) for folder in (*skip, workspace)})
    if not inputs:
        raise UserError(f"{paths[0]} is no student's work. Name their notebook.")
    parent, first = inputs[0]
    source = plain_name(os.path.basename(parent))
    submission = Submission(first.stem, source=source, entry=first.name)
    return fill(submission, [entry for _, entry in inputs], workspace)


def one_submission(folder_or_file: Path, student: str, workspace: Path) -> Submission:
    """A checkout or upload that a platform hands over. No name in it is taken for a student's."""
    if folder_or_file.is_symlink() and not folder_or_file.is_dir():
        entry = DiskEntry(str(folder_or_file), "link")
    elif folder_or_file.exists():
        entry = DiskEntry.at(folder_or_file, {os.path.realpath(workspace)})
    else:
        raise UserError(f"{folder_or_file} does not exist. Check the path.")
    return fill(Submission(student), [entry], workspace)


def _inputs(paths: Sequence[Path], skip: set[str]) -> list[tuple[str, DiskEntry]]:
    """Each path once, with the folder that it lies in."""
    inputs = {}
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        entry = DiskEntry.at(path, skip)
        if len(paths) == 1 and entry.kind == "file" and path.suffix.lower() in OTHER_ARCHIVES:
            raise UserError(f"{path} is not a zip file. Unpack it and grade the folder.")
        if entry.is_clutter and len(paths) > 1:
            continue
        if entry.path not in skip:
            parent = os.path.dirname(os.path.abspath(path))
            inputs[parent, path.name if entry.kind == "file" else entry.path] = (parent, entry)
        elif len(paths) == 1 or any(path.glob("*.ipynb")):
            raise UserError(f"{path} is also the output folder. Choose another one with -o.")
    # A file that is named beside its folder would otherwise be graded twice.
    folders = {entry.path for _, entry in inputs.values() if entry.kind == "folder"}
    return [
        (parent, entry)
        for parent, entry in inputs.values()
        if not (entry.is_work and os.path.dirname(entry.path) in folders)
    ]
