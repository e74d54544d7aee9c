"""Where the focus goes, and what keys, clicks and a finger do."""

import pytest

from tests.outputs.report.pages import (
    IS_SEEN,
    address_of,
    crowded,
    first_column,
    focused,
    many_videos,
    several_models,
    two_datasets,
)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def readout(page):
    return " ".join(page.inner_text("#readout").split())


def test_the_focus_follows_the_address_and_outlasts_each_choice(shared):
    page = shared(several_models, "#videos?model=toy/sweep")
    press(page, "Tab")
    assert focused(page) == "video-model"
    press(page, "ArrowUp", "Tab", "ArrowDown")
    assert (focused(page), address_of(page)) == ("video-versus", "#videos?model=toy/ours&versus=sweep")
    press(page, "Tab", "Tab", "Tab", "Tab", "Enter", "Enter")
    assert (focused(page), first_column(page, "#video-table")) == ("sort.videos.video", ["v4", "v3", "v2", "v1"])
    page.press("#to-lengths", "Enter")
    press(page, "Tab")
    assert focused(page) == "length-model"


def test_a_choice_leaves_its_control_where_it_is(shared):
    page = shared(several_models, "#videos")
    page.add_style_tag(content="* { overflow-anchor: none; }")  # as in Safari
    before = page.locator("#video-versus").bounding_box()["y"]
    page.select_option("#video-versus", "sweep")  # a second matrix comes in above it
    assert page.locator("#video-versus").bounding_box()["y"] == pytest.approx(before, abs=1)


def test_a_double_click_opens_the_video_that_it_is_on(shared):
    page = shared(many_videos, "#videos", height=500)
    page.dblclick("#video-table a:text-is('v1')")
    assert (focused(page), address_of(page)) == ("video-title", "#open-video?model=toy/ours&video=v1&split=1")
    page.go_back()
    page.dblclick("#next")
    assert page.inner_text("#video-count") == "21 to 25 of 25"


def test_next_stays_under_the_finger(shared):
    page = shared(many_videos, "#videos?versus=base", width=390)
    box = page.locator("#next").bounding_box()
    for count in ("11 to 20 of 25", "21 to 25 of 25", "21 to 25 of 25"):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        assert (page.inner_text("#video-count"), focused(page)) == (count, "next")
        assert page.locator("#next").bounding_box() == pytest.approx(box, abs=1)


def test_a_search_takes_the_name_of_a_file_and_enter_opens_its_only_match(shared):
    page = shared(many_videos, "#videos")
    for search, found in [
        ("V7", ["v7"]),
        ("v1.txt", ["v1"]),
        ("data\\toy/v2.npy", ["v2"]),
        ("v1.", ["v1"]),
        ("v1.5", []),
    ]:
        page.fill("#video-search", search)
        assert first_column(page, "#video-table") == found
    assert page.inner_text("#video-count") == "No video has “v1.5” in its name."
    for search, expected in [("narrow", None), ("nothing", None), ("24_", "v24_with"), ("v2", "v2 ")]:
        page.fill("#video-search", search)
        press(page, "Enter")
        assert focused(page) == ("video-title" if expected else "video-search")
        assert page.inner_text("#video-title").startswith(expected or "v0 ")


def test_a_search_finds_the_videos_of_other_datasets_and_models(shared):
    page = shared(two_datasets)
    page.fill("#video-search", "w2")
    assert page.inner_text("#video-table tbody th").split() == ["w2", "Second", "on", "Other"]
    page.click("#video-table a:text-is('w2')")
    assert page.inner_text("#video-title").startswith("w2 Other")
    assert page.inner_text("#video-model option:checked") == "Second on Other"


