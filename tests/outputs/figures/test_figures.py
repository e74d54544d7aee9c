"""The key `figures`: what each kind's values are, and what is refused. test_figure_layout.py has how they look."""

import re
import shutil
import warnings

import pytest
from matplotlib.colors import to_hex

import harness
from harness.analysis.diagnosis import ClassScores, LengthBin
from harness.config.figures import KINDS, number_in
from tests.support.helpers import (
    GUESS,
    POOR,
    TRUTH,
    python,
    snapshot,
    table,
    write_benchmark,
    write_dataset,
    write_model,
)
from tests.support.printed import prose, said

SWEEP = {"path": "sweep/{rate}/seed{seed}/{dataset}/split_{split}", "vary": ["rate"], "title": "Ours"}
EVERY_KIND = {
    "timeline": {"kind": "timeline", "video": "v1", "rows": ["base", "ours"], "width": "column"},
    "curve": {"kind": "curve", "rows": ["sweep", "base"], "x": "rate", "metrics": ["f1_75", "edit"], "log": True},
    "classes": {"kind": "classes", "rows": ["base", "ours"], "metrics": ["frame_recall", "segment_f1"]},
    "confusion": {"kind": "confusion", "rows": ["ours"], "format": "svg"},
    "lengths": {"kind": "lengths", "rows": ["base", "ours"], "format": "png"},
    "errors": {"kind": "errors", "rows": ["base", "ours"], "metrics": ["f1_50", "f1_75"]},
}


def benchmark(figures=None, more_models=None, **keys):
    write_dataset()
    for rate, guesses in {"1e-3": (POOR, GUESS), "0.5": (GUESS, GUESS), "10": (POOR, POOR)}.items():
        for seed, guess in enumerate(guesses):
            write_model(f"sweep/{rate}/seed{seed}", guess)
    base = {"path": write_model("base", POOR), "tags": {"rate": 2}}
    models = {"base": base, "ours": write_model("ours"), "sweep": SWEEP} | (more_models or {})
    write_benchmark(models, figures=figures or {}, length_bins=[3, 5], **keys)


def epochs(folder, *guesses, first=1, **keys):
    for epoch, guess in enumerate(guesses, first):
        write_model(f"{folder}/{epoch}", guess)
    return {"path": folder + "/{epoch}/{dataset}/split_{split}", **keys}


def by(frame, keys, column):
    return frame.dropna(subset=column).set_index(keys)[column].to_dict()


def test_each_kinds_values_are_those_of_the_tables_and_of_diagnose(cli):
    tables = {"sweep": {"rows": ["sweep", "base"], "tags": ["rate"], "metrics": ["f1_75", "edit"]}}
    benchmark(EVERY_KIND, tables=tables, metrics=["f1_75"])
    assert "warning" not in cli("run", "bench.yaml").err
    cli("diagnose", "bench.yaml")
    pictures = {f"{name}.{keys.get('format', 'pdf')}" for name, keys in EVERY_KIND.items()}
    assert set(snapshot("out/figures")) == pictures | {f"{name}.csv" for name in KINDS}
    assert not any(b"/Type3" in content for content in snapshot("out/figures").values())
    drawn = {name: table(f"figures/{name}.csv") for name in KINDS}

    def of_two(name):
        return table(name).query("model in ['base', 'ours']")

    for metric in ("f1_75", "edit"):
        curve, sweep = drawn["curve"][drawn["curve"].metric == metric], table("tables/sweep.csv")
        assert by(curve, ["model", "x"], "value") == pytest.approx(by(sweep, ["model", "rate"], metric))
        assert by(curve, "model", "sd") == pytest.approx(by(sweep, "model", f"{metric}_sd"))
    for metric in ("frame_recall", "segment_f1"):
        bars = by(drawn["classes"][drawn["classes"].metric == metric], ["model", "class"], "value")
        assert bars == by(of_two("classes.csv"), ["model", "class"], metric)
    assert list(drawn["classes"]["class"].unique()) == ["add", "cut", "boil", "background"]
    keys = ["model", "shortest"]
    assert by(drawn["lengths"], keys, "value") == by(of_two("lengths.csv"), keys, "segment_recall")
    frames = table("confusion.csv").query("model == 'ours'")
    frames["share"] = 100 * frames.frames / frames.groupby("class").frames.transform("sum")
    keys = ["class", "predicted"]
    assert by(drawn["confusion"], keys, "value") == pytest.approx(by(frames, keys, "share"))
    errors, keys = drawn["errors"], ["model", "kind"]
    assert by(errors[errors.metric == "f1_50"], keys, "value") == by(of_two("diagnosis.csv"), keys, "f1_50")
    left = 100 - errors[errors.metric == "f1_75"].groupby("model").value.sum()
    assert left.to_dict() == pytest.approx(by(of_two("leaderboard.csv"), "model", "f1_75"))
    segments = drawn["timeline"].fillna("truth").groupby("model")
    spelt = {name: "".join(row.label.str[0] * (row.end - row.start)) for name, row in segments}
    videos = {"truth": TRUTH, "base": POOR, "ours": GUESS}
    assert spelt == {name: splits[1]["v1"].replace(".", "b") for name, splits in videos.items()}

    harness.run("bench.yaml").save("again")
    assert snapshot("again/figures") == snapshot("out/figures")


