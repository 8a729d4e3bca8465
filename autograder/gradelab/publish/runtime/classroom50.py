"""Classroom 50: result.json and release-body.md, in the student's checkout."""

import json
import math
import os
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

from gradelab.grade.results import Result
from gradelab.labcheck.key import Key

from .summary import log, markdown
from .upload import grade_push, pushed_points, read_spec

_FROM_ENVIRONMENT = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "assignment_type": "ASSIGNMENT_TYPE",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


def main(bundle: Path) -> int:
    outputs = record, body = Path("result.json"), Path("release-body.md")
    for path in outputs:
        path.unlink(missing_ok=True)  # a student's copy may be forged, or a link
    spec = read_spec(bundle)
    result = grade_push(spec)
    log(result)
    if result.status == "grader_fault":
        return 1  # the runner reports an error, and publishes no score
    record.write_text(json.dumps(_record(result, spec.key), indent=1), encoding="utf-8")
    factor = whole_number_factor(spec.key)
    scaled = f"\nClassroom 50 takes whole numbers, so it shows these points times {factor}.\n"
    body.write_text(markdown(result) + (scaled if factor > 1 else ""), encoding="utf-8")
    return 0


def whole_number_factor(key: Key) -> int:
    """The least multiplier that makes every possible score a whole number."""
    scored = list(filter(pushed_points, key.questions))
    scores = [score for each in scored for score in (each.points, each.edge_points)]
    scores += [case.points or 0 for each in scored for case in each.cases]
    return math.lcm(*(Fraction(score).limit_denominator(10_000).denominator for score in scores))


def _record(result: Result, key: Key) -> dict[str, Any]:
    factor = whole_number_factor(key)
    earned = {each.name: each.score for each in result.questions}
    fine = {each.name for each in result.questions if each.status in ("passed", "unmarked")}
    # Rows even for an unreadable notebook: none at all would be shown as a success.
    tests: list[dict[str, Any]] = [
        {
            "test-name": each.name,
            "passed": each.name in fine or earned.get(each.name) == each.points,
            "score": round(earned.get(each.name, 0) * factor),
            "max-score": round(pushed_points(each) * factor),
        }
        for each in key.questions
    ]
    about = {field: os.environ.get(name, "") for field, name in _FROM_ENVIRONMENT.items()}
    return {
        "schema": "classroom50/result/v1",
        **about,
        "review": about["review"] or about["commit"],
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",  # the runner puts in the commit's
        **{total: sum(test[total] for test in tests) for total in ("score", "max-score")},
        "tests": tests,
    }
