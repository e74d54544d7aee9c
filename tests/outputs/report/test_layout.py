"""Narrow windows, and paper."""

import re

from tests.outputs.report.pages import CUT_OFF, crowded, many_models, printed_pages, two_crowded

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


def test_on_paper_headings_repeat_a_matrix_names_its_model_and_names_stay_whole(shared, program):
    shared(many_models, "#classes?model=toy/transformer3-b&versus=transformer4-b").pdf(path="paper.pdf", format="A4")
    pages = printed_pages(program, "paper.pdf")
    for row, heading in [
        (r"-b (boundary|spurious|missed|confused) \d", "Model Kind Runs Frames"),
        (r"-b transformer0-b ", "Model Baseline Score Difference"),
        (r"-b mstcn-2019 \d", "Model Protocol"),
    ]:
        with_rows = [text for text in pages if re.search(row, text)]
        assert len(with_rows) > 1
        assert all(heading in text for text in with_rows)
    for row, name in (("add 64 14 21", "transformer3-b"), ("add 93 7", "transformer4-b")):
        (with_matrix,) = [text for text in pages if f"\n{row}\n" in text]
        assert f"Confusion {name} on toy" in with_matrix
    assert re.findall(r"^transformer\d+-$", "".join(pages), re.MULTILINE) == []
