"""The live explorers, in JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

CELLS = {
    "explorer": """
from localsmooth.widgets import explorer

def draw(ax, slope):
    ax.plot([0, 1], [0, 1 / slope])
    ax.set_ylim(0, 1)

explorer(draw, slope=[0, 1, 2, 3, 4], question="Predict: steeper?", alt="A line")
""",
    "explore": """
import localsmooth as ls

ls.explore("year", "volume", data=ls.datasets.load_nile())
""",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A function from a notebook's name to its address in a private JupyterLab."""
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    kernel = {"kernelspec": {"name": "python3", "display_name": "python3"}}
    for name, source in CELLS.items():
        cells = [nbformat.v4.new_code_cell(source)]
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb"
        )
    private = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    env = os.environ | dict.fromkeys(private, str(folder / "state"))
    env |= {"JUPYTER_TOKEN": token, "LOCALSMOOTH_EXPLORERS": "live"}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        # Socket files in the folder: the browser could take a TCP port before its kernel binds it.
        "--KernelManager.transport=ipc",
        "--KernelManager.ip=kernel",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=env)
    try:
        # The server writes the page that opens it once it has written its address.
        deadline = time.monotonic() + 120
        while not list(folder.glob("state/jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab stopped"
            assert time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)
        url = json.loads(next(folder.glob("state/jpserver-*.json")).read_text())["url"]
        yield lambda name: f"{url}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


def run_and_move_slider(page, url):
    """Run the notebook's cell, move its first slider, and see the picture change."""
    page.set_default_timeout(60_000)
    page.goto(url)
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
    picture, slider = page.locator("img.widget-image"), page.locator(".noUi-handle").first
    before = picture.get_attribute("src")
    slider.press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before, timeout=60_000)
    return slider


def test_lesson_explorer_redraws_and_shows_its_error(page, lab):
    slider = run_and_move_slider(page, lab("explorer"))
    slider.press("ArrowLeft")
    expect(page.locator("pre", has_text="ZeroDivisionError")).to_be_visible(timeout=60_000)


def test_explore_redraws(page, lab):
    run_and_move_slider(page, lab("explore"))
    expect(page.locator(".widget-html code")).to_contain_text(re.compile(r"bandwidth=\d"))
