"""Adding what was decided on the marking page to each student's facts."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache, partial

from gradelab.files import digest
from gradelab.grade.guide import Guide
from gradelab.notebook.outputs import ShownCell, shown_cells

from .answers import answer_keys
from .decisions import Accepted, DecisionLog, SetScore, Topic
from .folder import OutputFolder
from .marks import Marks
from .record import Answers, Attempt, Record, StoredResult
from .records.facts import Override, StudentFacts


class Decided:
    def __init__(
        self,
        log: DecisionLog,
        guide: Guide,
        record: Record,
        folder: OutputFolder,
        of_groups: Collection[str],
    ) -> None:
        """`of_groups` are the attempts that count for several students."""
        self._log, self._answers, self._folder = log, record.answers, folder
        self._marks, self._of_groups = Marks(log, guide, record.outline), of_groups
        self._topics: dict[str, list[Topic]] = defaultdict(list)  # by attempt
        overrides = (log.topics("override", each) for each in ("", *record.outline.questions))
        for topics in (log.topics("attempt"), log.topics("accepted"), *overrides):
            for topic in topics:
                self._topics[topic.key].append(topic)

    def complete(self, facts: StudentFacts) -> None:
        facts.marks = self._marks.of_student(facts.attempts, self._answers)
        for topic in (e for attempt in facts.attempts for e in self._topics.get(attempt.id, ())):
            match self._log.value(topic):
                case SetScore(score, reason):
                    question, is_shared = topic.question or None, topic.key in self._of_groups
                    own = Override(facts.student, "", question, score, reason, topic.key, is_shared)
                    facts.overrides = [own, *facts.overrides]  # a row of the file prevails
                case Accepted(remarks):
                    facts.accepted[topic.key] = remarks
            if topic.kind != "accepted" and self._log.is_disputed(topic):
                what = "whose it is, or whether it counts"
                if topic.kind == "override":
                    what = f"the score of {topic.question or 'the total'}"
                facts.attention.append(
                    f"Two decisions differ on attempt {topic.key}, about {what}. The later one is "
                    "applied. Decide again."
                )

    def note_answers(self, facts: StudentFacts, stored: Mapping[str, StoredResult]) -> None:
        """Gives new results' answers their keys, and so any marks that those have."""
        for attempt in facts.attempts:
            result, before = stored[attempt.id].result, self._answers.get(attempt.work)
            made_with = digest([str(sorted(stored[attempt.id].fingerprint.items())).encode()])[:8]
            if result.status == "graded" and not (before and before.made_with == made_with):
                cells = cache(partial(self._cells, attempt, result.file))
                keys = answer_keys(result, cells, before.keys if before else {})
                self._answers[attempt.work] = Answers(made_with, keys)
        facts.marks = self._marks.of_student(facts.attempts, self._answers)

    def _cells(self, attempt: Attempt, name: str) -> dict[int, ShownCell]:
        return shown_cells(name, self._folder.content(attempt, name))
