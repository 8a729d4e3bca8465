"""From a student's facts and results to their standing."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from gradelab.classroom.marks import Marked
from gradelab.classroom.record import NO_ATTEMPT, Attempt, Outline, StoredResult
from gradelab.classroom.standing import HandScore, Standing
from gradelab.grade.results import Result, Scale
from gradelab.labcheck.result import QuestionResult

from .counting import Results, counting, has_work, is_order_a_guess, is_same_work
from .facts import Override, StudentFacts
from .lateness import days_late
from .numbers import show


def standing_of(
    facts: StudentFacts, stored: Mapping[str, StoredResult], outline: Outline
) -> Standing:
    """Question overrides, then the scale, then the late penalty. A total override is final."""
    results = {name: each.result for name, each in stored.items()}
    attempt = counting(facts, facts.attempts, results)
    result = results[attempt.id] if attempt else Result("", outline.lab, "ungradable")
    same = {each.id for each in facts.attempts if attempt and is_same_work(each, attempt)}
    own = [each for each in facts.overrides if each.attempt in (same or {NO_ATTEMPT})]
    by_hand = {each.question: HandScore(each.score, each.reason, each.is_for_group) for each in own}
    marks = facts.marks.get(attempt.id, {}) if attempt else {}
    disputed = [name for name, each in marks.items() if each.is_disputed and name not in by_hand]
    by_hand = {**dict(_from_marks(marks, result)), **by_hand}
    when = attempt.submitted_at if attempt else None
    standing = Standing(
        facts.student,
        facts.name,
        result,
        outline.scale.max_score,
        attempt=attempt,
        attempts=[each.id for each in facts.attempts],
        overrides={q.name: by_hand[q.name] for q in result.questions if q.name in by_hand},
        total=by_hand.get(None),
        unmarked=disputed,
        submitted_at=when,
        days_late=days_late(when, facts.due) if when and facts.due else None,
        notes=[*_attempt_notes(facts, attempt, results), *result.notes],
    )
    standing = _penalised(_scored(standing, outline.scale), facts)
    if total := standing.total:
        adjustments = [*standing.adjustments, f"Total set to {show(total.score)}: {total.reason}"]
        standing = replace(standing, score=total.score, unmarked=[], adjustments=adjustments)
    concerns = [
        *_open_questions(standing),
        *_doubts_about_attempts(facts, standing, results),
        *_unapplied(facts.overrides, own, standing),
        *facts.attention,
    ]
    accepted = facts.accepted.get(attempt.id if attempt else "", ())
    concerns = [each for each in concerns if each not in accepted]
    made_with = {"submission": attempt.work, **stored[attempt.id].fingerprint} if attempt else {}
    return replace(standing, concerns=concerns, fingerprint=made_with)


def _from_marks(marks: Mapping[str, Marked], result: Result) -> Iterator[tuple[str, HandScore]]:
    """A mark never takes away what the checks gave."""
    for each in result.questions:
        mark = marks.get(each.name)
        if mark and (mark.points is not None or (mark.comment and each.status != "unmarked")):
            score = max(each.score, mark.points or 0)
            yield each.name, HandScore(score, "; ".join(mark.lines()) or "Marked.", True, mark)


def _scored(standing: Standing, scale: Scale) -> Standing:
    questions, overrides = standing.result.questions, standing.overrides
    if standing.result.status != "graded":
        return standing
    # A result that cannot be made again may be from when the lab had other points.
    scale = Scale(sum(each.max_score for each in questions), scale.max_score, scale.score_threshold)
    earned = sum(standing.points(each) or 0 for each in questions)
    unmarked = [
        each.name
        for each in questions
        if standing.points(each) is None or each.name in standing.unmarked
    ]
    score: float | None = scale.score(earned)
    if unmarked and scale.score_threshold is not None and not score:
        score = None  # the marks may yet carry it over the threshold
    return replace(
        standing,
        score=score,
        raw_score=scale.score(standing.result.points),
        unmarked=unmarked,
        scaling=_scaling(earned, scale, bool(unmarked)),
        adjustments=[
            _adjustment(each, by_hand)
            for each in questions
            if (by_hand := overrides.get(each.name))
            if not by_hand.mark or by_hand.score != each.score or each.status == "unmarked"
        ],
    )


def _adjustment(question: QuestionResult, by_hand: HandScore) -> str:
    """A mark's words are many, and stand with its question."""
    why = "." if by_hand.mark else f": {by_hand.reason}"
    if question.status == "unmarked":
        return f"{question.name} marked {show(by_hand.score)}{why}"
    return f"{question.name} set to {show(by_hand.score)} (was {show(question.score)}){why}"


