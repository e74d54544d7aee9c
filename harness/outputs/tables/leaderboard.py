"""Each dataset's leaderboard, and its scores by split."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison, PairedTest
from harness.outputs.table import (
    BETTER,
    WORSE,
    Cell,
    Footnotes,
    Group,
    Line,
    Note,
    Table,
    columns,
    emphasised,
    fixed,
    score_cell,
)
from harness.outputs.tables import notes
from harness.outputs.tables.signatures import terminal_signature
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant
from harness.wording import counted

APART = "Not ranked: splits are missing"
OTHER_VIEWS = "Not ranked: other views"
_MOST_SOURCES = 3  # cited rows whose sources a terminal shows
_SOURCES_ELSEWHERE = Note("", "Cited rows were not scored here. Their sources and remarks are in leaderboard.md.")


def leaderboard_tables(
    datasets: Sequence[DatasetResult], decimals: int, comparisons: Sequence[Comparison] = (), *, brief: bool = False
) -> list[Table]:
    """`brief` is for a terminal, where the sources of many cited rows would bury the table."""
    by_dataset = {each.dataset.name: each for each in comparisons}
    shown = [dataset for dataset in datasets if dataset.has_rows]
    return [
        _leaderboard(
            each, by_dataset.get(each.name), decimals, with_sources=not brief or len(each.cited) <= _MOST_SOURCES
        )
        for each in shown
    ]


def verdict_marks(test: PairedTest | None) -> tuple[str, ...]:
    return (BETTER if test.difference > 0 else WORSE,) if test and test.significant else ()


def _leaderboard(dataset: DatasetResult, comparison: Comparison | None, decimals: int, *, with_sources: bool) -> Table:
    tests = {model.name: own for model, own in comparison.rivals} if comparison else {}
    footnotes = Footnotes()

    def line(entrant: Entrant) -> Line:
        if isinstance(entrant, Citation):
            name = notes.cited_cell(dataset, entrant, footnotes, with_source=with_sources)
            return Line([name, *_scores(dataset, entrant, {}, decimals)])
        adjusted = notes.model_adjustments(entrant)
        more = [adjusted and f"Adjusted: {adjusted}.", notes.seeds(entrant), notes.selection(entrant, decimals)]
        name = notes.name_cell(dataset, entrant, footnotes, more=more)
        return Line([name, *_scores(dataset, entrant, tests.get(entrant.name, {}), decimals)])

    def lines(entrants: Iterable[Entrant]) -> list[Line]:
        return [line(entrant) for entrant in entrants]

    ranked = [entrant for _, entrant in dataset.standings() if dataset.is_ranked(entrant)]
    groups = [
        Group(emphasised(lines(ranked))),
        Group(lines(each for each in dataset.models if each.complete and not dataset.is_ranked(each)), OTHER_VIEWS),
        Group(lines(each for each in dataset.models if not each.complete), APART),
    ]
    remarks = footnotes.take()
    if comparison:
        method = "paired randomisation, Holm-corrected p < 0.05"
        text = f"Better or worse than {comparison.baseline.title} ({method}). {notes.OVER_VIDEOS}"
        remarks.append(Note(BETTER + WORSE, text))
    remarks += notes.score_notes([dataset])
    remarks += notes.citation_remarks(dataset.cited) if with_sources else [_SOURCES_ELSEWHERE]
    if text := notes.truth_adjustments(dataset):
        remarks.append(Note("", text))
    return Table(
        title=dataset.title,
        subtitle=f"{_extent(dataset)}, protocol {dataset.scorer.protocol.name}",
        columns=columns("Model", *map(dataset.scorer.title, dataset.scorer.metrics)),
        groups=groups,
        notes=remarks,
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _extent(dataset: DatasetResult) -> str:
    """The splits and videos that were scored."""
    scored = {split for model in dataset.models for split in model.split_names}
    splits = counted(len(dataset.splits), "split")
    if scored and len(scored) < len(dataset.splits):
        return f"{len(scored)} of {splits}, {counted(sum(dataset.splits[split] for split in scored), 'video')}"
    is_mean = len(dataset.splits) > 1 and any(dataset.is_ranked(entrant) for _, entrant in dataset.standings())
    return f"{f'mean of {splits}' if is_mean else splits}, {counted(dataset.size.videos, 'video')}"


def _scores(dataset: DatasetResult, entrant: Entrant, tests: dict[str, PairedTest], decimals: int) -> list[Cell]:
    cells = {name: score_cell(score, decimals) for name, score in dataset.scores_of(entrant).items()}
    for name, deviation in notes.plus_minus(entrant).items():
        cells[name] = replace(cells[name], deviation="" if math.isnan(deviation) else fixed(deviation, decimals))
    return [replace(cell, marks=verdict_marks(tests.get(name))) for name, cell in cells.items()]


def split_tables(datasets: Sequence[DatasetResult], decimals: int) -> list[Table]:
    tables = []
    for dataset in (dataset for dataset in datasets if dataset.models):
        footnotes, keys = Footnotes(), ["Split"]
        if any(model.has_seeds for model in dataset.models):
            keys.append("Seed")
        if any(model.has_epochs for model in dataset.models):
            keys.append("Epoch")
        lines = []
        for model in dataset.models:
            for seed in model.seeds:
                for split in seed.splits:
                    own = {"Split": split.name, "Seed": seed.name, "Epoch": split.epoch}
                    texts = [Cell("" if own[key] is None else str(own[key])) for key in keys]
                    scores = [score_cell(score, decimals) for score in model.scorer.split_scores(split.counts).values()]
                    lines.append(Line([notes.name_cell(dataset, model, footnotes), *texts, *scores]))
        titles = columns("Model", *keys, *map(dataset.scorer.title, dataset.scorer.metrics))
        tables.append(Table(dataset.title, titles, [Group(lines)], notes=footnotes.take(), signature=dataset.signature))
    return tables
