"""Every setting of Otter's has its effect, is passed on in Otter's zip, or is refused."""

import io
import json
import zipfile

import pytest
from otter.run import AutograderConfig

from gradelab.authoring.settings import Settings
from gradelab.errors import UserError
from gradelab.publish.otter_files import autograder_zip

HONOURED = {"seed": 1, "points_possible": 10, "score_threshold": 0.5, "show_hidden": True}
HONOURED["seed_variable"] = "rng_seed"
SWITCHES = """show_stdout show_all_public pdf filtering pagebreaks debug logo print_summary
print_score zips warn_missing_pdf force_public_test_summary submit_blank_pdf_on_export_failure
use_submission_pdf pdf_via_html otter_run"""
PASSED_ON = {
    **dict.fromkeys(SWITCHES.split(), True),
    **{"course_id": 1, "assignment_id": 2, "token": "made-up", "lang": "python", "log_level": 10},
    **{"autograder_dir": "/grader", "miniconda_path": "/conda", "serialized_variables": {}},
    "plugins": [{"otter.plugins.AbstractOtterPlugin": {"days": 1}}],
}
REFUSED = [
    {"course_id": 1},
    {"assignment_id": 2, "token": "made-up"},
    {"course_id": 1, "assignment_id": 2},
    {"assignment_name": "hw"},
    {"grade_from_log": True},
    {"lang": "r"},
    {"plugins": ["no_such.Plugin"]},
    {"plugins": 3},
]


def in_the_zip(config, folder):
    (path := folder / "otter_config.json").write_text(json.dumps(config))
    settings = Settings([], [path])
    assert settings.otter.keys() == HONOURED.keys()
    with zipfile.ZipFile(io.BytesIO(autograder_zip(settings, {"tests/q.py": ""}))) as made:
        return json.loads(made.read("otter_config.json"))


def test_every_setting_is_settled_and_a_null_one_is_absent(tmp_path):
    known = [name for name in vars(AutograderConfig) if not name.startswith("_")]
    assert {*known} == {*HONOURED, *PASSED_ON, *(name for each in REFUSED for name in each)}
    assert in_the_zip(HONOURED | PASSED_ON, tmp_path) == HONOURED | PASSED_ON
    assert in_the_zip(dict.fromkeys(known), tmp_path) == {}


@pytest.mark.parametrize("config", REFUSED, ids=str)
def test_what_cannot_work_is_refused_with_the_cure(config, tmp_path):
    with pytest.raises(UserError, match=r"otter_config.json, line 1: .*[Rr]emove") as refusal:
        in_the_zip(config, tmp_path)
    assert next(iter(config)) in str(refusal.value)
