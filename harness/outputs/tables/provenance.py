"""Where every row comes from and what was done to it: a table for the supplement."""

import re
from collections.abc import Iterable, Sequence

from harness.config.table_spec import TableSpec
from harness.outputs.selection import Method
from harness.outputs.table import Cell, Column, Group, Line, Table
from harness.outputs.tables.paper import method_cell
from harness.outputs.tables.paper_scores import PaperScores
from harness.outputs.tables.row_cells import (
    EPOCH_RULES,
    describe_caveats,
    describe_epochs,
    describe_seeds,
    describe_source,
    describe_truth,
    plain_notes,
    sentence,
)
from harness.results.benchmark_result import BenchmarkResult
from harness.results.caveats import Caveat
from harness.results.rows import Row

_TITLES = ("Method", "Datasets", "Source, and what was done")
_ON_PUBLISHED_ROWS = (
    "A published row's protocol and epoch are those of its released code, or as its authors state them. "
    "A second-hand figure was read in someone else's table."
)


def provenance_table(results: BenchmarkResult, methods: Sequence[Method], tables: Iterable[PaperScores]) -> Table:
    datasets = [dataset for dataset in results.datasets if dataset.has_rows]
    scored = [method for method in methods if not method.is_published]
    cited = sorted((method for method in methods if method.is_published), key=lambda method: method.name.casefold())
    return Table(
        title="Provenance",
        columns=[Column(title, align="left") for title in _TITLES],
        groups=[Group([line for method in group for line in _lines(method, results)]) for group in (scored, cited)],
        notes=plain_notes(
            results.note,
            *map(describe_truth, datasets),
            _ON_PUBLISHED_ROWS if cited else "",
            *map(_describe_tests, tables),
            *(f"{dataset.title}: {dataset.signature}" for dataset in datasets),
        ),
        caption="Where each row of the tables comes from, and what was done to it.",
        label="tab:provenance",
    )


def _lines(method: Method, results: BenchmarkResult) -> list[Line]:
    """Give a method one line for the datasets on which all is alike."""
    datasets: dict[str, list[str]] = {}
    for row in method.rows.values():
        datasets.setdefault(_facts(row, results.decimals), []).append(row.dataset.title)
    name = method_cell(method, results.benchmark.paper.bibkeys)
    return [Line([name, Cell(", ".join(titles)), Cell(facts)]) for facts, titles in datasets.items()]


def _facts(row: Row, decimals: int) -> str:
    if cited := row.citation:
        source, protocol = describe_source(cited), cited.code_protocol or "unknown"
        epoch = EPOCH_RULES.get(cited.code_selection, cited.code_selection or "unknown")
        features = cited.tags.get("features", "")
        note = cited.note if features in cited.note else f"{features} features; {cited.note}".rstrip("; ")
        remarks = [sentence(note), row.caveats.get(Caveat.OTHER_DATASET, "")]
    elif model := row.model:
        source, protocol = "Scored from its predictions", row.dataset.scorer.protocol.name
        epoch = describe_epochs(model, decimals) or "as saved"
        remarks = [describe_caveats(row), describe_seeds(model)]
        if model.validated_on_test:
            remarks.append("Its validation videos include test videos.")
    epoch = epoch[:1].lower() + epoch[1:].rstrip(".")
    return " ".join(filter(None, [f"{source}. Protocol: {protocol}. Epoch: {epoch}.", *remarks]))


def _describe_tests(table: PaperScores) -> str:
    if not table.comparisons:
        return ""
    rivals = "the other scored rows" if table.spec.baseline else "all other models of the run"
    baselines = list(dict.fromkeys(comparison.baseline.title for comparison in table.comparisons))
    against = " or ".join(baselines) + ", whichever is nearest above" * (len(baselines) > 1)
    method = "paired randomisation over the test videos"
    correction = "Holm's correction over those rows for each dataset and score"
    return (
        f"In the table {_table_name(table.spec)}, {rivals} were tested against {against}: {method}, with {correction}."
    )


def _table_name(spec: TableSpec) -> str:
    """Take its caption's first sentence, or else its label. A supplement cannot refer to the paper's numbers."""
    caption = re.split(r"(?<!\bvs)(?<!\bal)\.\s+(?=[A-Z])", spec.caption)[0].rstrip(".")
    name = caption or re.sub(r"[-_:]", " ", spec.label.removeprefix("tab:"))
    return f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"
