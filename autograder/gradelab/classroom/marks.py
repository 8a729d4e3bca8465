"""What the decisions of markers come to, for one answer and for one student."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from gradelab.grade.guide import Guide

from .answers import is_written
from .decisions import DecisionLog, Item, Mark, Topic
from .record import Answers, Attempt, Outline


class Marked(Struct):
    points: float | None = None  # None for a comment alone
    items: list[tuple[str, float]] = []
    comment: str = ""
    is_disputed: bool = False

    def lines(self, with_points: bool = True) -> list[str]:
        items = (
            f"{text} ({points:+g})" if points and with_points else text
            for text, points in self.items
        )
        return [*items, *filter(None, [self.comment])]


class Marks:
    def __init__(self, log: DecisionLog, guide: Guide, outline: Outline) -> None:
        self._log, self._guide, self._outline = log, guide, outline

    def rubric(self, question: str) -> dict[str, Item]:
        """By key: the lab's items as markers left them, and then their own."""
        guide = self._guide.questions.get(question)
        added = (each.key for each in self._log.topics("item", question))
        items = {
            key: self.item(question, key) for key in (*(guide.rubric if guide else ()), *added)
        }
        return {key: item for key, item in items.items() if item and not item.removed}

    def item(self, question: str, key: str) -> Item | None:
        if isinstance(edited := self._log.value(Topic("item", key, question)), Item):
            return edited
        guide = self._guide.questions.get(question)
        return Item(key, guide.rubric[key]) if guide and key in guide.rubric else None

    def disputed_items(self, question: str) -> dict[str, Item]:
        topics = filter(self._log.is_disputed, self._log.topics("item", question))
        return {each.key: self.item(question, each.key) or Item(each.key, 0) for each in topics}

    def items_of(self, question: str, mark: Mark) -> dict[str, Item]:
        items = {k: self.item(question, k) or Item(k, points) for k, points in mark.items.items()}
        return {key: item for key, item in items.items() if not item.removed}

    def marked(self, question: str, key: str) -> Marked | None:
        topic = Topic("mark", key, question)
        if not self._log.standing(topic):
            return None
        mark = self._log.value(topic)
        used = (Topic("item", each, question) for each in getattr(mark, "items", ()))
        if any(map(self._log.is_disputed, (topic, *used))):
            return Marked(is_disputed=True)
        return self.worth(question, mark) if isinstance(mark, Mark) else None

    def worth(self, question: str, mark: Mark) -> Marked | None:
        items = [(each.text, each.points) for each in self.items_of(question, mark).values()]
        if not items and mark.points is None:
            return Marked(comment=mark.comment) if mark.comment else None
        points = mark.base + (mark.points or 0) + sum(points for _, points in items)
        highest = self._outline.questions.get(question, points)
        return Marked(round(min(max(points, 0), highest), 6), items, mark.comment)

    def keys(
        self, attempt: Attempt, own: list[Attempt], answers: Mapping[str, Answers]
    ) -> Iterator[tuple[str, str]]:
        """Each question of an attempt that a person may mark, and the key to mark it under.

        New checks may sort wrong code into other groups. It keeps the mark that it had.
        """
        for question, (key, *_) in _keys_of(attempt, answers).items():
            histories = (_keys_of(each, answers).get(question, ()) for each in (attempt, *own))
            former = (each for keys in histories if key in keys[:1] for each in keys)
            decided = (e for e in former if self._log.standing(Topic("mark", e, question)))
            yield question, key if is_written(key) else next(decided, key)

    def of_student(
        self, own: list[Attempt], answers: Mapping[str, Answers]
    ) -> dict[str, dict[str, Marked]]:
        """By attempt and question."""
        found: dict[str, dict[str, Marked]] = {}
        for attempt in own if self._log.entries else ():
            for question, key in self.keys(attempt, own, answers):
                if marked := self.marked(question, key):
                    found.setdefault(attempt.id, {})[question] = marked
        return found


def _keys_of(attempt: Attempt, answers: Mapping[str, Answers]) -> dict[str, list[str]]:
    return answers[attempt.work].keys if attempt.work in answers else {}
