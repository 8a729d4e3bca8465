"""Starting a course, or a lab in one."""

import re
import secrets
from pathlib import Path

from gradelab.authoring.course import Course
from gradelab.errors import UserError
from gradelab.files import ENGINE, read_text, write_tree

_IGNORED = "/dist/\n/demo/\n/kept/\n__pycache__/\n.ipynb_checkpoints/\n"


def copy_course(folder: Path) -> None:
    if folder.exists() and any(each.name not in (".git", ".venv") for each in folder.iterdir()):
        raise UserError(
            f"{folder} is not empty. Choose a new folder, so that nothing is overwritten."
        )
    shipped = Course.shipped()
    sources = [*shipped.solutions.rglob("*"), *shipped.root.glob("data/*"), shipped.config_file]
    files: dict[str, str | bytes] = {
        path.relative_to(shipped.root).as_posix(): path.read_bytes()
        for path in sources
        if path.is_file() and "__pycache__" not in path.parts
    }
    write_tree(
        folder,
        {**files, "solutions/seed.txt": secrets.token_hex(16) + "\n", ".gitignore": _IGNORED},
    )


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
