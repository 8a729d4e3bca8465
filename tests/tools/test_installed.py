"""Installed outside the checkout, from a wheel and from a git URL."""

import csv
import os
import runpy
import shutil
import sys
import sysconfig

import pytest
from packaging.version import Version
from uv import find_uv_bin

from support import LAB_01, REPOSITORY, run

UV = [find_uv_bin()]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What a commit of the work tree would hold."""
    folder = tmp_path_factory.mktemp("clone")
    listing = run(
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        command=["git"],
        cwd=REPOSITORY,
    )
    for name in filter(None, listing.split("\0")):
        if (REPOSITORY / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    run("init", "-q", command=["git"], cwd=folder)
    commit(folder, "2027-01-04T09:05:00Z")
    return folder


def commit(folder, when):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
    run("add", ".", command=git, cwd=folder)
    run(
        "commit",
        "-qm",
        "Test",
        command=git,
        cwd=folder,
        env={**os.environ, "GIT_COMMITTER_DATE": when},
    )


def new_environment(folder):
    run("venv", "-q", "--python", sys.executable, folder, command=UV)
    return {"command": [folder / "bin/gradelab"], "cwd": folder.parent}


def test_from_a_git_url_the_demo_runs_and_an_upgrade_reaches_the_course(clone, tmp_path):
    origin = shutil.copytree(clone, tmp_path / "origin")
    here = new_environment(tmp_path / "environment")
    # The dependencies are borrowed from this environment, which saves minutes; gradelab is not.
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "environment/bin/python"]
    install = ["install", "--upgrade", "--no-deps", "--no-compile", f"git+{origin.as_uri()}"]
    (site_packages,) = tmp_path.glob("environment/lib/python*/site-packages")
    run(*install, command=pip)
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run("--version", **here).startswith("gradelab 0.2.20270104.90500+g")
    assert "graded 39 of 40" in run("demo", **here)

    checks = origin / "solutions" / LAB_01 / "checks.py"
    checks.write_text(f"{checks.read_text()}# corrected\n")
    commit(origin, "2027-01-04T10:00:00Z")
    run(*install, command=pip)
    assert run("--version", **here).startswith("gradelab 0.2.20270104.100000+g")
    assert "Updated 1 file" in run("update", "--course", "demo/course", **here)


def test_an_archive_knows_its_commit_and_a_bare_copy_its_release(clone, tmp_path):
    def version(folder):
        return Version(runpy.run_path(folder / "autograder/version.py")["version"]())

    run("archive", "-o", tmp_path / "it.tar", "HEAD", "autograder", command=["git"], cwd=clone)
    shutil.unpack_archive(tmp_path / "it.tar", tmp_path / "archive")
    shutil.copytree(clone / "autograder", tmp_path / "copy/autograder")
    assert Version("0.1.0") < version(tmp_path / "copy") < version(clone)
    assert version(tmp_path / "archive") == version(clone)


def test_from_a_wheel_with_the_oldest_and_fewest_dependencies(clone, tmp_path):
    run("build", "-q", "-o", tmp_path, clone, command=UV)  # by way of a source distribution
    (wheel,) = tmp_path.glob("gradelab-0.2.20270104.*.whl")
    here = new_environment(environment := tmp_path / "environment")
    run(
        *("pip", "install", "--python", environment, wheel, "--no-build"),
        *("--resolution", "lowest-direct", "-r", clone / "pyproject.toml"),
        *("--excludes", clone / "autograder/unused.txt"),
        command=UV,
    )
    (site_packages,) = environment.glob("lib/python*/site-packages")

    assert "Usage" in run("grade", "--help", **here)
    assert "graded 39 of 40" in run("demo", **here)
    run("init", "mine", **here)
    seeds = [
        (each / "solutions/seed.txt").read_text()
        for each in (tmp_path / "mine", tmp_path / "demo/course", clone)
    ]
    assert len(set(seeds)) == 3
    run("build", "03", "--course", "mine", **here)
    shipped = site_packages / "gradelab/_course/solutions" / LAB_01 / "lesson.py"
    assert shipped.exists()
    (tmp_path / "peeker.py").write_text(f"def min_max(X):\n    return open({str(shipped)!r})")
    run(
        "grade",
        "03",
        "mine/dist/03-normalization/solution.ipynb",
        "peeker.py",
        "-o",
        "out",
        "--course",
        "mine",
        **here,
    )
    with (tmp_path / "out/grades.csv").open() as table:
        assert {row["student"]: row["total"] for row in csv.DictReader(table)} == {
            "peeker": "0",
            "solution": "24",
        }
    assert "PermissionError" in (tmp_path / "out/feedback/peeker.html").read_text()
    (source,) = site_packages.glob("nbgrader/docs/source/user_guide/source/ps1/problem1.ipynb")
    run("import", source, "ps1", "--course", "mine", **here)
    run("export", "nbgrader", "ps1", "-o", "exported", "--course", "mine", **here)
