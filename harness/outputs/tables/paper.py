"""Tables for a paper: datasets side by side, with the rows, groups and columns that the author asked for."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.analysis.significance import Comparison
from harness.config.table_spec import TableSpec
from harness.config.venues import CVPR, Page
from harness.outputs.table import NO_VALUE, TICK, Cell, Column, Group, Line, Table, emphasised, fixed, score_cell
from harness.outputs.tables.leaderboard import APART, verdict_marks
from harness.outputs.tables.paper_marks import marks_of
from harness.outputs.tables.paper_notes import notes_below
from harness.outputs.tables.paper_rows import AVERAGE, PaperRow, TableRows, ranked_rows
from harness.outputs.tables.signatures import paper_signature
from harness.results.tree import DatasetResult
from harness.wording import in_prose

_SWITCHES = {"true": TICK, "yes": TICK, "on": TICK, "false": "", "no": "", "off": ""}


@dataclass(frozen=True)
class Style:
    """What a benchmark's tables share."""

    decimals: int
    bibkeys: Mapping[str, str] = field(default_factory=dict)
    comparisons: Sequence[Comparison] = ()  # those of --baseline
    page: Page = CVPR
    metrics: tuple[str, ...] = ()  # of a table that names none


def whole_leaderboard(results: Sequence[DatasetResult], note: str, comparisons: Sequence[Comparison]) -> TableRows:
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
    emphasis = "The best is in bold, and the second underlined." if len(cited) + sum(is_ranked) > 1 else ""
    spec = TableSpec(caption=f"{note} Means over splits. {emphasis}".strip(), label="tab:leaderboard", width="page")
    return TableRows(spec, datasets, groups, ranks_within_groups=False, comparisons=comparisons)


def paper_table(name: str, shown: TableRows, style: Style) -> Table:
    spec, datasets = shown.spec, shown.datasets
    style = replace(style, decimals=style.decimals if spec.decimals is None else spec.decimals)
    lines = _lines(shown, style)
    groups = [
        Group([lines[key] for row in rows for split in shown.splits if (key := (id(row), split)) in lines], title)
        for title, rows in shown.groups.items()
    ]
    titles = in_prose([dataset.title for dataset in datasets])
    return Table(
        title=name,
        columns=[*_front_columns(shown), *_score_columns(shown)],
        groups=groups,
        notes=notes_below(shown, list(lines.values())),
        signature="" if "signature" in spec.hide else paper_signature(datasets),
        caption=spec.caption or f"Results on {titles}{', by split' if spec.by == 'split' else ''}.",
        latex_caption=spec.latex_caption,
        label=spec.label,
    )


def rows_that_look_alike(shown: TableRows) -> list[str]:
    """Those that a reader cannot tell apart, because names are hidden and their tags are the same."""
    if "names" not in shown.spec.hide:
        return []
    tags = [_tag_cells(tag, shown) for tag in shown.spec.tags]
    looks = {
        row.name: (title, *(own[id(row)].text for own in tags)) for title, rows in shown.groups.items() for row in rows
    }
    uses = Counter(looks.values())
    return [name for name, look in looks.items() if uses[look] > 1]


def _front_columns(shown: TableRows) -> list[Column]:
    spec = shown.spec
    is_sweep = all(row.models and row.models[0].varied_from for row in shown.rows)
    columns = [] if "names" in spec.hide else [Column("Variant" if is_sweep else "Method", align="left")]
    columns += [Column(tag.capitalize() if _is_word(tag) else tag) for tag in spec.tags]
    if spec.by == "split":
        columns.append(Column("Split"))
    if spec.heading and columns:
        columns[0] = columns[0]._replace(title=spec.heading)
    return columns


def _score_columns(shown: TableRows) -> list[Column]:
    thresholds = {name: found[1] for name in shown.metrics if (found := re.fullmatch(r"f1_(\d+)", name))}
    places = [index for index, name in enumerate(shown.metrics) if name in thresholds]
    # As the field writes it, which makes room for more datasets.
    is_shared = len(shown.datasets) > 1 and len(places) > 1 and places[-1] - places[0] == len(places) - 1
    shared = f"F1@{{{','.join(thresholds.values())}}}" if is_shared else ""
    columns = []
    for dataset in shown.datasets:
        for name in shown.metrics:
            columns.append(Column(dataset.scorer.title(name), dataset.title, shared if name in thresholds else ""))
        if shown.spec.average:
            columns.append(Column("Avg", dataset.title))
    return columns


def _is_word(tag: str) -> bool:
    return re.fullmatch("[a-z]{3,}( [a-z]+)*", tag) is not None


