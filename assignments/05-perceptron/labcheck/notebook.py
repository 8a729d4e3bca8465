"""The self-check that a student calls in the notebook."""

from __future__ import annotations

import ast
import json
import os
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from . import scoring
from .assessment import assess_here
from .cells import needs
from .definitions import is_own_function, reachable, words
from .kernel import KernelHistory
from .key import read_key
from .lesson_names import LessonNames
from .outcomes import Raised
from .packages import VERSIONS_ATTRIBUTE, installed_versions, with_packages_checked
from .result import QuestionResult
from .saved_file import saved_notebook
from .summary import summary, written_results
from .wording import as_html, as_text, box, with_code_spans

_FOLDER = Path(__file__).absolute().parents[1]
_HIDDEN_PRINTS = "A check hides what your code prints. To see it, paste the input into a new cell."


@dataclass(repr=False)
class Shown:
    """Displays as HTML in a notebook and as text anywhere else."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        versions = escape(json.dumps(installed_versions(*read_key().requirements)))
        return f'<div {VERSIONS_ATTRIBUTE}="{versions}">{self.html}</div>'


def check(name: str) -> Shown:
    """Check one of your answers on small public examples."""
    namespace = sys._getframe(1).f_globals
    if read_key().question(name).kind == "written":
        saved = saved_notebook(namespace, _FOLDER, _history.sources)
        (result,) = (each for each in written_results(saved) if each.name == name)
        return Shown(as_text(result), as_html(result))
    result = assess_here(read_key(), namespace).explained(name)
    result = with_packages_checked(result, namespace, _FOLDER)
    scoring.remember(result, namespace)
    if _shell and not scoring.hidden_key() and (trouble := _history.trouble(result, namespace)):
        result = QuestionResult(name, 0, result.max_score, "blocked", message=trouble)
    answers = list(filter(callable, map(namespace.get, read_key().question(name).defines)))
    prints = result.example and any(
        is_own_function(each, namespace) and "print" in words(each.__code__)
        for each in reachable(answers, namespace).values()
    )
    note = _HIDDEN_PRINTS if prints and result.status != "timeout" else ""  # a call would hang
    return Shown(f"{as_text(result)}\n  {note}".strip(), as_html(result, note))


def check_all() -> Shown:
    """Check the notebook as it is saved, which is what you hand in."""
    done, title, lines = summary(sys._getframe(1).f_globals, _FOLDER, _history.sources)
    body = "".join(f"<div>{with_code_spans(line)}</div>" for line in lines)
    return Shown("\n".join([title, *lines]), box("passed" if done else "partial", title, body))


def _needs(line: str, cell: str) -> None:
    """`%%needs f g` runs its cell once the functions f and g pass their checks.

    Like `%%lesson`, it runs on the lesson's own variables, and overwrites none of yours.
    """
    from IPython.display import display

    if os.environ.get("NBGRADER_EXECUTION"):
        return
    assessor = assess_here(read_key(), _shell.user_ns)
    # Only up to the first that fails: an endless loop would hold up every function built on it.
    waiting = next((each for each in map(assessor.result, line.split()) if not each.works), None)
    if waiting:
        name = waiting.waits_for or waiting.name
        text = f"This cell waits for `{name}`. Once that passes its check, run this cell again."
    elif missing := _run_as_the_lessons(cell):
        text = f"`{missing}` is not defined. If a cell above makes it, run the cells from the top."
    else:
        return
    display(Shown(text, box("blocked", text)))


def _run_as_the_lessons(cell: str) -> str | None:
    """Returns a name that it missed."""
    from IPython.display import display

    source = _shell.transform_cell(cell)
    filename = _shell.compile.cache(source)
    with _lesson.scope(_shell.user_ns) as scope:
        try:
            body = ast.parse(source, filename).body
            last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
            exec(compile(ast.Module(body, []), filename, "exec"), scope)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), filename, "eval"), scope)
                if value is not None and not source.rstrip().endswith(";"):
                    display(value)
        except NameError as error:
            return Raised.of(error, scope).missing_name or str(error)
    return None


def _after_cell(result: Any) -> None:
    if info := getattr(result, "info", None):
        was_read = not result.error_before_exec
        _history.after_cell(info.raw_cell, getattr(info, "cell_id", None), was_read)
        if was_read and needs(info.raw_cell) is None:
            _lesson.after_cell(info.raw_cell, _shell.user_ns)


_history = KernelHistory(read_key(), _FOLDER)
_lesson = LessonNames(read_key().lesson_names, read_key().names)
_shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
if _shell:
    for _source in _shell.history_manager.input_hist_raw:  # what ran before this was imported
        _history.after_cell(_source, None, was_read=True)
    _shell.events.register("post_run_cell", _after_cell)
    for _name in ("needs", "lesson"):
        _shell.register_magic_function(_needs, "cell", _name)
