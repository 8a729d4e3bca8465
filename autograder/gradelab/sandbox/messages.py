"""What the grader and the sandbox say to each other.

Requests go in as pickles. Replies may be forged, so they come out as MessagePack, and msgspec
holds them to their types.
"""

import pickle
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, get_args

import msgspec

from gradelab.labcheck.definitions import Definition
from gradelab.labcheck.execution import Cells, Checks, Span
from gradelab.labcheck.key import Question
from gradelab.labcheck.marks import Mark
from gradelab.labcheck.outcomes import MAX_TEXT, Outcome, Raised, Returned
from gradelab.labcheck.search import Search
from gradelab.labcheck.seeding import Seeding
from gradelab.labcheck.substitutes import Solution, Substitute
from gradelab.labcheck.values import MAX_DEPTH, MAX_NUMBERS, Labelled, Opaque, Value

HEADER = struct.Struct("!I")
OUT_OF_MEMORY = 77  # a guest's exit status
_MAX_NESTING = 3 * MAX_DEPTH + 70  # an array may have 64 dimensions
_SKLEARN_PARTS = """
    cluster compose datasets decomposition ensemble feature_extraction impute mixture naive_bayes
    neighbors neural_network pipeline svm tree
"""
# Slow imports are made once, in the warm process, when a submission first imports one of these.
WARMABLE = {
    "pandas": "pandas",
    "matplotlib": "matplotlib.figure",
    "pyplot": "matplotlib.pyplot",
    "pylab": "matplotlib.pyplot",
    ".plot": "matplotlib.pyplot",  # a table's method imports it, as does the next
    ".hist": "matplotlib.pyplot",
    "scipy": "scipy.special",
    "stats": "scipy.stats",
    "optimize": "scipy.optimize",
    "sklearn": "sklearn.linear_model",
    "KMeans": "sklearn.cluster",
    "seaborn": "seaborn",
    **{f"sklearn.{each}": f"sklearn.{each}" for each in _SKLEARN_PARTS.split()},
}


@dataclass(frozen=True)
class SandboxPolicy:
    confined: bool = True
    memory_mb: int = 512  # on top of what the warm process holds
    secrets: tuple[str, ...] = ()  # folders that must turn out unreadable


@dataclass(frozen=True)
class Handout:
    """What every student of a lab was given, which is all that the warm process knows of it."""

    distributions: list[str]
    setup: list[str]  # the cells above the first question
    questions: dict[str, Question]  # without their cases and mistakes
    lesson_names: dict[str, list[str]]  # as in the key
    seeding: Seeding


@dataclass(frozen=True)
class Job:
    cells: Cells
    modules: dict[str, bytes] = field(default_factory=dict)  # the student's own .py files
    pass_over: bool = True
    passed: frozenset[str] = frozenset()
    dropped: frozenset[Span] = frozenset()  # statements that stopped an earlier guest
    checks: Checks = field(default_factory=dict)
    lent: Sequence[Solution] = ()  # these stand for the student's answers throughout
    renders: bool = False  # even what nobody will see


@dataclass(frozen=True)
class Resume:
    passed: frozenset[str]


@dataclass(frozen=True)
class Observe:
    checkpoint: int
    pickled_probes: bytes  # made once for the whole class
    substitutes: Sequence[Substitute]


@dataclass(frozen=True)
class FindPlace:
    checkpoint: int
    search: Search
    substitutes: Sequence[Substitute]


@dataclass(frozen=True)
class Asked:
    """A call of a solution that is lent by value. A function among the arguments is opaque."""

    function: str
    arguments: list[Value]
    are_integers: list[bool]


@dataclass(frozen=True)
class Ready:
    readable: list[str]
    setup_is_done: bool  # a notebook that starts with the same cells need not run them


@dataclass(frozen=True)
class Refused:
    reason: str


@dataclass(frozen=True)
class Paused:
    definitions: dict[str, Definition]
    spans: dict[str, list[Span]]  # the definition's statement, and then those of its helpers


@dataclass(frozen=True)
class Failed:
    span: Span
    error: Raised
    is_alone: bool


@dataclass(frozen=True)
class Idle:
    """A guest that is confined and waits for its job, or has finished it."""


# A span announces a statement. A number is a guest's process id, or its exit status.
Reply = Ready | Refused | int | Idle | Span | Failed | Paused | Asked | Mark | Outcome

_PLAIN = {float, bool}
_FRAME = msgspec.msgpack.Decoder(list[tuple[str, msgspec.Raw]])
_DECODERS = {kind.__name__: msgspec.msgpack.Decoder(kind) for kind in get_args(Reply)}


def pack_request(request: object) -> bytes:
    return _framed(pickle.dumps(request, protocol=5))


def read_request(stream: BinaryIO) -> Any:
    """None once the grader has gone."""
    return pickle.loads(body) if (body := read_frame(stream)) else None


def pack_replies(*replies: Reply) -> bytes:
    return _framed(msgspec.msgpack.encode([(type(each).__name__, each) for each in replies]))


def unpack_replies(body: bytes) -> list[Reply]:
    """Raises ValueError for anything that an honest sender would not send."""
    try:
        return [_checked(_DECODERS[kind].decode(raw)) for kind, raw in _FRAME.decode(body)]
    except (KeyError, TypeError, RecursionError, OverflowError, msgspec.MsgspecError) as error:
        raise ValueError from error


def read_frame(stream: BinaryIO) -> bytes:
    header = stream.read(HEADER.size)
    return header and stream.read(HEADER.unpack(header)[0])


def _framed(body: bytes) -> bytes:
    return HEADER.pack(len(body)) + body


def _checked(reply: Reply) -> Reply:
    if isinstance(reply, Returned) and type(reply.value) is not float:
        return Returned(_value(reply.value), reply.printed)
    if isinstance(reply, Asked):
        return replace(reply, arguments=list(map(_value, reply.arguments)))
    return reply


def _value(sent: Any, depth: int = 0) -> Value:
    """The one type that msgspec cannot check, since it is recursive."""
    if depth > _MAX_NESTING:
        raise ValueError
    if type(sent) is list:  # by far the commonest
        if _PLAIN.issuperset(map(type, sent)):
            return sent
        return [_value(each, depth + 1) for each in sent]
    match sent:
        case float() | bool() | None:
            return sent
        case str() if len(sent) <= MAX_NUMBERS:
            return sent
        case {"description": str(description)} if len(description) < MAX_TEXT:
            return Opaque(description)
        case {"kind": "dict" | "Series" | "DataFrame" | "set", "labels": [*_], "entries": [*_]}:
            labels, entries = (
                [_value(e, depth + 1) for e in sent[k]] for k in ("labels", "entries")
            )
            if len(labels) == len(entries):
                return Labelled(sent["kind"], labels, entries)
    raise ValueError
