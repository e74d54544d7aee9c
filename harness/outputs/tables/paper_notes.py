"""The few lines below a table for a paper. They explain only what the table prints."""

from collections.abc import Collection, Sequence

from harness.outputs.table import BETTER, PLUS_MINUS, WORSE, Line, Note
from harness.outputs.tables.notes import cluster_f1_notes, spread_notes
from harness.outputs.tables.paper_marks import mark_notes
from harness.outputs.tables.paper_rows import TableRows
from harness.results.citation import Citation


def notes_below(shown: TableRows, lines: Sequence[Line]) -> list[Note]:
    cells = [cell for line in lines for cell in line.cells]
    notes = mark_notes(shown.rows, shown.datasets, shown.spec.hide)
    if any(cell.emphasis == "apart" for cell in cells):
        notes.append(Note("", "Scores in italics are not ranked."))
    if any(BETTER in cell.marks or WORSE in cell.marks for cell in cells):
        baseline = shown.comparisons[0].baseline.title
        notes.append(Note(BETTER + WORSE, f"Better or worse than {baseline} (paired test, Holm p < 0.05)."))
    if any(cell.deviation for cell in cells):
        notes += _deviation_notes(shown)
    return notes + cluster_f1_notes(shown.datasets)


def seed_range(counts: Collection[int]) -> str:
    return f"{min(counts)} to {max(counts)} seeds" if min(counts) < max(counts) else f"{max(counts)} seeds"


def _deviation_notes(shown: TableRows) -> list[Note]:
    notes, models = [], [model for row in shown.rows for model in row.models]
    seeds = {len(model.seeds) for model in models}
    if any(model.spreads for model in models):
        notes += [Note("", f"Means over {seed_range(seeds)}.")] if seeds != {1} else []
    elif several := seeds - {1}:
        text = f"{PLUS_MINUS} is the standard deviation over {seed_range(several)}."
        if 1 in seeds:
            published = "" if all(row.models for row in shown.rows) else "published or "
            text += f" A score without it is {published}from one seed."
        notes.append(Note("", text))
    if of_the_family := spread_notes(shown.datasets):
        return notes + of_the_family
    if any(isinstance(own, Citation) and own.spreads for row in shown.rows for own in row.entrants.values()):
        notes.append(Note("", f"A published {PLUS_MINUS} is its source's own."))
    return notes
