"""What `verify` proves on Windows, where it has only a plain Python."""

from types import SimpleNamespace

import pytest

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.importing.folder import import_notebook
from gradelab.verify import in_sandbox
from gradelab.verify.proof import prove
from kinds.test_import import code, question, raw, save, shows


@pytest.mark.parametrize(("output", "problems"), [("False", 0), ("True", 1)])
def test_the_solution_meets_the_hidden_tests(empty_course, tmp_path, monkeypatch, output, problems):
    monkeypatch.setattr(in_sandbox, "sys", SimpleNamespace(platform="win32"))
    tests = [shows("x", "1"), shows("# HIDDEN\nx > 5", output)]
    seeds = "# ASSIGNMENT CONFIG\nseed: {variable: start, autograder_value: 1, student_value: 9}"
    cells = [raw(seeds), code("start = 1")]
    cells += question("name: q", "Set x.", code("x = start # SOLUTION"), tests)
    import_notebook(save(tmp_path / "hw.ipynb", cells), course := Course(empty_course), "hw")
    proof = prove(LabSource(course.lab("hw")))
    assert ["fails the test “q - 2”" in each for each in proof.problems] == [True] * problems
    assert "Windows has no sandbox" in proof.notes[0]