def test_each_kind_knows_its_columns():
    assert set(KINDS["classes"].columns) == set(ClassScores.__annotations__) - {"taken_for"}
    assert set(KINDS["lengths"].columns) == set(LengthBin.__annotations__) - {"shortest", "longest"}


def test_a_run_without_figures_does_not_import_matplotlib():
    benchmark(tables={"main": {}}, jobs=1)
    script = "import sys; from harness.cli.main import main; print(main(['run', 'bench.yaml']), *sys.modules)"
    status, *modules = python("-c", script).stdout.splitlines()[-1].split()
    assert (status, "matplotlib" in modules) == ("0", False)


def lines_of(figure):
    return {line.get_label(): line for line in figure.axes[0].get_lines()}


def test_a_sweep_is_a_line_with_a_band_and_a_lone_row_is_a_named_marker():
    benchmark(EVERY_KIND, metrics=["f1_75"])
    figure = harness.figure("bench.yaml", "curve")
    axes, lines = figure.axes[0], lines_of(figure)
    assert {name: list(line.get_xdata()) for name, line in lines.items()} == {"Ours": [1e-3, 0.5, 10], "base": [2]}
    assert [text.get_text() for text in axes.texts] == ["base"]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["Ours"]
    assert axes.get_xscale() == "log"
    sweep = harness.run("bench.yaml").leaderboard.query("model != 'base' and model != 'ours'")
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx((sweep.f1_75 + sweep.f1_75_sd).max())
    assert "over 2 seeds. One seed only: base." in prose(figure)
    plain = harness.figure("bench.yaml", EVERY_KIND["curve"] | {"hide": ["deviations"], "x_title": "λ"})
    assert not plain.axes[0].collections
    assert "λ (log scale)" in said(plain)


def test_a_sweep_over_two_placeholders_has_a_line_for_each_value_of_the_other():
    for depth in (2, 4):
        for rate in (1, 3):
            write_model(f"grid/{rate}-{depth}")
    grid = {"path": "grid/{rate}-{depth}/{dataset}/split_{split}", "vary": ["rate", "depth"]}
    benchmark(more_models={"grid": grid})
    lines = lines_of(harness.figure("bench.yaml", {"kind": "curve", "rows": ["grid"], "x": "rate", "metrics": ["acc"]}))
    assert {name: list(line.get_xdata()) for name, line in lines.items()} == {
        f"grid, depth {n}": [1, 3] for n in (2, 4)
    }
    assert len({line.get_marker() for line in lines.values()}) == 2


def test_a_curve_of_epochs_leaves_out_those_that_a_split_lacks(cli):
    long = epochs("long", POOR, {1: GUESS[1]}, GUESS, POOR, select="4")
    benchmark({"f": {"kind": "curve", "x": "epoch", "rows": ["long"], "metrics": ["acc"]}}, {"long": long})
    cli("run", "bench.yaml")
    means = table("epochs.csv").query("epoch != 2").groupby("epoch").acc.mean()
    assert by(table("figures/f.csv"), "x", "value") == pytest.approx(means.to_dict())
    assert list(means.index) == [1, 3, 4]


