"""Starting a course, or a lab in one."""

import re
import secrets
from pathlib import Path

from gradelab.authoring.course import Course
from gradelab.errors import UserError
from gradelab.files import ENGINE, read_text, write_tree

from .shipped import MANIFEST, file_digest, manifest_text, shipped_files


def copy_course(folder: Path) -> None:
    if folder.exists() and any(each.name not in (".git", ".venv") for each in folder.iterdir()):
        raise UserError(
            f"{folder} is not empty. Choose a new folder, so that nothing is overwritten."
        )
    files = shipped_files()
    manifest = manifest_text({name: file_digest(content) for name, content in files.items()})
    seed = secrets.token_hex(16) + "\n"
    write_tree(folder, {**files, "solutions/seed.txt": seed, MANIFEST: manifest})


def free_folder(course: Course, name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,60}", name):
        raise UserError(
            f"{name!r} cannot name a lab. Use letters, digits and hyphens, as in 06-softmax."
        )
    folder = course.solutions / name
    if folder.exists():
        raise UserError(f"{folder} exists already. Choose another name.")
    return folder


def start_lab(course: Course, name: str) -> Path:
    folder = free_folder(course, name)
    starter = (ENGINE / "authoring/starter").glob("*.py.txt")
    write_tree(folder, {path.name.removesuffix(".txt"): read_text(path) for path in starter})
    return folder
