"""Installed outside the checkout, from a wheel and from a git URL."""

import csv
import shutil
import sys
import sysconfig

import pytest

from support import LAB_01, REPOSITORY, run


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
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        run(*arguments, command=git, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_demo_init_build_and_grade(clone, tmp_path, origin):
    package = f"git+{clone.as_uri()}"
    if origin == "wheel":
        run("-m", "build", "--wheel", "-o", tmp_path, clone, command=[sys.executable])
        (package,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    run("-m", "venv", "--without-pip", environment, command=[sys.executable])
    # The dependencies are borrowed from this environment, which saves minutes; gradelab is not.
    (site_packages,) = environment.glob("lib/python*/site-packages")
    run(
        "-m",
        "pip",
        "--python",
        environment / "bin/python",
        "install",
        "--no-deps",
        package,
        command=[sys.executable],
    )
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    here = {"command": [environment / "bin/gradelab"], "cwd": tmp_path}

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
