"""Opens reports in headless Chromium. Any error on a page, and any request that it makes, fails the test."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(viewport={"width": 1240, "height": 900}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url)
    )

    def opened(path, address=""):
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#{address}")
        return page

    yield opened
    page.close()
    assert faults == []
