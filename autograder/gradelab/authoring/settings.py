"""A lab's packages and Otter's settings: the course's, and over them those in the lab's folder."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gradelab.errors import UserError
from gradelab.files import read_text
from gradelab.sandbox.environments import distribution_names

HONOURED_SETTINGS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "seed": ("a whole number from 0 to 4294967295", lambda v: type(v) is int and 0 <= v < 2**32),
    "seed_variable": ("the name of a variable", lambda v: type(v) is str and v.isidentifier()),
    "points_possible": ("a number above 0", lambda v: type(v) in (int, float) and 0 < v < 1e9),
    "score_threshold": ("a number from 0 to 1", lambda v: type(v) in (int, float) and 0 <= v <= 1),
    "show_hidden": ("true or false", lambda v: type(v) is bool),
}


@dataclass(frozen=True)
class Settings:
    requirement_files: list[Path]  # in each list, a later file has the last word
    config_files: list[Path]

    @cached_property
    def _lines(self) -> list[tuple[str, Requirement | None]]:
        kept: list[tuple[str, Requirement | None]] = []
        for path in self.requirement_files:
            lines = requirement_lines(path)
            named = {canonicalize_name(each.name) for _, each in lines if each}
            kept = [e for e in kept if not (e[1] and canonicalize_name(e[1].name) in named)] + lines
        return kept

    @property
    def requirements_text(self) -> str:
        return "".join(f"{line}\n" for line, _ in self._lines)

    @property
    def requirements(self) -> list[str]:
        """With their pins. Comments, pip's options and lines for other systems are left out."""
        found = (each for _, each in self._lines if each)
        return [str(each) for each in found if not each.marker or each.marker.evaluate()]

    @property
    def distributions(self) -> list[str]:
        return distribution_names(self.requirements)

    @cached_property
    def config(self) -> dict[str, Any]:
        """A null takes an earlier file's setting away."""
        merged = {name: each for path in self.config_files for name, each in _config(path).items()}
        return {name: each for name, each in merged.items() if each is not None}

    @cached_property
    def otter(self) -> dict[str, Any]:
        """The settings that `grade` honours, with Otter's defaults."""
        settings = {name: self.config.get(name) for name in HONOURED_SETTINGS}
        for name, (wanted, is_valid) in HONOURED_SETTINGS.items():
            if settings[name] is not None and not is_valid(settings[name]):
                raise UserError(
                    f"{self.place(name)}: make {name} {wanted}, not {settings[name]!r}."
                )
        return {**settings, "show_hidden": bool(settings["show_hidden"])}

    @property
    def public_seed(self) -> int | None:
        """A seed variable's value is kept from students, who have the lesson's own."""
        return None if self.otter["seed_variable"] else self.otter["seed"]

    def place(self, setting: str) -> str:
        path = [each for each in self.config_files if setting in _config(each)][-1]
        before = read_text(path).partition(f'"{setting}"')[0]
        return f"{path}, line {before.count(chr(10)) + 1}"


def requirement_lines(path: Path) -> list[tuple[str, Requirement | None]]:
    cure = "List there the packages that students' functions may use, one a line."
    found = []
    for number, line in enumerate(read_text(path, cure).splitlines(), 1):
        text = re.split(r"(?:^|\s)(?:#|--)", line)[0].strip(" \t\\")
        try:
            found.append((line, Requirement(text) if re.match(r"\w", text) else None))
        except InvalidRequirement:
            raise UserError(
                f"{path}, line {number}: {text!r} is not a requirement. Write a name, or a name "
                "and a version, as in numpy==2.1.3."
            ) from None
    return found


def _config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(read_text(path, 'Create it; {"show_hidden": true} is enough.'))
    except json.JSONDecodeError as error:
        raise UserError(
            f"{path}, line {error.lineno}: {error.msg}. JSON needs double quotes, "
            "lower-case true and false, and no comma after the last entry."
        ) from None
    if not isinstance(config, dict):
        raise UserError(f"{path}, line 1: put the settings inside {{ and }}.")
    return config
