"""Narrow windows, and paper."""

import re

import pytest

from tests.outputs.report.pages import CUT_OFF, IS_SEEN, crowded, many_models, many_videos, printed_pages, two_crowded
from tests.support.helpers import GUESS, POOR, TRUTH, write, write_benchmark, write_dataset, write_model

UNFOLDED = "open=splits-1,differences-1,audit-1,audit-2"


def test_no_figure_is_cut_off_at_any_width(shared):
    page = shared(crowded, f"#leaderboard?versus=m1&{UNFOLDED}")
    assert page.locator("details[open] table").count() == 4
    assert page.locator("#video-table.stacked").count() == 0  # ten metrics are still a table on a desktop
    for width in (1280, 800, 390, 320):
        page.set_viewport_size({"width": width, "height": 700})
        page.wait_for_function(f"() => !({CUT_OFF})().length && document.documentElement.scrollWidth <= {width}")


def test_paper_has_every_column_and_the_folded_tables(shared, program):
    page = shared(two_crowded)
    cells = page.locator("td.number").all_text_contents()
    numbers = [cell.split()[0].rstrip("△▽") for cell in cells]
    intervals = [cell for cell in cells if " to " in cell]
    page.pdf(path="paper.pdf", format="A4")
    printed = "".join(printed_pages(program, "paper.pdf"))
    assert len(intervals) == 10
    assert [text for text in {*numbers, *intervals} if printed.count(text) < max(1, numbers.count(text))] == []
    assert page.locator("details[open]").count() == 0
    assert "#" not in page.url


def test_on_paper_titles_and_headings_repeat_a_matrix_names_its_model_and_names_stay_whole(shared, program):
    shared(many_models, "#classes?model=toy/transformer3-b&versus=transformer4-b").pdf(path="paper.pdf", format="A4")
    pages = printed_pages(program, "paper.pdf")
    for row, heading in [
        (r"-b (boundary|spurious|missed|confused) \d", r"toy: .*\nModel Kind Runs Frames"),
        (r"-b transformer0-b ", r"toy: differences from transformer0-b\nModel Baseline Score Difference"),
        (r"-b mstcn-2019 \d", r"toy: .*\nModel Protocol"),
    ]:
        with_rows = [text for text in pages if re.search(row, text)]
        assert len(with_rows) > 1
        assert all(re.search(heading, text) for text in with_rows)
    for row, name in (("add 64 14 21", "transformer3-b"), ("add 93 7", "transformer4-b")):
        (with_matrix,) = [text for text in pages if f"\n{row}\n" in text]
        assert f"Confusion {name} on toy" in with_matrix
    assert re.findall(r"^transformer\d+-$", "".join(pages), re.MULTILINE) == []


@pytest.mark.parametrize(
    ("benchmark", "address", "table"),
    [
        (many_videos, "#videos", "#video-table"),
        (many_videos, "#videos?versus=base", "#video-table"),
        (two_crowded, "#videos?versus=m1", "#video-table"),
        (two_crowded, "#leaderboard", "#leaderboard"),
        (two_crowded, "#by-class", "#by-class"),
    ],
)
def test_sorting_moves_no_column(shared, benchmark, address, table):
    headings = shared(benchmark, address).locator(f"{table} thead th")
    edges = "(cells) => cells.map((cell) => cell.getBoundingClientRect().left)"
    before = headings.evaluate_all(edges)
    for column in (0, 0, 3, 3):
        headings.nth(column).locator("a").click()
        assert headings.nth(column).get_attribute("aria-sort")
        assert headings.evaluate_all(edges) == pytest.approx(before, abs=0.1)


def test_headings_show_that_they_sort_and_stay_in_view(shared):
    page = shared(many_models, height=400)
    heading = page.locator("#diagnosis thead th").first
    assert heading.locator("a").evaluate("(link) => getComputedStyle(link, '::after').paddingLeft") == "7px"
    page.locator("#diagnosis tbody tr").nth(60).scroll_into_view_if_needed()
    assert page.locator("#diagnosis table").bounding_box()["y"] < -400
    assert heading.evaluate(IS_SEEN)


def seeds_with_a_verdict():
    truth = {1: {f"v{number}": TRUTH[1]["v1"] for number in range(12)}}
    write_dataset(truth)
    for name, guess in {"seed1": GUESS, "seed2": TRUTH, "base": POOR}.items():
        write_model(name, {1: dict.fromkeys(truth[1], guess[1]["v1"])})
    write_benchmark({"base": "base/toy/split_1", "ours": "seed{seed}/toy/split_1"})


@pytest.mark.parametrize("width", [1280, 500, 320])
def test_a_verdicts_mark_stays_on_the_line_of_its_deviation(shared, width):
    cells = shared(seeds_with_a_verdict, width=width).locator("#leaderboard td:has(small):has(sup)")
    below = """(cells) => cells.map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell.querySelector("small").firstChild);
      return cell.querySelector("sup").getBoundingClientRect().top > range.getBoundingClientRect().bottom - 4;
    })"""
    assert set(cells.evaluate_all(below)) == {False}


def test_a_published_score_gets_no_further_digit_and_its_point_stays_in_line(report):
    write_dataset()
    write("rows.csv", "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\nTheirs,toy,,,,,92.5,A paper\n")
    write_benchmark({"ours": write_model("ours")}, cite=["Theirs"], cite_from="rows.csv")
    cells = report().locator("#leaderboard tbody td:last-child :is(strong, u)")
    assert sorted(cells.locator("..").all_inner_texts()) == ["82.50", "92.5"]
    ours, theirs = cells.evaluate_all("(scores) => scores.map((score) => score.getBoundingClientRect().left)")
    assert ours == pytest.approx(theirs, abs=6)  # bold is wider


def test_the_notes_say_what_is_corrected_and_what_is_left_out(shared):
    page = shared(two_crowded)
    assert "corrected for several tests, and the intervals are not" in page.inner_text("#differences-1")
    assert "the classes that the protocol drops are left out: background." in page.inner_text("#lengths")


def test_the_scripts_leave_no_global_name(shared):
    page = shared(two_crowded)
    assert page.evaluate("[typeof draw, typeof byId, typeof models, typeof modules]") == ["undefined"] * 4


def test_a_stacked_table_repeats_its_title_on_paper_too(shared, program):
    shared(crowded).pdf(path="paper.pdf", format="A4")
    with_rows = [text for text in printed_pages(program, "paper.pdf") if "\nSplit\n" in text and "Jaccard" in text]
    assert len(with_rows) > 1
    assert all("toy" in text.splitlines() for text in with_rows)
