"""The real `gradelab mark`, and a marker who uses only the keyboard."""

import re
import subprocess
from contextlib import contextmanager

from support import GRADELAB


@contextmanager
def serving(out, *arguments, **options):
    """Gives the process and the address that it printed."""
    command = [*GRADELAB, "mark", str(out), *(arguments or ["--no-browser"])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


class Marker:
    def __init__(self, browser, address, **look):
        self.page = browser.new_page(viewport={"width": 1280, "height": 720}, **look)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)

    def press(self, *keys):
        """Without a pause between them. A key is its name, and anything else is typed."""
        for key in keys:
            is_named = re.fullmatch(r"Enter|Tab|Escape|Arrow\w+", key)
            (self.page.keyboard.press if is_named else self.page.keyboard.type)(key)
        self.page.wait_for_selector("html:not([aria-busy=true])")
        assert not self.errors

    def text(self, selector):
        return self.page.inner_text(selector)

    def go_to(self, words):
        for _ in range(12):
            if words in self.text("#answer"):
                return
            self.press("ArrowRight")
        raise AssertionError(f"No answer holds {words!r}")

    def wait_for_the_grades(self):
        self.page.wait_for_selector("#status:text('up to date')")
