"""A class marked in Chromium, by keyboard, through the real commands."""

import csv
import json
import signal
import socket
from base64 import b64encode

import psutil
import pytest

from browser import browser  # noqa: F401
from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.verify.demo import written
from intake import layouts
from marking.desks import Marker, serving
from records.exports import CANVAS_COLUMN, canvas_export
from support import Graded, copy_course, grade, run

CLASS = [f"student-{number:03}" for number in range(1, 11)]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("course"))
    return course, written.written_class(LabSource(written.add_lab(Course(course))))


def answering(notebook, question, **changes):
    notebook = json.loads(json.dumps(notebook))
    for cell in notebook["cells"]:
        if cell["metadata"].get("gradelab") == {"role": "answer", "question": question}:
            cell.update(changes)
    return notebook


def test_from_the_first_answer_to_the_filled_gradebook(taught, browser, tmp_path):  # noqa: F811
    course, notebooks = taught
    out, export = tmp_path / "out", tmp_path / "export.csv"
    export.write_bytes(canvas_export(dict.fromkeys(CLASS, "")))
    files = {name: json.dumps(each).encode() for name, each in zip(CLASS, notebooks, strict=True)}
    download = layouts.as_zip(tmp_path / "submissions.zip", layouts.canvas(files))
    command = ("grade", written.LAB, "-o", out, "--course", course)
    run(*command, download, "--gradebook", export, "--column", CANVAS_COLUMN)

    def uploaded():
        with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
            return {row["ID"][-2:]: row[CANVAS_COLUMN] for row in list(csv.DictReader(file))[1:]}

    assert uploaded() == {}
    with serving(out) as (process, address):
        marker = Marker(browser, address)
        marker.press("Enter")
        assert "2 STUDENTS" in marker.text("#answer") and "student-" not in marker.page.content()
        marker.press("0", "1", "Enter")  # the blank ones, and the two that say "At 1."
        marker.go_to("shrinks")
        assert marker.page.locator("#answer math").count() == 3
        marker.press("12", "c", "Fine: 0 doubts.", "Enter")
        assert marker.text("#score") == "3 / 3" and marker.text("#progress") == "3 of 8 marked"
        marker.press("n", "f", "u")
        assert marker.text("#score") == "– / 3"
        process.send_signal(signal.SIGKILL)
        process.wait()
        marker.press("f")
        assert "was not saved" in marker.text("#message")

    with serving(out) as (process, address):
        marker = Marker(browser, address, color_scheme="dark")
        marker.press("Enter")
        assert marker.text("#progress") == "3 of 8 marked"
        marker.press("a", "On the way", "Tab", "0,5", "Enter", "Enter", *["3", "Enter"] * 4)
        assert marker.text("nav h1") == "paths"
        marker.press("0")
        assert marker.page.eval_on_selector("#answer img", "img => img.naturalWidth") > 400
        marker.press("f", *["1", "Enter"] * 3)
        assert "Every answer is marked" in marker.text("#page")
        marker.press("1", "e", *["Tab"] * 9, "1", "Enter")  # "On the way" is worth 1
        marker.press("h", "3", "p", "0.5", "Enter")
        marker.wait_for_the_grades()
        assert len(uploaded()) == 10 and uploaded()["01"] == "20"
        limits = [row["limit"] for row in Graded(out, "").rows.values()]
        assert limits == ["3", "1", "1", "0", "1", "1", "1", "1", "0", "1"]
        steps = sorted(row["step"] for row in Graded(out, "").rows.values())
        assert steps == ["0", "0", "0.5", "0.5", *["2"] * 6]

        again = tmp_path / "4001.ipynb"
        again.write_text(json.dumps(answering(notebooks[0], "limit", source="At 2, I now think.")))
        run(*command, again)
        assert "01" not in uploaded()
        while "1 answer to mark" not in marker.text("#page"):
            marker.press("h")
        marker.press("Enter")
        assert "At 2" in marker.text("#answer") and "Fine: 0 doubts." in marker.text(".offer")
        marker.press("c", "It was right before.", "Escape", "0")
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0 and "Grades, Import" in process.stdout.read()
    assert uploaded()["01"] == "11.43"
    assert "It was right before." in Graded(out, "").feedback("student001_4001")


def test_nothing_in_a_notebook_runs_or_is_fetched(taught, browser, tmp_path):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as listener:
        at = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        script = f"window.ran = 1; fetch('{at}')"
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" onload="{script}"><image href="{at}"/></svg>'
        )
        html = (
            f'<script>{script}</script><img src="{at}" onerror="{script}"><iframe src="{at}">'
            f'</iframe>{svg}<link rel="stylesheet" href="{at}"><style>@import "{at}";</style>'
            f'<a href="{at}" data-key="w" id="undo">link</a><meta http-equiv="refresh" '
            f'content="0;{at}"><form class="kept"><button data-key="0">x</button></form>'
            f'<p style="position: fixed; background: url({at})">kept words</p>'
        )
        prose = f"{html}\n\n![]({at}) [a](javascript:x) $\\href{{{at}}}{{x}}$ $\\frac{{$ \ud83d"
        prose += "$\\def\\a{\\a\\a}\\a$ ![](attachment:own.svg)"
        attachments = {"own.svg": {"image/svg+xml": b64encode(svg.encode()).decode()}}
        forms = [{"text/html": html}, {"image/svg+xml": svg}, {"image/png": f'" onerror="{script}'}]
        outputs = [*({"data": each} for each in forms), {"data": 3}, None]
        notebook = answering(taught[1][0], "limit", source=prose, attachments=attachments)
        notebook = answering(notebook, "paths", outputs=outputs)
        students = {"<img src=x onerror=ran=1>": notebook, "student-002": notebook}
        graded = grade(taught[0], tmp_path, students, lab=written.LAB)

        # Without the page's policy, to see that the cleaning holds by itself.
        with serving(graded.out) as (process, address):
            (bound,) = (e for e in psutil.Process(process.pid).net_connections() if not e.raddr)
            assert bound.laddr.ip == "127.0.0.1"
            marker = Marker(browser, address, bypass_csp=True)
            for keys in (["1"], ["w"], ["Tab", "Enter"], ["h", "2"], ["h", "s", "w"]):
                marker.press(*keys)
                assert "kept words" in marker.text("#page") and marker.page.url.startswith(address)
                assert marker.page.evaluate("window.ran") is None
                assert not marker.page.locator(".prose :is([href], [style], [id], form)").count()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_folder_without_grades_is_refused(tmp_path):
    assert "holds no grades" in run("mark", tmp_path, expect=2)
    assert not list(tmp_path.iterdir())
