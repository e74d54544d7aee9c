"""A paper table's three marks, and the few lines below it. All else is in the provenance."""

from collections.abc import Sequence

from harness.analysis.significance import Comparison
from harness.outputs.table import ALTERED, BETTER, ON_TEST, OTHER_PROTOCOL, PLUS_MINUS, WORSE, Line, Note, in_order
from harness.outputs.tables.notes import is_other_protocol, score_notes
from harness.outputs.tables.paper_rows import PaperRow, Selection
from harness.results.citation import Citation
from harness.results.tree import DatasetResult
from harness.version import __version__


def marks_of(row: PaperRow, datasets: Sequence[DatasetResult]) -> tuple[str, ...]:
    marks = []
    for dataset in datasets:
        if (entrant := row.entrants.get(dataset.name)) is None:
            continue
        if entrant.chosen_on_test:
            marks.append(ON_TEST)
        if isinstance(entrant, Citation):
            marks += [OTHER_PROTOCOL] if is_other_protocol(entrant) else []
        elif entrant.adjustments or not dataset.is_ranked(entrant):
            marks.append(ALTERED)
    return in_order(marks)


def notes_of(selection: Selection, lines: Sequence[Line], comparisons: Sequence[Comparison]) -> list[Note]:
    cells = [cell for line in lines for cell in line.cells]
    marks = {mark for cell in cells for mark in cell.marks}
    citations = [own for row in selection.rows for own in row.entrants.values() if isinstance(own, Citation)]
    notes = [
        Note(ON_TEST, "Epoch chosen on the test videos."),
        Note(OTHER_PROTOCOL, _differences(citations)),
        Note(ALTERED, _alterations(selection)),
    ]
    notes = [note for note in notes if note.mark in marks]
    if marks & {BETTER, WORSE}:
        baseline = comparisons[0].baseline.title
        notes.append(Note(BETTER + WORSE, f"Better or worse than {baseline} (paired test, Holm p < 0.05)."))
    if seeds := sorted({len(model.seeds) for row in selection.rows for model in row.models} - {1}):
        counts = str(seeds[0]) if len(seeds) == 1 else f"{seeds[0]} to {seeds[-1]}"
        has_spreads = any(model.spreads for row in selection.rows for model in row.models)
        notes.append(
            Note("", f"{'Means' if has_spreads else f'{PLUS_MINUS} is the standard deviation'} over {counts} seeds.")
        )
    if selection.datasets[0].scorer.protocol.family != "phases" and any(each.spreads for each in citations):
        notes.append(Note("", f"A published {PLUS_MINUS} is its source's own."))
    return notes + score_notes(selection.datasets)


def short_signature(datasets: Sequence[DatasetResult]) -> str:
    digests = ", ".join(f"{each.digest} ({each.title}{', changed' if each.is_changed else ''})" for each in datasets)
    return f"tas-harness {__version__}; protocol={datasets[0].scorer.protocol.name}; truth={digests}"


def _differences(citations: Sequence[Citation]) -> str:
    causes = {
        "under another or an unknown protocol": not all(each.same_protocol for each in citations),
        "on other classes or splits": not all(each.same_dataset for each in citations),
    }
    return f"Published {', or '.join(cause for cause, applies in causes.items() if applies)}."


def _alterations(selection: Selection) -> str:
    pairs = [
        (dataset, entrant)
        for dataset in selection.datasets
        for row in selection.rows
        if (entrant := row.entrants.get(dataset.name)) and not isinstance(entrant, Citation)
    ]
    causes = {
        "lacks splits (italics: not ranked)": any(not model.complete for _, model in pairs),
        "has other views (italics: not ranked)": any(
            model.complete and not own.is_ranked(model) for own, model in pairs
        ),
        "predictions adjusted in length or rate": any(model.adjustments for _, model in pairs),
    }
    return ", or ".join(cause for cause, applies in causes.items() if applies).capitalize() + "."
