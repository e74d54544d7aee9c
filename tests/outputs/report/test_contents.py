"""What the page says, which must be true."""

import re
from pathlib import Path

import pytest

from harness.outputs.table import fixed
from tests.outputs.report.pages import bars, first_column, rows, several_models, two_datasets
from tests.support.helpers import (
    GUESS,
    POOR,
    TOP,
    lines,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_sorting_keeps_incomplete_rows_apart_and_totals_in_place(shared):
    page = shared(several_models)
    accuracy = page.locator("#leaderboard a:text-is('Acc')")
    accuracy.click()
    assert first_column(page, "#leaderboard") == ["ours", "sweep", "part"]
    accuracy.press("Enter")
    assert first_column(page, "#leaderboard") == ["sweep", "ours", "part"]
    assert "covers other videos" in page.inner_text("#differences")
    page.click("#video-table a:text-is('Acc')")
    assert first_column(page, "#video-table") == ["v2", "v1", "v3", "v4"]
    page.click("#diagnosis a:text-is('Frames')")
    shown = rows(page, "#diagnosis")
    for first, model in ((0, "ours"), (5, "sweep")):
        *kinds, total = shown[first : first + 5]
        assert total[:2] == [model, "total"]
        assert [int(row[3]) for row in kinds] == sorted((int(row[3]) for row in kinds), reverse=True)


def test_with_one_model_the_rest_still_works(shared):
    page = shared(toy)
    assert "no other model was scored" in page.inner_text("#differences")
    assert page.locator("#epochs, #groups:visible, select.versus:enabled").count() == 0
    assert rows(page, "#confusion")[0] == ["add", "93", "", "", "7"]
    assert page.locator("#diagnosis .cost").count() == 20
    assert [row[0] for row in rows(page, "#lengths")] == ["under 30 frames"]


def test_a_section_without_tables_is_left_out(report, monkeypatch):
    monkeypatch.setattr("harness.outputs.report.page.diagnose", lambda datasets: [])
    toy()
    page = report()
    sections = ["Leaderboard", "Splits", "Protocols", "Classes", "Lengths", "Videos"]
    assert page.locator("nav a").all_inner_texts() == sections
    assert page.locator("#diagnosis, section#differences").count() == 0


def test_names_stay_text_and_backticks_become_code(report):
    video = MARKUP.replace("/", "")
    write(f"d/truth/{video}.txt", f"{MARKUP}\n{MARKUP}\n<!--<script>\n")
    write(f"p/{video}.txt", f"{MARKUP}\n<!--<script>\n<!--<script>\n")
    write("d.yaml", f"title: {MARKUP}\nroot: d\nground_truth: truth\n")
    write(
        "cited.csv",
        "method,dataset,f1_10,f1_25,f1_50,edit,acc,source,note\nTheirs,d,,,,,50,a paper,Run with `--fast`\n",
    )
    keys = {"note": f"`{MARKUP}`", "warning": "Set `fps`.", "cite": ["Theirs"], "cite_from": "cited.csv"}
    write_benchmark({MARKUP: "p", "{{ 7 * 7 }}": "p"}, datasets=["d.yaml"], **keys)
    page = report(address="#open-video?versus={{ 7 * 7 }}")
    page.locator(".segment").first.hover()
    assert page.locator("img").count() == 0
    assert first_column(page, "#leaderboard")[:2] == [MARKUP, "{{ 7 * 7 }}"]
    assert first_column(page, "#video-table") == [video]
    assert MARKUP in page.inner_text("#readout")
    assert {MARKUP, "fps", "--fast"} <= set(page.locator("code").all_inner_texts())
    assert "`" not in page.text_content("main")


def test_each_cited_row_of_another_protocol_is_told_with_its_own(report):
    toy()
    header = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source,code_protocol"
    write("cited.csv", f"{header}\nOne,toy,3,3,3,3,3,a paper,bcn\nTwo,toy,2,2,2,2,2,a paper,asrf\n")
    write_benchmark({"ours": "ours/toy/split_{split}"}, cite=["One", "Two"], cite_from="cited.csv")
    note = report().inner_text("#leaderboard .note:has(sup:text-is('‡'))")
    assert re.search("One: .* bcn, .*Two: .* asrf, ", note)


def test_the_scripts_round_as_the_tables_do(shared):
    values = [12.125, 12.375, -12.125, 0.145, 2.675, 0.005, -0.004, 99.995, 0.5, 1.5, 2.5, 100.0, 0.0625]
    page = shared(toy)
    scripts = TOP / "harness/outputs/report/static/scripts"
    modules = "".join((scripts / name).read_text(encoding="utf-8") for name in ("elements.js", "data.js"))
    code = re.sub(r"(?m)^(import .*|export )", "", modules)
    for decimals in range(4):
        shown = page.evaluate(f"() => {{ {code}; settings.decimals = {decimals}; return {values}.map(fixed) }}")
        assert shown == [fixed(value, decimals) for value in values]


def test_a_model_with_seeds_lists_their_mean_and_draws_each(shared, cli):
    two_datasets()
    cli("run", "bench.yaml")
    means = table("videos.csv").query("model == 'first'").groupby("video")[["edit", "acc"]].mean()
    page = shared(two_datasets)
    assert [row[-2:] for row in rows(page, "#video-table")] == [[fixed(own, 2) for own in row] for row in means.values]
    assert page.inner_text("#video-note") == "Each score of First is the mean of 2 seeds."
    assert bars(page)[1:3] == ["First (seed 1)", "First (seed 2)"]
    assert page.locator(".figures > :last-child").all_text_contents()[:2] == ["Acc\xa083.33", "Acc\xa08.33"]

    page.fill("#video-search", "1")
    assert [row[0] for row in rows(page, "#video-table")] == ["v1 First on toy, mean of 2 seeds", "w1 Second on Other"]
    page.fill("#video-search", "w")
    assert "seeds" not in page.inner_text("#video-table") + page.inner_text("#video-note")
    assert "First" not in page.inner_text("#video-list-title")


def test_a_dataset_without_the_baseline_has_its_own_first_model(shared):
    text = shared(two_datasets).inner_text("#differences")
    assert "Other: differences from Second" in text
    assert 'the baseline "First" was not scored here, so the first model, "Second", takes its place' in text


def test_classes_say_which_splits_they_are_of_and_what_a_cell_means(shared):
    page = shared(several_models, "#classes?model=toy/part")
    headings = page.locator(":is(#classes, #lengths) h3 small").all_inner_texts()
    assert headings == ["part§ on toy, only split 1 (1 of 2)"] * 4
    cells = page.locator("#confusion tbody tr:first-child td[title]")
    assert cells.evaluate_all("(cells) => cells.map((cell) => cell.title)") == [
        "add, predicted correctly: 7 frames",
        "add taken for background: 1 frame",
    ]


def test_the_most_confused_pair_is_named(report):
    write_dataset({1: {"v": "aaaabbbb...."}})
    write_benchmark({"ours": write_model("ours", {1: {"v": "aabbbbbbbbb."}})})
    assert report().inner_text("#most-confused") == (
        "The pair that ours confuses most is “background” taken for “boil”: 3 frames, or 75.00% of “background”. "
        "Between two actions, it is “add” taken for “boil”: 2 frames, or 50.00% of “add”."
    )


def test_the_curves_offer_further_metrics_and_name_their_axes(shared):
    page = shared(several_models)
    curves = set()
    for label in ("Mean of the headline scores", "Acc", "Jaccard"):
        page.select_option("#epoch-score", label=label)
        curves.add(page.get_attribute("#curves polyline", "points"))
        assert page.locator("#curves text").all_text_contents()[:2] == ["Epoch", label]
    assert len(curves) == 3


def test_each_chosen_epoch_is_told_with_its_seed_and_split(report):
    write_dataset()
    best = {(1, 1): 10, (1, 2): 30, (2, 1): 20, (2, 2): 20}  # by seed and split
    for seed in (1, 2):
        for epoch in (10, 20, 30):
            guess = {split: (GUESS if best[seed, split] == epoch else POOR)[split] for split in (1, 2)}
            write_model(f"s{seed}/e{epoch}", guess)
    write_benchmark({"sweep": {"path": "s{seed}/e{epoch}/toy/split_{split}", "select": "best-per-split"}})
    page = report(address="#open-video?video=v3")
    assert [text.strip() for text in page.locator("#curves figcaption p").all_inner_texts()] == [
        "Seed 1 uses epoch 10 for split 1; epoch 30 for split 2.",
        "Seed 2 uses epoch 20.",
    ]
    assert (page.locator("#curves polyline").count(), page.locator("#curves circle").count()) == (2, 3)
    assert "epoch 10 for split 1, 30 for split 2 with seed 1; 20 with seed 2" in page.inner_text("#leaderboard")
    assert bars(page)[1:] == ["sweep† (seed 1, epoch 30)", "sweep† (seed 2, epoch 20)"]


def test_views_are_videos_with_their_truth(report):
    write_dataset({1: {"v": "aabb"}})
    for name, guess in (("one/left", "aabb"), ("one/top", "abbb"), ("two/top", "cccc")):
        write(f"{name}/v.txt", lines(guess))
    write_benchmark({"one": "one/{view}/{video}.txt", "two": "two/{view}/{video}.txt"})
    page = report(address="#videos?search=v.txt")
    assert first_column(page, "#video-table") == ["v/left", "v/top"]
    page.click("#video-table a:text-is('v/top')")
    assert [text.split() for text in page.locator(".bar").all_inner_texts()] == [
        ["add", "boil"],
        ["add", "boil"],
        ["cut"],
    ]
    assert "other views" in page.inner_text("#differences")


def test_a_timeline_says_which_of_its_frames_the_scores_leave_out(report):
    toy()
    write("own.yaml", "accuracy: foreground\nscore_every: {toy: 2}\n")
    assert report("bench.yaml", "--protocol", "own.yaml").inner_text("#unscored-frames") == (
        "The bars show every frame, but only one frame in 2 is scored. "
        "Acc leaves out the frames whose truth is background, also where they are marked."
    )


def test_the_real_report_is_small_and_opens_on_breakfast(real, report):
    page = report("public-runs", "--root", real)
    assert Path("out/report.html").stat().st_size < 5_000_000
    page.select_option("#video-model", label="nn-viterbi§ on Breakfast")
    assert page.inner_text("#video-count") == "1 to 10 of 252"


def test_a_relaxed_timeline_shows_what_is_forgiven_and_agrees_with_its_accuracy(real, report):
    flags = ["--root", real, "--model", "tmrnet"]
    page = report(TOP / "results/cholec80.yaml", *flags, address="#open-video?video=video78")
    track = page.locator("#timelines > .track")
    figures = track.locator(".figures span").all_text_contents()
    assert (figures[0], figures[-2]) == ("Acc\xa095.27", "wrong\xa04.73%")
    widths = track.locator(".wrong").evaluate_all("(marks) => marks.map((mark) => parseFloat(mark.style.width))")
    assert sum(widths) == pytest.approx(4.73, abs=0.01)
    track.locator(".forgiven").first.hover()
    assert "forgiven by the protocol" in page.inner_text("#readout")
