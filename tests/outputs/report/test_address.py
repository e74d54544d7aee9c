"""The address is the whole view: what a control chooses is in it, and a link, a reload or Back gives the same page."""

import pytest

from tests.outputs.report.pages import (
    IS_SEEN,
    VIEW,
    address_of,
    bars,
    first_column,
    focused,
    many_videos,
    rows,
    several_models,
    two_datasets,
)
from tests.support.helpers import write


def test_every_choice_is_a_step_that_a_reload_keeps_and_back_undoes(shared):
    page = shared(several_models)
    choices = [
        lambda: page.click("#leaderboard th a:text-is('Model')"),
        lambda: (page.click("#splits summary"), page.wait_for_url("**/*open=splits-1*")),
        lambda: page.select_option("#class-model", "toy/sweep"),
        lambda: page.select_option("#length-versus", "ours"),
        lambda: page.click("#by-class th a:text-is('Segment F1')"),
        lambda: page.select_option("#epoch-score", label="Jaccard"),
        lambda: page.click("#video-table th a:text-is('Jaccard')"),
        lambda: page.type("#video-search", "v3"),  # two keys, and one step
        lambda: page.click("#video-table tbody a"),
    ]
    views = [page.evaluate(VIEW)]
    page.click("#leaderboard th a:text-is('Model')")  # from A to Z, which is the order that they have
    for choice in choices:
        choice()
        views.append(page.evaluate(VIEW))
        assert views[-1] != views[-2]
    address = address_of(page)
    assert all(views[-1][part] != views[0][part] for part in views[0])
    page.goto(write("away.html", "<p>Away</p>").resolve().as_uri())
    page.go_back()
    assert page.evaluate(VIEW) == views[-1]
    page.reload()
    for view in reversed(views[1:]):
        assert page.evaluate(VIEW) == view
        page.go_back()
    assert page.evaluate(VIEW) == views[0]
    assert shared(several_models, address).evaluate(VIEW) == views[-1]
    assert page.locator(".bar").last.evaluate(IS_SEEN)


def test_links_hold_every_choice_before_they_are_clicked(shared):
    page = shared(several_models)
    page.select_option("#video-model", "toy/sweep")
    page.select_option("#video-versus", "ours")
    links = page.locator("a[data-changes]").evaluate_all("(links) => links.map((link) => link.hash)")
    assert len(links) > 40
    assert [link for link in links if "model=toy/sweep&versus=ours" not in link] == []
    assert page.get_attribute("#to-classes", "href") == "#classes?model=toy/sweep&versus=ours"
    for _ in range(2):  # the second time, the address stays as it is
        page.click("#to-classes")
        assert page.locator("#classes h2").evaluate(IS_SEEN)
    with page.context.expect_page() as opening:
        page.click("#video-table a:text-is('v2')", modifiers=["ControlOrMeta"])
    with opening.value as tab:
        tab.wait_for_selector("#video-title:has-text('v2')")
        assert bars(tab)[1:3] == ["sweep (epoch 2)", "ours"]
    assert address_of(page).startswith("#classes?")


def test_back_from_an_open_video_returns_to_its_name_in_the_list(shared):
    page = shared(several_models, "#leaderboard")
    page.click("#video-table a:text-is('v3')")
    page.go_back()
    assert address_of(page) == "#videos"
    assert page.inner_text(":focus") == "v3"
    assert page.locator(":focus").evaluate(IS_SEEN)


def test_the_order_of_the_classes_outlasts_a_change_of_model(shared):
    page = shared(several_models, "#by-class?sort.by-class=-taken_for")
    page.select_option("#class-model", "toy/sweep")
    assert [float(row[-1].split("(")[1].strip("%)")) for row in rows(page, "#by-class")] == [50, 50, 33.33, 21.43]
    assert page.inner_text("#by-class th[aria-sort=descending]") == "Most taken for"


def test_a_change_of_model_keeps_the_address_on_the_open_video(shared):
    page = shared(several_models, "#open-video?video=v2&split=1")
    page.select_option("#video-model", "toy/sweep")
    page.select_option("#video-versus", "part")
    assert address_of(page) == "#open-video?video=v2&split=1&model=toy/sweep&versus=part"
    page.select_option("#video-model", "toy/part")
    assert bars(page) == ["Truth", "part§", "sweep (epoch 2)", "ours"]  # the two have swapped
    page = shared(two_datasets, "#open-video?model=toy/second&versus=third&video=v2&split=1")
    page.select_option("#video-model", "other/second")
    assert address_of(page) == "#videos?model=other/second&versus=third"


@pytest.mark.parametrize(
    ("address", "problem"),
    [
        ("#classes?model=toy/gone", "This report has no model “toy/gone”, so ours on toy is shown instead."),
        ("#lengths?versus=gone", "toy has no model “gone”, so no differences are shown."),
        ("#videos?versus=ours", "ours cannot be compared with itself, so no differences are shown."),
        ("#open-video?video=v3&split=1", "v3 is not in split 1 of toy, so v3 of split 2 is shown instead."),
        ("#open-video?video=v3&split=9", "toy has no scored split “9”, so v3 of split 2 is shown instead."),
        (
            "#nowhere?video=v9&page=7&sort.videos=nothing&score=%&open=nothing",
            "toy has no scored video “v9”, so v1 of split 1 is shown instead.",
        ),
    ],
)
def test_an_address_that_names_nothing_here_says_so_where_it_leads(shared, address, problem):
    page = shared(several_models, address)
    assert page.inner_text("#problems") == problem
    assert page.locator("#problems").evaluate(IS_SEEN)
    assert first_column(page, "#video-table") == ["v1", "v2", "v3", "v4"]
    page.locator("#to-videos").dispatch_event("click")
    assert (page.inner_text("#problems"), focused(page)) == ("", "Videos")


def test_a_video_alone_is_enough_of_an_address(shared):
    page = shared(two_datasets, "#open-video?video=w2")
    assert (page.inner_text("#problems"), bars(page)) == ("", ["Truth", "Second", "Third"])


def test_back_undoes_only_the_latest_search(shared):
    page = shared(several_models, "#videos")
    page.type("#video-search", "v")
    page.select_option("#video-model", "toy/sweep")
    before = page.evaluate(VIEW)
    page.type("#video-search", "33")
    assert page.evaluate(VIEW) != before
    page.go_back()
    assert page.evaluate(VIEW) == before
    page.type("#video-search", "1")  # and likewise after Back
    page.go_back()
    assert page.evaluate(VIEW) == before


@pytest.mark.parametrize(
    "then",
    [
        lambda page: None,
        lambda page: page.click("#video-table th a:text-is('Edit')"),
        lambda page: page.type("#video-search", "v"),
        lambda page: (page.select_option("#video-versus", "base"), page.go_back()),
    ],
    ids=["nothing", "sort", "search", "back"],
)
def test_a_reload_shows_the_open_video(shared, then):
    page = shared(many_videos, "#videos", height=500)
    page.click("#video-table a:text-is('v1')")
    then(page)
    page.reload()
    assert page.inner_text("#video-title").startswith("v1 ")
    assert page.locator(".bar").last.evaluate(IS_SEEN)
