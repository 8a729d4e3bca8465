"""`gradelab import`, with the peers' own handouts and scores beside ours."""

import json
import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbformat import v4

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.importing.folder import import_notebook
from gradelab.publish.build import build
from gradelab.publish.guide import guide_of
from gradelab.publish.handout import handout_files
from gradelab.verify.proof import prove
from kinds import elsewhere
from support import BIN, REPOSITORY, Graded, grade, run

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
CASES = REPOSITORY.parent / "shared/cases"
outside = pytest.mark.skipif(
    not CASES.is_dir(), reason="others' files are not beside this checkout"
)
KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
raw, code, text = v4.new_raw_cell, v4.new_code_cell, v4.new_markdown_cell


def shows(source, output):
    return code(source, outputs=[v4.new_output("execute_result", {"text/plain": output})])


def question(config, prompt, solution, tests=()):
    blocks = [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    blocks += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS")] if tests else []
    return [raw(f"# BEGIN QUESTION\n{config}"), text(prompt), *blocks, raw("# END QUESTION")]


def save(path, cells):
    nbformat.write(v4.new_notebook(cells=cells, metadata=KERNEL), path)
    return path


def master(folder, doctests):
    def test(head, expression):
        if doctests:
            return shows(f"{head}{expression}", "True")
        name = f"test_{len(expression)}"
        return code(f"{head}def {name}(half, mean):\n    assert {expression}\n\n{name}(half, 1)")

    config = '""" # BEGIN TEST CONFIG\npoints: 2\nfailure_message: Odd?\n'
    config += 'success_message: Good\n""" # END TEST CONFIG\n'
    (folder / "sizes.csv").write_text("size\n1\n2\n6\n")
    cells = [
        raw(
            f"# ASSIGNMENT CONFIG\nfiles: [sizes.csv]\ngenerate: true\n"
            f"tests: {{ok_format: {doctests}}}\n"
            "seed: {variable: rng_seed, autograder_value: 424242, student_value: 713}"
        ),
        code("import pandas as pd\nsizes = pd.read_csv('sizes.csv')['size']\nrng_seed = 424242"),
        code("## Ignore ##\nprivate = 1"),
        *question(
            "name: q1\npoints: 4",
            "Write `half`.",
            code("def half(n):\n    return n / 2 # SOLUTION"),
            [
                test("", "half(4) == 2"),
                test(config, "half(3) == 1.5"),
                test("# HIDDEN\n", "half(-70) == -35"),
            ],
        ),
        *question(
            "name: q2\ncheck_cell: false",
            "Set `mean`.",
            # It is 3 only with the grader's seed.
            code("mean = float(sizes.mean()) + rng_seed % 2 # SOLUTION"),
            [test("# HIDDEN\n", "mean == 3")],
        ),
        code("mean = None  # the name is used again"),
        *question("name: q3\nmanual: true\npoints: 3", "Explain.", text("**SOLUTION:** Because.")),
    ]
    return save(folder / "hw.ipynb", cells)


def filled(notebook, *replacements):
    notebook = json.loads(json.dumps(notebook))
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        for old, new in replacements:
            cell["source"] = cell["source"].replace(old, new)
    return notebook


def work(half):
    return [
        ("n):\n    ...", f"n):\n    return {half}"),
        ("mean = ...", "mean = 3 + rng_seed % 2"),
        ("_Type your answer here, replacing this text._", "It is so."),
    ]


@pytest.mark.parametrize("doctests", [True, False])
@pytest.mark.slow
def test_an_otter_master_scores_as_under_otter(empty_course, tmp_path, doctests):
    path = master(tmp_path, doctests)
    printed = run("import", path, "hw", "--course", empty_course)
    assert "Cell 3: left out" in printed and "Cell 11: its success_message" in printed
    assert "✓ hw: 3 questions, 4 imported tests" in printed
    run("assign", path, "dist", "--no-run-tests", command=[BIN / "otter"], cwd=tmp_path)
    theirs = json.loads((tmp_path / "dist/student/hw.ipynb").read_text())
    build(lab := Course(empty_course).lab("hw"))
    ours = json.loads((lab.handout / "hw.ipynb").read_text())
    everything = b"".join(e.read_bytes() for e in lab.handout.rglob("*") if e.is_file())
    secrets = b"Because", b"-70", b"sizes.mean", b"private = ", b"424242"
    assert not any(each in everything for each in secrets) and b"rng_seed = 713" in everything

    students = {
        "theirs": filled(theirs, *work("n // 2")),
        "ours": filled(ours, *work("n // 2")),
        "right": filled(theirs, *work("n / 2")),
        "blank": theirs,
    }
    graded = grade(empty_course, tmp_path, students, lab="hw")
    expected = {"q1": 2, "q2": 1}
    assert graded.scores("theirs") == graded.scores("ours") == {**expected, "q3": 0}
    assert graded.lost("right") == ["q3"]
    for student in ("theirs", "ours"):
        q1, _, q3 = graded.questions(student).values()
        assert "`half(3)` is 1" in q1["message"] and q1["message"].endswith("Odd?")
        assert (q1["place"], q3["status"], q3["code"]) == ("return n // 2", "unmarked", "It is so.")
        assert graded.result(student)["notes"] == []
    blank = [(each["status"], each["code"]) for each in graded.questions("blank").values()]
    assert blank == [("not_attempted", ""), ("not_attempted", ""), ("unmarked", "")]

    if not doctests:
        (zipped,) = tmp_path.glob("dist/autograder/*.zip")
        assert (
            elsewhere.otter_scores(zipped, tmp_path / "class/theirs.ipynb", tmp_path / "a")
            == expected
        )
        return
    zipped = lab.dist / "autograder.zip"
    assert elsewhere.otter_scores(zipped, tmp_path / "class/ours.ipynb", tmp_path / "a") == expected
    answers = {
        "q1": "def half(n):\n    return n // 2",
        "q2": "mean = 3 + rng_seed % 2",
        "q3": "So.",
    }
    released, scores, waiting = elsewhere.through_nbgrader(
        lab, lambda notebook: elsewhere.answered(notebook, answers), tmp_path / "nbgrader"
    )
    assert (scores, waiting) == (expected, {"q3": 3})
    assert "n / 2" not in released and "def half(n):" in released
    result, _, spec = elsewhere.through_a_push(lab, students["ours"], tmp_path / "push")
    assert [each["passed"] for each in result["tests"]] == [False, True, True]
    assert "-70" not in spec and "424242" not in spec and "424242" not in released


@pytest.mark.slow
def test_nbgraders_ps1_scores_as_under_nbgrader(empty_course, tmp_path):
    theirs = tmp_path / "nbgrader"
    for folder in ("source", "submitted"):
        shutil.copytree(GUIDE / folder, theirs / folder)
    (theirs / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'gradelab'")
    elsewhere.nbgrader(theirs, "generate_assignment", "ps1")
    elsewhere.nbgrader(theirs, "autograde", "ps1", "--notebook", "problem1")
    outs = {}
    for name in ("problem1", "problem2"):
        import_notebook(theirs / f"source/ps1/{name}.ipynb", Course(empty_course), name)
        out = tmp_path / name
        outs[name] = Graded(
            out, run("grade", name, theirs / "submitted", "-o", out, "--course", empty_course)
        )
    source = LabSource(Course(empty_course).lab("problem1"))
    assert prove(source).problems == []
    assert "jupyter.png" in handout_files(source)
    for student, total in (("bitdiddle", 1.5), ("hacker", 3)):
        cells = elsewhere.nbgrader_grades(theirs, "ps1", student, "problem1")
        ours = outs["problem1"].questions(student)
        for each in source.public_key.checked:
            assert ours[each.name]["score"] == sum(cells[cell][0] for cell in each.grade_ids)
        assert sum(each["score"] for each in ours.values()) == total
        assert [each["status"] for each in ours.values()][2:] == ["unmarked"] * 3
        assert "sequence" in outs["problem2"].questions(student)["part-a"]["code"]
    assert (
        "fix that one first" in outs["problem1"].questions("bitdiddle")["sum_of_squares"]["message"]
    )
    assert len(ours["sum_of_squares_application"]["cells"]) == 3  # with the two that were added


def marked(cell, grade_id, **marks):
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    cell.metadata.nbgrader = {"grade_id": grade_id, "schema_version": 3, **plain, **marks}
    return cell


def test_nbgraders_hidden_tests_shared_names_and_partial_credit(empty_course, tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert isclose(x, 0.125)\n### END HIDDEN TESTS"
    cells = [
        marked(code("### BEGIN SOLUTION\nx = 1 / 8\n### END SOLUTION"), "x", solution=True),
        marked(
            code(f"from math import isclose\nassert x > 0\n{hidden}"), "t1", grade=True, points=1
        ),
        marked(code("x = 4"), "again", solution=True),
        marked(code("x / 2 if isclose(x, int(x)) else 0"), "t2", grade=True, points=2),
        marked(
            text("Draw.\n=== BEGIN MARK SCHEME ===\nNeat\n=== END MARK SCHEME ==="),
            "d",
            task=True,
            points=1,
        ),
    ]
    import_notebook(save(tmp_path / "ps.ipynb", cells), Course(empty_course), "ps")
    handout = "".join(map(str, handout_files(LabSource(Course(empty_course).lab("ps"))).values()))
    assert "Neat" not in handout and "0.125" not in handout

    def student(first, second):
        own = [code(f"x = {first}"), marked(code("# the test, edited"), "t1", grade=True)]
        return v4.new_notebook(cells=[*own, code(f"x = {second}"), cells[3], text("Draw.")])

    students = {"right": student(0.125, 4), "partly": student(0.5, 3)}
    graded = grade(empty_course, tmp_path, students, lab="ps")
    assert graded.scores("right") == {"x": 1, "again": 2, "d": 0}
    assert graded.scores("partly") == {"x": 0, "again": 1.5, "d": 0}
    assert "0.125" not in graded.feedback("partly")


def test_a_test_that_the_solution_fails_stops_grading_until_it_is_settled(empty_course, tmp_path):
    tests = [shows("x", "1"), shows("x > 5", "True")]
    path = save(
        tmp_path / "hw.ipynb", question("name: q", "Set x.", code("x = 1 # SOLUTION"), tests)
    )
    printed = run("import", path, "hw", "--course", empty_course, expect=2)
    assert "checks.py, line 15: the solution fails the test “q - 2”" in printed
    checks = empty_course / "solutions/hw/checks.py"
    checks.write_text(checks.read_text().removesuffix(")\n") + "solution_fails=True)")
    graded = grade(empty_course, tmp_path, {"s": v4.new_notebook(cells=[code("x = 9")])}, lab="hw")
    assert graded.questions("s")["q"]["failed_tests"] == ["q - 1"]


def test_a_slow_solution_gets_its_class_more_time(empty_course, tmp_path):
    work = "import time\ndef fit():\n    end = time.process_time() + 0.4\n"
    work += "    while time.process_time() < end: pass # SOLUTION"
    path = save(tmp_path / "hw.ipynb", question("name: q", "Fit.", code(work), [code("fit()")]))
    import_notebook(path, Course(empty_course), "hw")
    assert LabSource(Course(empty_course).lab("hw")).public_key.time_factor == 4


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([code("x = 1")], "neither Otter's"),
        (question("name: q", "?", code("1"))[:-1], "cell 1: this question never ends"),
        ([*question("name: q", "?", code("1"))[:3], raw("# END QUESTION")], "cell number 4"),
        ([marked(code("1"), "t", grade=True, checksum="0")], "Import the one in source/"),
        ([marked(code("### AUTOTEST f(1)"), "t", grade=True)], "cell 1: AUTOTEST"),
        ([marked(code("### BEGIN HIDDEN TESTS"), "t", grade=True)], "cell 1: No end hidden"),
        (None, "is not a notebook"),
    ],
)
def test_what_cannot_be_imported_is_refused_whole(empty_course, tmp_path, cells, said):
    path = save(tmp_path / "hw.ipynb", cells or [])
    if not cells:
        path.write_text("<html>")
    with pytest.raises(UserError, match=f"hw.ipynb.*{said}"):
        import_notebook(path, Course(empty_course), "hw")
    assert not (empty_course / "solutions/hw").exists()


@outside
@pytest.mark.slow
def test_otters_tutorial(empty_course, tmp_path):
    folder, out = CASES / "peers/otter-tutorial", tmp_path / "out"
    import_notebook(folder / "demo.ipynb", Course(empty_course), "demo")
    graded = Graded(out, run("grade", "demo", folder / "submissions", "-o", out, cwd=empty_course))
    lost = {
        student[5:]: {name: round(e, 2) for name, e in graded.scores(student).items() if e < 1}
        for student in graded.rows
    }
    assert lost == {
        student: {**points, "q4": 0, "q5": 0}
        for student, points in {
            "passesAll": {},
            "fails1": {"q1": 0.67},
            "fails2": {"q2": 0},
            "fails2Hidden": {"q2": 0.5},
            "fails3": {"q3": 0.25},
            "fails3Hidden": {"q3": 0.5},
        }.items()
    }
    written = list(graded.questions("demo-passesAll").values())[3:]
    assert [each["code"] for each in written] == ["price_by_flavor.plot.bar()", ""]


@outside
@pytest.mark.slow
def test_data_88es_project(empty_course):
    printed = run("import", CASES / "peers/data-88e/proj03.ipynb", "p", "--course", empty_course)
    assert "17 tested question(s), and 9 for a person" in printed
    assert "✓ p: 26 questions" in printed


def test_markers_get_each_prompt_and_model_even_where_a_question_only_has_tests(
    empty_course, tmp_path
):
    tests = [raw("# BEGIN TESTS"), shows("given", "1"), raw("# END TESTS")]
    plot = code("import matplotlib.pyplot as plt\nplt.plot([0, given])  # SOLUTION")
    cells = [
        code("given = 1"),
        *[raw("# BEGIN QUESTION\nname: q1"), text("Run it."), *tests, raw("# END QUESTION")],
        text("## Pictures"),
        *question("name: q2\nmanual: true", "Plot it.", plot),
    ]
    import_notebook(save(tmp_path / "hw.ipynb", cells), Course(empty_course), "hw")
    q1, q2 = guide_of(LabSource(Course(empty_course).lab("hw"))).questions.values()
    assert (q1.prompt[0]["source"], q1.model_answer) == ("Run it.", [])
    assert [each["source"] for each in q2.prompt] == ["## Pictures", "Plot it."]
    assert [*q2.model_answer[0]["outputs"][0]["data"]] == ["image/png"]
