"""The options about a class, which an output folder remembers so that a regrade keeps them."""

import json
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gradelab.classroom.folder import OutputFolder, read_json
from gradelab.errors import UserError

OPTIONS_FILE = "options.json"
OVERRIDES_FILE = "overrides.csv"
DROP = "none"  # as an option's value, forgets it
FILES = ("roster", "gradebook", "extensions", "overrides")
DEPENDS_ON = {"column": "gradebook", "late_penalty": "due", "extensions": "due"}


@dataclass
class ClassOptions:
    roster: Path | None = None
    gradebook: Path | None = None
    extensions: Path | None = None
    overrides: Path | None = None
    column: str | None = None
    due: str | None = None
    timezone: str | None = None
    late_penalty: float | None = None  # percent of the maximum per started day late


def remembered(options: ClassOptions, out: Path) -> tuple[ClassOptions, list[str]]:
    """The options completed from earlier runs into `out`, and lines that say what was reused."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    dropped = {name for name, value in given.items() if str(value).lower() == DROP or value == 0}
    reused = {
        name: value
        for name, value in _stored(out / OPTIONS_FILE).items()
        if name not in given and DEPENDS_ON.get(name) not in dropped
    }
    lines = []
    for name, value in reused.items():
        flag = f"--{name.replace('_', '-')}"
        undo = f"{flag} {0 if name == 'late_penalty' else DROP}"
        if name in FILES and not value.exists():
            reused[name] = _copy_of(out, name, value)
            if not reused[name].exists():
                raise UserError(
                    f"{value} was used by an earlier run into {out}, and is gone. "
                    f"Name its new place with {flag}, or drop it with {undo}."
                )
            lines.append(f"{value} is not there, so its copy is used: {reused[name]}.")
        else:
            lines.append(f"Reusing {flag} {shlex.quote(str(value))} ({undo} drops it).")
    merged = ClassOptions(**reused, **{n: v for n, v in given.items() if n not in dropped})
    if (default := out / OVERRIDES_FILE).exists():
        if not merged.overrides and "overrides" not in dropped:
            merged.overrides = default
            lines.append(f"Using the overrides in {default}.")
        elif not merged.overrides or merged.overrides.resolve() != default.resolve():
            lines.append(f"Not using {default}, because of --overrides.")
    return merged, lines


def remember(options: ClassOptions, folder: OutputFolder) -> None:
    """Files by their path from the folder, and with a copy, so that it works on another machine."""
    out, before = folder.path, read_json(folder.path / OPTIONS_FILE)
    stored = {name: value for name, value in vars(options).items() if value is not None}
    # This file counts for as long as it exists, so deleting it is enough to drop it.
    if options.overrides and options.overrides.resolve() == (out / OVERRIDES_FILE).resolve():
        del stored["overrides"]
    for name in stored.keys() & FILES:
        path = stored[name]
        copy = _copy_of(Path(), name, path)
        if path == out / copy and name in before:
            stored[name] = before[name]  # the original may be back next time
        else:
            folder.write(copy.as_posix(), path.read_bytes())
            stored[name] = Path(os.path.relpath(path.resolve(), out.resolve())).as_posix()
    if stored:
        folder.write(OPTIONS_FILE, json.dumps(stored, indent=2) + "\n")
    else:
        (out / OPTIONS_FILE).unlink(missing_ok=True)


def _copy_of(out: Path, option: str, original: Path) -> Path:
    return out / "inputs" / f"{option}{original.suffix}"


def _stored(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}

    def from_here(stored: str) -> Path:
        return Path(os.path.relpath((path.parent / stored).resolve()))

    kinds: dict[str, Callable[[Any], Any]] = dict.fromkeys(
        vars(ClassOptions()), str
    ) | dict.fromkeys(FILES, from_here)
    try:
        stored = json.loads(path.read_bytes())
        return {
            name: (float if name == "late_penalty" else kinds[name])(value)
            for name, value in stored.items()
            if value is not None
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} cannot be read. Delete it, and give the options again.") from error
