"""A model against the published row that it sets out to reproduce."""

from collections.abc import Sequence

from harness.outputs.table import Cell, Footnotes, Group, Line, Table, columns, score_cell
from harness.outputs.tables import notes
from harness.outputs.tables.signatures import terminal_signature
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import Scores, minus


def reproduction_tables(datasets: Sequence[DatasetResult], decimals: int) -> list[Table]:
    pairs = [(dataset, model) for dataset in datasets for model in dataset.models]
    return [_table(dataset, model, model.reproduces, decimals) for dataset, model in pairs if model.reproduces]


def _table(dataset: DatasetResult, model: ModelResult, published: Citation, decimals: int) -> Table:
    footnotes, headline, theirs = Footnotes(), model.scorer.protocol.scores, dataset.scores_of(published)

    def line(first: Cell, scores: Scores, *, signed: bool = False) -> Line:
        return Line([first, *(score_cell(scores[name], decimals, signed=signed) for name in headline)])

    lines = [line(Cell(f"{published.method}, published"), theirs)]
    lines.append(line(notes.name_cell(dataset, model, footnotes), model.scores))
    if model.complete:
        lines.append(line(Cell("Difference"), minus(model.scores, theirs), signed=True))
    return Table(
        title=f"{dataset.title}: against the published {published.method}",
        columns=columns("Row", *map(model.scorer.title, headline)),
        groups=[Group(lines)],
        findings=_findings(dataset, model, published),
        notes=footnotes.take(),
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _findings(dataset: DatasetResult, model: ModelResult, published: Citation) -> list[str]:
    findings = [f"{notes.source(published)}; not scored here."]
    if features := published.tags.get("features"):
        findings.append(f"The published row uses {features} features.")
    findings += [note.text for note in notes.citation_remarks([published])]
    if notes.is_other_protocol(published):
        findings.append(notes.protocol_differences(dataset, [published]))
    if published.chosen_on_test:
        findings.append(f"Its authors or released code report {notes.RULES[published.code_selection]}.")
        if model.select != published.code_selection:
            remedy = f"With {{epoch}} in the path, select: {published.code_selection} chooses it."
            findings.append(f"These predictions may not be from that epoch. {remedy}")
    if not model.complete:
        findings.append("No difference is given: the published row is a mean over all splits, and this one is not.")
    return findings
