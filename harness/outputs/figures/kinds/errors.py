"""The points that each row loses to each kind of error, stacked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.patches import Patch

from harness.analysis.diagnosis import diagnose
from harness.outputs.figures.canvas import Canvas, Panel
from harness.outputs.figures.colours import ink
from harness.outputs.figures.legend import add_legend
from harness.outputs.figures.lettering import SMALL_SIZE, SMALLEST_SIZE, Block, width_of, wrapped
from harness.outputs.figures.panels import (
    NUMBERS_BELOW,
    TO_LABELS,
    Grid,
    balanced,
    set_x_numbers,
    set_y_names,
    write_value,
)
from harness.outputs.figures.scales import Scale
from harness.outputs.figures.subject import Record, Subject, distinct, of_dataset
from harness.outputs.table import fixed
from harness.results.tree import ModelResult

# From dark to light in the order of the stack, which is what tells them apart in grey.
_COLOURS = {
    "boundary": "#4a3570",
    "spurious": "#a84c85",
    "missed": "#ee8a6b",
    "confused": "#f5d68a",
    "rest": "#f2f2f2",
    "surplus": "#111111",
}
_OUTLINE: dict[str, Any] = {"edgecolor": "#333333", "linewidth": 0.25}
_PITCH, _BAR_SHARE = 14.0, 0.74
_NARROWEST_PANEL = 75.0
_NAMES_SHARE = 0.36  # of the figure's width, at most


def values(subject: Subject) -> list[Record]:
    metrics = subject.spec.metrics or subject.datasets[0].scorer.protocol.scores
    datasets = [replace(each, models=[_led_by(metrics, model) for model in each.models]) for each in subject.datasets]
    return [
        {"dataset": each.dataset.name, "model": model.name, "kind": cost.kind}
        | {"metric": metric, "value": cost.lost[metric]}
        for each in diagnose(datasets)
        for model, costs in each.costs
        for cost in costs
        for metric in metrics
        if not math.isnan(cost.lost[metric])
    ]


def _led_by(metrics: tuple[str, ...], model: ModelResult) -> ModelResult:
    """A diagnosis is of the protocol's headline scores."""
    return replace(model, scorer=replace(model.scorer, protocol=replace(model.scorer.protocol, scores=metrics)))


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> Sequence[Record]:
    rows = [row for row in subject.rows if row in distinct(records, "model")]
    names = {row: wrapped(subject.title(row), SMALL_SIZE, _NAMES_SHARE * canvas.width) for row in rows}
    left = TO_LABELS + max(name.width for name in names.values())
    pitch = max(_PITCH * canvas.squeeze, *(name.height + 0.5 for name in names.values()))
    panels = [
        (dataset, metric, own)
        for dataset in subject.datasets
        for metric in distinct(records, "metric")
        if (own := of_dataset(records, dataset, metric=metric))
    ]
    most, metrics = (canvas.room - left) / (_NARROWEST_PANEL * max(canvas.squeeze, 0.7)), distinct(records, "metric")
    across = len(metrics) if 1 < len(metrics) <= most else balanced(len(panels), most)
    grid = Grid(canvas, across, left, shares_labels=True)
    for line in grid.lines(len(panels)):
        here = [panels[index] for index in line]
        shown = [row for row in rows if any(row in distinct(own, "model") for _, _, own in here)]
        titles = [
            wrapped(f"{each.scorer.title(metric)} points lost", SMALL_SIZE, grid.width) for each, metric, _ in here
        ]
        below = NUMBERS_BELOW + max(title.height for title in titles)
        drawn = grid.add_line([dataset.title for dataset, _, _ in here], pitch * len(shown), below)
        for panel, (_, _, own), title in zip(drawn, here, titles, strict=True):
            _draw_stacks(panel, shown, own, min(subject.style.decimals, 1), title)
            set_y_names(panel, [names[row] for row in shown], shown=panel is drawn[0])
    kinds = [kind for kind in _COLOURS if kind in distinct(records, "kind")]
    add_legend(canvas, [(kind.capitalize(), Patch(facecolor=_COLOURS[kind], **_OUTLINE)) for kind in kinds], 9.0)
    return records


def _draw_stacks(panel: Panel, rows: Sequence[str], records: Sequence[Record], decimals: int, title: Block) -> None:
    """A cost can be slightly below 0. Those are stacked leftwards, and the total at the right is the net loss."""
    lost = np.zeros((len(_COLOURS), len(rows)))
    for record in records:
        lost[list(_COLOURS).index(record["kind"]), rows.index(record["model"])] = record["value"]
    rights, lefts = np.cumsum(lost.clip(min=0), axis=0), np.cumsum(lost.clip(max=0), axis=0)
    starts = np.where(lost < 0, lefts, rights) - lost
    totals = {rows.index(row): fixed(lost[:, rows.index(row)].sum(), decimals) for row in distinct(records, "model")}
    # The totals follow the bars, within the panel.
    bars_share = 1 - (max(width_of(text, SMALLEST_SIZE) for text in totals.values()) + 2.5) / panel.width
    scale = Scale(lefts.min(), lefts.min() + ((rights.max() - lefts.min()) or 1.0) / bars_share)
    for (kind, colour), own, own_starts in zip(_COLOURS.items(), lost, starts, strict=True):
        places = np.flatnonzero(own)
        panel.axes.barh(places, own[places], _BAR_SHARE, own_starts[places], color=colour, label=kind, **_OUTLINE)
        for place in places.tolist() if _BAR_SHARE * panel.height / len(rows) >= SMALLEST_SIZE + 1 else ():
            text, room = fixed(own[place], decimals), abs(own[place]) / (scale.high - scale.low) * panel.width
            if width_of(text, SMALLEST_SIZE) + 1.5 <= room:
                write_value(panel, text, (own_starts[place] + own[place] / 2, place), "on", ink(colour))
    for place, text in totals.items():
        write_value(panel, text, (rights[-1, place], place), "after")
    set_x_numbers(panel, scale, title)
    panel.axes.spines["left"].set_visible(False)
    panel.axes.axvline(0, color="black", linewidth=0.5, clip_on=False)
    panel.axes.tick_params(axis="y", length=0, pad=TO_LABELS)
