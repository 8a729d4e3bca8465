"""Checking what a guest sends. It may be forged, so anything unexpected counts as a crash."""

from typing import Any, cast

from gradelab.labcheck.calls import MAX_TEXT
from gradelab.labcheck.key import Outcome
from gradelab.labcheck.reach import Reach
from gradelab.labcheck.values import MAX_DEPTH
from gradelab.sandbox.watch import Stopped

_FLOATS_ONLY = {float}
_ERROR_FIELDS = {"error", "subclass", "detail", "line", "inside"}
_MAX_ARRAY_DIMENSIONS = 64


def outcomes(reply: Any, number: int, count: int) -> list[Outcome]:
    match reply:
        case [int(echoed), list(each)] if echoed == number and len(each) == count:
            return [outcome(one) for one in each]
    raise Stopped("crash")


def outcome(reply: Any) -> Outcome:
    match reply:
        case {"value": value} if _is_plain(value, 0):
            return {"value": value, "printed": "printed" in reply}
        case {"stopped": "calls"}:
            return {"stopped": "calls"}
        case {"error": str()}:
            return cast(
                Outcome, {name: _text(reply[name]) for name in _ERROR_FIELDS & reply.keys()}
            )
    raise Stopped("crash")


def reach(reply: Any, name: str) -> Reach:
    match reply.get(name) if isinstance(reply, dict) else None:
        case {"defined": bool(defined), "uses": list(uses), "strays": list(strays)}:
            return {"defined": defined, "uses": uses, "strays": strays}
    raise Stopped("crash")


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise Stopped("crash")
    return value[:MAX_TEXT]


def _is_plain(value: Any, depth: int) -> bool:
    if not isinstance(value, list):
        return (
            value is None
            or isinstance(value, float)
            or (isinstance(value, str) and len(value) < MAX_TEXT)
        )
    if depth > MAX_DEPTH + _MAX_ARRAY_DIMENSIONS:
        return False
    return set(map(type, value)) <= _FLOATS_ONLY or all(
        _is_plain(item, depth + 1) for item in value
    )


def statement_errors(reply: Any, count: int) -> dict[int, Outcome]:
    match reply:
        case {"errors": list(errors)}:
            return dict(_statement_error(each, count) for each in errors)
    raise Stopped("crash")


def _statement_error(reply: Any, count: int) -> tuple[int, Outcome]:
    match reply:
        case [int(index), {"error": _} as error] if 0 <= index < count:
            return index, outcome(error)
    raise Stopped("crash")
