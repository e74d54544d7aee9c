"""Each picture is read as a person would read it, by its legend and its axes, and must say what its CSV file says."""

import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.legend import Legend

import harness
from tests.support.helpers import GUESS, POOR, table, write_benchmark, write_dataset, write_model


@pytest.fixture
def drawn(cli):
    """Return a function that gives the figure of these keys, and its CSV file."""

    def draw(**keys):
        write_dataset(fps=2)
        for seed, guess in enumerate((GUESS, POOR)):
            write_model(f"seeded/{seed}", guess)
        models = {"base": write_model("base", POOR), "ours": write_model("ours")}
        models["seeded"] = "seeded/{seed}/{dataset}/split_{split}"
        write_benchmark(models, figures={"f": {"rows": ["base", "ours"]} | keys}, length_bins=[1.5, 2.5])
        cli("run", "bench.yaml")
        return harness.figure("bench.yaml", "f"), table("figures/f.csv")

    return draw


def names_by_colour(figure):
    (legend,) = figure.findobj(Legend)
    colours = [
        own.get_facecolor() if hasattr(own, "get_facecolor") else own.get_color() for own in legend.legend_handles
    ]
    return {to_hex(colour): text.get_text() for colour, text in zip(colours, legend.get_texts(), strict=True)}


def name_at(axis, position):
    """Return the first line of the nearest tick's label."""
    nearest = np.abs(axis.get_ticklocs() - position).argmin()
    return axis.get_ticklabels()[nearest].get_text().split("\n")[0]


def numbers_in(axes):
    """Return the numbers that are written in a panel, with the point at which each stands."""
    return [(float(text.get_text()), getattr(text, "xy", text.get_position())) for text in axes.texts]


def values_by(frame, *keys):
    return frame.dropna(subset="value").set_index(list(keys)).value.to_dict()


@pytest.mark.parametrize(
    ("kind", "group", "metrics"),
    [("classes", "class", ["frame_recall", "segment_f1"]), ("lengths", "range", ["segment_recall", "frame_recall"])],
)
def test_each_bar_is_as_tall_as_its_value(drawn, kind, group, metrics):
    figure, file = drawn(kind=kind, metrics=metrics)
    if kind == "lengths":
        file["range"] = file.shortest.map({0: "<1.5", 1.5: "1.5\N{EN DASH}2.5", 2.5: "≥2.5"})
    models = names_by_colour(figure)
    for axes, metric in zip(figure.axes, metrics, strict=True):
        assert axes.get_ylabel().lower().startswith(metric.replace("_", " "))
        heights = {
            (models[to_hex(bar.get_facecolor())], name_at(axes.xaxis, bar.get_center()[0])): bar.get_height()
            for bar in axes.patches
        }
        assert heights == pytest.approx(values_by(file[file.metric == metric], "model", group))
        assert {bar.get_y() for bar in axes.patches} == {0} == {axes.get_ylim()[0]}
        assert max(heights.values()) <= axes.get_ylim()[1]
        tops = {round(bar.get_center()[0], 6): bar.get_height() for bar in axes.patches}
        assert {round(x, 6): number for number, (x, _) in numbers_in(axes)} == pytest.approx(tops, abs=0.5)


def test_a_confusion_matrix_has_the_true_classes_down_and_the_predicted_ones_across(drawn):
    figure, file = drawn(kind="confusion")
    for axes, model in zip(figure.axes, ["base", "ours"], strict=False):
        assert (axes.get_title(), axes.get_xlabel(), figure.axes[0].get_ylabel()) == (
            f"toy: {model}",
            "Predicted",
            "True",
        )
        (mesh,) = axes.collections
        corners = mesh.get_coordinates()
        middles = ((corners[1:, 1:] + corners[:-1, :-1]) / 2).reshape(-1, 2)

        def cell(x, y, axes=axes):
            return name_at(figure.axes[0].yaxis, y), name_at(axes.xaxis, x)

        shades = zip(middles, mesh.get_array().filled(0).ravel(), strict=True)
        expected = values_by(file[file.model == model], "class", "predicted")
        assert {cell(*middle): share for middle, share in shades if share} == pytest.approx(expected)
        assert {cell(*point): number for number, point in numbers_in(axes)} == pytest.approx(expected, abs=0.5)
        assert mesh.get_clim() == (0, 100)


