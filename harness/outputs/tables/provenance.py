"""Where every row comes from and what was done to it: a table for the supplement."""

import math
from collections.abc import Sequence
from dataclasses import replace

from harness.outputs.table import Cell, Column, Group, Line, Note, Table
from harness.outputs.tables import notes
from harness.outputs.tables.paper import Style, row_name
from harness.outputs.tables.paper_rows import PaperRow, ranked_rows
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant

_SHARES = {"Method": 0.15, "Datasets": 0.13, "Source": 0.24, "Protocol": 0.11, "Epoch": 0.16, "Remarks": 0.21}
_CHARACTERS, _LINES = 100, 54  # across and down a page, with room to spare


def provenance_table(results: Sequence[DatasetResult], note: str, style: Style) -> Table:
    datasets = [dataset for dataset in results if dataset.has_rows]
    scored, cited = ranked_rows(datasets)
    cited.sort(key=lambda row: row.name.casefold())
    remarks = [note, *map(notes.truth_adjustments, datasets)]
    if cited:
        remarks.append(
            "A published row's protocol and epoch are those of its released code, or as its authors state them. "
            "A second-hand figure was read in someone else's table."
        )
    remarks += [f"{dataset.title}: {dataset.signature}" for dataset in datasets]
    return Table(
        title="Provenance",
        columns=[Column(title, align="left", share=share) for title, share in _SHARES.items()],
        groups=[Group([line for row in rows for line in _lines(row, datasets, style)]) for rows in (scored, cited)],
        notes=[Note("", text) for text in remarks if text],
        caption="Where each row of the tables comes from, and what was done to it.",
        label="tab:provenance",
    )


def pages_of(table: Table) -> list[Table]:
    """A float cannot run over a page, so a long table becomes several. The notes end the last."""
    pages: list[list[Group]] = [[]]
    used = 0
    for group in table.groups:
        lines: list[Line] = []
        for line in group.lines:
            if used and used + _height(line) > _LINES:
                pages[-1].append(Group(lines))
                pages.append([])
                used, lines = 0, []
            lines.append(line)
            used += _height(line)
        pages[-1].append(Group(lines))
    if used + sum(math.ceil(len(note.text) / _CHARACTERS) for note in table.notes) > _LINES:
        pages.append([])
    continued = replace(table, caption="Where each row comes from, continued.")
    return [
        replace(
            continued if number > 1 else table,
            groups=groups,
            label=table.label if number == 1 else f"{table.label}-{number}",
            notes=table.notes if number == len(pages) else (),
        )
        for number, groups in enumerate(pages, 1)
    ]


def _height(line: Line) -> int:
    widths = [_CHARACTERS * share for share in _SHARES.values()]
    return max(math.ceil(len(cell.text) / width) for cell, width in zip(line.cells, widths, strict=True))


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
        remarks = [note and f"{note.rstrip('.')}."]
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
