"""A real Chromium for the tests that look at pages. Import the fixture: `browser`."""

import os
import shutil

import pytest

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_open = []  # each module that imports a fixture gets its own, but Playwright can start only once


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium from PATH, which can open only files and 127.0.0.1."""
    if _open:
        yield _open[0]
        return
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=QUIET)
        _open.append(chromium)
        yield chromium
        _open.clear()
        chromium.close()
