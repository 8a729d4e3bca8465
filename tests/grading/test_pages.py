"""The demo's report and feedback pages, in Chromium."""

import re

import pytest

from browser import browser  # noqa: F401
from gradelab.cli.term import term
from intake import layouts
from records.cheap import OVERRIDES, CheapLab, work
from support import Graded, grade, run

STUDENTS = "#students tbody tr"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return Graded(folder / "demo", run("demo", cwd=folder))


@pytest.fixture
def page(browser):  # noqa: F811
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on(
        "request", lambda request: request.url.startswith("file:") or trouble.append(request.url)
    )
    yield page
    page.close()
    assert trouble == []


def column(page, number):
    return page.locator(f"{STUDENTS} td:nth-child({number})").all_text_contents()


def test_the_demo_class_has_every_known_mistake_and_accident(demo, sampler):
    assert len(demo.rows) == 40
    assert str(demo.out / "report.html") in demo.printed
    verdicts = [each for student in demo.rows for each in demo.result(student)["questions"]]
    named = {(each["name"], each["mistake"]) for each in verdicts if each["mistake"]}
    known = {(name, mistake) for name, each in sampler.mistakes.items() for mistake, _ in each}
    # The demo draws a fresh seed. On some, these only hang, which proves no one slip.
    may_only_hang = {"previous-cost-never-updated", "stops-on-a-small-cost"}
    assert {mistake for _, mistake in named ^ known} <= may_only_hang
    assert {"passed", "partial", "timeout", "error", "not_attempted"} <= {
        each["status"] for each in verdicts
    }


def test_the_report_tells_what_to_reteach(demo, page):
    page.goto((demo.out / "report.html").as_uri())
    results = [demo.questions(student) for student, row in demo.rows.items() if row["total"]]
    bars = page.locator(".histogram > div").evaluate_all(
        "bars => bars.map(bar => parseInt(bar.firstChild.data))"
    )
    assert (sum(bars), bars[0]) == (
        39,
        sum(sum(each["score"] for each in own.values()) < 2.8 for own in results),
    )
    passed = sum(each["J"]["status"] == "passed" for each in results)
    assert (
        f"{round(100 * passed / 39)}%"
        in page.locator("#questions tr", has_text="J").first.inner_text()
    )
    made = [
        student
        for student in demo.rows
        if demo.questions(student).get("J", {}).get("mistake") == "multiplies-by-m"
    ]
    item = page.locator("#mistakes .item", has_text="Multiplies by m").first
    assert item.locator("a").all_text_contents() == made != []
    assert item.locator("p").first.text_content().split()[::2] == [str(len(made)), "J"]
    assert page.locator("#unrecognised .card").first.locator(".who a").count() == 2
    assert "2 students" in page.locator("#unrecognised .card").first.inner_text()
    assert "saved web page" in page.locator("#attention").inner_text()


def test_the_table_sorts_searches_and_links(demo, page):
    page.goto((demo.out / "report.html").as_uri())
    totals = sorted(
        (row["total"] for row in demo.rows.values()), key=lambda total: float(total or -1)
    )
    for expected in (totals, totals[::-1]):
        page.get_by_role("button", name="Final").click()
        assert column(page, 3) == expected
    page.get_by_role("searchbox").fill("STUDENT-012")
    page.locator(f"{STUDENTS} a").click()
    assert page.locator(".score").inner_text() == f"{demo.rows['student-012']['total']} / 28"
    page.go_back()
    assert column(page, 1) == ["student-012"]
    page.get_by_role("searchbox").fill("")
    assert column(page, 3) == totals[::-1]


def test_search_finds_people_as_an_instructor_types_them(page, tmp_path):
    lab = CheapLab(tmp_path)
    roster = "id,name,email\n17,Łukasz 017,s17@example.edu\n18,Student 018,\n19,Søren 019,x@y.edu\n"
    lab.grade(layouts.loose({"17": work(), "18": work()}), roster=roster)
    page.goto((lab.out / "report.html").as_uri())
    searches = {"lukasz": 17, "ŁUKASZ": 17, "018, student": 18, "s17@example": 17, "soren": 19}
    for text, student in (searches | {"missing": 19}).items():
        page.get_by_role("searchbox").fill(text)
        assert [int(each[-2:]) for each in column(page, 1)] == [student]
    page.get_by_role("searchbox").fill("<b>nobody")
    assert page.get_by_role("status").inner_text() == "No student matches “<b>nobody”."


