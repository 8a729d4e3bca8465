"""The self-check that a student calls in the notebook."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .findings import STOPS
from .key import Key
from .local import Checker
from .reach import foreign_packages, reachable_names
from .result import QuestionResult
from .wording import as_html, as_text, box, headline, with_code_spans

_HIDDEN_PRINTS = (
    "A check hides what your code prints. To see it, call your function in a new cell, with "
    "`np.array(...)` around each list of the input."
)


@dataclass(repr=False)
class Shown:
    """Displays as HTML in a notebook and as text anywhere else."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


@cache
def public_key() -> Key:
    return Key.from_json(Path(__file__).with_name("key.json").read_text(encoding="utf-8"))


def check(name: str) -> Shown:
    """Check one of your functions on small public examples."""
    namespace = sys._getframe(1).f_globals
    result = _result(Checker(public_key(), namespace), name, namespace)
    prints = result.example and "print" in reachable_names(namespace.get(name), namespace)
    stopped = any(stop in result.message for stop in STOPS.values())  # a plain call would hang
    note = _HIDDEN_PRINTS if prints and not stopped else ""
    return Shown(f"{as_text(result)}\n  {note}".strip(), as_html(result, note))


def check_all() -> Shown:
    """Check every function of the lab, and sum up."""
    namespace = sys._getframe(1).f_globals
    checker = Checker(public_key(), namespace)
    results = [_result(checker, question.name, namespace) for question in public_key().questions]
    left = [result.name for result in results if result.status != "passed"]
    earned, total = sum(each.score for each in results), sum(each.max_score for each in results)
    title = (
        f"{len(results) - len(left)} of {len(results)} functions pass: "
        f"{'about ' if left else ''}{earned:g} of {total:g} points."
    )
    lines = [
        headline(each) + (f" ({each.mistake_name})" if each.mistake else "") for each in results
    ]
    lines.append(f"Next: `{left[0]}`." if left else "All done. Save the notebook and hand it in.")
    body = "".join(f"<div>{with_code_spans(line)}</div>" for line in lines)
    return Shown("\n".join([title, *lines]), box("partial" if left else "passed", title, body))


def _result(checker: Checker, name: str, namespace: dict[str, Any]) -> QuestionResult:
    result = checker.result(name)
    foreign = foreign_packages(namespace.get(name), namespace, public_key().packages)
    if not foreign:
        return result
    message = (
        f"It needs `{foreign[0]}`, which the grader does not offer. Write it with plain "
        f"Python and these packages: {', '.join(public_key().packages)}."
    )
    return QuestionResult(name, 0, result.max_score, "failed", message=message)


def _needs(line: str, cell: str) -> None:
    """`%%needs f g` runs its cell once the functions f and g pass their checks."""
    from IPython.display import display

    if os.environ.get("NBGRADER_EXECUTION"):
        return
    checker = Checker(public_key(), _shell.user_ns)
    # Only up to the first that fails: an endless loop would hold up every function built on it.
    waiting = next((name for name in line.split() if not checker.passed(name)), None)
    if waiting:
        text = f"This cell waits for `{waiting}`. Once that passes its check, run this cell again."
        display(Shown(text, box("blocked", text)))
    elif isinstance(_shell.run_cell(cell).error_in_exec, NameError):
        text = "A name is missing. If an earlier cell makes it, run that cell first."
        display(Shown(text, box("blocked", text)))


_shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
if _shell:
    _shell.register_magic_function(_needs, "cell", "needs")
