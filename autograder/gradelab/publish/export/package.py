"""What a target makes, and the fixed texts that it is made from."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from gradelab.files import Tree, read_text


@dataclass
class Package:
    files: Tree
    steps: list[str]
    notes: list[str] = field(default_factory=list)
    settings: Tree = field(default_factory=dict)  # the instructor's to edit: written only once


def asset(name: str, **values: str) -> str:
    """A file from assets/, with each @NAME@ filled in. Scripts and workflows use `$` and `{}`."""
    text = read_text(Path(__file__).with_name("assets") / name)
    return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1].lower()], text)


def inside(folder: str, files: Tree) -> Tree:
    return {f"{folder}/{name}": content for name, content in files.items()}
