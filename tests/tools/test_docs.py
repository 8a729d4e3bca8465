"""The manual's commands, run as they are written, and its links."""

import os
import re
import shutil

import pytest

from intake import layouts
from records import exports
from support import BIN, LAB_01, REPOSITORY, copy_course, run, write_class

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
OURS = ("gradelab ", "cd ", "otter ", "nbgrader ")
# These need a network, a cluster (see test_cluster.py) or the original files (test_data.py).
NOT_HERE = re.compile("data fetch|--scheduler|^cd gradelab$")
FILLED_IN = {"TARGET LAB -o DIR": "colab 01 -o any", "FOLDER": "submissions"}


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    text = "".join(blocks).replace("\\\n", " ")
    for placeholder, value in FILLED_IN.items():
        text = text.replace(placeholder, value)
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if line.startswith(OURS) and not NOT_HERE.search(line)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page)], ids=lambda page: page.name
)
@pytest.mark.slow
def test_the_commands_work(page, sampler, tmp_path):
    copy_course(tmp_path)
    shutil.copytree(REPOSITORY / "assignments" / LAB_01, tmp_path, dirs_exist_ok=True)
    students = "student-017", "student-018"
    folder = write_class(
        tmp_path / "submissions", dict.fromkeys(students, sampler.notebook(sampler.references))
    )
    work = {student: (folder / f"{student}.ipynb").read_bytes() for student in students}
    handed_in = {f"course/submitted/student-017/{LAB_01}/{LAB_01}.ipynb": work["student-017"]}
    layouts.as_folder(tmp_path, handed_in)
    layouts.as_zip(tmp_path / "submissions.zip", layouts.canvas(work))
    (tmp_path / "export.csv").write_bytes(exports.canvas_export(dict.fromkeys(students, "")))
    (tmp_path / "extensions.csv").write_text("student,days\nstudent-018,2\n")
    layouts.as_folder(tmp_path / f"{LAB_01}-submissions", layouts.clones(work, LAB_01))
    layouts.as_folder(
        tmp_path / f"CLASSROOM-{LAB_01}_submissions_2027_01_03_T_09_00_00",
        layouts.clones(work, f"classroom-{LAB_01}"),
    )
    # The last recipe of a page may have changed folder.
    script = "\n".join(commands(page)).replace("gradelab export", f"cd {tmp_path}; gradelab export")
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    printed = run("-ec", script, command=["bash"], cwd=tmp_path, env=environment)
    assert printed.count("graded 2 of 2") == script.count("gradelab grade")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_readme_shows_real_feedback(sampler):
    from gradelab.labcheck.assessment import assess_here
    from gradelab.labcheck.wording import as_text

    readme = PAGES[0].read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    result = assess_here(sampler.source.public_key, sampler.source.with_answer(code)).result("J")
    assert " ".join(as_text(result).split()) in " ".join(readme.split())
