"""A lab's grading spec, kept in dist/, since making one runs every known mistake."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from gradelab.authoring.course import LabFolder
from gradelab.files import write_tree
from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.storage import dumps, loads

if TYPE_CHECKING:
    from gradelab.authoring.source import LabSource

_FILE = "spec.json"


def current_spec(lab: LabFolder) -> GradingSpec:
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        spec: GradingSpec = loads((lab.dist / _FILE).read_text(encoding="utf-8"))
        if spec.fingerprint == lab.fingerprint() and spec.key.lab == lab.name:
            return spec
    from gradelab.authoring.source import LabSource  # which takes seconds to import

    source = LabSource(lab)
    return store_spec(source, source.spec())


def store_spec(source: "LabSource", spec: GradingSpec) -> GradingSpec:
    from .guide import guide_of

    spec = replace(spec, guide=guide_of(source))
    with suppress(OSError):  # a read-only course still grades
        write_tree(source.lab.dist, {_FILE: dumps(spec)})
    return spec
