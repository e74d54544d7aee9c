"""The report, driven in a real Chromium."""

from pathlib import Path

import pytest

from tests.helpers import GUESS, POOR, library, toy, write, write_benchmark, write_dataset, write_model

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with library("playwright.sync_api").sync_playwright() as playwright:
        own = playwright.chromium.launch(executable_path=path)
        yield own
        own.close()


@pytest.fixture
def report(browser, cli):
    """Opens a report. Any console error, dialog or request fails the test."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request.url))

    def build(*arguments):
        cli("report", *(arguments or ["bench.yaml"]), "--output", "out")
        page.goto(Path("out/report.html").resolve().as_uri())
        return page

    yield build
    page.close()
    assert faults == []


def first_column(page, section):
    return [cell.get_attribute("data-value") or cell.inner_text() for cell in page.locator(f"{section} tbody th").all()]


def several_models():
    write_dataset(fps=2)
    write_model("epoch1", GUESS)
    write_model("epoch2", POOR)
    models = {"ours": write_model("ours"), "sweep": "epoch{epoch}/toy/split_{split}"}
    write_benchmark(models | {"part": {"path": write_model("ours"), "splits": [1]}})


def test_sorting_keeps_incomplete_rows_apart(report):
    several_models()
    page = report()
    accuracy = page.locator("#leaderboard").get_by_role("button", name="Acc")
    accuracy.click()
    assert first_column(page, "#leaderboard") == ["ours", "sweep", "part"]
    accuracy.press("Enter")
    assert first_column(page, "#leaderboard") == ["sweep", "ours", "part"]
    assert "covers other videos" in page.inner_text("#differences")
    assert page.locator("#curves polyline").count() == 1


def test_sorting_searching_choosing_and_hovering_a_video(report):
    several_models()
    page = report()
    page.locator("#video-table").get_by_role("button", name="Acc").click()
    assert first_column(page, "#video-table") == ["v2", "v1", "v3", "v4"]
    page.fill("#video-search", "V4")
    assert first_column(page, "#video-table") == ["v4"]
    page.get_by_role("button", name="v4").click()
    assert page.locator("#timelines .bar").count() == 3  # `part` has not this split
    page.get_by_label("Timeline of ours").locator(".segment").first.hover()
    assert page.inner_text("#readout").startswith("ours: boil, frames 0 to 1 (0.0 to 1.0 s). 2 frames confused")


def test_timelines_work_by_keyboard_and_in_a_narrow_window(report):
    several_models()
    page = report()
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Timeline of Truth").focus()
    for key in ("Tab", "End", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.inner_text("#readout").startswith("ours: cut, frames 8 to 8 (4.0 to 4.5 s). 1 frame spurious")
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_with_one_model_the_rest_still_works(report):
    toy()
    page = report()
    assert "no other model was scored" in page.inner_text("#differences")
    assert page.locator("#epochs").count() == 0
    assert page.locator("#confusion tbody tr").first.inner_text().split() == ["add", "93", "7"]
    assert page.locator("#diagnosis .cost").count() == 20


def test_names_stay_text(report):
    video = MARKUP.replace("/", "")
    write(f"d/truth/{video}.txt", f"{MARKUP}\n{MARKUP}\n<!--<script>\n")
    write(f"p/{video}.txt", f"{MARKUP}\n<!--<script>\n<!--<script>\n")
    write("d.yaml", f"title: {MARKUP}\nroot: d\nground_truth: truth\n")
    write_benchmark({MARKUP: "p", "{{ 7 * 7 }}": "p"}, datasets=["d.yaml"], note=MARKUP)
    page = report()
    page.locator(".segment").first.hover()
    assert page.locator("img").count() == 0
    assert first_column(page, "#leaderboard") == [MARKUP, "{{ 7 * 7 }}"]
    assert first_column(page, "#video-table") == [video]
    assert MARKUP in page.inner_text("#readout")


def test_the_real_report_is_small_and_opens_on_breakfast(real, report):
    page = report("public-runs", "--root", real)
    assert Path("out/report.html").stat().st_size < 5_000_000
    page.select_option("#video-model", label="nn-viterbi (1 of 4 splits) on Breakfast")
    assert page.inner_text("#video-count") == "1 to 10 of 252"
