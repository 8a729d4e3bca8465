"""The files that `init` puts into a course, and how a course's copies differ from today's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from packaging.version import Version

from gradelab.errors import UserError
from gradelab.files import digest, read_text

from .course import Course, LabFolder

MANIFEST = ".gradelab-shipped.json"  # the version, and a digest of each file as it was handed over
_WITHOUT_A_MANIFEST = Path(__file__).with_name("shipped-0.1.0.json")
_IGNORED = b"/dist/\n/demo/\n/kept/\n__pycache__/\n.ipynb_checkpoints/\n"


def shipped_files() -> dict[str, bytes]:
    """Without the seed, which is each course's own."""
    shipped = Course.shipped()
    paths = [*shipped.solutions.rglob("*"), *shipped.root.glob("data/*"), shipped.config_file]
    files = {
        path.relative_to(shipped.root).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
    del files["solutions/seed.txt"]
    return {**files, ".gitignore": _IGNORED}


def file_digest(content: bytes) -> str:
    """Git on Windows changes the ends of lines, which is no edit."""
    return digest([content.replace(b"\r\n", b"\n")])


def manifest_text(digests: Mapping[str, str]) -> str:
    manifest = {"version": metadata.version("gradelab"), "files": digests}
    return json.dumps(manifest, indent=1, sort_keys=True) + "\n"


def lab_of(name: str) -> str | None:
    """None for a file that the labs share."""
    parts = name.split("/")
    return parts[1] if parts[0] == "solutions" and parts[2:] else None


@dataclass
class Differences:
    version: Version  # that last wrote the course's files
    handed_over: dict[str, str]  # the manifest's digests, with those that are up to date renewed
    waiting: dict[str, bytes | None] = field(default_factory=dict)  # None: no longer shipped
    edited: dict[str, bool] = field(default_factory=dict)  # whether the shipped one changed too

    @property
    def is_ahead(self) -> bool:
        """Where a colleague's gradelab is newer than this one."""
        return self.version.release > Version(metadata.version("gradelab")).release


def differences(course: Course) -> Differences:
    version, before = _manifest(course)
    found, files = Differences(version, dict(before)), shipped_files()
    given, present = set(map(lab_of, before)), {lab.name for lab in course.labs()}
    # Not a lab that was deleted, nor one of the instructor's that has a new lab's name.
    labs = {None, *(given & present)}
    if uses_shipped_labs := bool(given & present):
        new = filter(None, set(map(lab_of, files)) - given)
        labs |= {each for each in new if not (course.solutions / each).exists()}
    for name in sorted(each for each in {*before, *files} if lab_of(each) in labs):
        path, old = course.root / name, before.get(name)
        fresh = file_digest(files[name]) if name in files else None
        own = file_digest(path.read_bytes()) if path.is_file() else None
        # Of a Jupytext pair the newer counts, so a fresh lesson.py would hide the notebook's edits.
        is_paired = path.name == "lesson.py" and path.with_suffix(".ipynb").exists()
        if own == fresh:
            found.handed_over |= {name: fresh} if fresh else {}
        elif own == old and not (is_paired or path.is_symlink() or path.is_dir()):
            found.waiting |= {name: files.get(name)} if own or uses_shipped_labs else {}
        elif own:
            found.edited[name] = fresh not in (old, None)
    return found


def corrections_waiting(lab: LabFolder) -> str | None:
    """What `grade` says, if `update` would change this lab."""
    try:
        found = differences(lab.course)
    except (UserError, OSError):  # `update` reports these, and they must not stop a class's grading
        return None
    is_shipped = lab.name in map(lab_of, found.handed_over)
    names = [each for each in found.waiting if lab_of(each) in (lab.name, None) and "/" in each]
    if not (is_shipped and names) or found.is_ahead:
        return None
    return (
        f"This gradelab has corrections to {lab.name} that your course lacks. `gradelab update` "
        "brings them in. They can move scores, so do it before a lab goes out."
    )


def _manifest(course: Course) -> tuple[Version, dict[str, str]]:
    path = course.root / MANIFEST
    try:
        manifest = json.loads(read_text(path if path.exists() else _WITHOUT_A_MANIFEST))
        files = dict(manifest["files"])
        if any(Path(name).anchor or ".." in Path(name).parts for name in files):
            raise ValueError
        return Version(manifest["version"]), files
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{path} is damaged, so your edits cannot be told from shipped files. Restore it from "
            "version control, or delete it: a file that is not recognised is then kept as yours."
        ) from None
