"""The report, driven in a real Chromium."""

import subprocess
from pathlib import Path

import pytest

from harness.commands import report as command
from tests.helpers import GUESS, POOR, library, lines, table, toy, write, write_benchmark, write_dataset, write_model
from tests.report_pages import CUT_OFF, IS_SEEN, VIEW, crowded, several_models, two_datasets

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with library("playwright.sync_api").sync_playwright() as playwright:
        own = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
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
    page.on(
        "request", lambda request: request.url.endswith(("/report.html", "/away.html")) or faults.append(request.url)
    )

    def build(*arguments):
        cli("report", *(arguments or ["bench.yaml"]), "--output", "out")
        page.goto(Path("out/report.html").resolve().as_uri())
        return page

    yield build
    page.close()
    assert faults == []


def first_column(page, section):
    return [cell.get_attribute("data-value") or cell.inner_text() for cell in page.locator(f"{section} tbody th").all()]


def texts(page, selector):
    return [text.split() for text in page.locator(selector).all_inner_texts()]


def leave_and_return(page):
    page.goto(write("away.html", "<p>Away</p>").resolve().as_uri())
    page.go_back()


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


def test_controls_and_data_agree_after_back_a_reload_and_a_link(report):
    several_models(metrics=["jaccard"])
    page = report()
    usual = page.evaluate(VIEW)
    page.select_option("#class-model", index=1)
    page.select_option("#epoch-score", label="Jaccard")
    page.select_option("#video-model", index=1)
    page.locator("#video-table").get_by_role("button", name="Jaccard").click()
    page.fill("#video-search", "v")
    before_opening = page.evaluate(VIEW)
    page.get_by_role("button", name="v3").click()
    chosen, address = page.evaluate(VIEW), page.url
    assert all(chosen[part] != usual[part] for part in usual)
    leave_and_return(page)
    assert page.evaluate(VIEW) == chosen
    page.reload()
    assert page.evaluate(VIEW) == chosen
    page.go_back()
    assert page.evaluate(VIEW) == before_opening
    page.goto("about:blank")
    page.goto(address)
    assert page.evaluate(VIEW) == chosen
    assert page.locator(".bar").last.evaluate(IS_SEEN)
    page.get_by_role("link", name="Classes").click()
    page.reload()
    assert page.evaluate(VIEW) == chosen
    assert page.locator("#classes h2").evaluate(IS_SEEN)


def test_an_address_that_names_nothing_here_says_so(report):
    several_models()
    page = report()
    page.goto(f"{page.url}#videos?model=toy/gone&video=v9&page=7&sort=nothing&curves=%")
    page.reload()
    assert page.inner_text("#video-lacking") == "This report has no model toy/gone. toy has no scored video v9."
    assert first_column(page, "#video-table") == ["v1", "v2", "v3", "v4"]


def test_a_model_with_seeds_lists_their_mean_and_draws_each(report, cli):
    write_dataset()
    write_model("seed1", GUESS)
    write_model("seed2", POOR)
    write_benchmark({"ours": "seed{seed}/toy/split_{split}"}, metrics=["jaccard"])
    page = report()
    cli("run", "bench.yaml")
    means = table("videos.csv").groupby("video")[["acc", "jaccard"]].mean()
    assert [row[-2:] for row in texts(page, "#video-table tbody tr")] == [
        [f"{score:.2f}" for score in row] for row in means.to_numpy()
    ]
    assert "mean of 2 seeds" in page.inner_text("#video-seeds")
    captions = [(" ".join(words[:3]), words[-1]) for words in texts(page, ".track p")[1:]]
    assert captions == [("ours (seed 1)", "83.33"), ("ours (seed 2)", "8.33")]


def test_the_curves_offer_further_metrics(report):
    several_models(metrics=["jaccard"])
    page = report()
    lines = set()
    for label in ("Mean of the headline scores", "Acc", "Jaccard"):
        page.select_option("#epoch-score", label=label)
        lines.add(page.get_attribute("#curves polyline", "points"))
    assert len(lines) == 3


def test_a_search_finds_the_videos_of_other_datasets_and_models(report):
    two_datasets()
    page = report()
    page.fill("#video-search", "w2")
    assert texts(page, "#video-table tbody th") == [["w2", "Second", "on", "Other"]]
    page.get_by_role("button", name="w2").click()
    assert page.inner_text("#video-title").startswith("w2 Other")
    assert page.inner_text("#video-model option:checked") == "Second on Other"
    page.fill("#video-search", "w9")
    assert page.inner_text("#video-count") == "No video has that in its name."


def test_a_dataset_without_the_baseline_has_its_own_first_model(report):
    two_datasets()
    text = report().inner_text("#differences")
    assert "Other: differences from Second" in text
    assert 'the baseline "First" was not scored here, so the first model, "Second", takes its place' in text


def test_it_is_said_when_the_chosen_model_lacks_the_open_video(report):
    several_models()
    page = report()
    page.get_by_role("button", name="v4").click()
    assert not page.is_visible("#video-lacking")
    page.select_option("#video-model", index=2)
    assert page.inner_text("#video-lacking").startswith("part (1 of 2 splits) was not scored on v4")


