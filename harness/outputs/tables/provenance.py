"""Where every row comes from and what was done to it: a table for the supplement."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.config.table_spec import TableSpec
from harness.outputs.table import Cell, Column, Group, Line, Note, Table
from harness.outputs.tables import notes
from harness.outputs.tables.paper import Style, row_name
from harness.outputs.tables.paper_rows import PaperRow, TableRows, ranked_rows
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant

_TITLES = ("Method", "Datasets", "Source", "Protocol", "Epoch", "Remarks")


def provenance_table(results: Sequence[DatasetResult], tables: Iterable[TableRows], note: str, style: Style) -> Table:
    datasets = [dataset for dataset in results if dataset.has_rows]
    scored, cited = ranked_rows(datasets)
    cited.sort(key=lambda row: row.name.casefold())
    remarks = [note, *map(notes.truth_adjustments, datasets)]
    if cited:
        remarks.append(
            "A published row's protocol and epoch are those of its released code, or as its authors state them. "
            "A second-hand figure was read in someone else's table."
        )
    remarks += [_tests(shown) for shown in tables]
    remarks += [f"{dataset.title}: {dataset.signature}" for dataset in datasets]
    return Table(
        title="Provenance",
        columns=[Column(title, align="left") for title in _TITLES],
        groups=[Group([line for row in rows for line in _lines(row, datasets, style)]) for rows in (scored, cited)],
        notes=[Note("", text) for text in remarks if text],
        caption="Where each row of the tables comes from, and what was done to it.",
        label="tab:provenance",
    )


def in_three_columns(provenance: Table) -> Table:
    """For print, where six columns would each hold a word or two."""

    def joined(line: Line) -> Line:
        name, datasets, source, protocol, epoch, remarks = line.cells
        facts = f"{source.text}. Protocol: {protocol.text}. Epoch: {epoch.text[:1].lower()}{epoch.text[1:]}."
        return Line([name, datasets, Cell(f"{facts} {remarks.text}".strip())])

    columns = [*provenance.columns[:2], Column("Source, and what was done", align="left")]
    return replace(provenance, columns=columns, groups=[Group([*map(joined, own.lines)]) for own in provenance.groups])


def _tests(shown: TableRows) -> str:
    if not shown.comparisons:
        return ""
    rivals = "the other scored rows" if shown.spec.baseline else "all other models of the run"
    baseline = shown.comparisons[0].baseline.title
    method = (
        "paired randomisation over the test videos, with Holm's correction over those rows for each dataset and score"
    )
    return f"In the table {_table_name(shown.spec)}, {rivals} were tested against {baseline}: {method}."


def _table_name(spec: TableSpec) -> str:
    """Its caption's first sentence, or else its label as words. A supplement cannot refer to the paper's numbers."""
    caption = re.split(r"(?<!\bvs)(?<!\bal)\.\s+(?=[A-Z])", spec.caption)[0].rstrip(".")
    name = caption or re.sub(r"[-_:]", " ", spec.label.removeprefix("tab:"))
    return f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"


def _lines(row: PaperRow, datasets: Sequence[DatasetResult], style: Style) -> list[Line]:
    """Datasets on which all is alike share a line."""
    titles: dict[tuple[str, ...], list[str]] = {}
    for dataset in datasets:
        if entrant := row.entrants.get(dataset.name):
            titles.setdefault(_facts(dataset, entrant, style.decimals), []).append(dataset.title)
    name = row_name(row, style)
    return [Line([name, Cell(", ".join(own)), *map(Cell, facts)]) for facts, own in titles.items()]


def _facts(dataset: DatasetResult, entrant: Entrant, decimals: int) -> tuple[str, ...]:
    """The source, protocol, epoch and remarks."""
    if isinstance(entrant, Citation):
        epoch = notes.RULES.get(entrant.code_selection, entrant.code_selection or "unknown")
        features = entrant.tags.get("features", "")
        note = entrant.note if features in entrant.note else f"{features} features; {entrant.note}".rstrip("; ")
        remarks = [notes.sentence(note)]
        if not entrant.same_dataset:
            remarks.append("Published on the usual dataset; this one has other classes, splits or frames.")
        source, protocol = notes.source(entrant), entrant.code_protocol or "unknown"
    else:
        source, protocol = "Scored from its predictions", dataset.scorer.protocol.name
        epoch = notes.selection(entrant, decimals) or "as saved"
        adjusted = notes.model_adjustments(entrant)
        remarks = [notes.coverage(dataset, entrant), adjusted and f"Adjusted: {adjusted}.", notes.seeds(entrant)]
        if entrant.validated_on_test:
            remarks.append("Its validation videos include test videos.")
    return source, protocol, notes.sentence(epoch).rstrip("."), " ".join(filter(None, remarks))
