"""What a notebook says of its own last run. It never earns a point: it only says where to look."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from gradelab.labcheck.packages import VERSIONS_ATTRIBUTE

# For a notebook from Colab that holds no check's output.
COLAB_VERSIONS = {"python": "3.12", "numpy": "2.1.3", "pandas": "2.2.3", "matplotlib": "3.10.0"}

_VERDICT = re.compile(r"(?m)^(\S) ([\w-]+): (?=[a-z])")
_VERSIONS = re.compile(f'{VERSIONS_ATTRIBUTE}="([^"]{{,2000}})"')


@dataclass(frozen=True)
class SavedChecks:
    passed: set[str] = field(default_factory=set)
    checked: set[str] = field(default_factory=set)
    versions: dict[str, object] = field(default_factory=dict)


def saved_checks(cells: list[Any], metadata: Any) -> SavedChecks:
    saved = SavedChecks()
    match metadata:
        case {"colab": _}:
            saved.versions.update(COLAB_VERSIONS)
        case {"language_info": {"version": str(version)}}:
            saved.versions["python"] = ".".join(version.split(".")[:2])
    for cell in cells:
        with suppress(TypeError, AttributeError, ValueError, RecursionError):
            for data in (output.get("data", {}) for output in cell.get("outputs", ())):
                if "labcheck" in (html := "".join(data.get("text/html", ""))):
                    for mark, name in _VERDICT.findall("".join(data.get("text/plain", ""))):
                        saved.checked.add(name)
                        saved.passed.update([name] if mark == "✓" else [])
                    if found := _VERSIONS.search(html):
                        saved.versions.update(json.loads(unescape(found[1])))
    return saved
