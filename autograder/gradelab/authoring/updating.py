"""`gradelab update`: writing what is waiting, as far as every lab still loads with it."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from itertools import count
from pathlib import Path

from gradelab.errors import UserError
from gradelab.files import write_atomically, write_tree

from .course import Course
from .shipped import MANIFEST, differences, file_digest, lab_of, manifest_text

Changes = Mapping[str, bytes | None]  # None removes the file


@dataclass(frozen=True)
class Update:
    changes: Changes
    edited: dict[str, bool]  # whether the shipped one changed too
    held_back: dict[str, str]  # labs and shared files, with the error that new ones would cause
    backup: Path


def update(course: Course) -> Update:
    if course.root == Course.shipped().root.resolve():
        raise UserError(f"{course.root} is gradelab's own source. Update it with `git pull`.")
    found = differences(course)
    if found.is_ahead:
        raise UserError(
            f"{course.root / MANIFEST} was written by gradelab {found.version}, and this is the "
            f"older {metadata.version('gradelab')}. Upgrade gradelab first."
        )
    changes, held_back = _what_fits(found.waiting, course)
    backup = next(e for n in count(1) if not (e := course.root / f"kept/update-{n}").exists())
    replaced = (name for name in [*changes, MANIFEST] if changes and (course.root / name).is_file())
    write_tree(backup, {name: (course.root / name).read_bytes() for name in replaced})
    _write(changes, course.root)
    digests = {name: each for name, each in found.handed_over.items() if name not in changes}
    digests |= {name: file_digest(each) for name, each in changes.items() if each is not None}
    write_atomically(course.root / MANIFEST, manifest_text(digests))
    return Update(changes, found.edited, held_back, backup)


def _what_fits(waiting: Changes, course: Course) -> tuple[Changes, dict[str, str]]:
    """A lab that would break stays as it is, and then so does a shared file that it needs so."""

    def without(*parts: str) -> Changes:
        return {name: each for name, each in waiting.items() if not {name, lab_of(name)} & {*parts}}

    shared = [name for name in waiting if not lab_of(name) and (course.root / name).exists()]
    cause = ""
    for kept in [[], *([name] for name in shared), shared]:
        broken = _broken_by(without(*kept), course)
        changes = without(*kept, *broken)
        if not (errors := _broken_by(changes, course) if broken else {}):
            return changes, {**dict.fromkeys(kept, cause), **broken}
        cause = cause or next(iter(errors.values()))
    return {}, {"Everything": cause}


def _write(changes: Changes, root: Path) -> None:
    write_tree(root, {name: each for name, each in changes.items() if each is not None})
    for name in (name for name, each in changes.items() if each is None):
        (root / name).unlink()


def _broken_by(changes: Changes, course: Course) -> dict[str, str]:
    """Tried in a copy. A lab that does not load as it is holds nothing up."""
    touched = set(map(lab_of, changes))
    labs = [lab.name for lab in course.labs() if touched & {None, lab.name}]
    if not labs:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        copy = Course(Path(folder).resolve())
        for each in filter(Path.is_dir, [course.solutions, course.root / "data"]):
            shutil.copytree(each, copy.root / each.name, ignore_dangling_symlinks=True)
        if course.config_file.is_file():
            shutil.copy(course.config_file, copy.root)
        _write(changes, copy.root)
        errors = {lab: _loading_error(copy, lab) for lab in labs}
    return {
        lab: error.replace(str(copy.root), str(course.root))
        for lab, error in errors.items()
        if error and not _loading_error(course, lab)
    }


def _loading_error(course: Course, lab: str) -> str | None:
    from .source import LabSource  # which takes seconds to import

    try:
        LabSource(course.lab(lab)).spec()
    except UserError as error:
        return str(error)
    return None
