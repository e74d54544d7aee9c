"""Tables for a paper: their unrounded numbers, and then the rows, columns and notes that the author asked for."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from harness.analysis.significance import Comparison, Tests, compare_groups
from harness.config.table_spec import Reference, TableSpec
from harness.errors import Log
from harness.outputs.table import (
    BETTER,
    NO_VALUE,
    PLUS_MINUS,
    TICK,
    WORSE,
    Cell,
    Column,
    Group,
    Line,
    Note,
    Table,
    emphasised,
    fixed,
    score_cell,
)
from harness.outputs.tables.row_cells import describe_family_spread, describe_high_f1, plain_notes, row_score_cell
from harness.results.benchmark_result import Columns, spread_columns
from harness.results.caveats import Caveat, explain_marks, marks
from harness.results.rows import AVERAGE, Method, Row, Selection, caveats_of, seed_range
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import Scores
from harness.version import __version__
from harness.wording import in_prose

_SWITCHES = {"true": TICK, "yes": TICK, "on": TICK, "false": "", "no": "", "off": ""}
_Lines = dict[Method, dict[str | None, Line]]  # by split; None is the mean


class LineScores(NamedTuple):
    """One method on one dataset: on one split, or as the mean of all."""

    row: Row
    gains: Scores
    tests: Tests


@dataclass(frozen=True)
class PaperScores:
    spec: TableSpec
    shown: Selection
    comparisons: Sequence[Comparison] = ()

    @property
    def averaged(self) -> tuple[str, ...]:
        """The metrics of Avg. The benchmark's further `metrics` never move it."""
        return self.spec.metrics or self.shown.datasets[0].scorer.protocol.scores

    @property
    def metrics(self) -> tuple[str, ...]:
        """Each dataset's columns."""
        return (*self.shown.metrics, AVERAGE) if self.spec.average else self.shown.metrics

    @cached_property
    def splits(self) -> list[str | None]:
        """A method's lines. None stands for the mean."""
        names = dict.fromkeys(split for dataset in self.shown.datasets for split in dataset.splits)
        return [*names, None] if self.spec.by == "split" else [None]

    @cached_property
    def gain_bases(self) -> dict[Method, Method]:
        """For each method that shows gains, the one over which it gains."""
        return _set_against(self.spec.difference_from, self.spec, self.shown)

    def line(self, method: Method, dataset: DatasetResult, split: str | None) -> LineScores | None:
        row = self._row(method, dataset, split)
        if row is None:
            return None
        base = self._row(self.gain_bases[method], dataset, split) if method in self.gain_bases else None
        tests = self._tests.get((dataset.name, method.name), {}) if row.model and split is None else {}
        return LineScores(row, row.gains_over(base) if base else {}, tests)

    def _row(self, method: Method, dataset: DatasetResult, split: str | None) -> Row | None:
        row = method.rows.get(dataset.name)
        if row and split is not None:
            row = row.on_split(split)
        return row.with_average(self.averaged) if row and self.spec.average else row

    @cached_property
    def _tests(self) -> dict[tuple[str, str], Tests]:
        return {(dataset.name, model.name): tests for dataset, _, rivals in self.comparisons for model, tests in rivals}

    def with_tests(self, of_the_run: Sequence[Comparison], log: Log) -> "PaperScores":
        """Test against the table's own `baseline`, or else take the run's tests, if the table has their baseline."""
        if not self.spec.baseline:
            scored = {(row.dataset.name, row.name) for row in self.shown.rows if row.model}
            kept = [tested for tested in of_the_run if (tested.dataset.name, tested.baseline.name) in scored]
            return replace(self, comparisons=kept)
        baselines = _set_against(self.spec.baseline, self.spec, self.shown)
        comparisons = [
            comparison
            for dataset in self.shown.datasets
            for comparison in compare_groups(dataset, _groups_on(dataset, baselines, log), log)
        ]
        if not comparisons:
            log.warn("", "it has no scored row to test against its baseline.")
        return replace(self, comparisons=comparisons)

    def columns(self) -> Columns:
        """Give a record for each dataset and line. A table that lists no `metrics` gets every score of the run."""
        records = [
            self._record(line, split) | {"group": title}
            for dataset in self.shown.datasets
            for title, methods in self.shown.groups.items()
            for method in methods
            for split in self.splits
            if (line := self.line(method, dataset, split))
        ]
        return Columns.of(records, ["dataset", "model"])

    def _record(self, line: LineScores, split: str | None) -> dict[str, object]:
        row = line.row
        record: dict[str, object] = {"dataset": row.dataset.name, "model": row.name}
        if self.spec.by == "split":
            record["split"] = "mean" if split is None else split
        record |= _numbers(line, self.metrics if self.spec.metrics else list(row.scores))
        record |= _origin(row)
        taken = {"split", "group", *record}
        return record | {f"tag_{tag}" if tag in taken else tag: row.tags.get(tag) for tag in self.spec.tags}


