"""Tables for a paper: datasets side by side, with the rows, groups and columns that the author asked for."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.analysis.significance import Comparison
from harness.outputs.table import NO_VALUE, TICK, Cell, Column, Group, Line, Table, emphasised, fixed, score_cell
from harness.outputs.tables.leaderboard import APART, verdict_marks
from harness.outputs.tables.paper_marks import marks_of, notes_of, short_signature
from harness.outputs.tables.paper_rows import AVERAGE, PaperRow, Selection, ranked_rows
from harness.problems import in_prose
from harness.results.tree import DatasetResult
from harness.table_spec import TableSpec

_SWITCHES = {"true": TICK, "yes": TICK, "on": TICK, "false": "", "no": "", "off": ""}


@dataclass(frozen=True)
class Style:
    """What a benchmark's tables share."""

    decimals: int
    bibkeys: Mapping[str, str] = field(default_factory=dict)
    comparisons: Sequence[Comparison] = ()


def whole_leaderboard(results: Sequence[DatasetResult], note: str) -> Selection:
    datasets = [dataset for dataset in results if dataset.has_rows]
    scored, cited = ranked_rows(datasets)
    is_ranked = [
        any(own.is_ranked(row.entrants[own.name]) for own in datasets if own.name in row.entrants) for row in scored
    ]
    groups = {
        "As published": cited,
        "Scored here" if cited else "": [row for row, has_rank in zip(scored, is_ranked, strict=True) if has_rank],
        APART: [row for row, has_rank in zip(scored, is_ranked, strict=True) if not has_rank],
    }
    if any(model.complete for row in groups[APART] for model in row.models):
        groups["Not ranked"] = groups.pop(APART)
    caption = f"{note} Means over splits. The best is in bold, and the second underlined.".strip()
    spec = TableSpec(caption=caption, label="tab:leaderboard", width="page")
    return Selection(spec, datasets, groups, ranks_within_groups=False)


def paper_table(name: str, selection: Selection, style: Style) -> Table:
    spec, datasets = selection.spec, selection.datasets
    style = replace(style, decimals=style.decimals if spec.decimals is None else spec.decimals)
    lines = _lines(selection, style)
    groups = []
    for title, rows in selection.groups.items():
        by_row = [[lines[key] for split in selection.splits if (key := (id(row), split)) in lines] for row in rows]
        if spec.by == "split":
            groups += [Group(own, title if index == 0 else "") for index, own in enumerate(by_row)]
        else:
            groups.append(Group([line for own in by_row for line in own], title))
    titles = in_prose([dataset.title for dataset in datasets])
    return Table(
        title=name,
        columns=_columns(selection),
        groups=groups,
        notes=notes_of(selection, list(lines.values()), style.comparisons),
        signature=short_signature(datasets),
        caption=spec.caption or f"Results on {titles}{', by split' if spec.by == 'split' else ''}.",
        latex_caption=spec.latex_caption,
        label=spec.label,
    )


def _columns(selection: Selection) -> list[Column]:
    spec = selection.spec
    columns = [
        Column("Method", align="left"),
        *(Column(tag.capitalize() if _is_word(tag) else tag) for tag in spec.tags),
    ]
    if spec.by == "split":
        columns.append(Column("Split"))
    thresholds = [name.removeprefix("f1_") for name in selection.metrics if name.startswith("f1_")]
    places = [index for index, name in enumerate(selection.metrics) if name.startswith("f1_")]
    # As the field writes it, which makes room for more datasets.
    is_shared = len(selection.datasets) > 1 and len(places) > 1 and places[-1] - places[0] == len(places) - 1
    shared = f"F1@{{{','.join(thresholds)}}}" if is_shared else ""
    for dataset in selection.datasets:
        for name in selection.metrics:
            columns.append(Column(dataset.scorer.title(name), dataset.title, shared if name.startswith("f1_") else ""))
        if spec.average:
            columns.append(Column("Avg", dataset.title))
    return columns


def _is_word(tag: str) -> bool:
    return re.fullmatch("[a-z]{3,}( [a-z]+)*", tag) is not None


