"""Writing an export into a folder that may hold an earlier one, or someone's own files."""

import json
from contextlib import suppress
from pathlib import Path

from gradelab.errors import UserError
from gradelab.files import as_bytes, digest, write_atomically, write_tree

from .package import Package

RECORD = ".gradelab-export.json"  # export -> file -> digest, as last written


def write(package: Package, out: Path, export: str) -> None:
    """Replaces or removes only what the same export wrote, and nobody has changed since."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Name a folder with -o.")
    record = _read_record(out)
    before = record.get(export, {})
    after = {name: digest([as_bytes(content)]) for name, content in package.files.items()}
    present = {
        name: digest([path.read_bytes()]) if path.is_file() else "not a file"
        for name in {**before, **after}
        if (path := out / name).exists()
    }
    foreign = [
        name
        for name in after
        if name in present and present[name] not in (before.get(name), after[name])
    ]
    if foreign:
        more = f" and {len(foreign) - 3} more" if foreign[3:] else ""
        raise UserError(
            f"{out} holds work that this export would overwrite: {', '.join(foreign[:3])}{more}. "
            "Nothing was written. Move that work away, or choose another folder with -o."
        )
    settings = {name: text for name, text in package.settings.items() if not (out / name).exists()}
    write_tree(out, {**package.files, **settings})
    for name in present.keys() - after.keys():
        if present[name] == before[name] and (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink()
    write_atomically(out / RECORD, json.dumps({**record, export: after}, indent=1, sort_keys=True))


def _read_record(out: Path) -> dict[str, dict[str, str]]:
    """Without a record, every file counts as someone's own."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {name: dict(each) for name, each in json.loads((out / RECORD).read_bytes()).items()}
    return {}
