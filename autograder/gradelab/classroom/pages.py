"""Each student's files in the output folder, written again only when what they show has changed."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import msgspec

from gradelab.files import ENGINE, digest

from .excerpts import excerpts
from .folder import CACHE, OutputFolder, file_names, kept_path, read_json, student_paths
from .records.facts import StudentFacts
from .standing import Standing
from .summary import ClassSummary, StudentLine


class Renderer(Protocol):
    """How results are shown, which is the business of a layer above this one."""

    def feedback_page(self, standing: Standing, title: str) -> str: ...

    def feedback_notebook(self, standing: Standing, title: str, group: str) -> str: ...

    def feedback_comment(self, standing: Standing) -> str: ...

    def report_page(self, summary: ClassSummary, messages: Sequence[str]) -> str: ...

    def grades_csv(self, summary: ClassSummary) -> str: ...

    def similar_csv(self, summary: ClassSummary) -> str: ...


@dataclass
class Move:
    student: str
    before: float | None
    after: float | None
    why: str


class _Cached(msgspec.Struct, array_like=True):
    inputs: str
    stamp: list[int]  # an interrupted run may have rewritten the files since
    line: StudentLine


@dataclass
class StudentPages:
    """The cache can be deleted at any time, and costs only the time to write everyone's again."""

    folder: OutputFolder
    renderer: Renderer
    title: str
    everyone: Sequence[StudentFacts]
    shared_inputs: object  # whatever else all of the pages depend on
    with_comments: bool

    def __post_init__(self) -> None:
        self.lines: dict[str, StudentLine] = {}
        self.moves: list[Move] = []
        self._names = file_names(each.student for each in self.everyone)
        self._salt = f"{code_digest()} {self.shared_inputs} {self.with_comments}".encode()
        self._cache: dict[str, _Cached] = {}
        with suppress(FileNotFoundError, msgspec.DecodeError):
            stored = (self.folder.path / CACHE).read_bytes()
            self._cache = msgspec.json.decode(stored, type=dict[str, _Cached])

    def reuse(self, facts: StudentFacts) -> bool:
        cached = self._cache.pop(facts.student, None)
        if not cached or cached.inputs != self._inputs(facts):
            return False
        if cached.stamp != self.folder.stamp(self._paths(facts)):
            return False
        self._cache[facts.student], self.lines[facts.student] = cached, cached.line
        return True

    def write(self, facts: StudentFacts, standing: Standing, lasting: bool) -> None:
        """`lasting` is false if the next run should look at this student again."""
        results, page, *notebook = paths = self._paths(facts)
        folder, renderer, now = self.folder, self.renderer, standing.to_dict()
        earlier = read_json(folder.path / results)
        folder.write(page, renderer.feedback_page(standing, self.title))
        for path in notebook:
            folder.write(path, renderer.feedback_notebook(standing, self.title, facts.group))
        folder.write(results, json.dumps(now))
        if earlier.get("score", standing.score) != standing.score:
            why = _why(earlier, now)
            self.moves.append(Move(facts.student, earlier["score"], standing.score, why))

        self.lines[facts.student] = line = StudentLine.of(standing)
        line.feedback = page
        line.comment = renderer.feedback_comment(standing) if self.with_comments else ""
        if (attempt := standing.attempt) and attempt.files:
            at = attempt.files.index(line.file) if line.file in attempt.files else 0
            line.notebook = kept_path(attempt.work, at, attempt.files[at])
            if line.concerns and line.file:
                data = folder.content(attempt, line.file)
                line.excerpts = excerpts(line.concerns, line.file, data)
        if lasting:
            self._cache[facts.student] = _Cached(self._inputs(facts), folder.stamp(paths), line)

    def close(self) -> None:
        self.folder.remove_pages_except(set(self._names.values()))
        current = {name: each for name, each in self._cache.items() if name in self.lines}
        self.folder.write(CACHE, msgspec.json.encode(current))

    def reply(self, facts: StudentFacts) -> str:
        """The file that goes back to the platform."""
        return self._paths(facts)[-1]

    def _paths(self, facts: StudentFacts) -> list[str]:
        paths = student_paths(self._names[facts.student])
        return paths if facts.reply_to.endswith((".ipynb", ".zip")) else paths[:-1]

    def _inputs(self, facts: StudentFacts) -> str:
        own = self._names[facts.student].encode() + msgspec.json.encode(facts)
        return hashlib.sha256(self._salt + own).hexdigest()[:20]


@cache
def code_digest() -> str:
    paths = (path for layer in ("classroom", "review") for path in (ENGINE / layer).rglob("*.*"))
    return digest(path.read_bytes() for path in sorted(paths) if path.suffix in (".py", ".html"))


def _why(earlier: dict[str, Any], now: dict[str, Any]) -> str:
    made_with = earlier.get("fingerprint", {})
    changed = [name for name, value in now["fingerprint"].items() if made_with.get(name) != value]
    reasons = [f"the {' and the '.join(changed)} changed"] if changed and made_with else []
    before = {e["name"]: e.get("raw_score", e["score"]) for e in earlier.get("questions", ())}
    reasons += [
        f"{name} {before[name]:g} → {score:g}" if name in before else f"{name} is new"
        for name, score in ((each["name"], each["raw_score"]) for each in now["questions"])
        if before and before.get(name) != score
    ]
    if earlier.get("adjustments") != now["adjustments"]:
        reasons += now["adjustments"] or ["an adjustment no longer applies"]
    return "; ".join(reasons) or now["message"] or "it could be graded this time"
