"""The three marks of a row in a paper, and what they mean. All else is in the provenance."""

from collections.abc import Iterator, Sequence

from harness.outputs.table import ALTERED, ON_TEST, OTHER_PROTOCOL, Note, in_order
from harness.outputs.tables.notes import sentence
from harness.outputs.tables.paper_rows import PaperRow
from harness.results.citation import Citation
from harness.results.tree import DatasetResult

_LACKS_SPLITS = Note(ALTERED, "lacks splits")
_OTHER_VIEWS = Note(ALTERED, "has other views")
_NEVER_HIDDEN = (_LACKS_SPLITS, _OTHER_VIEWS)  # such scores are of other videos, which no reader could guess
_ADJUSTED = Note(ALTERED, "predictions adjusted in length or rate")
_POSTPROCESSED = Note(ALTERED, "predictions post-processed")
_EPOCH_ON_TEST = Note(ON_TEST, "epoch chosen on the test videos")
_CODE_ON_TEST = Note(ON_TEST, "its released code chooses the epoch on the test videos")
_OTHER_PROTOCOL = Note(OTHER_PROTOCOL, "published under another or an unknown protocol")
_OTHER_DATASET = Note(OTHER_PROTOCOL, "published on other classes or splits")

_CAUSES = (_EPOCH_ON_TEST, _CODE_ON_TEST, _OTHER_PROTOCOL, _OTHER_DATASET, *_NEVER_HIDDEN, _ADJUSTED, _POSTPROCESSED)


def marks_of(row: PaperRow, datasets: Sequence[DatasetResult], hide: Sequence[str] = ()) -> tuple[str, ...]:
    return in_order(cause.mark for cause in _causes([row], datasets, hide))


def mark_notes(rows: Sequence[PaperRow], datasets: Sequence[DatasetResult], hide: Sequence[str] = ()) -> list[Note]:
    """A note for each mark that these rows have, which names only the causes that occur."""
    causes = _causes(rows, datasets, hide)
    texts = {cause.mark: ", or ".join(text for mark, text, _ in causes if mark == cause.mark) for cause in causes}
    if _EPOCH_ON_TEST in causes and _CODE_ON_TEST in causes:
        texts[ON_TEST] = f"{_EPOCH_ON_TEST.text} (for a published row: by its released code)"
    return [Note(mark, sentence(text.replace(", or published", ", or"))) for mark, text in texts.items()]


def _causes(rows: Sequence[PaperRow], datasets: Sequence[DatasetResult], hide: Sequence[str]) -> list[Note]:
    found = {cause for row in rows for dataset in datasets for cause in _causes_on(dataset, row)}
    return [cause for cause in (_NEVER_HIDDEN if "marks" in hide else _CAUSES) if cause in found]


def _causes_on(dataset: DatasetResult, row: PaperRow) -> Iterator[Note]:
    entrant = row.entrants.get(dataset.name)
    if entrant is None:
        return
    if isinstance(entrant, Citation):
        applies = {
            _CODE_ON_TEST: entrant.chosen_on_test,
            _OTHER_PROTOCOL: not entrant.same_protocol,
            _OTHER_DATASET: not entrant.same_dataset,
        }
    else:
        kinds = {adjustment.kind for adjustment in entrant.adjustments}
        applies = {
            _EPOCH_ON_TEST: entrant.chosen_on_test,
            _LACKS_SPLITS: not entrant.complete,
            _OTHER_VIEWS: entrant.complete and not dataset.is_ranked(entrant),
            _ADJUSTED: bool(kinds - {"postprocess"}),
            _POSTPROCESSED: bool(kinds & {"postprocess"}),
        }
    yield from (cause for cause, is_true in applies.items() if is_true)
