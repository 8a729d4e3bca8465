"""Everyone in the class once, with their attempts, whichever way those arrived."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from gradelab.classroom.decisions import Decision
from gradelab.classroom.record import Attempt

from .people import Directory, Person
from .table import squash, words

_WITH_GROUPS = ("canvas", "moodle", "brightspace", "github")
_SAY_WHOSE = "Say whose it is with `gradelab attempts`."


class Register:
    """Platforms' accounts are matched one to one. A file's name may be anyone's second attempt."""

    def __init__(
        self,
        attempts: Sequence[Attempt],
        decisions: Mapping[str, Decision],
        roster: list[Person],
        gradebook: list[Person],
    ) -> None:
        self.everyone = Directory([])
        self.attempts: dict[Person, list[Attempt]] = defaultdict(list)  # the removed ones too
        self.groups: dict[str, str] = {}  # attempt -> the group that it counts for
        self._doubts: dict[Person, str] = {}
        self._arrival = {each.id: at for at, each in enumerate(attempts)}
        self._on_roster = self._enrol(roster)
        self.gradebook_rows = self._enrol(gradebook)
        self._members: dict[str, dict[str, list[Person]]] = defaultdict(dict)
        for person in self.everyone.people:
            for group in set(person.groups):
                self._members[squash(group)].setdefault(group, []).append(person)

        senders: dict[str, dict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
        assigned = []
        for each in attempts:
            if each.id in decisions and decisions[each.id].student:
                assigned.append(each)
            else:
                senders[each.platform][each.sender or each.student].append(each)
        for platform in sorted(filter(None, senders)):
            self._add_accounts(senders[platform].values())
        self._add_files(own for own in senders[""].values() if own[0].is_bare)
        self._add_files(own for own in senders[""].values() if not own[0].is_bare)
        for each in assigned:
            self._assign(each, decisions[each.id].student)
        self._settle_labels(assigned)

    @property
    def students(self) -> list[Person]:
        """Those who are expected to hand in."""
        return [each for each in self._on_roster or self.gradebook_rows if each.is_student]

    def is_unknown(self, person: Person) -> bool:
        listed = self._on_roster or self.gradebook_rows
        return bool(listed) and person not in listed

    def complaints(self, person: Person) -> list[str]:
        if doubt := self._doubts.get(person):
            return [f"Not matched to a student: {doubt}. {_SAY_WHOSE}"]
        files = ("roster", self._on_roster), ("gradebook", self.gradebook_rows)
        return [f"Not in the {name}." for name, listed in files if listed and person not in listed]

    def _enrol(self, rows: list[Person]) -> dict[Person, Person]:
        pairs = self.everyone.match(rows).pairs
        return {self._join(row, pairs.get(row)): row for row in rows}

    def _join(self, newcomer: Person, person: Person | None) -> Person:
        if person:
            person.learn_from(newcomer)
        else:
            person = replace(newcomer, ids=dict(newcomer.ids), aliases=list(newcomer.aliases))
        self.everyone.add(person)
        return person

    def _add_accounts(self, accounts: Iterable[list[Attempt]]) -> None:
        joined: dict[str, list[Attempt]] = defaultdict(list)
        for own in accounts:  # one user may have two repositories
            joined[own[-1].ids.get("github", "").casefold() or own[-1].sender] += own
        senders = {Person.of(own): own for own in joined.values()}
        for sender, own in list(senders.items()):
            # These platforms put a group's name where a student's would be.
            name, has_groups = sender.name or sender.aliases[0], own[0].platform in _WITH_GROUPS
            if has_groups and self._give_to_group(name, own, sender.ids.get("canvas")):
                del senders[sender]
        matching = self.everyone.match(list(senders))
        for sender, own in senders.items():
            person = self._join(sender, matching.pairs.get(sender))
            self.attempts[person] += own
            if sender in matching.doubts:
                self._doubts[person] = matching.doubts[sender]

    def _add_files(self, files: Iterable[list[Attempt]]) -> None:
        # All are looked up first, so that no file is matched to another by a likeness of names.
        senders = {Person.of(own): own for own in files}
        found = {sender: self.everyone.candidates(sender)[1] for sender in senders}
        strangers: dict[str, list[Person]] = defaultdict(list)
        for sender, own in senders.items():
            fits = found[sender]
            if not fits and self._give_to_group(own[0].stem, own):
                continue
            person = self._join(sender, fits[0] if len(fits) == 1 else None)
            self.attempts[person] += own
            if fits[1:]:
                self._doubts[person] = f"it fits {' and '.join(e.label for e in fits)} equally"
            elif not fits:
                strangers[own[0].stem].append(person)
                if own[0].is_bare:
                    person.learn_from_label()
        for stem, namesakes in strangers.items():
            for person in namesakes if namesakes[1:] else ():
                self._doubts[person] = f"{len(namesakes)} submissions are named {stem}"

    def _assign(self, attempt: Attempt, student: str) -> None:
        fits = self.everyone.look_up(student)
        if fits or not self._give_to_group(student, [attempt]):
            known = Person(student, ids={"submission": student}, aliases=[student])
            person = self._join(known, fits[0] if len(fits) == 1 else None)
            self.attempts[person].append(attempt)
            self.everyone.add_nickname(attempt.student, person)

    def members(self, group: str) -> list[Person]:
        return self._group(group, None)[1]

    def _group(self, name: str, canvas_id: str | None) -> tuple[str, list[Person]]:
        """Canvas runs a name's words together, but adds the id of one of the members."""
        found = [
            (group, members)
            for group, members in self._members.get(squash(name), {}).items()
            if (
                {each.ids.get("canvas") for each in members} & {canvas_id, None}
                if canvas_id
                else words(group) == words(name)
            )
        ]
        return found[0] if len(found) == 1 else ("", [])

    def _give_to_group(self, name: str, own: list[Attempt], canvas_id: str | None = None) -> bool:
        group, members = self._group(name, canvas_id)
        for member in members:
            self.attempts[member] += own
            self.groups |= dict.fromkeys((each.id for each in own), group)
        return bool(members)

    def _settle_labels(self, assigned: list[Attempt]) -> None:
        """A row is named as its platform or its first file names it, and no two rows alike."""
        not_theirs = {*self.groups, *(each.id for each in assigned)}
        for person, own in self.attempts.items():
            own.sort(key=lambda each: self._arrival[each.id])
            if named := [each for each in own if each.id not in not_theirs]:
                person.label = next((each for each in named if each.sender), named[0]).student
        taken: set[str] = set()
        for person in sorted(self.everyone.people, key=lambda each: each not in self.attempts):
            label, number = person.label.replace("/", "_"), 1
            person.label = label
            while person.label in taken:
                number += 1
                person.label = f"{label} ({number})"
            taken.add(person.label)
        self.everyone.index_labels()