def test_a_curve_of_thresholds_adds_no_column_to_the_leaderboard(cli):
    benchmark({"f": {"kind": "curve", "x": "iou", "rows": ["ours"]}})
    cli("run", "bench.yaml")
    assert "f1_75" not in table("leaderboard.csv")
    thresholds = range(5, 100, 5)
    benchmark(metrics=[f"f1_{threshold}" for threshold in thresholds])
    scores = harness.run("bench.yaml").leaderboard.set_index("model").loc["ours"]
    assert by(table("figures/f.csv"), "x", "value") == pytest.approx({n: scores[f"f1_{n}"] for n in thresholds})


def test_a_curve_given_as_a_dict_draws_only_the_benchmarks_metrics():
    benchmark(EVERY_KIND, metrics=["f1_90"], tables={"main": {"metrics": ["f1_60"]}})
    figure = harness.figure("bench.yaml", {"kind": "curve", "rows": ["sweep"], "x": "rate"})
    assert [axes.get_ylabel() for axes in figure.axes] == ["F1@10", "F1@25", "F1@50", "Edit", "Acc", "F1@90"]


def test_a_dict_beside_results_is_checked_and_drawn_without_reading_again():
    benchmark(more_models={"long": epochs("long", POOR, GUESS)})
    curve = {"kind": "curve", "rows": ["sweep"], "x": "rate", "metrics": ["f1_75"]}
    expected, results = lines_of(harness.figure("bench.yaml", curve)), harness.run("bench.yaml")
    shutil.rmtree("sweep")
    assert (lines_of(harness.figure(results, curve))["Ours"].get_xydata() == expected["Ours"].get_xydata()).all()
    for keys, says in [
        ({"kind": "errors", "rows": ["our"]}, "Did you mean `ours`"),
        ({"kind": "timeline", "video": "v11"}, "Did you mean `v1`"),
        (curve | {"rows": ["ours"]}, '"ours" has no tag rate'),
        (curve | {"rows": ["long"], "x": "epoch"}, "did not score f1_75 at each epoch"),
    ]:
        with pytest.raises(harness.InputError, match=says):
            harness.figure(results, keys)


def test_published_rows_stand_at_their_sizes(cli):
    sizes = {"MS-TCN": {"params": "0.8M"}, "DiffAct": {"params": "1200k"}}
    figures = {"f": {"kind": "curve", "rows": list(sizes), "x": "params", "metrics": ["f1_50"]}}
    write_dataset(name="gtea", root="data/toy")
    write_model("ours")
    write_benchmark({"ours": "ours/toy/split_{split}"}, figures=figures, tags=sizes)
    cli("run", "bench.yaml")
    assert by(table("figures/f.csv"), ["model", "x"], "value") == {("MS-TCN", 8e5): 69.8, ("DiffAct", 1.2e6): 84.7}
    figure = harness.figure("bench.yaml", "f")
    assert {"MS-TCN‡", "DiffAct†‡", "800k", "1M"} <= set(said(figure))
    assert "† Its released code" in prose(figure)
    uncited = harness.run({"datasets": ["toy.yaml"], "models": {"ours": "ours/toy/split_{split}"}, "tags": sizes})
    assert said(harness.figure(uncited, figures["f"])) == said(figure)
    assert {"MS-TCN", "DiffAct"} <= set(said(harness.figure("bench.yaml", figures["f"] | {"hide": ["marks"]})))
    for keys in ({"kind": "errors"}, {"kind": "curve", "x": "epoch"}):
        with pytest.raises(harness.InputError, match='"MS-TCN" is a published row'):
            harness.figure("bench.yaml", keys | {"rows": ["MS-TCN"]})


@pytest.mark.parametrize(
    ("tag", "number"),
    [("0.8M", 8e5), ("1.1 G", 1.1e9), ("7B", 7e9), ("1e-3", 0.001), ("-.5", -0.5), ("10%", 10), ("0", 0)]
    + [(tag, None) for tag in ("nan", "inf", "1e999", "1,000", "1_000", "5m", "0x10", "true", "3 layers", "")],
)
def test_numbers_in_tags(tag, number):
    assert (number_in(tag) or [None])[0] == number


