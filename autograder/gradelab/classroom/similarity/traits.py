"""The traits of a text: runs of its words, and of its code without the names and the layout."""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

KIND_BITS = 2


class Kind(IntEnum):
    """In the lowest bits of a trait."""

    CODE = 0
    COMMENT = 1
    PROSE = 2


RUN_LENGTH = {Kind.CODE: 10, Kind.COMMENT: 4, Kind.PROSE: 6}
MAX_CHARACTERS = 50_000  # of a cell

_TOKEN = re.compile(
    r"""(?P<remark>\#.*|r?\"\"\"(?s:.*?)(?:\"\"\"|\Z)|r?'''(?s:.*?)(?:'''|\Z))"""
    r"""|(?P<text>[rf]?"[^"\n]*"?|[rf]?'[^'\n]*'?)"""
    r"""|(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"""|(?P<name>[^\W\d]\w*)(?P<after>\ *(?:\(|=(?!=)))?|\.[^\W\d]\w*|[-+*/%@<>=!&|^~\[{()]"""
)
_FIELD = re.compile(r"\{[^}]*\}|['\"]")
_WORD = re.compile(r"\w+")
_BUILTINS = {each for each in dir(builtins) if not each.startswith("_")}
_REACH = 12  # tokens, within which a name is known by where it last stood

Token = tuple[str, int]  # with its offset in the text
Run = tuple[int, int, int]  # a trait, and the offsets of its first and last token


@lru_cache(4096)
def traits_of(text: str, is_code: bool) -> frozenset[int]:
    if not is_code:
        return _of_words(text[:MAX_CHARACTERS], Kind.PROSE)
    code, remarks = _tokens(text[:MAX_CHARACTERS])
    said = _of_words("\n".join(each for each, _ in remarks), Kind.COMMENT)
    return said.union(_traits(_without_names(code), Kind.CODE))


def runs(text: str, is_code: bool) -> Iterator[Run]:
    """The same traits, with their places."""
    code, remarks = _tokens(text[:MAX_CHARACTERS]) if is_code else ([], [(text, 0)])
    words = [(e[0].lower(), at + e.start()) for said, at in remarks for e in _WORD.finditer(said)]
    for kind, texts, tokens in (
        (Kind.CODE, _without_names(code), code),
        (Kind.COMMENT if is_code else Kind.PROSE, [each for each, _ in words], words),
    ):
        for at, trait in enumerate(_traits(texts, kind)):
            yield trait, tokens[at][1], tokens[at + RUN_LENGTH[kind] - 1][1]


@lru_cache(4096)
def shape(code: str) -> int:
    """Equal for code that differs only in its names, comments and layout. Never 0."""
    numbers: dict[str, int] = {}
    tokens = (
        str(-numbers.setdefault(each, len(numbers) + 1)) if each.isidentifier() else each
        for each in spelling(code)
    )
    return number(" ".join(tokens))


@lru_cache(4096)
def spelling(code: str) -> tuple[str, ...]:
    return tuple(each for each, _ in _tokens(code[:MAX_CHARACTERS])[0])


@lru_cache(16384)
def number(text: str) -> int:
    """The same in every process, unlike the hash of a text. Never 0."""
    return crc32(text.encode(errors="replace")) + 1


def _tokens(code: str) -> tuple[list[Token], list[Token]]:
    """Of the code, and of its comments and docstrings. Only free names are left as identifiers.

    Round brackets, commas and the like are layout as often as they are meaning, and are dropped.
    """
    tokens, remarks, depth = [], [], 0
    for match in _TOKEN.finditer(code):
        token, at, kind = match[0], match.start(), match.lastgroup
        if kind == "remark":
            remarks.append((token, at))
        elif kind == "text":
            tokens.append((f"'{_FIELD.sub('', token)}", at))
        elif kind == "number":
            tokens.append((f"#{float(token.replace('_', ''))}", at))
        elif kind:
            name, after = match["name"], token[-1]
            is_fixed = name in _BUILTINS if after == "(" else after == "=" and depth > 0
            tokens.append((f"{name} " if is_fixed or keyword.iskeyword(name) else name, at))
            tokens += [("=", at)] * (after == "=")
            depth += after == "("
        elif token in "()":
            depth = depth + 1 if token == "(" else max(0, depth - 1)
        else:
            tokens.append((token, at))
    return tokens, remarks


@lru_cache(1024)
def _of_words(text: str, kind: Kind) -> frozenset[int]:
    return frozenset(_traits(map(str.lower, _WORD.findall(text)), kind))


def _without_names(code: list[Token]) -> Iterator[str]:
    last: dict[str, int] = {}
    for at, (token, _) in enumerate(code):
        if token.isidentifier():
            distance, last[token] = at - last.get(token, at), at
            token = f"name {distance if distance <= _REACH else 0}"
        yield token


def _traits(tokens: Iterable[str], kind: Kind) -> list[int]:
    numbers, bits = list(map(number, tokens)), int(kind)
    windows = zip(*(numbers[each:] for each in range(RUN_LENGTH[kind])), strict=False)
    return [each >> KIND_BITS << KIND_BITS | bits for each in map(hash, windows)]
