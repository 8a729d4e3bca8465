"""A course on disk: where its labs, data and settings lie."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gradelab.errors import UserError
from gradelab.files import ENGINE, digest, read_text
from gradelab.grade.spec import engine_digest
from gradelab.labcheck.packages import installed_versions
from gradelab.sandbox.environments import described

from .settings import Settings

LESSON_NAMES = ("lesson.py", "lesson.ipynb")
_NOT_DATA = re.compile(
    r"(^|/)(\.|__pycache__)|^([^/]*\.py|lesson\.ipynb|requirements\.txt|otter_config\.json)$"
)


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def at(cls, root: Path) -> "Course":
        if not (root / "solutions").is_dir():
            raise UserError(
                f"{root.resolve()} is not a course: it has no solutions/ folder. Pass "
                "--course DIR, or make one with `gradelab init DIR`."
            )
        return cls(root.resolve())

    @classmethod
    def shipped(cls) -> "Course":
        """The course inside the installed package, or the checkout that this code lies in."""
        packaged = ENGINE / "_course"
        return cls(packaged if packaged.is_dir() else ENGINE.parents[1])

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def config_file(self) -> Path:
        return self.root / "otter_config.json"

    def labs(self, prefixes: Iterable[str] = ()) -> list["LabFolder"]:
        """The labs that `prefixes` name, or all of them."""
        lessons = (path for name in LESSON_NAMES for path in self.solutions.glob(f"*/{name}"))
        folders = sorted({path.parent for path in lessons})
        return [self.lab(each) for each in prefixes] or [
            LabFolder(self, each.name) for each in folders
        ]

    def lab(self, prefix: str) -> "LabFolder":
        labs, wanted = self.labs(), Path(prefix).name.casefold()
        found = [lab for lab in labs if lab.name.casefold() == wanted]
        found = found or [lab for lab in labs if lab.name.casefold().startswith(wanted)]
        if len(found) != 1:
            problem = "names several labs" if found else "names no lab"
            choices = (
                ", ".join(lab.name for lab in found or labs) or "none yet (see `gradelab new`)"
            )
            raise UserError(f"{prefix!r} {problem} in {self.solutions}. Choose from: {choices}.")
        return found[0]

    @cached_property
    def seed(self) -> str:
        cure = "Write any long random text into it, and keep it from students."
        seed = read_text(self.solutions / "seed.txt", cure).strip()
        if not seed:
            raise UserError(f"{self.solutions / 'seed.txt'} is empty. {cure}")
        return seed


@dataclass(frozen=True)
class LabFolder:
    course: Course
    name: str

    @property
    def folder(self) -> Path:
        return self.course.solutions / self.name

    @property
    def handout(self) -> Path:
        return self.course.root / "assignments" / self.name

    @property
    def dist(self) -> Path:
        return self.course.root / "dist" / self.name

    @property
    def lesson_file(self) -> Path:
        """Of a Jupytext pair, the one that was saved last."""
        found = filter(Path.is_file, (self.folder / name for name in LESSON_NAMES))
        return max(found, key=lambda path: path.stat().st_mtime_ns)

    @cached_property
    def settings(self) -> Settings:
        def with_own(shared: Path) -> list[Path]:
            return [shared, *filter(Path.is_file, [self.folder / shared.name])]

        course = self.course
        return Settings(
            with_own(course.solutions / "requirements.txt"), with_own(course.config_file)
        )

    @cached_property
    def files(self) -> dict[str, bytes]:
        """What the lesson can read, by its path there: the course's data that it names, and the
        data and pictures in the lab's folder.
        """
        named = set(re.findall(r"[\w.-]+\.\w+", read_text(self.lesson_file)))
        shared = (path for path in self.course.root.glob("data/*") if path.name in named)
        paths = {f"data/{path.name}": path for path in shared if path.suffix not in (".py", ".md")}
        for path in self.folder.rglob("*"):
            name = path.relative_to(self.folder).as_posix()
            if not _NOT_DATA.search(name):
                paths[name] = path
        return {name: path.read_bytes() for name, path in sorted(paths.items()) if path.is_file()}

    def fingerprint(self) -> dict[str, str]:
        settings = self.settings
        sources = sorted([*self.folder.glob("*.py"), *self.course.solutions.glob("*.*")])
        contents = (each.read_bytes() for each in [*sources, self.lesson_file] if each.is_file())
        return {
            "checks": digest(
                [json.dumps([settings.otter, settings.requirements]).encode(), *contents]
            ),
            "data": digest(self.files.values()),
            "grader": engine_digest(),
            "environment": described(installed_versions(*settings.distributions)),
        }
