"""Scores against a numeric tag, the epoch, or the IoU threshold. Seeds give a band, and a lone point gets its name."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import stdev

from harness.config.figure_spec import EPOCH, IOU, number_in
from harness.errors import InputError
from harness.outputs.figures.canvas import Canvas
from harness.outputs.figures.line_charts import LineChart, Series, draw_line_charts
from harness.outputs.figures.subject import Record, Subject, distinct, of_dataset
from harness.outputs.table import PLUS_MINUS
from harness.outputs.tables.paper_notes import seed_range
from harness.outputs.tables.paper_rows import PaperRow
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant, ModelResult
from harness.scoring.metrics.segments import DETECTION
from harness.scoring.scorer import Scores, average, mean
from harness.wording import in_prose, listed, quoted

Point = tuple[str, float, Sequence[float]]  # a metric, x, and each seed's score there


def values(subject: Subject) -> list[Record]:
    points_of = {EPOCH: _by_epoch, IOU: _by_threshold}.get(subject.spec.x, _by_tag)
    records = []
    for dataset in subject.datasets:
        for row in (row for row in subject.rows.values() if dataset.name in row.entrants):
            for metric, x, scores in points_of(subject, dataset, row.entrants[dataset.name]):
                if subject.spec.log and x <= 0:
                    text = f"{quoted(row.name)} has {subject.spec.x} {x:g}, which has no place on a log axis."
                    raise InputError(f"{subject.place}: {text} Remove `log`.")
                if not math.isnan(value := average(scores)):
                    records.append(
                        {"dataset": dataset.name, "model": row.name, "metric": metric, "x": x, "value": value}
                        | {"sd": stdev(scores) if len(scores) > 1 else math.nan}
                    )
    return records


def _by_tag(subject: Subject, dataset: DatasetResult, entrant: Entrant) -> Iterator[Point]:
    """Only in a figure without `rows` may a row lack the tag. It then has no point."""
    if found := number_in(entrant.tags.get(subject.spec.x) or ""):
        by_seed = [dataset.scores_of(entrant)] if isinstance(entrant, Citation) else entrant.seed_scores
        for metric in subject.table.metrics:
            yield metric, found[0], [scores[metric] for scores in by_seed]


def _by_epoch(subject: Subject, dataset: DatasetResult, entrant: Entrant) -> Iterator[Point]:
    """Only the epochs that every split and seed has: a mean over fewer would put a false step in the curve."""
    if isinstance(entrant, Citation):
        return
    found: dict[int, dict[str | None, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    for seed in entrant.seeds:
        for each in seed.epochs:
            found[each.epoch][seed.name].append(each.scores)
    whole = [epoch for epoch in sorted(found) if sum(map(len, found[epoch].values())) == len(entrant.splits)]
    if partial := sorted(found.keys() - whole):
        text = f"on {dataset.name}, some splits or seeds of {entrant.name} lack the epochs {listed(partial)}"
        subject.log.warn(subject.place, f"{text}, which were left out.")
    for epoch in whole:
        by_seed = [mean(splits) for splits in found[epoch].values()]
        for metric in subject.table.metrics:
            yield metric, epoch, [scores[metric] for scores in by_seed]


def _by_threshold(subject: Subject, dataset: DatasetResult, entrant: Entrant) -> Iterator[Point]:
    """These are scored here, so that the leaderboard does not gain a column for each threshold."""
    by_seed = [entrant.scores] if isinstance(entrant, Citation) else _scored_again(entrant, subject.spec.metrics)
    for name in subject.spec.metrics:
        metric, _, threshold = name.rpartition("_")
        yield metric, int(threshold), [scores.get(name, math.nan) for scores in by_seed]


def _scored_again(model: ModelResult, metrics: tuple[str, ...]) -> list[Scores]:
    scorer = replace(model.scorer, further=metrics)
    return [scorer.dataset_scores(scorer.count(split.overlay) for split in seed.splits) for seed in model.seeds]


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> Sequence[Record]:
    spec, lines = subject.spec, _lines(subject, distinct(records, "model"))
    charts = []
    for dataset in subject.datasets:
        for metric in distinct(records, "metric"):
            own = sorted(of_dataset(records, dataset, metric=metric), key=lambda record: record["x"])
            points = {line: [record for record in own if record["model"] in rows] for line, rows in lines.items()}
            if series := [_series(subject, *line, lines[line], found) for line, found in points.items() if found]:
                title = DETECTION[metric][0] if spec.x == IOU else dataset.scorer.title(metric)
                charts.append(LineChart(dataset.title, title, series))
    tags = [
        own.tags.get(spec.x_tag) for row in distinct(records, "model") for own in subject.rows[row].entrants.values()
    ]
    units = {found[1] for tag in tags if (found := number_in(tag or ""))} or {""}
    x_title = spec.x_title or {EPOCH: "Epoch", IOU: "IoU threshold (%)"}.get(spec.x, spec.x)
    draw_line_charts(canvas, charts, x_title, units, is_log=spec.log)
    if "deviations" not in spec.hide and any(not math.isnan(record["sd"]) for record in records):
        canvas.notes.append(_seeds_note(subject, records))
    return records


def _seeds_note(subject: Subject, records: Sequence[Record]) -> str:
    """It names the rows with one seed, whose points would look like those of seeds that agree."""
    seeds: dict[str, dict[str, int]] = defaultdict(dict)
    for record in records:
        if isinstance(model := subject.rows[record["model"]].entrants[record["dataset"]], ModelResult):
            seeds[model.name][record["dataset"]] = len(model.seeds)
    single = []
    for row, own in seeds.items():
        if titles := [dataset.title for dataset in subject.datasets if own.get(dataset.name) == 1]:
            single.append(subject.plain_title(row) + (f" on {in_prose(titles)}" if len(titles) < len(own) else ""))
    several = {count for own in seeds.values() for count in own.values()} - {1}
    note = f"Mean {PLUS_MINUS} standard deviation over {seed_range(several)}."
    return f"{note} One seed only: {'; '.join(single)}." if single else note


def _lines(subject: Subject, rows: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """The rows that are joined, by the name whose look they have, and their title."""
    looks: dict[tuple[str, str], str] = {}
    lines: dict[tuple[str, str], list[str]] = {}
    for row in (row for name, row in subject.rows.items() if name in rows):
        entry, title, is_whole_entry = _line_of(subject, row)
        look = looks.setdefault((entry, title), entry if is_whole_entry else row.name)
        lines.setdefault((look, title), []).append(row.name)
    # A sweep's only row is drawn as that row is elsewhere.
    return {(own[0], subject.plain_title(own[0])) if len(own) == 1 else line: own for line, own in lines.items()}


def _line_of(subject: Subject, row: PaperRow) -> tuple[str, str, bool]:
    """Its entry, its line's title, and whether that line is all of the entry.

    A sweep over several placeholders has a line for each value of those that `x` does not follow.
    """
    x = subject.spec.x_tag
    if not (x and row.models and (entry := row.models[0].varied_from)):
        return row.name, subject.plain_title(row.name), True
    title, placeholders = subject.style.varied[entry]
    fixed = [name for name in placeholders if name != x] if x in placeholders else placeholders[:-1]
    return entry, ", ".join([title, *(f"{name} {row.models[0].tags[name]}" for name in fixed)]), not fixed


def _series(subject: Subject, look: str, title: str, rows: Sequence[str], records: Sequence[Record]) -> Series:
    """Where a line's rows differ in their marks, the points have them too."""
    marks = [subject.marks([record["model"]]) for record in records]
    return Series(
        title=title + subject.marks(rows),
        look=subject.look(look),
        place=list(subject.rows).index(rows[0]),
        xs=[record["x"] for record in records],
        ys=[record["value"] for record in records],
        deviations=[0 if "deviations" in subject.spec.hide or math.isnan(own["sd"]) else own["sd"] for own in records],
        marks=marks if any(own != subject.marks(rows) for own in marks) else (),
    )