def test_an_override_shows_on_its_question(page, tmp_path):
    lab = CheapLab(tmp_path)
    lab.grade(layouts.loose({"a": work(0)}), overrides=OVERRIDES + 'a,cost,3,"Right <i>""here"""')
    page.goto((lab.out / "report.html").as_uri())
    cell = page.locator(".by-hand")
    assert (cell.inner_text(), cell.get_attribute("title")) == ("3", 'Right <i>"here"')
    page.locator(f"{STUDENTS} a").click()
    text = page.locator("#q-cost").inner_text()
    assert all(each in text for each in ("3 / 4", 'Right <i>"here"', "The checks gave 0."))


@pytest.mark.parametrize("name", ["out/report.html", "term.html"])
def test_a_wide_table_fits_a_phone_and_a4_and_keeps_its_header(name, page, tmp_path):
    lab = CheapLab(tmp_path)
    lab.points |= {f"a_long_question_name_{n}": 1 for n in range(34)}
    lab.grade(layouts.loose({f"student-{n:03}@a-long-domain.edu": work(n % 4) for n in range(40)}))
    term([lab.out], tmp_path / "term.csv", [], 0, None, None, None)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator(STUDENTS).last.scroll_into_view_if_needed()
    assert page.locator(".wide").evaluate("each => each.scrollTop") > 500
    tops = [page.locator(each).first.bounding_box()["y"] for each in (".wide", "#students th")]
    assert tops[1] == pytest.approx(tops[0], abs=1)
    page.set_viewport_size({"width": 700, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


@pytest.mark.parametrize(("width", "media"), [(1200, "screen"), (360, "screen"), (700, "print")])
def test_feedback_shows_the_code_with_the_finding_and_fits(demo, page, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto((demo.out / "feedback/student-010.html").as_uri())
    finding, code = page.locator(".card.failed .beside").first.locator("> *").all()
    assert "expected" in finding.inner_text()
    assert code.inner_text().startswith("def ")
    assert (code.bounding_box()["y"] == finding.bounding_box()["y"]) == (width == 1200)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_flagged_row_leads_to_its_code_and_a_hostile_name_is_text(
    course, sampler, page, tmp_path
):
    name, right = "<img src=x onerror=alert(1)> #100% ü", sampler.references
    in_prose = sampler.notebook({key: code for key, code in right.items() if key != "mse"})
    source = f"{right['mse']}\n</pre><script>alert(2)</script>"
    in_prose["cells"].append({"cell_type": "markdown", "metadata": {}, "source": source})
    misspelt = right["gradient_descent"].replace("gradient_descent", "gradient_decent")
    notebooks = {name: in_prose, "b": sampler.notebook({**right, "gradient_descent": misspelt})}
    graded = grade(course, tmp_path, notebooks)
    page.goto((graded.out / "report.html").as_uri())
    for item, student, code in zip(
        page.locator("#attention .item").all(), notebooks, [source, misspelt], strict=True
    ):
        item.locator("summary").click()
        assert item.locator("pre").inner_text().strip() == code.strip()
        kept = graded.out / item.get_by_role("link", name="(notebook)").get_attribute("href")
        assert kept.read_bytes() == (tmp_path / "class" / f"{student}.ipynb").read_bytes()
    assert column(page, 1) == [name, "b"]
    page.locator(f"{STUDENTS} a").first.click()
    assert name in page.locator("body").inner_text()


def test_a_report_of_two_thousand_stays_small_and_works(page, tmp_path):
    lab = CheapLab(tmp_path)
    lab.grade(layouts.loose({f"student-{n:04}": work(n % 5, n % 7) for n in range(2000)}))
    report = lab.out / "report.html"
    assert report.stat().st_size < 1_000_000
    assert len(re.findall("<a href", report.read_text())) > 5000
    page.goto(report.as_uri())
    for _ in range(2):
        page.locator("#students th").first.click()
    page.get_by_role("searchbox").fill("student-199")
    assert column(page, 1) == [f"student-{number}" for number in range(1999, 1989, -1)]