def _set_against(reference: Reference | None, spec: TableSpec, shown: Selection) -> dict[Method, Method]:
    """Pair each other method with the one that is named, or with the nearest above it of those that are listed."""
    by_name = shown.by_name
    if not isinstance(reference, tuple):
        base = by_name.get(reference or "")
        return {method: base for method in shown.methods if method is not base} if base else {}
    pairs, base = {}, None
    # By the names in `rows`: where a listed row has no score, those below it must not fall to an earlier one.
    for name in spec.row_names:
        if name in reference:
            base = by_name.get(name)
        elif base and name in by_name:
            pairs[by_name[name]] = base
    return pairs


def _groups_on(
    dataset: DatasetResult, baselines: dict[Method, Method], log: Log
) -> list[tuple[ModelResult, list[ModelResult]]]:
    """Return each baseline's model on this dataset, with the models to test against it."""
    groups = []
    for base in dict.fromkeys(baselines.values()):
        rows = [method.rows.get(dataset.name) for method, against in baselines.items() if against is base]
        rivals, base_row = [row.model for row in rows if row and row.model], base.rows.get(dataset.name)
        if base_row and base_row.model:
            groups.append((base_row.model, rivals))
        elif rivals:
            log.warn(dataset.title, f'the baseline "{base.title}" was not scored here, so nothing was compared.')
    return groups


def _numbers(line: LineScores, metrics: Sequence[str]) -> Scores:
    def only_shown(scores: Scores) -> Scores:
        return {name: scores[name] for name in metrics if name in scores}

    numbers = only_shown(line.row.scores)
    numbers |= {f"{name}_sd": value for name, value in only_shown(line.row.deviations).items()}
    numbers |= spread_columns(only_shown(line.row.spreads))
    numbers |= {f"{name}_difference": value for name, value in only_shown(line.gains).items()}
    return numbers | {f"{name}_p_holm": line.tests[name].p_holm for name in metrics if name in line.tests}


def _origin(row: Row) -> dict[str, object]:
    """Give the row's caveats as columns. None stands for what is not known of a published row."""
    if cited := row.citation:
        chosen_on_test = cited.chosen_on_test if cited.code_selection else None
        same_protocol = not cited.dataset_difference and cited.same_protocol
        return {"source": "cited", "complete": True, "chosen_on_test": chosen_on_test, "same_protocol": same_protocol}
    complete, chosen_on_test = Caveat.LACKS_SPLITS not in row.caveats, Caveat.EPOCH_ON_TEST in row.caveats
    return {"source": "scored", "complete": complete, "chosen_on_test": chosen_on_test, "same_protocol": True}


def paper_table(name: str, scores: PaperScores, decimals: int, bibkeys: Mapping[str, str]) -> Table:
    spec, shown = scores.spec, scores.shown
    decimals = decimals if spec.decimals is None else spec.decimals
    tags = [tag_cells(tag, shown.methods) for tag in spec.tags]
    lines: _Lines = {}
    for method in shown.methods:
        front = [] if "names" in spec.hide else [method_cell(method, bibkeys)]
        lines[method] = _lines_of(method, [*front, *(column[method] for column in tags)], scores, decimals)
    for rivals in {"group": list(shown.groups.values()), "table": [shown.methods], "none": []}[spec.best]:
        for split in scores.splits:
            _emphasise(lines, [method for method in rivals if split in lines[method]], split, spec)
    groups = [
        Group([line for method in methods for line in lines[method].values()], title)
        for title, methods in shown.groups.items()
    ]
    titles = in_prose([dataset.title for dataset in shown.datasets])
    return Table(
        title=name,
        columns=[*_front_columns(spec, shown.methods), *_score_columns(scores)],
        groups=groups,
        notes=_notes(scores, [cell for group in groups for line in group.lines for cell in line.cells]),
        signature="" if "signature" in spec.hide else _signature(shown.datasets),
        caption=spec.caption or f"Results on {titles}{', by split' if spec.by == 'split' else ''}.",
        latex_caption=spec.latex_caption,
        label=spec.label,
    )