def _scaling(earned: float, scale: Scale, so_far: bool) -> str:
    points = f"{show(earned)} of {show(scale.points)} points{' so far' * so_far}"
    if scale.score_threshold is not None:
        return f"{points}. {pass_mark(scale)}"
    if round(scale.max_score - scale.points, 6):
        return f"{points}, scaled to {show(scale.score(earned))} of {show(scale.max_score)}."
    return ""


def pass_mark(scale: Scale) -> str:
    share = scale.score_threshold or 0
    return (
        f"This lab is pass or fail: {show(share * scale.points)} points ({show(100 * share)}%) "
        f"or more score {show(scale.max_score)}, and fewer score 0."
    )


def _penalised(standing: Standing, facts: StudentFacts) -> Standing:
    days, percent, score = standing.days_late, facts.late_penalty, standing.score
    if not (days and facts.due and percent and score) or standing.total:
        return standing
    cost = min(score, days * percent / 100 * standing.max_score)
    reason = (
        f"{days} {'day' if days == 1 else 'days'} late (due {facts.due:%Y-%m-%d %H:%M %Z}), "
        f"at {percent:g}% a day: -{show(cost)}"
    )
    return replace(
        standing, score=round(score - cost, 6), adjustments=[*standing.adjustments, reason]
    )


def _passed_over(facts: StudentFacts, attempt: Attempt | None) -> list[Attempt]:
    """The different attempts that came after the one that counts."""
    later = facts.attempts[facts.attempts.index(attempt) + 1 :] if attempt else facts.attempts
    return [each for each in later if not (attempt and is_same_work(each, attempt))]


def _attempt_notes(facts: StudentFacts, attempt: Attempt | None, results: Results) -> list[str]:
    count, later = len(facts.attempts), _passed_over(facts, attempt)
    if not attempt:
        return [f"What was uploaded is not used. {_why_not(results[e.id])}" for e in later[-1:]]
    if count == 1:
        return attempt.notes
    which = f"Attempt {facts.attempts.index(attempt) + 1} of {count} was graded"
    if attempt.id == facts.chosen:
        note = f"{which}, as the instructor chose."
    elif later and not has_work(results[later[-1].id]):
        note = f"{which}, since the latest cannot be. {_why_not(results[later[-1].id])}"
    else:
        note = f"The latest of {count} attempts was graded."
    return [note, *attempt.notes]


def _why_not(result: Result) -> str:
    return result.message or "It answers no question."


def _open_questions(standing: Standing) -> Iterator[str]:
    """What the grader wanted a person to look at, unless one has since set that score."""
    if not standing.total:
        settled = tuple(f"`{name}`" for name, each in standing.overrides.items() if not each.mark)
        for concern in standing.result.attention:
            if not concern.startswith(settled):
                yield concern
    yield from standing.attempt.attention if standing.attempt else ()


def _doubts_about_attempts(
    facts: StudentFacts, standing: Standing, results: Results
) -> Iterator[str]:
    attempt = standing.attempt
    if facts.chosen or standing.total or not attempt:
        return
    for each in _passed_over(facts, attempt)[-1:]:
        yield f"An earlier attempt counts, and not the latest. {_why_not(results[each.id])}"
    before = facts.attempts[: facts.attempts.index(attempt)]
    rivals = [each for each in before if has_work(results[each.id])]
    if rivals and is_order_a_guess(rivals[-1], attempt, facts.due):
        yield (
            f"No time says which attempt is the latest, so the one named last (from "
            f"{attempt.source}) counts. `gradelab attempts` chooses another."
        )
    if rivals and facts.due and not attempt.submitted_at and attempt.marked_late is None:
        yield (
            "This replaces an earlier attempt and has no time, so the late policy was not "
            "applied. Give one with `gradelab attempts --received`."
        )


def _unapplied(overrides: list[Override], own: list[Override], standing: Standing) -> Iterator[str]:
    last = {each.question: each for each in own}
    for each in overrides:
        what = f"The override of {each.question or 'the total'} ({show(each.score)})"
        if each.question not in last and standing.attempt:
            cure = f'Delete its row, or write {standing.attempt.id} in its "attempt" column.'
            yield f"{what} was not made on the attempt that counts, and is not applied. " + (
                cure if each.place else "Set it again if it still holds."
            )
        elif each in own and (row := last[each.question]).score != each.score:
            yield f"{what} is not applied, since there is another: {show(row.score)}."
        elif each in own and not standing.total and each.question not in standing.overrides:
            yield f"{what} is not applied, since that could not be graded. Override the total."
