"""Telling who is who across submissions, roster and gradebook, without ever guessing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from gradelab.classroom.record import Attempt
from gradelab.classroom.records.table import words

# These numbers mean something on one platform only, and may equal another person's student number.
PLATFORM_KINDS = ("canvas", "moodle", "brightspace")
_NUMBERED = re.compile(r"(.+)_(\d+)")  # as the rows of those platforms are named
_COPY = re.compile(r" ?\(\d\)$")  # as a browser names a second download


@dataclass(eq=False)
class Person:
    label: str
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by kind, such as "email"
    line: int = 0
    is_student: bool = True
    aliases: list[str] = field(default_factory=list)  # other spellings of the name
    groups: tuple[str, ...] = ()

    @classmethod
    def of(cls, attempts: Sequence[Attempt]) -> "Person":
        """The sender of these attempts."""
        last = attempts[-1]
        ids, stem = {"submission": last.student, **last.ids}, last.stem
        if "canvas" in ids:
            stem = stem.removesuffix(f"_{ids['canvas']}")
        elif not last.sender and _COPY.search(stem):
            ids["original"] = stem = _COPY.sub("", stem)
        return cls(last.student, last.name, ids, aliases=[stem] * (not last.name))

    def learn_from(self, other: "Person") -> None:
        for kind, value in other.ids.items():
            if self.ids.setdefault(kind, value) != value and kind not in PLATFORM_KINDS:
                self.ids[f"other {value}"] = value
        self.aliases += [other.name, *other.aliases]
        self.name, self.groups = self.name or other.name, (*self.groups, *other.groups)

    def learn_from_label(self) -> None:
        """Format 1 kept a platform's name and number only as the row's name."""
        if parts := _NUMBERED.fullmatch(self.label):
            self.aliases.append(parts[1])
            self.ids["number"] = parts[2]

    def name_keys(self) -> set[str]:
        return {key for name in (self.name, *self.aliases) for key in _name_keys(name)}

    def portable_ids(self) -> list[str]:
        return [value for kind, value in self.ids.items() if kind not in PLATFORM_KINDS]


@dataclass
class Matching:
    pairs: dict[Person, Person]
    doubts: dict[Person, str]  # why a person has no match although someone resembles them


class Directory:
    """Its index is made on the first search, since a class with no roster seldom needs one."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = dict.fromkeys(people)
        self._unindexed = dict(self.people)
        self._index: dict[tuple[str, str], set[Person]] = defaultdict(set)

    def add(self, person: Person) -> None:
        """Also for someone who is in it, and has more ids now."""
        self.people[person] = self._unindexed[person] = None

    def add_nickname(self, text: str, person: Person) -> None:
        """For `look_up` only, and only if nothing else fits."""
        self._index["nickname", text].add(person)

    def index_labels(self) -> None:
        for person in self.people:
            self._index["label", person.label].add(person)

    def match(self, people: Sequence[Person]) -> Matching:
        """One to one. Where two people claim a row, only stronger evidence settles it."""
        matching = Matching({}, {})
        claims: dict[Person, list[tuple[int, Person]]] = defaultdict(list)
        for person in people:
            rank, rows = self.candidates(person)
            if len(rows) == 1:
                claims[rows[0]].append((rank, person))
            elif rows:
                labels = " and ".join(row.label for row in rows)
                matching.doubts[person] = f"it fits {labels} equally"
        for row, claimants in claims.items():
            best = min(rank for rank, _ in claimants)
            winners = [person for rank, person in claimants if rank == best]
            if len(winners) == 1 or best == 0:  # one account, under two names
                matching.pairs |= dict.fromkeys(winners, row)
            for _, person in claimants:
                if person not in matching.pairs:
                    rivals = ", ".join(each.label for _, each in claimants if each is not person)
                    matching.doubts[person] = f"{row.label} also fits {rivals}"
        return matching

    def look_up(self, text: str) -> list[Person]:
        """Whom an instructor may mean by a name or id that they typed."""
        return (
            self._find("label", [text])
            or self.candidates(Person(text, text, {"submission": text}))[1]
            or self._find("nickname", [text])
        )

    def candidates(self, person: Person) -> tuple[int, list[Person]]:
        """The people that the strongest kind of evidence points to, and its rank."""
        for rank, rows in enumerate(self._evidence(person) if self.people else ()):
            decisive = PLATFORM_KINDS if rank <= 3 else (*PLATFORM_KINDS, "sid", "email")
            if rows := [row for row in rows if not _contradict(person, row, decisive)]:
                return rank, rows
        return 0, []

    def _evidence(self, person: Person) -> Iterator[list[Person]]:
        accounts = [(kind, person.ids[kind]) for kind in PLATFORM_KINDS if kind in person.ids]
        # A Moodle team's number can equal a participant's, so there the name has to agree too.
        yield [
            row
            for row in self._find("", [], *accounts)
            if "moodle" not in person.ids or _agree(person.name_keys(), row)
        ]
        label = person.ids.get("submission", "")
        yield self._find("exact", [label], *((kind, label) for kind in PLATFORM_KINDS))
        ids = person.portable_ids()
        yield self._find("exact", ids)
        yield self._find("loose", map(_loose, ids))
        named = self._find("name", person.name_keys())
        numbered = self._find("exact", [number for _, number in accounts])
        yield [row for row in numbered if row in named or (not row.name and "canvas" in person.ids)]
        if not accounts and (parts := _NUMBERED.fullmatch(label)):
            rows = self._find("", [], *((kind, parts[2]) for kind in PLATFORM_KINDS))
            yield [row for row in rows if _agree(_name_keys(parts[1]), row)]
        else:
            yield []
        bare = [_loose(value) for value in ids if "@" not in value]
        yield self._find("mailbox", bare, *(("loose", _mailbox(e)) for e in ids if "@" in e))
        yield named

    def _find(self, kind: str, values: Iterable[str], *more: tuple[str, str]) -> list[Person]:
        while self._unindexed:
            self._enter(self._unindexed.popitem()[0])
        keys = [*((kind, value) for value in values), *more]
        found = {person for key in keys for person in self._index.get(key, ())}
        return sorted(found, key=lambda person: (person.line, person.label))

    def _enter(self, person: Person) -> None:
        index = self._index
        for kind, value in person.ids.items():
            if kind in PLATFORM_KINDS:
                index[kind, value].add(person)
            else:
                index["exact", value].add(person)
                index["loose", _loose(value)].add(person)
                index["mailbox", _mailbox(value)].add(person)
        for key in person.name_keys():
            index["name", key].add(person)


@cache
def _name_keys(name: str) -> set[str]:
    """The same for "First Last", "Last, First" and Canvas's "lastfirst"."""
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def _agree(keys: set[str], row: Person) -> bool:
    """Under blind marking, one side or the other has no name."""
    return not row.name or "participant" in keys or not keys.isdisjoint(row.name_keys())


def _loose(value: str) -> str:
    """Spreadsheets drop leading zeros, and usernames ignore case."""
    return value.lstrip("0") if value.isdigit() else value.casefold()


def _mailbox(value: str) -> str:
    return _loose(value.partition("@")[0])


def _contradict(person: Person, row: Person, kinds: Iterable[str]) -> bool:
    """Namesakes with different accounts, student numbers or addresses are different people."""
    return any(
        _loose(person.ids[kind]) != _loose(row.ids[kind])
        for kind in kinds
        if kind in person.ids and kind in row.ids
    )