@pytest.mark.parametrize(("first", "second"), [("1.2", "0.8M"), (0.5, "10%")])
def test_a_number_that_seems_to_lack_its_unit_is_refused(cli, refused, first, second):
    figures = {"f": {"kind": "curve", "rows": ["base", "ours"], "x": "size"}}
    benchmark(figures, tags={"base": {"size": first}, "ours": {"size": second}})
    assert f'"base" has size {first}, and "ours" has size {second}' in refused()
    benchmark(figures, tags={"base": {"size": 500}, "ours": {"size": "1k"}})
    assert "size" not in cli("check", "bench.yaml").err


@pytest.mark.parametrize("kind", KINDS)
def test_rows_are_marked_as_in_a_table(kind):
    partial = {"path": write_model("partial"), "splits": [1]}
    more = {"partial": partial, "picked": epochs("picked", POOR, GUESS, select="best-per-split")}
    benchmark(more_models=more)
    kind_keys = {"curve": {"x": "iou", "metrics": ["f1_10", "f1_50"]}, "timeline": {"video": "v1"}}.get(kind, {})
    keys = {"kind": kind, "rows": ["partial", "picked"], "hide": ["marks"] * (kind == "lengths")} | kind_keys
    text = prose(harness.figure("bench.yaml", keys))
    assert "partial§" in text
    assert "§ Lacks splits." in text
    assert ("picked†" in text) == ("† Epoch chosen on the test videos." in text) == (kind != "lengths")


def test_a_model_looks_the_same_in_every_figure_and_in_a_narrowed_run():
    curve = {"kind": "curve", "x": "iou", "metrics": ["f1_10", "f1_50"]}
    figures = {"both": curve | {"rows": ["ours", "base"]}, "one": curve | {"rows": ["ours"]}}
    benchmark(figures | {"bars": {"kind": "lengths", "rows": ["base", "ours"]}})

    def looks(*arguments, **keywords):
        lines = lines_of(harness.figure("bench.yaml", *arguments, **keywords))
        return {name: (line.get_color(), line.get_marker(), line.get_linestyle()) for name, line in lines.items()}

    both = looks("both")
    assert all(first != second for first, second in zip(both["ours"], both["base"], strict=True))
    assert looks("one") == looks("one", models=["ours"]) == looks(figures["one"]) == {"ours": both["ours"]}
    bars = {row.get_label(): row[0] for row in harness.figure("bench.yaml", "bars").axes[0].containers}
    assert {name: to_hex(bar.get_facecolor()) for name, bar in bars.items()} == {name: both[name][0] for name in both}
    assert bars["ours"].get_hatch() != bars["base"].get_hatch()
    with pytest.raises(harness.InputError, match="shows base, which `models` leaves out"):
        harness.figure("bench.yaml", "both", models=["ours"])


