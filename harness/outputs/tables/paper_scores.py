"""The unrounded numbers of a table for a paper: each line's scores, average, gains and tests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.analysis.significance import Comparison, Tests, compare_groups
from harness.config.table_spec import Reference, TableSpec
from harness.errors import Log
from harness.outputs.selection import Method, Selection
from harness.results.benchmark_result import spread_columns
from harness.results.caveats import Caveat
from harness.results.columns import Columns
from harness.results.rows import AVERAGE, Row
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import Scores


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
        return {(each.dataset.name, model.name): tests for each in self.comparisons for model, tests in each.rivals}

    def with_tests(self, of_the_run: Sequence[Comparison], log: Log) -> "PaperScores":
        """Test against the table's own `baseline`, or else take the run's tests, if the table has their baseline."""
        if not self.spec.baseline:
            scored = {(row.dataset.name, row.name) for row in self.shown.rows if row.model}
            kept = [each for each in of_the_run if (each.dataset.name, each.baseline.name) in scored]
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