@pytest.mark.parametrize("width", [390, 1280])
def test_an_opened_video_is_in_view_and_nothing_covers_a_focused_bar(report, width):
    crowded()
    page = report()
    page.set_viewport_size({"width": width, "height": 640})
    page.get_by_role("button", name="v2").click()
    assert page.locator(".bar").nth(1).evaluate(IS_SEEN)
    page.get_by_role("button", name="v3").press("Enter")
    bars = page.locator(".bar").count()
    for key in ["Tab"] * bars + ["Shift+Tab"] * (bars - 1):
        page.keyboard.press(key)
        assert all(page.locator(each).evaluate(IS_SEEN) for each in (".bar:focus", ".pinned .bar", "#readout"))


def test_a_wrong_stretch_tells_what_it_should_be_and_when(report):
    several_models()
    page = report()
    page.get_by_role("button", name="v2").click()
    bar = page.get_by_label("Timeline of ours")  # aaaaaccc, for aaaacccc
    bar.hover(position={"x": bar.bounding_box()["width"] * 4.5 / 8, "y": 5})
    told = " ".join(page.inner_text("#readout").split())
    assert told.startswith("ours: add, frames 4 to 4 (2.0 to 2.5 s). 1 frame boundary")
    assert told.endswith("It should be cut. The whole segment: frames 0 to 4 (0.0 to 2.5 s).")
    bar.hover(position={"x": 5, "y": 5})
    assert "4 frames correct" in page.inner_text("#readout")
    page.locator(".wrong i").first.hover()
    assert "It should be cut." in page.inner_text("#readout")


@pytest.mark.parametrize("width", [320, 390, 800, 1280])
def test_no_figure_is_cut_off_at_any_width(report, width):
    crowded()
    page = report()
    page.set_viewport_size({"width": width, "height": 700})
    for summary in page.locator("summary").all():
        summary.click()
    page.wait_for_function(f"() => !({CUT_OFF})().length")


def test_paper_has_every_column_and_the_folded_tables(report, program):
    crowded(models=2)
    page = report()
    numbers = [cell.split()[0].rstrip("△▽") for cell in page.locator("td.number").all_text_contents()]
    intervals = [text for text in page.locator("#differences td.number").all_text_contents() if " to " in text]
    page.pdf(path="paper.pdf", format="A4")
    printed = subprocess.run([program("pdftotext"), "-raw", "paper.pdf", "-"], capture_output=True, text=True).stdout
    assert len(intervals) == 10
    assert [text for text in {*numbers, *intervals} if printed.count(text) < max(1, numbers.count(text))] == []
    assert page.locator("details[open]").count() == 0


def test_classes_sort_by_share_and_totals_stay_put(report):
    several_models()
    page = report()
    page.select_option("#class-model", index=1)
    page.get_by_role("button", name="Most taken for").click()
    shares = [float(row[-1].strip("(%)")) for row in texts(page, "#class-table tbody tr")]
    assert shares == [50, 50, 33.33, 21.43]
    page.locator("#diagnosis").get_by_role("button", name="Frames").click()
    rows = texts(page, "#diagnosis tbody tr")
    for first, model in ((0, "ours"), (5, "sweep")):
        *kinds, total = rows[first : first + 5]
        assert total[:2] == [model, "total"]
        assert [int(row[3]) for row in kinds] == sorted((int(row[3]) for row in kinds), reverse=True)


def test_the_most_confused_pair_is_named(report):
    write_dataset({1: {"v": "aaaabbbb...."}})
    write_benchmark({"ours": write_model("ours", {1: {"v": "aabbbbbbbbb."}})})
    assert report().inner_text("#most-confused") == (
        "The most confused pair is “background” taken for “boil”: 3 frames, or 75.00% of “background”. "
        "Between two actions, it is “add” taken for “boil”: 2 frames, or 50.00% of “add”."
    )


def test_a_section_without_tables_is_left_out(report, monkeypatch):
    monkeypatch.setattr(command, "diagnose", lambda datasets: [])
    toy()
    page = report()
    assert page.locator("nav a").all_inner_texts() == ["Leaderboard", "Splits", "Protocols", "Classes", "Videos"]
    assert page.locator("#diagnosis, section#differences").count() == 0


def test_views_are_videos_with_their_truth(report):
    write_dataset({1: {"v": "aabb"}})
    for name, guess in (("one/left", "aabb"), ("one/top", "abbb"), ("two/top", "cccc")):
        write(f"{name}/v.txt", lines(guess))
    write_benchmark({"one": "one/{view}/{video}.txt", "two": "two/{view}/{video}.txt"})
    page = report()
    assert first_column(page, "#video-table") == ["v/left", "v/top"]
    page.get_by_role("button", name="v/top").click()
    assert texts(page, ".bar") == [["add", "boil"], ["add", "boil"], ["cut"]]
    assert "other views" in page.inner_text("#differences")


def test_the_real_report_is_small_and_opens_on_breakfast(real, report):
    page = report("public-runs", "--root", real)
    assert Path("out/report.html").stat().st_size < 5_000_000
    page.select_option("#video-model", label="nn-viterbi (1 of 4 splits) on Breakfast")
    assert page.inner_text("#video-count") == "1 to 10 of 252"