def _lines(shown: TableRows, style: Style) -> dict[tuple[int, str | None], Line]:
    """Each row's line for each split, by the row's identity: a model and a published method may share a name."""
    tags = [_tag_cells(tag, shown) for tag in shown.spec.tags]
    lines: dict[tuple[int, str | None], Line] = {}
    for row in shown.rows:
        front = [] if "names" in shown.spec.hide else [row_name(row, style)]
        front += [column[id(row)] for column in tags]
        lines |= {(id(row), split): line for split, line in _lines_of(row, front, shown, style.decimals).items()}
    for rivals in shown.groups.values() if shown.ranks_within_groups else [shown.rows]:
        for split in shown.splits:
            keys = [(id(row), split) for row in rivals if (id(row), split) in lines]
            ranked = emphasised([lines[key] for key in keys])
            if shown.spec.by == "split" and len(ranked) == 2:  # every other line would be underlined
                ranked = [replace(line, cells=[_not_second(cell) for cell in line.cells]) for line in ranked]
            lines |= zip(keys, ranked, strict=True)
    return lines


def _lines_of(row: PaperRow, front: list[Cell], shown: TableRows, decimals: int) -> dict[str | None, Line]:
    """By split. `front` holds the row's name and tags, which only its first line shows."""
    spec, lines = shown.spec, {}
    splits = [split for split in shown.splits if split is None or any(split in own.split_names for own in row.models)]
    marked = splits[0] if front else None  # without a name or a tag, the marks go on the mean
    for split in splits:
        is_first = split == splits[0]
        cells = [cell if is_first else Cell("") for cell in front]
        if spec.by == "split":
            cells.append(Cell("Mean" if split is None else split))
        cells += [cell for dataset in shown.datasets for cell in _scores(row, dataset, split, shown, decimals)]
        if split == marked:
            cells[0] = replace(cells[0], marks=(*cells[0].marks, *marks_of(row, shown.datasets, spec.hide)))
        is_total = split is None and not is_first
        lines[split] = Line(cells, is_total, is_shaded=row.name in spec.highlight, continues_row=not is_first)
    return lines


def _not_second(cell: Cell) -> Cell:
    return replace(cell, emphasis="") if cell.emphasis == "second" else cell


def row_name(row: PaperRow, style: Style) -> Cell:
    title, latex = (row.models[0].title, row.models[0].latex) if row.models else (row.name, "")
    return Cell(title, latex=latex, bibkey=style.bibkeys.get(row.name, ""))


def _tag_cells(tag: str, shown: TableRows) -> dict[int, Cell]:
    """Where a row's tag differs by dataset, the usual value is followed by the others."""
    titles = {dataset.name: dataset.title for dataset in shown.datasets}
    given = {id(row): {name: own.tags.get(tag) or "" for name, own in row.entrants.items()} for row in shown.rows}
    are_switches = all(value.lower() in _SWITCHES for own in given.values() for value in own.values() if value)

    def printed(value: str) -> str:
        is_switch = are_switches or value.lower() in ("true", "false")
        return _SWITCHES.get(value.lower(), "") if is_switch else value or NO_VALUE

    cells = {}
    for key, values in given.items():
        texts = {titles[name]: printed(value) for name, value in values.items()}
        ((usual, _),) = Counter(texts.values()).most_common(1)
        others = "; ".join(f"{title}: {text or 'no'}" for title, text in texts.items() if text != usual)
        cells[key] = Cell(f"{usual} ({others})".strip() if others else usual)
    return cells


def _scores(row: PaperRow, dataset: DatasetResult, split: str | None, shown: TableRows, decimals: int) -> list[Cell]:
    scores, hide = shown.scores(row, dataset, split), shown.spec.hide
    if scores is None:
        names = [*shown.metrics, AVERAGE] if shown.spec.average else shown.metrics
        return [score_cell(math.nan, decimals) for _ in names]
    entrant = row.entrants[dataset.name]
    is_whole_split = split is not None and not all(model.complete for model in row.models if model is entrant)
    is_apart = not dataset.is_ranked(entrant) and not is_whole_split
    deviations = {} if "deviations" in hide else scores.spreads or scores.deviations
    cells = []
    for name, score in scores.values.items():
        gain, deviation = scores.gains.get(name, math.nan), deviations.get(name, math.nan)
        cells.append(
            replace(
                score_cell(score, decimals),
                deviation="" if math.isnan(deviation) else fixed(deviation, decimals),
                gain="" if math.isnan(gain) else fixed(gain, decimals, signed=True),
                emphasis="apart" if is_apart else "",
                marks=() if "significance" in hide else verdict_marks(scores.tests.get(name)),
            )
        )
    return cells
