"""Lab 01's handout in JupyterLab, as a student meets it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from browser import browser  # noqa: F401
from support import BIN, LAB_01

pytestmark = pytest.mark.slow

PATIENCE = 120  # seconds; only a failure or a very busy machine uses them
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # keeps every cell in the page
}


@contextmanager
def jupyterlab(folder, home):
    """Serves `folder` with settings of its own, and gives the address of a notebook in it."""
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    environment = {
        **os.environ,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--LabApp.extension_manager=readonly",  # the default one asks PyPI
    ]
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        port = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["port"]
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


class Notebook:
    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext
                ?.kernelDisplayStatus === 'idle'"""
        )

    def command(self, name, **arguments):
        """Runs a menu command, and waits for it to finish."""
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=theme)
        self.page.wait_for_selector(f"body[data-jp-theme-name='{theme}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def cell(self, text):
        """The first code cell whose source holds `text`, scrolled into view."""
        index = self.page.evaluate(
            """text => jupyterapp.shell.currentWidget.content.widgets.findIndex(
                c => c.model.type === 'code' && c.model.sharedModel.source.includes(text))""",
            text,
        )
        assert index >= 0, text
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell

    def run(self, text, typed=None):
        """Runs a cell, after typing over it if asked to, and gives its output."""
        cell = self.cell(text)
        cell.locator(".jp-InputPrompt:visible, .jp-Placeholder-prompt:visible").first.click()
        if typed:
            cell.locator(".cm-content").click()
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typed)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def answer(self, name, code):
        self.run(f"def {name}(", code)
        return self.run(f'check("{name}")')


# The lowest WCAG contrast ratio of any text in an element, measured against what lies behind it.
CONTRAST = """box => {
    const rgba = text => [...text.match(/[\\d.]+/g).map(Number), 1].slice(0, 4);
    const over = (top, under, share) => under.map((c, i) => c + (top[i] - c) * top[3] * share);
    const behind = node => node
        ? over(rgba(getComputedStyle(node).backgroundColor), behind(node.parentElement), 1)
        : [255, 255, 255];
    const linear = c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const light = rgb => [0.2126, 0.7152, 0.0722]
        .reduce((sum, weight, i) => sum + weight * linear(rgb[i] / 255), 0.05);
    return Math.min(...[...box.querySelectorAll('*')].map(node => {
        const style = getComputedStyle(node), ground = behind(node);
        const ratio = light(over(rgba(style.color), ground, style.opacity)) / light(ground);
        return Math.max(ratio, 1 / ratio);
    }));
}"""


@pytest.fixture
def notebook(browser, built, tmp_path):  # noqa: F811
    folder = shutil.copytree(built(LAB_01).handout, tmp_path / "handout")
    with jupyterlab(folder, tmp_path / "home") as address, browser.new_context() as context:
        yield Notebook(context.new_page(), address(f"{LAB_01}.ipynb"))


def says(output, text):
    expect(output).to_contain_text(text, timeout=PATIENCE * 1000)


def test_a_student_works_through_the_start_of_the_lab(notebook):
    page = notebook.page
    notebook.command("notebook:run-all-cells")
    says(notebook.cell("check_all()"), "0 of 6 functions pass")
    says(notebook.cell("pictures.line_sliders"), "This cell waits for h.")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    page.wait_for_selector("mjx-container", state="attached")
    expect(page.locator("mjx-merror")).to_have_count(0)

    output = notebook.answer("h", "def h(theta, x):\n    while True: print(x)")
    says(output, "h: did not finish")
    expect(output).not_to_contain_text("paste the input")

    swapped = "def h(theta, x):\n    print(x)\n    return theta[1] + theta[0] * x"
    output = notebook.answer("h", swapped)
    says(output, "Mistake: Intercept and slope swapped.")
    says(output, "A check hides what your code prints.")
    for theme in ("JupyterLab Light", "JupyterLab Dark"):
        notebook.set_theme(theme)
        ratios = [box.evaluate(CONTRAST) for box in page.locator(".labcheck").all()]
        assert min(ratios) >= 4.5, theme

    says(notebook.answer("h", "def h(theta, x):\n    return theta[0] + theta[1] * x"), "h: passed")
    cost = "def J(h, theta, x, y):\n    return np.mean((h(theta, x) - y) ** 2) / 2"
    says(notebook.answer("J", cost), "J: passed")

    sliders = notebook.run("pictures.line_sliders")
    picture = sliders.locator("img.widget-image")
    pixels = "async image => (new Uint8Array(await (await fetch(image.src)).arrayBuffer())).join()"
    before, address = picture.evaluate(pixels), picture.get_attribute("src")
    sliders.get_by_role("slider").first.press("ArrowLeft")
    says(sliders, "3.90")
    expect(picture).not_to_have_attribute("src", address, timeout=PATIENCE * 1000)
    assert picture.evaluate(pixels) != before

    says(notebook.run("check_all()"), "2 of 6 functions pass: about 8 of 28 points.")

    # Typed, and neither run nor saved: the summary still speaks for what would be handed in.
    notebook.cell("def J(").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(" + 1")
    says(notebook.run('check("J")'), "The cell of J was changed after it last ran")
    output = notebook.run("check_all()")
    says(output, "1 of 6 functions pass")
    says(output, "For J, the code that you last ran is not the code that is saved")
