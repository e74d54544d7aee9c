"""One Chromium and one page for all of the report's tests. A report that many tests look at is made once."""

from itertools import count
from pathlib import Path

import pytest

from harness.cli.main import main
from tests.support.helpers import library

DESKTOP = {"width": 1280, "height": 720}
_visits = count()


@pytest.fixture(scope="package")
def watched_page(program):
    """The page, and a list of its console errors, dialogs and requests."""
    path, faults = program("chromium", "chromium-browser", "google-chrome"), []
    with library("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        page = browser.new_context(viewport=DESKTOP).new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        own = ("/report.html", "/away.html")
        page.on("request", lambda request: request.url.split("?")[0].endswith(own) or faults.append(request.url))
        yield page, faults
        browser.close()


@pytest.fixture
def opened(watched_page):
    """Opens a report's file afresh. Any console error, dialog or request fails the test."""
    page, faults = watched_page
    faults.clear()

    def open_file(file, address="", **size):
        if page.viewport_size != DESKTOP | size:
            page.set_viewport_size(DESKTOP | size)
        page.goto(f"{Path(file).resolve().as_uri()}?{next(_visits)}{address}")  # a new query forces a new document
        return page

    yield open_file
    assert faults == []


@pytest.fixture
def report(opened, cli):
    """Makes the report of the test's own benchmark, and opens it."""

    def build(*arguments, address=""):
        cli("report", *(arguments or ["bench.yaml"]), "--output", "out")
        return opened("out/report.html", address)

    return build


@pytest.fixture(scope="package")
def report_file(tmp_path_factory):
    """The report of the benchmark that a function of pages.py writes."""
    files = {}

    def made_once(write_benchmark):
        if write_benchmark not in files:
            folder = tmp_path_factory.mktemp(write_benchmark.__name__)
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(folder)
                write_benchmark()
                assert main(["report", "bench.yaml"]) == 0
            files[write_benchmark] = folder / "out" / "report.html"
        return files[write_benchmark]

    return made_once


@pytest.fixture
def shared(opened, report_file):
    return lambda write_benchmark, address="", **size: opened(report_file(write_benchmark), address, **size)