CURVE = {"kind": "curve", "rows": ["sweep", "base"], "x": "rate"}


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({}, "a figure needs a known `kind`. Choose from: timeline, curve"),
        ({"kind": "confusoin"}, "Did you mean `confusion`?"),
        ({"kind": "classes", "log": True}, "`classes` has no key `log`"),
        ({"kind": "confusion", "metrics": ["acc"]}, "`confusion` has no key `metrics`"),
        ({"kind": "errors", "row": ["ours"]}, "Did you mean `rows`?"),
        ({"kind": "errors", "rows": ["our"]}, "Did you mean `ours`"),
        ({"kind": "errors", "rows": ["ours", "ours"]}, "twice"),
        ({"kind": "errors", "datasets": ["toys"]}, "Did you mean `toy`?"),
        ({"kind": "errors", "metrics": ["edti"]}, "Did you mean `edit`?"),
        ({"kind": "errors", "width": "bare"}, "`column`, `page`, or a number of inches"),
        ({"kind": "errors", "format": "jpg"}, "`pdf` or `svg` or `png`"),
        ({"kind": "classes", "metrics": ["frame_recal"]}, "Did you mean `frame_recall`?"),
        ({"kind": "timeline", "video": "v11"}, "Did you mean `v1`"),
        ({"kind": "timeline", "video": "v1", "split": 2}, 'split 2 has no video "v1"'),
        ({"kind": "timeline", "split": 3}, 'no split "3"'),
        ({"kind": "curve"}, "a curve needs `x`"),
        (CURVE | {"x": "rat"}, "Did you mean `rate`"),
        (CURVE | {"x": "epochs"}, "Did you mean `epoch`"),
        (CURVE | {"rows": ["ours"]}, '"ours" has no tag rate'),
        (CURVE | {"rows": ["base"], "x": "size"}, '"base" has size "large", which is not a number'),
        (CURVE | {"rows": ["ours"], "x": "size", "log": True}, '"ours" has size 0, which has no place on a log axis'),
        (CURVE | {"x": "epoch"}, '"base" has no epochs'),
        (CURVE | {"x": "iou", "metrics": ["edit"]}, "cannot be drawn against `iou`"),
    ],
)
def test_a_slip_is_refused_with_its_place_before_any_scoring(refused, monkeypatch, keys, says):
    benchmark({"f": keys}, tags={"base": {"size": "large"}, "ours": {"size": 0}})
    monkeypatch.setattr("harness.runner.evaluate.outcomes_of", None)
    assert re.search(rf"bench.yaml:\d+: .*{re.escape(says)}", refused())


def test_names_that_cannot_be_files_are_refused(refused):
    benchmark({name: {"kind": "errors"} for name in ("../up", "Main", "main")})
    message = refused()
    assert '"../up" would be its files\' name' in message
    assert 'another figure is already written as "main"' in message


def test_epoch_0_is_refused_on_a_log_axis(refused):
    long = epochs("long", POOR, GUESS, first=0)
    benchmark({"f": {"kind": "curve", "rows": ["long"], "x": "epoch", "log": True}}, {"long": long})
    assert '"long" has epoch 0' in refused()


def test_an_unknown_figure_gets_the_nearest_name():
    benchmark(EVERY_KIND)
    with pytest.raises(harness.InputError, match="Did you mean `errors`"):
        harness.figure("bench.yaml", "error")


def test_what_a_figure_leaves_out_is_told(cli):
    more = {"partial": {"path": write_model("partial"), "splits": [1]}}
    figures = {
        "some": {"kind": "timeline", "rows": ["ours", "partial"], "video": "v3"},
        "none": {"kind": "timeline", "rows": ["partial"], "video": "v3"},
        "tall": {"kind": "timeline", "video": ["v1", "v2", "v3", "v4"]},
    }
    benchmark(figures, more, paper={"width": 5, "height": 3})
    told = cli("run", "bench.yaml").err
    assert "figure some: it has no value for partial" in told
    assert "figure none: none of its rows has a value" in told
    assert "figure tall: it does not fit on a page" in told
    assert set(snapshot("out/figures")) == {"some.pdf", "some.csv"}


def test_a_timeline_takes_the_split_of_a_video_that_is_in_several(cli):
    write_dataset({1: {"v": "aabb"}, 2: {"v": "aabb"}})
    model = write_model("ours", {1: {"v": "aabb"}, 2: {"v": "cccc"}})
    write_benchmark({"ours": model}, figures={"f": {"kind": "timeline", "video": "v", "split": 2}})
    cli("run", "bench.yaml")
    assert list(table("figures/f.csv").dropna().label) == ["cut"]


@pytest.mark.parametrize("protocol", ["cte", "phase-strict"])
def test_other_families_are_drawn_too(protocol):
    write_dataset()
    path = write_model("ours")
    write_benchmark({"ours": path.replace("{split}", "*/{video}") if protocol == "cte" else path}, protocol=protocol)
    for kind in KINDS:
        keys = {"kind": kind} | ({"x": "iou", "metrics": ["f1_10", "f1_50"]} if kind == "curve" else {})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", harness.InputWarning)
            if (protocol, kind) == ("cte", "errors"):
                with pytest.raises(harness.InputError, match="unsupervised"):
                    harness.figure("bench.yaml", keys)
            else:
                assert "ours" in prose(harness.figure("bench.yaml", keys))
