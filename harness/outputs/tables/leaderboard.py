"""Each dataset's leaderboard, its scores by split, and the distance from published rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.analysis.significance import Comparison, PairedTest
from harness.outputs.table import (
    BETTER,
    NO_VALUE,
    WORSE,
    Cell,
    Column,
    Footnotes,
    Group,
    Line,
    Note,
    Table,
    columns,
    emphasised,
    fixed,
    in_order,
    score_cell,
)
from harness.outputs.tables import notes
from harness.problems import counted
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant
from harness.scoring.scorer import Scores, minus

APART = "Not ranked: splits are missing"
_ABREAST = 15  # scores side by side; further datasets go below


@dataclass(frozen=True)
class Leaderboard:
    """One dataset's lines, each under its model's or cited method's name."""

    table: Table
    cited: dict[str, Line]
    scored: dict[str, Line]
    apart: dict[str, Line]


def leaderboards(
    datasets: Sequence[DatasetResult], decimals: int, comparisons: Sequence[Comparison] = ()
) -> list[Leaderboard]:
    footnotes, by_dataset = Footnotes(), {each.dataset.name: each for each in comparisons}
    shown = [dataset for dataset in datasets if dataset.models or dataset.cited]
    return [_leaderboard(dataset, by_dataset.get(dataset.name), footnotes, decimals) for dataset in shown]


def leaderboard_tables(
    datasets: Sequence[DatasetResult], decimals: int, comparisons: Sequence[Comparison] = ()
) -> list[Table]:
    return [board.table for board in leaderboards(datasets, decimals, comparisons)]


def verdict_marks(test: PairedTest | None) -> tuple[str, ...]:
    return (BETTER if test.difference > 0 else WORSE,) if test and test.significant else ()


def _leaderboard(
    dataset: DatasetResult, comparison: Comparison | None, footnotes: Footnotes, decimals: int
) -> Leaderboard:
    tests = {model.name: own for model, own in comparison.rivals} if comparison else {}
    ranked = [each for _, each in dataset.standings() if isinstance(each, Citation) or each.complete]
    lines = emphasised([_line(dataset, entrant, tests, footnotes, decimals) for entrant in ranked])
    apart = {
        model.name: _line(dataset, model, tests, footnotes, decimals) for model in dataset.models if not model.complete
    }
    remarks = footnotes.take() + notes.truth_note(dataset)
    if comparison:
        method = "paired randomisation, Holm-corrected p < 0.05"
        text = f"Better or worse than {comparison.baseline.title} ({method}). {notes.OVER_VIDEOS}"
        remarks.append(Note(BETTER + WORSE, text))
    splits = counted(len(dataset.splits), "split")
    if lines and len(dataset.splits) > 1:
        splits = f"mean of {splits}"
    table = Table(
        title=dataset.title,
        subtitle=f"{splits}, {counted(dataset.size.videos, 'video')}, protocol {dataset.scorer.protocol.name}",
        columns=columns("Model", *map(dataset.scorer.title, dataset.scorer.metrics)),
        groups=[Group(lines), Group(list(apart.values()), APART)],
        notes=remarks,
        signature=dataset.signature,
    )
    pairs = list(zip(ranked, lines, strict=True))
    cited = {each.method: line for each, line in pairs if isinstance(each, Citation)}
    return Leaderboard(table, cited, {each.name: line for each, line in pairs if not isinstance(each, Citation)}, apart)


def _line(
    dataset: DatasetResult,
    entrant: Entrant,
    tests: dict[str, dict[str, PairedTest]],
    footnotes: Footnotes,
    decimals: int,
) -> Line:
    cells = {name: score_cell(score, decimals) for name, score in dataset.scores_of(entrant).items()}
    if isinstance(entrant, Citation):
        return Line([notes.cited_cell(dataset, entrant, footnotes), *cells.values()])
    for name, deviation in entrant.deviations.items():
        cells[name] = replace(cells[name], deviation=fixed(deviation, decimals))
    for name, test in tests.get(entrant.name, {}).items():
        cells[name] = replace(cells[name], marks=verdict_marks(test))
    name_cell = notes.name_cell(dataset, entrant, footnotes, notes.model_notes(dataset, entrant, decimals))
    return Line([name_cell, *cells.values()])


def side_by_side(boards: Sequence[Leaderboard], note: str) -> Table:
    """As papers set them: a column group for each dataset."""
    abreast = max(1, _ABREAST // (len(boards[0].table.columns) - 1))
    first, *below = [_panel(boards[start : start + abreast]) for start in range(0, len(boards), abreast)]
    remarks = in_order(remark for board in boards for remark in board.table.notes)
    return replace(
        first,
        below=below,
        caption=f"{note} Means over splits. The best is in bold, and the second underlined.".strip(),
        label="tab:leaderboard",
        notes=[*remarks, *(Note("", f"{board.table.title}: {board.table.signature}") for board in boards)],
    )


def _panel(boards: Sequence[Leaderboard]) -> Table:
    name_column, *scores = boards[0].table.columns

    def group(blocks: Sequence[dict[str, Line]], title: str = "") -> Group:
        lines = []
        for key in dict.fromkeys(key for block in blocks for key in block):
            names = [block[key].cells[0] for block in blocks if key in block]
            marks = in_order(Note(mark, "") for name in names for mark in name.marks)
            cells = [Cell(names[0].text, marks=tuple(mark for mark, _ in marks))]
            for block in blocks:
                cells += block[key].cells[1:] if key in block else [Cell(NO_VALUE) for _ in scores]
            lines.append(Line(cells))
        return Group(lines, title)

    groups = [group([board.cited for board in boards]), group([board.scored for board in boards])]
    grouped = [Column(score.title, board.table.title) for board in boards for score in scores]
    return Table("Leaderboard", [name_column, *grouped], [*groups, group([board.apart for board in boards], APART)])


def split_tables(datasets: Sequence[DatasetResult], decimals: int) -> list[Table]:
    footnotes, tables = Footnotes(), []
    for dataset in (dataset for dataset in datasets if dataset.models):
        keys = ["Split"]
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


def reproduction_tables(datasets: Sequence[DatasetResult], decimals: int) -> list[Table]:
    tables = []
    for dataset, model in ((each, model) for each in datasets for model in each.models):
        if (published := model.reproduces) is None:
            continue
        footnotes, headline = Footnotes(), model.scorer.protocol.scores
        theirs = dataset.scores_of(published)
        rows: list[tuple[Cell, Scores, bool]] = [
            (Cell(f"{published.method}, published"), theirs, False),
            (notes.name_cell(dataset, model, footnotes), model.scores, False),
        ]
        findings = notes.citation_notes(dataset, published)
        if model.complete:
            rows.append((Cell("Difference"), minus(model.scores, theirs), True))
        else:
            findings.append("No difference is given: the published row is a mean over all splits, and this one is not.")
        if published.chosen_on_test and model.select != published.code_selection:
            findings.append(
                f"These predictions may not be from that epoch. With {{epoch}} in the path, "
                f"select: {published.code_selection} chooses it."
            )
        lines = [
            Line([first, *(score_cell(scores[name], decimals, signed=signed) for name in headline)])
            for first, scores, signed in rows
        ]
        tables.append(
            Table(
                title=f"{dataset.title}: against the published {published.method}",
                columns=columns("Row", *map(model.scorer.title, headline)),
                groups=[Group(lines)],
                findings=findings,
                notes=footnotes.take(),
                signature=dataset.signature,
            )
        )
    return tables