def method_cell(method: Method, bibkeys: Mapping[str, str]) -> Cell:
    model = method.first.model
    return Cell(method.title, latex=model.latex if model else "", bibkey=bibkeys.get(method.name, ""))


def tag_cells(tag: str, methods: Sequence[Method]) -> dict[Method, Cell]:
    """Print a tag's column. Where a method's value differs by dataset, its usual value is followed by the others."""
    values = {row: row.tags.get(tag) or "" for method in methods for row in method.rows.values()}
    are_switches = all(value.lower() in _SWITCHES for value in values.values() if value)

    def printed(value: str) -> str:
        is_switch = are_switches or value.lower() in ("true", "false")
        return _SWITCHES.get(value.lower(), "") if is_switch else value or NO_VALUE

    cells = {}
    for method in methods:
        texts = {row.dataset.title: printed(values[row]) for row in method.rows.values()}
        ((usual, _),) = Counter(texts.values()).most_common(1)
        others = "; ".join(f"{title}: {text or 'no'}" for title, text in texts.items() if text != usual)
        cells[method] = Cell(f"{usual} ({others})".strip() if others else usual)
    return cells


def _front_columns(spec: TableSpec, methods: Sequence[Method]) -> list[Column]:
    is_sweep = all(method.first.model and method.first.model.varied_from for method in methods)
    columns = [] if "names" in spec.hide else [Column("Variant" if is_sweep else "Method", align="left")]
    for tag in spec.tags:
        is_word = re.fullmatch("[a-z]{3,}( [a-z]+)*", tag)
        columns.append(Column(tag.capitalize() if is_word else tag, latex=spec.latex_headings.get(tag, "")))
    if spec.by == "split":
        columns.append(Column("Split"))
    if spec.heading and columns:
        columns[0] = columns[0]._replace(title=spec.heading)
    return columns


def _score_columns(scores: PaperScores) -> list[Column]:
    datasets, metrics, latex = scores.shown.datasets, scores.metrics, scores.spec.latex_headings
    # Neighbouring F1 columns share a title, as the field writes it, which makes room for more datasets.
    runs = groupby(metrics, lambda name: bool(re.fullmatch(r"f1_\d+", name)) and name not in latex)
    f1 = next((list(run) for is_f1, run in runs if is_f1), [])
    is_shared = len(datasets) > 1 and len(f1) > 1
    shared = f"F1@{{{','.join(name.removeprefix('f1_') for name in f1)}}}" if is_shared else ""
    return [
        Column(
            title="Avg" if name == AVERAGE else dataset.scorer.title(name),
            group=dataset.title,
            latex=latex.get("avg" if name == AVERAGE else name, ""),
            group_latex=latex.get(dataset.name, ""),
            shared_title=shared if name in f1 else "",
        )
        for dataset in datasets
        for name in metrics
    ]


def _lines_of(method: Method, front: list[Cell], scores: PaperScores, decimals: int) -> dict[str | None, Line]:
    """Build a method's line for each split. `front` holds its name and tags, which only its first line shows."""
    spec, rows, lines = scores.spec, method.rows.values(), {}
    scored = {split for row in rows if row.model for split in row.videos}
    splits = [split for split in scores.splits if split is None or split in scored]
    marked = splits[0] if front else None  # without a name or a tag, the marks go on the mean
    for split in splits:
        is_first = split == splits[0]
        cells = [cell if is_first else Cell("") for cell in front]
        if spec.by == "split":
            cells.append(Cell("Mean" if split is None else split))
        for dataset in scores.shown.datasets:
            line = scores.line(method, dataset, split)
            cells += [_score_cell(line, metric, spec, decimals) for metric in scores.metrics]
        if split == marked:
            row_marks = marks(caveats_of(rows, hide_marks="marks" in spec.hide))
            cells[0] = replace(cells[0], marks=(*cells[0].marks, *row_marks))
        is_total = split is None and not is_first
        lines[split] = Line(cells, is_total, is_shaded=method.name in spec.highlight, continues_row=not is_first)
    return lines


