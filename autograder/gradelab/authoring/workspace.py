"""The surroundings in which a lesson runs for its author: its files at hand, its modules found."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from gradelab.files import write_tree

from .course import Course, LabFolder

_open_folders: list[tempfile.TemporaryDirectory[str]] = []  # removed when the kernel ends


@contextmanager
def as_in_the_notebook(lab: LabFolder) -> Iterator[None]:
    """Nothing is left behind."""
    folders = [str(lab.folder), str(lab.course.solutions)]
    sys.path[:0] = folders
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_tree(Path(), lab.files)
            yield
    finally:
        del sys.path[: len(folders)]
        sys.dont_write_bytecode = wrote_bytecode
        for name, module in list(sys.modules.items()):
            if module and os.path.dirname(vars(module).get("__file__") or "") in folders:
                del sys.modules[name]


def enter_from_kernel() -> None:
    """For a kernel that was started in a lab's folder. What the lesson writes stays out of it."""
    here = Path.cwd()
    lab = LabFolder(Course.at(here.parents[1]), here.name)
    _open_folders.append(tempfile.TemporaryDirectory())
    write_tree(workspace := Path(_open_folders[-1].name), lab.files)
    sys.path[:0] = [str(lab.folder), str(lab.course.solutions)]
    os.chdir(workspace)
