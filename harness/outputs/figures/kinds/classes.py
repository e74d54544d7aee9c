"""Bars for each class, the most frequent first."""

import math
from collections.abc import Sequence

from harness.analysis.classes import ClassCounts
from harness.outputs.figures.canvas import Canvas
from harness.outputs.figures.frequent import most_frequent, note_of_cut
from harness.outputs.figures.grouped_bars import bar_chart, draw_bar_charts
from harness.outputs.figures.subject import Record, Subject, distinct, of_dataset


def values(subject: Subject) -> list[Record]:
    """A class for which no row has a value is left out, as the background is from scores of segments."""
    records = []
    for dataset in subject.datasets:
        scores = {model.name: ClassCounts(dataset, model).scores() for model in dataset.models}
        order = most_frequent({name: own.frames for name, own in each.items()} for each in scores.values())
        for metric in subject.spec.metrics:
            for name in order:
                found = {model: getattr(own[name], metric) for model, own in scores.items() if name in own}
                if not all(map(math.isnan, found.values())):
                    records += [
                        {"dataset": dataset.name, "model": model, "class": name, "metric": metric, "value": value}
                        for model, value in found.items()
                    ]
    return records


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> list[Record]:
    panels = [
        (dataset, own)
        for dataset in subject.datasets
        for metric in subject.spec.metrics
        if (own := of_dataset(records, dataset, metric=metric))
    ]
    charts = [
        bar_chart(dataset, own, "class", {name: name for name in distinct(own, "class")}) for dataset, own in panels
    ]
    drawn = []
    counts = draw_bar_charts(canvas, subject, charts, may_cut=True)
    for (dataset, own), chart, count in zip(panels, charts, counts, strict=True):
        shown = set(chart.groups[:count])
        drawn += [record for record in own if record["class"] in shown]
        canvas.notes += note_of_cut(dataset, count, len(chart.groups))
    return drawn