def _score_cell(line: LineScores | None, metric: str, spec: TableSpec, decimals: int) -> Cell:
    if line is None:
        return score_cell(math.nan, decimals)
    cell = row_score_cell(line.row, metric, decimals, None if "significance" in spec.hide else line.tests.get(metric))
    gain = line.gains.get(metric, math.nan)
    return replace(
        cell,
        deviation="" if "deviations" in spec.hide else cell.deviation,
        gain="" if math.isnan(gain) else fixed(gain, decimals, signed=True),
        emphasis="" if line.row.has_usual_videos else "apart",
    )


def _emphasise(lines: _Lines, rivals: Sequence[Method], split: str | None, spec: TableSpec) -> None:
    with_second = spec.by != "split" or len(rivals) > 2  # or else every other line would be underlined
    marked = emphasised([lines[method][split] for method in rivals], with_second=with_second)
    for method, line in zip(rivals, marked, strict=True):
        lines[method][split] = line


def _notes(scores: PaperScores, cells: Sequence[Cell]) -> list[Note]:
    """Explain what the table prints, and nothing else. The rest is in the provenance."""
    spec, shown = scores.spec, scores.shown
    caveats = caveats_of(shown.rows, hide_marks="marks" in spec.hide)
    notes = [Note(mark, text) for mark, text in explain_marks(caveats).items()]
    if any(cell.emphasis == "apart" for cell in cells):
        notes.append(Note("", "Scores in italics are not ranked."))
    if any(cell.gain for cell in cells):
        notes.append(_naming("", "In brackets: the gain over ", scores.gain_bases.values(), "."))
    if any(BETTER in cell.marks or WORSE in cell.marks for cell in cells):
        baselines = (shown.by_name[comparison.baseline.name] for comparison in scores.comparisons)
        notes.append(_naming(BETTER + WORSE, "Better or worse than ", baselines, " (paired test, Holm p < 0.05)."))
    if spec.average and scores.averaged != shown.metrics:
        titles = [shown.datasets[0].scorer.title(name) for name in scores.averaged]
        notes.append(Note("", f"Avg is the mean of {in_prose(titles)}."))
    if any(cell.deviation for cell in cells):
        notes += _deviation_notes(shown.rows)
    return notes + plain_notes(describe_high_f1(shown.rows))


def _naming(mark: str, before: str, methods: Iterable[Method], after: str) -> Note:
    """Make a note that names the rows that others are set against, each as the table prints it."""
    first, *others = (method_cell(method, {}) for method in dict.fromkeys(methods))
    parts = [Cell(before), first]
    for name in others:
        parts += [Cell(" or " if name is others[-1] else ", "), name]
    parts.append(Cell(", whichever is nearest above" * bool(others) + after))
    return Note(mark, "".join(part.text for part in parts), parts)


def _deviation_notes(rows: Sequence[Row]) -> list[Note]:
    seeds, over_seeds = {len(row.seed_scores) for row in rows if row.model}, ""
    if any(row.model and row.spreads for row in rows):
        over_seeds = f"Means over {seed_range(seeds)}." if seeds != {1} else ""
    elif several := seeds - {1}:
        over_seeds = f"{PLUS_MINUS} is the standard deviation over {seed_range(several)}."
        if 1 in seeds:
            published = "published or " if any(row.citation for row in rows) else ""
            over_seeds += f" A score without it is {published}from one seed."
    of_sources = f"A published {PLUS_MINUS} is its source's own." * any(row.citation and row.spreads for row in rows)
    return plain_notes(over_seeds, describe_family_spread(rows[0].dataset) or of_sources)


def _signature(datasets: Sequence[DatasetResult]) -> str:
    changed = {dataset.name: ", changed" if dataset.difference_from_usual else "" for dataset in datasets}
    digests = ", ".join(f"{dataset.digest} ({dataset.title}{changed[dataset.name]})" for dataset in datasets)
    return f"tas-harness {__version__}; protocol={datasets[0].scorer.protocol.name}; truth={digests}"
