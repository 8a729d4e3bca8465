"""The labs on the versions that Colab pins, and their sliders in a notebook that is reopened."""

import json
import os
import shutil
import subprocess

import nbformat
import pytest
import uv
from nbclient import NotebookClient
from playwright.sync_api import expect

from browser import browser  # noqa: F401
from course.test_jupyterlab import PATIENCE, Notebook, jupyterlab
from gradelab.publish.export import targets
from support import LABS, REPOSITORY, run

pytestmark = pytest.mark.slow

PYTHON = "3.12"
PINS = [
    *("numpy==2.1.3", "pandas==2.2.3", "matplotlib==3.10.0", "scipy"),
    *("ipython==7.34.0", "ipykernel==6.17.1", "ipywidgets==7.7.1"),
]
WIDGET = "application/vnd.jupyter.widget-view+json"

# Moves every slider and play button as the browser would, and counts the sets of sliders.
MOVE_THE_SLIDERS = """
import importlib.util
import ipywidgets as w

assert importlib.util.find_spec("gradelab") is None
assert w.__version__ == "7.7.1"

def within(widget):
    return [widget, *(each for child in getattr(widget, "children", ()) for each in within(child))]

boxes = [within(each) for each in w.Widget.widgets.values() if isinstance(each, w.VBox)]
for box in boxes:
    [image] = [each for each in box if isinstance(each, w.Image)]
    controls = [each for each in box if isinstance(each, (w.FloatSlider, w.IntSlider, w.Play))]
    assert controls
    for control in controls:
        before = image.value
        control.set_state({"value": control.min if control.value == control.max else control.max})
        assert image.value != before, control
len(boxes)
"""


@pytest.fixture(scope="session")
def colab(tmp_path_factory):
    """A Jupyter data folder with the kernel `colab`, which has Colab's packages and no others."""
    folder = tmp_path_factory.mktemp("colab-kernel")
    python, command = folder / "venv/bin/python", [uv.find_uv_bin()]
    environment = {**os.environ, "PYENV_VERSION": PYTHON}  # or pyenv hides it from uv
    made = subprocess.run(
        [*command, "venv", "--no-python-downloads", "--python", PYTHON, folder / "venv"],
        env=environment,
        capture_output=True,
        text=True,
    )
    if made.returncode:
        pytest.skip(f"Colab runs Python {PYTHON}, and uv finds none: {made.stderr.strip()}")
    run("pip", "install", "--python", python, *PINS, command=command, cwd=folder)
    spec = folder / "kernels/colab/kernel.json"
    spec.parent.mkdir(parents=True)
    launch = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": launch, "display_name": "Colab", "language": "python"}))
    return folder


def solved_export(sampler, folder, monkeypatch):
    monkeypatch.setattr(targets, "LabSource", lambda lab: sampler.source)  # already loaded
    targets.export("colab", sampler.source.lab, folder)
    notebook = nbformat.read(folder / f"{sampler.source.lab.name}.ipynb", 4)
    for cell in with_role(notebook, "answer"):
        cell.source = sampler.references[cell.metadata.gradelab.question]
    return notebook


def with_role(notebook, role):
    return [
        each for each in notebook.cells if each.metadata.get("gradelab", {}).get("role") == role
    ]


def text_of(cell):
    return "".join(each.get("data", {}).get("text/plain", "") for each in cell.outputs)


@pytest.mark.parametrize("lab", LABS)
def test_a_solved_lab_runs_on_colabs_versions(colab, sampler_of, lab, tmp_path, monkeypatch):
    sampler, content = sampler_of(lab), tmp_path / "content"
    notebook = solved_export(sampler, tmp_path / "export", monkeypatch)
    content.mkdir()
    nbformat.write(notebook, content / f"{lab}.ipynb")  # the last cell checks the saved file
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_THE_SLIDERS))
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("JUPYTER_PATH", str(colab))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    client = NotebookClient(
        notebook, kernel_name="colab", timeout=PATIENCE, resources={"metadata": {"path": content}}
    )
    client.execute()

    outputs = [each for cell in notebook.cells for each in cell.get("outputs", ())]
    captured = [each for state in client.widget_state.values() for each in state.get("outputs", ())]
    for each in [*outputs, *captured]:
        assert each["output_type"] != "error" and each.get("name") != "stderr", each
    checks = [text_of(cell) for cell in with_role(notebook, "check")]
    assert len(checks) >= len(sampler.references)
    assert [text for text in checks if not text.startswith("✓")] == []
    assert not any("waits for" in text_of(cell) for cell in with_role(notebook, "display"))
    assert "All done" in text_of(with_role(notebook, "summary")[-1])

    drawn = (REPOSITORY / "solutions" / lab / "pictures.py").read_text("utf-8").count(".explore(")
    assert sum(WIDGET in each.get("data", {}) for each in outputs) == drawn
    assert text_of(notebook.cells[-1]) == str(drawn)


SLIDERS = """\
import plots

def draw(slope):
    figure, ax = plots.panel()
    ax.plot([0, 1], [0, slope])
    return figure

plots.explore(draw, [plots.Slider("slope", -2, 2, 0.1, 1)], "A line")"""


def test_a_reopened_notebook_shows_a_still_picture_for_its_sliders(browser, tmp_path):  # noqa: F811
    folder = tmp_path / "lab"
    folder.mkdir()
    shutil.copy(REPOSITORY / "solutions/plots.py", folder)
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(SLIDERS)]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / "a.ipynb"
    )

    def shows(notebook, sliders):
        output, wait = notebook.cell("explore").locator(".jp-OutputArea"), PATIENCE * 1000
        expect(output.get_by_role("slider")).to_have_count(sliders, timeout=wait)
        expect(output.get_by_alt_text("A line")).to_be_attached(timeout=wait)
        expect(output.get_by_alt_text("A line")).to_be_visible(visible=not sliders)
        picture = output.locator("img:visible")
        expect(picture).to_have_count(1)
        expect(picture).to_have_js_property("naturalWidth", 680)
        assert not any(text in output.inner_text() for text in ("Error", "Loading", "VBox"))

    with jupyterlab(folder, tmp_path / "home") as address, browser.new_context() as context:
        notebook = Notebook(context.new_page(), address("a.ipynb"))
        notebook.run("explore")
        shows(notebook, sliders=1)
        notebook.command("docmanager:save")

        # A copy gets a new kernel. It keeps its signature, so JupyterLab looks for its widgets.
        saved = nbformat.read(folder / "a.ipynb", 4)
        assert "widgets" not in saved.metadata
        shutil.copy(folder / "a.ipynb", folder / "reopened.ipynb")
        notebook = Notebook(notebook.page, address("reopened.ipynb") + "&reset")
        failed = notebook.page.get_by_text("Error displaying widget")
        failed.wait_for(state="attached")
        shows(notebook, sliders=0)

        # Someone else's notebook is not trusted, so its HTML is sanitized.
        saved.metadata.authors = [{"name": "A student"}]
        nbformat.write(saved, folder / "untrusted.ipynb")
        notebook = Notebook(notebook.page, address("untrusted.ipynb") + "&reset")
        shows(notebook, sliders=0)