def test_keys_go_along_a_bar_and_from_one_wrong_stretch_to_the_next(shared):
    page = shared(several_models, "#open-video?video=v1", width=360)  # ...aaabbcb.., for ..aaaabbbb..
    for key, start in [
        ("n", "ours: background, frames 2 to 2 (1.0 to 1.5 s). 1 frame wrong: boundary"),
        ("n", "ours: cut, frames 8 to 8 (4.0 to 4.5 s). 1 frame wrong: spurious"),
        ("N", "No wrong stretch comes after this. ours: cut, frames 8 to 8"),
        ("End", "ours: background, frames 10 to 11"),
        ("ArrowLeft", "ours: boil, frames 9 to 9"),
        ("p", "ours: cut, frames 8 to 8"),
        ("Tab", "sweep (epoch 2): add, frames 6 to 9"),
        ("Home", "sweep (epoch 2): cut, frames 0 to 1"),
        ("Shift+Tab", "ours: background, frames 0 to 1"),
        ("Tab", "sweep (epoch 2): cut, frames 0 to 1"),
        ("ArrowRight", "sweep (epoch 2): cut, frames 2 to 4"),
    ]:
        press(page, key)
        assert readout(page).startswith(start)


def test_from_the_truth_n_finds_a_wrong_stretch_at_the_very_start(shared):
    page = shared(several_models, "#open-video?video=v4")  # bbaaaaaa, for ccaaaaaa
    press(page, "Tab", "n")
    assert readout(page).startswith("ours: boil, frames 0 to 1 (0.0 to 1.0 s). 2 frames wrong: confused")


def test_a_wrong_stretch_tells_what_it_should_be_and_when(shared):
    page = shared(several_models, "#open-video?video=v2")
    bar = page.get_by_label("Timeline of ours")  # aaaaaccc, for aaaacccc
    bar.hover(position={"x": bar.bounding_box()["width"] * 4.5 / 8, "y": 5})
    assert readout(page).startswith("ours: add, frames 4 to 4 (2.0 to 2.5 s). 1 frame wrong: boundary")
    assert readout(page).endswith("It should be cut. The whole segment: frames 0 to 4 (0.0 to 2.5 s).")
    bar.hover(position={"x": 5, "y": 5})
    assert "4 frames correct" in readout(page)
    page.locator(".marks .wrong").first.hover()
    assert "It should be cut." in readout(page)


@pytest.mark.parametrize("width", [390, 1280])
def test_an_opened_video_is_in_view_and_nothing_covers_a_focused_bar(shared, width):
    page = shared(crowded, "#videos", width=width, height=520)
    page.click("#video-table a:text-is('v2')")
    assert page.locator(".bar").nth(1).evaluate(IS_SEEN)
    page.press("#video-table a:text-is('v3')", "Enter")
    assert page.evaluate("timelines.scrollHeight > timelines.clientHeight")
    count = page.locator(".bar").count()
    seen = f"() => ['.bar:focus', '.pinned .bar', '#readout'].map((each) => ({IS_SEEN})(document.querySelector(each)))"
    for key in ["Tab"] * count + ["Shift+Tab"] * (count - 1):
        press(page, key)
        assert page.evaluate(seen) == [True] * 3


def test_n_and_p_need_no_focus_and_bring_the_readout_into_view(shared):
    page = shared(several_models, "#videos")
    for key, start in [("n", "ours: background, frames 2 to 2"), ("n", "ours: cut, frames 8"), ("p", "ours: backg")]:
        page.click("#videos h2")
        press(page, key)
        assert readout(page).startswith(start)
        assert page.locator("#readout").evaluate(IS_SEEN)
    page.type("#video-search", "np")
    assert (focused(page), page.input_value("#video-search")) == ("video-search", "np")


def test_the_readout_is_in_view_of_a_bar_at_the_bottom_of_the_window(shared):
    page = shared(crowded)
    page.evaluate("scrollBy(0, timelines.getBoundingClientRect().top - innerHeight + 220)")
    box = page.locator(".bar").nth(1).bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    assert "frames 0 to 1" in readout(page)
    assert page.locator("#readout").evaluate(IS_SEEN)