def test_the_kinds_of_error_are_stacked_end_to_end_up_to_their_sum(drawn):
    figure, file = drawn(kind="errors", metrics=["f1_50", "acc"])
    kinds = names_by_colour(figure)
    for axes, metric in zip(figure.axes, ["f1_50", "acc"], strict=True):
        for model, costs in file[(file.metric == metric) & (file.value != 0)].groupby("model"):
            bars = [bar for bar in axes.patches if name_at(figure.axes[0].yaxis, bar.get_center()[1]) == model]
            widths = {kinds[to_hex(bar.get_facecolor())].lower(): bar.get_width() for bar in bars}
            assert widths == pytest.approx(values_by(costs, "kind"))
            spans = np.array(sorted(sorted(bar.get_bbox().intervalx) for bar in bars))
            assert spans[1:, 0] == pytest.approx(spans[:-1, 1])
            assert spans[0, 0] == pytest.approx(costs.value.clip(upper=0).sum())
            written = {x: number for number, (x, y) in numbers_in(axes) if name_at(figure.axes[0].yaxis, y) == model}
            assert written.pop(max(written)) == pytest.approx(costs.value.sum(), abs=0.05)
            for x, number in written.items():
                (bar,) = [bar for bar in bars if bar.get_bbox().containsx(x)]
                assert number == pytest.approx(bar.get_width(), abs=0.05)


def test_a_curve_runs_through_its_values_within_a_band_of_their_deviations(drawn):
    figure, file = drawn(kind="curve", x="iou", rows=["ours", "seeded"], metrics=["precision", "recall"])
    models = names_by_colour(figure)
    for axes, metric in zip(figure.axes, ["precision", "recall"], strict=True):
        assert axes.get_ylabel().lower() == metric
        values = file[file.metric == metric]
        points = {(models[line.get_color()], x): y for line in axes.get_lines() for x, y in line.get_xydata()}
        assert points == pytest.approx(values_by(values, "model", "x"))
        (band,) = axes.findobj(PolyCollection)
        outline = band.get_paths()[0].vertices
        for point in values[values.model == models[to_hex(band.get_facecolor()[0])]].itertuples():
            ends = outline[outline[:, 0] == point.x, 1]
            assert (ends.min(), ends.max()) == pytest.approx((point.value - point.sd, point.value + point.sd))
        for axis in (axes.xaxis, axes.yaxis):
            assert [float(label.get_text()) for label in axis.get_ticklabels()] == list(axis.get_ticklocs())


@pytest.mark.parametrize("width", ["column", "page"])
def test_a_timeline_has_each_segment_in_its_class_colour_beside_its_rows_name(drawn, width):
    figure, file = drawn(kind="timeline", video="v1", width=width)
    figure.draw_without_rendering()
    (axes,), classes = figure.axes, names_by_colour(figure)
    rows = [text for text in (*axes.texts, *axes.get_yticklabels()) if text.get_text() in ("Truth", "base", "ours")]
    segments = []
    for bar in axes.findobj(PolyCollection):
        for path, colour in zip(bar.get_paths(), bar.get_facecolors(), strict=True):
            box = path.get_extents()
            top = box.transformed(axes.transData).ymax
            row = min(rows, key=lambda text: abs(text.get_window_extent().intervaly.mean() - top))
            segments.append((row.get_text(), 2 * box.x0, 2 * box.x1, classes[to_hex(colour)]))
    assert segments == list(file.fillna("Truth")[["model", "start", "end", "label"]].itertuples(index=False))
    assert (axes.get_xlim(), axes.get_xlabel()) == ((0, 6), "Time (s)")
