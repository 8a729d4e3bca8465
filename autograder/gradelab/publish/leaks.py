"""Searching files that students can read for answers and hidden values."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy

from gradelab.authoring.lesson import Reference
from gradelab.authoring.markers import REGION
from gradelab.authoring.source import LabSource
from gradelab.labcheck.key import Key
from gradelab.labcheck.probes import Call
from gradelab.labcheck.storage import dumps

_OPERATIONS = (ast.BinOp, ast.Call, ast.Compare, ast.Subscript, ast.UnaryOp)
# Shorter pieces of a longer solution, such as `len(x) - 1`, are everyone's idiom.
TELLING_OPERATIONS = 3
TELLING_CHARACTERS = 40  # of a written answer


def leaks(files: Mapping[str, str | bytes], source: LabSource, private: Key) -> list[str]:
    """`files` maps names to contents. The checker's own modules are the same for every lab."""
    found = []
    secrets = {source.lab.course.seed: "the hidden seed"}
    for question in private.questions:
        for case in question.cases:
            if not case.public and isinstance(case.probe, Call):
                inputs = dumps(case.probe)
                secrets[inputs] = (
                    f"a hidden input of {question.name}; make the `draw` of “{case.label}” "
                    "more random"
                )
    pieces = [
        (each.name, ast.unparse(piece), _shape(piece))
        for each in source.lesson.references.values()
        for piece in _telling_pieces(each)
    ]
    model_answers = dict(_model_answers(source))
    for name, content in files.items():
        text = content if isinstance(content, str) else content.decode(errors="replace")
        found += [f"{name} holds {what}." for secret, what in secrets.items() if secret in text]
        if re.search(r"labcheck/\w+\.py$", name):
            continue
        passages = list(_passages(name, text))
        squeezed = _squeeze("\n".join(passages))
        found += [
            f"{name} holds the model answer of {question}. Reword one of the two."
            for question, answer in model_answers.items()
            if answer in squeezed
        ]
        shapes = {shape for passage in passages for shape in _shapes(passage)}
        for question_name, code, shape in pieces:
            is_spelt_out = _squeeze(code) in squeezed
            if is_spelt_out or shape in shapes:
                found.append(
                    f"{name} gives away {question_name}: it has `{code}`"
                    f"{'' if is_spelt_out else ' under other names'}. Write it as mathematics, or "
                    "call the student's function."
                )
        if name.endswith(".ipynb") and any(
            cell.get("outputs") for cell in json.loads(text)["cells"]
        ):
            found.append(f"{name} holds saved outputs, which may picture the answers.")
    return found


def _model_answers(source: LabSource) -> Iterator[tuple[str, str]]:
    for cell in source.lesson.cells:
        if cell.question and cell.kind == "markdown":
            answer = _squeeze("".join(REGION.findall(cell.source) or [cell.source]))
            yield from [(cell.question, answer)] * (len(answer) >= TELLING_CHARACTERS)


def _telling_pieces(reference: Reference) -> list[ast.expr]:
    values = [
        node.value
        for node in ast.walk(ast.parse(reference.source))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value
    ]
    hidden = _squeeze("".join(reference.hidden_lines))
    # The signature, and code outside the markers, are given to students on purpose.
    values = [
        each
        for each in values
        if _squeeze(ast.unparse(each)).replace("_", "") in hidden.replace("_", "")
        or _is_all_hidden(reference)
    ]
    least = (
        1
        if len(reference.hidden_lines) == 1 and reference.kind == "function"
        else TELLING_OPERATIONS
    )
    return [value for value in values if _size(value) >= least]


def _is_all_hidden(reference: Reference) -> bool:
    lines = reference.source.split("\n")[reference.kind != "variable" :]
    body = [line.strip() for line in lines if line.strip()]
    return body == reference.hidden_lines


def _passages(name: str, text: str) -> Iterator[str]:
    """The pieces of a file that may each be code or prose."""
    if name.endswith(".ipynb"):
        yield from ("".join(cell["source"]) for cell in json.loads(text)["cells"])
    elif name.endswith(".json"):
        yield from {json.loads(each) for each in re.findall(r'"(?:[^"\\]|\\.)*"', text)}
    else:
        yield text


def _shapes(passage: str) -> set[str]:
    try:
        tree = ast.parse(re.sub(r"\A%%.*", "", passage))
    except (SyntaxError, ValueError):
        return set()
    return {
        _shape(node)
        for node in ast.walk(tree)
        if isinstance(node, _OPERATIONS) and _size(node) >= TELLING_OPERATIONS
    }


def _shape(node: ast.AST) -> str:
    """The expression with its variables renamed in order of appearance."""
    node, names = deepcopy(node), dict[str, str]()
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and each.id not in ("np", "len"):
            each.id = names.setdefault(each.id, f"v{len(names)}")
    return ast.unparse(node)


def _size(node: ast.AST) -> int:
    return sum(isinstance(each, _OPERATIONS) for each in ast.walk(node))


def _squeeze(text: str) -> str:
    return re.sub(r"\s", "", text).replace('"', "'")
