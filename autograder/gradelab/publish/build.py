"""Writing a built lab to assignments/ and dist/, without losing anyone's work."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from gradelab.authoring.course import LabFolder
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.files import Tree, as_bytes, digest, write_tree
from gradelab.publish.leaks import leaks
from gradelab.publish.stored_spec import store_spec

from .handout import handout_files, private_files
from .notebooks import cells_digest

MANIFEST = ".built.json"  # a digest of each file as it was written
_NEVER_EDITED = ("labcheck/", "autograder.zip")  # or so it is taken, where there is no manifest


def build(lab: LabFolder) -> list[tuple[Path, Path]]:
    """Returns each file that someone had worked in, and where that work now is."""
    source = LabSource(lab)
    spec = source.spec()
    # Everything is made before anything is written, so an author's slip leaves the old build.
    outputs = {lab.handout: handout_files(source), lab.dist: private_files(source, spec.key)}
    if found := leaks(outputs[lab.handout], source, spec.key):
        raise UserError("\n".join([f"The handout of {lab.name} was not written.", *found]))
    kept = [each for folder, files in outputs.items() for each in _replace(folder, files, lab)]
    store_spec(source, spec)
    return kept


def _replace(folder: Path, files: Tree, lab: LabFolder) -> list[tuple[Path, Path]]:
    """What someone added stays, and what someone edited is kept aside first."""
    fresh = {name: _digest(content) for name, content in files.items()}
    built = _manifest(folder)
    # With no record of the last build, any of these may be left from it.
    unknown = [*folder.glob("tests/*.py"), *folder.glob("labcheck/*.py")] if not built else []
    kept = []
    for name in sorted({*files, *built, *(e.relative_to(folder).as_posix() for e in unknown)}):
        path = folder / name
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            continue
        content = path.read_bytes()
        is_ours = _digest(content) in (built.get(name), fresh.get(name)) or _is_sealed(content)
        if not is_ours and (built or not name.startswith(_NEVER_EDITED)):
            kept.append((path, _keep(content, name, lab)))
        if name not in files:
            path.unlink()
    write_tree(folder, {**files, MANIFEST: json.dumps(fresh, indent=0, sort_keys=True) + "\n"})
    return kept


def _manifest(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}


def _digest(content: str | bytes) -> str:
    return digest([as_bytes(content)])


def _is_sealed(content: bytes) -> bool:
    """A notebook of ours that was at most run and saved."""
    with suppress(ValueError, KeyError, TypeError):
        notebook = json.loads(content)
        return bool(notebook["metadata"]["gradelab"]["cells"] == cells_digest(notebook["cells"]))
    return False


def _keep(content: bytes, name: str, lab: LabFolder) -> Path:
    """Outside the handout, since the work may be a set of answers."""
    path = lab.course.root / "kept" / lab.name / name
    copy = next(each for n in count(1) if not (each := path.with_stem(f"{path.stem}-{n}")).exists())
    write_tree(copy.parent, {copy.name: content})
    return copy