def _lines(selection: Selection, style: Style) -> dict[tuple[int, str | None], Line]:
    """Each row's line for each split, by the row's identity: a model and a published method may share a name."""
    rivalries = list(selection.groups.values()) if selection.ranks_within_groups else [selection.rows]
    tags = [_tag_cells(tag, selection) for tag in selection.spec.tags]
    lines: dict[tuple[int, str | None], Line] = {}
    named = set()
    for rivals in rivalries:
        for split in selection.splits:
            rows = [row for row in rivals if split is None or any(split in each.split_names for each in row.models)]
            own = []
            for row in rows:
                front = [row_name(row, style, marks_of(row, selection.datasets)), *(cells[id(row)] for cells in tags)]
                if id(row) in named:
                    front = [Cell("") for _ in front]
                named.add(id(row))
                if selection.spec.by == "split":
                    front.append(Cell("Mean" if split is None else split))
                scores = [cell for each in selection.datasets for cell in _scores(row, each, split, selection, style)]
                is_total = selection.spec.by == "split" and split is None and bool(row.models)
                own.append(Line([*front, *scores], is_total=is_total, is_shaded=row.name in selection.spec.highlight))
            # In a group of its own, a row has nothing to be better than.
            ranked = emphasised(own, fewest=2 if selection.ranks_within_groups else 1)
            if selection.spec.by == "split" and len(own) == 2:  # every other line would be underlined
                ranked = [replace(line, cells=[_not_second(cell) for cell in line.cells]) for line in ranked]
            lines |= {(id(row), split): line for row, line in zip(rows, ranked, strict=True)}
    return lines


def _not_second(cell: Cell) -> Cell:
    return replace(cell, emphasis="") if cell.emphasis == "second" else cell


def row_name(row: PaperRow, style: Style, marks: tuple[str, ...] = ()) -> Cell:
    title, latex = (row.models[0].title, row.models[0].latex) if row.models else (row.name, "")
    return Cell(title, latex=latex, bibkey=style.bibkeys.get(row.name, ""), marks=marks)


def _tag_cells(tag: str, selection: Selection) -> dict[int, Cell]:
    """Where a row's tag differs by dataset, the usual value is followed by the others."""
    titles = {dataset.name: dataset.title for dataset in selection.datasets}
    given = {id(row): {name: own.tags.get(tag) or "" for name, own in row.entrants.items()} for row in selection.rows}
    are_switches = all(value.lower() in _SWITCHES for own in given.values() for value in own.values() if value)

    def shown(value: str) -> str:
        is_switch = are_switches or value.lower() in ("true", "false")
        return _SWITCHES.get(value.lower(), "") if is_switch else value or NO_VALUE

    cells = {}
    for key, values in given.items():
        texts = {titles[name]: shown(value) for name, value in values.items()}
        ((usual, _),) = Counter(texts.values()).most_common(1)
        others = "; ".join(f"{title}: {text or 'no'}" for title, text in texts.items() if text != usual)
        cells[key] = Cell(f"{usual} ({others})".strip() if others else usual)
    return cells


def _scores(row: PaperRow, dataset: DatasetResult, split: str | None, selection: Selection, style: Style) -> list[Cell]:
    figures, decimals = selection.figures(row, dataset, split), style.decimals
    if figures is None:
        names = [*selection.metrics, AVERAGE] if selection.spec.average else selection.metrics
        return [score_cell(math.nan, decimals) for _ in names]
    entrant = row.entrants[dataset.name]
    tests = {}
    if split is None:
        tests = next((own for each in style.comparisons for model, own in each.rivals if model is entrant), {})
    is_whole_split = split is not None and not all(model.complete for model in row.models if model is entrant)
    is_apart = not dataset.is_ranked(entrant) and not is_whole_split
    cells = []
    for name, score in figures.scores.items():
        gain, deviation = figures.gains.get(name, math.nan), (figures.spreads or figures.deviations).get(name, math.nan)
        cells.append(
            replace(
                score_cell(score, decimals),
                deviation="" if math.isnan(deviation) else fixed(deviation, decimals),
                gain="" if math.isnan(gain) else fixed(gain, decimals, signed=True),
                emphasis="apart" if is_apart else "",
                marks=verdict_marks(tests.get(name)),
            )
        )
    return cells
