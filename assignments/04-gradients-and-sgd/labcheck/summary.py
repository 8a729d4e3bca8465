"""The notebook's last cell. It speaks for the file that is handed in, not for the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .assessment import assess_here
from .diagnosis import listed, unmarked
from .key import read_key
from .missing import defined_in
from .rerun import check_saved
from .result import QuestionResult
from .saved_file import SavedNotebook, saved_notebook
from .wording import headline
from .written import answers

_START_AFRESH = "Restart the kernel, run all cells, save, and run this cell again."


def summary(
    namespace: dict[str, Any], folder: Path, history: Sequence[str]
) -> tuple[bool, str, list[str]]:
    """Whether all is done, a title, and the lines below it. `history` is what has been run."""
    key, cells_run = read_key(), list(history)
    here = assess_here(key, namespace)
    notebook = saved_notebook(namespace, folder, set(cells_run), patient=True)
    written = written_results(notebook)
    try:
        if not notebook:
            raise OSError(f"there is none in {folder}")
        results, files = check_saved(notebook, folder)
    except OSError as cause:
        advice = (
            f"That is for the running kernel only. The saved notebook could not be checked: "
            f"{cause}. Before you hand it in, restart the kernel, run all cells and see that every "
            "check passes."
        )
        return False, *_report([here.result(name) for name in key.names] + written, [advice])
    left = [each for each in results if each.status != "passed"]
    changed = _changed_since_run(notebook, cells_run)
    unrun = [name for name in key.names if name in changed]
    at_fault = [] if unrun else [each for each in left if each.status != "blocked"]
    only_here = [each for each in at_fault if here.result(each.name).works]
    advice_lines = [
        f"`{each.name}` passes in the running kernel, but not in the saved notebook. {each.message}"
        for each in only_here[:1]
    ]
    if only_here:
        advice_lines.append(f"The kernel remembers what was deleted or renamed. {_START_AFRESH}")
    elif unrun:
        why = next((f" {each.message}" for each in left if each.name == unrun[0]), "")
        advice_lines.append(
            f"For {listed(unrun)}, the code that you last ran is not the code that is saved in "
            f"{notebook.name}.{why} Save the notebook, run each changed cell and its check, "
            "and run this cell again."
        )
    elif left := left + [each for each in written if each.status != "unmarked"]:
        advice_lines.append(f"Next: `{left[0].name}`.")
    else:
        beside = f", with {listed(files)} beside it" if files else ""
        later = [each.name for each in results if each.provisional] + [e.name for e in written]
        if later:
            advice_lines.append(f"No check here can promise the points of {listed(later)}.")
        done = "Everything is answered" if later else "All done"
        advice_lines.append(f"{done}. Save the notebook and hand it in{beside}.")
    return not (left or unrun), *_report(results + written, advice_lines)


def written_results(notebook: SavedNotebook | None) -> list[QuestionResult]:
    """All that can be told of them here is whether something stands in their place."""
    key = read_key()
    cells = {**notebook.sources(code=True), **notebook.sources(code=False)} if notebook else {}
    results = []
    for name, answer in answers(key.outline, cells).items():
        result = unmarked(key.question(name), answer)
        if not notebook:
            result = replace(result, message="A person marks this answer, from the saved notebook.")
        elif not answer:
            message = "Write your answer in its cell, above its check, and save the notebook."
            result = replace(result, status="not_attempted", message=message)
        results.append(result)
    return results


def _changed_since_run(notebook: SavedNotebook, cells_run: Sequence[str]) -> set[str]:
    saved = {source.strip() for source in notebook.sources(code=True).values()}
    last_run = {name: source for source in cells_run for name in defined_in(source)}
    return {name for name, source in last_run.items() if source not in saved}


def _report(results: list[QuestionResult], advice: list[str]) -> tuple[str, list[str]]:
    passed = sum(each.status == "passed" for each in results)
    earned, total = sum(each.score for each in results), sum(each.max_score for each in results)
    title = (
        f"{passed} of {len(results)} functions pass: "
        f"{'about ' if passed < len(results) else ''}{earned:g} of {total:g} points."
    )
    key = read_key()
    if any(each.provisional or each.kind == "written" for each in key.questions):
        done = passed + sum(each.status == "unmarked" for each in results)
        title = f"{done} of {len(results)} questions are done."
    elif any(each.kind != "function" for each in key.questions):
        title = title.replace("functions", "questions")
    order = [each.name for each in key.questions]
    results = sorted(results, key=lambda each: order.index(each.name))
    lines = [
        headline(each) + (f" ({each.mistake_name})" if each.mistake else "") for each in results
    ]
    return title, [*lines, *advice]
