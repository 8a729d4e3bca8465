"""`verify --watch`, as an author edits beside it."""

import os
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from gradelab.authoring.course import Course
from gradelab.authoring.scaffold import start_lab
from grading.processes import is_alive, wait_until
from support import GRADELAB


class Watch:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new, 1))

    def until(self, words):
        said = ""
        while words not in said:
            line = self.process.stdout.readline()
            assert line, said
            said += line
        return said


@pytest.fixture
def temporary():
    """With a short path, since a socket lies in it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def watch(own_course, temporary):
    folder = start_lab(Course(own_course), "06-spread")
    with subprocess.Popen(
        [*GRADELAB, "verify", "--watch", "06", "--course", own_course],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        env={**os.environ, "TMPDIR": str(temporary)},
    ) as process:
        (patience := threading.Timer(300, process.terminate)).start()
        yield Watch(process, folder)
        patience.cancel()
        process.terminate()


def test_a_watch_follows_an_authors_slips_and_ends_cleanly(watch, temporary):
    assert "✓ 06-spread" in watch.until("Waiting")

    watch.edit("checks.py", ", ddof=1", "")
    said = watch.until("Waiting")
    assert said.index("✗ variance") < said.index("Still proving") < said.index("✗ 06-spread")
    assert "✓" not in said

    watch.edit("checks.py", "np.var(values),", "np.var(values, ddof=1,")
    assert "checks.py, line" in watch.until("Waiting")

    # Its own checks cannot see this, and only the whole proof may give a ✓.
    watch.edit("checks.py", "ddof=1,", "ddof=1),")
    watch.until("… variance: no problem")
    watch.edit("lesson.py", "plt.show()", "plt.shwo()")
    said = watch.until("the solved lesson stops here")
    assert "✓" not in said.rpartition("Changed: lesson.py")[2]

    watch.edit("lesson.py", "plt.shwo()", "plt.show()")
    assert "✓ 06-spread" in watch.until("✓") + watch.until("Waiting")

    watch.edit("lesson.py", "plt.show()", "while True: pass")
    wait_until(lambda: list(temporary.glob("gradelab-*/jail")))
    started = psutil.Process(watch.process.pid).children(recursive=True)
    os.killpg(watch.process.pid, signal.SIGINT)
    assert "Traceback" not in watch.process.stdout.read()
    assert watch.process.wait() == 0
    wait_until(lambda: not any(map(is_alive, started)))
    assert not list(temporary.iterdir())
