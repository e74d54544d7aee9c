"""Bars for each bin of the true segments' lengths."""

from collections.abc import Sequence
from dataclasses import replace

from harness.analysis.lengths import lengths_of
from harness.outputs.figures.canvas import Canvas
from harness.outputs.figures.grouped_bars import bar_chart, draw_bar_charts
from harness.outputs.figures.subject import Record, Subject, of_dataset


def values(subject: Subject) -> list[Record]:
    return [
        {"dataset": dataset.name, "model": model.name, "shortest": own.shortest, "longest": own.longest}
        | {"segments": own.segments, "metric": metric, "value": getattr(own, metric)}
        for dataset in subject.datasets
        for model in dataset.models
        for own in lengths_of(dataset, model)
        for metric in subject.spec.metrics
    ]


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> Sequence[Record]:
    charts = []
    for dataset in subject.datasets:
        for metric in subject.spec.metrics:
            if own := of_dataset(records, dataset, metric=metric):
                bins = dict(sorted({record["shortest"]: _bin_name(record) for record in own}.items()))
                chart = bar_chart(dataset, own, "shortest", bins, f"Segment length ({dataset.length_unit})")
                # A recall of one segment says little. Rows that lack splits have other counts, and then none is shown.
                counts = sorted({(record["shortest"], record["segments"]) for record in own})
                sizes = [count for _, count in counts] if len(counts) == len(bins) else []
                charts.append(replace(chart, segments=sizes))
    draw_bar_charts(canvas, subject, charts, may_cut=False)
    return records


def _bin_name(record: Record) -> str:
    shortest, longest = record["shortest"], record["longest"]
    if longest is None:
        return f"\N{GREATER-THAN OR EQUAL TO}{shortest:.10g}"
    return f"{shortest:.10g}\N{EN DASH}{longest:.10g}" if shortest else f"<{longest:.10g}"
