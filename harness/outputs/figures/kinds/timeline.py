"""The timelines that `plot` draws, with a panel for each video."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.outputs.figures.bars import Bar, bars_of
from harness.outputs.figures.canvas import Canvas
from harness.outputs.figures.options import TimelineOptions
from harness.outputs.figures.subject import Record, Subject, distinct, of_dataset
from harness.outputs.figures.timeline import add_class_legend, add_timeline
from harness.outputs.figures.tracks import colours_of, median_video, videos_of
from harness.results.tree import DatasetResult, ModelResult
from harness.wording import listed


def values(subject: Subject) -> list[Record]:
    """A record for each segment, in frames, with exclusive ends. The truth's have no model."""
    records = []
    for dataset, video in _videos(subject):
        for bar in bars_of(dataset, video)[1]:
            ends = bar.segments.ends.tolist()
            records += [
                {"dataset": dataset.name, "model": bar.model, "video": video, "start": start, "end": end, "label": name}
                | ({"view": bar.view} if bar.view else {})
                for start, end, name in zip([0, *ends], ends, bar.names, strict=False)
            ]
    if records and (lacking := [video for video in subject.spec.video if video not in distinct(records, "video")]):
        subject.log.warn(subject.place, f"none of its rows was scored on {listed(lacking)}, which was left out.")
    return records


def _datasets(subject: Subject) -> list[DatasetResult]:
    """With `split`, each model has only that split."""
    if not (split := subject.spec.split):
        return subject.datasets

    def narrowed(model: ModelResult) -> ModelResult:
        seed = model.seeds[0]
        return replace(model, seeds=[replace(seed, splits=[own for own in seed.splits if own.name == split])])

    having = {
        each.name: [narrowed(own) for own in each.models if split in own.split_names] for each in subject.datasets
    }
    return [replace(dataset, models=having[dataset.name]) for dataset in subject.datasets if having[dataset.name]]


def _videos(subject: Subject) -> Iterator[tuple[DatasetResult, str]]:
    for dataset in _datasets(subject):
        scored = videos_of(dataset)
        yield from ((dataset, video) for video in subject.spec.video or [median_video(dataset)] if video in scored)


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> Sequence[Record]:
    spec = subject.spec
    options = TimelineOptions(width=spec.width, title=spec.title, scores=spec.scores, legend=spec.legend)
    for dataset in _datasets(subject):
        colours, every_bar = colours_of(dataset), list[Bar]()
        for video in distinct(of_dataset(records, dataset), "video"):
            split, bars = bars_of(dataset, video)
            bars = [replace(bar, marks=subject.marks([bar.model])) if bar.model else bar for bar in bars]
            left = add_timeline(canvas, dataset, video, split, bars, colours, subject.style.decimals, options)
            every_bar += bars
        if spec.legend and every_bar:
            add_class_legend(canvas, every_bar, colours, left)
    return records
