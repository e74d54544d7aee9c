"""The footnotes: what was done to a row, and what a cited figure rests on."""

from collections import Counter
from typing import Any

from harness.citation import Citation
from harness.outputs.table import ON_TEST, Cell, Footnotes, fixed, joined
from harness.problems import counted, listed
from harness.results import Board, Row
from harness.scoring.metrics import SCORES, metric
from harness.scoring.scorer import merit
from harness.scoring.selection import ON_TEST_VIDEOS

ON_TEST_NOTE = "The epoch was chosen on the test videos, which flatters the scores."
ADJUSTMENTS = {
    "stride": "each label stands for {stride} frames in {videos} (stride: {stride})",
    "gaps": "{frames} that no interval covers {were} taken as {gaps} in {videos}",
    "tail": "{frames} after the last interval {were} taken as {gaps} in {videos}",
    "overlap": "the {overlap} interval won {frames} of overlap in {videos}",
    "half-rate": "the one surplus frame of half-rate output was kept for Edit and F1 in {videos} (align: auto)",
    "kept": "{frames} past the truth's end {were} kept for Edit and F1 in {videos} (align: keep)",
    "cut": "{frames} past the truth's end {were} cut in {videos}",
    "padded": "the last label was repeated for {frames} in {videos} (align: fit)",
    "resampled": "labels were resampled to the truth's length in {videos}, a difference of {frames} (align: resample)",
}
RULES = {
    "best-validation": "each split's best epoch on its validation videos",
    "best-shared": "the best epoch on the test videos, one for all splits",
    "best-per-split": "each split's best epoch on its test videos",
}


def adjustments(adjusted: Counter[tuple[str, str]], settings: dict[str, Any]) -> str:
    def clause(kind: str) -> str:
        sizes = {unit: counted(adjusted[kind, unit], unit[:-1]) for unit in ("frames", "videos")}
        were = "was" if adjusted[kind, "frames"] == 1 else "were"
        return ADJUSTMENTS[kind].format_map(settings | sizes | {"were": were})

    return "; ".join(clause(kind) for kind in ADJUSTMENTS if adjusted[kind, "videos"])


def row_adjustments(row: Row) -> str:
    adjusted: Counter[tuple[str, str]] = sum((each.adjusted for run in row.runs for each in run.splits), Counter())
    text = adjustments(adjusted, row.settings)
    return f"{text}, counting every seed" if text and len(row.runs) > 1 else text


def truth_note(board: Board) -> list[tuple[str, str]]:
    text = adjustments(board.adjusted, board.settings)
    return [("", f"In the truth of {board.title}, {text}.")] if text else []


def name_cell(board: Board, row: Row, footnotes: Footnotes, more: tuple[str, ...] = ()) -> Cell:
    """A model's title, with the marks that it carries in every table."""
    marks = [footnotes.mark(ON_TEST_NOTE, ON_TEST)] if row.chosen_on_test else []
    if not row.complete:
        share = f"{len(row.split_names)} of {len(board.splits)}"
        text = f"{board.title}: only split {joined(row.split_names)} ({share}), so not comparable with complete rows."
        marks.append(footnotes.mark(text))
    return Cell(row.title, marks=(*marks, *map(footnotes.mark, more)))


def row_notes(board: Board, row: Row, decimals: int) -> tuple[str, ...]:
    notes = []
    if text := row_adjustments(row):
        notes.append(f"{board.title}: {text}.")
    if row.has_seeds:
        seeds = listed((run.seed for run in row.runs), 20)
        over = f"Mean \N{PLUS-MINUS SIGN} sample standard deviation over {len(row.runs)} seeds"
        notes.append(f"{over} ({seeds})." if len(row.runs) > 1 else f"Only one seed was found ({seeds}).")
    if row.runs[0].epochs:
        notes.append(f"{board.title}: {_selection(row, decimals)}")
    return tuple(notes)


def _selection(row: Row, decimals: int) -> str:
    by_seed = []
    for run in row.runs:
        epochs = [str(scored.epoch) for scored in run.splits]
        by_seed.append("/".join(epochs if len(set(epochs)) > 1 else epochs[:1]))
    chosen = by_seed[0] if len(set(by_seed)) == 1 else f"{', '.join(by_seed)} by seed"
    if row.gain is None:
        return f"epoch {chosen}" + (", the last." if row.select == "last" else ", as set by select.")
    gains = ", ".join(f"{metric(name).title} {fixed(row.gain[i], decimals, True)}" for i, name in enumerate(SCORES))
    gain = f"{fixed(float(merit(row.gain)), decimals, True)} in the mean of the five scores ({gains})"
    return f"{RULES[row.select]} (select: {row.select}; epoch {chosen}). Gain over the last epoch: {gain}."


def cited_cell(board: Board, citation: Citation, footnotes: Footnotes) -> Cell:
    marks = tuple(footnotes.mark(text) for text in citation_notes(board, citation))
    if citation.code_selection in ON_TEST_VIDEOS:
        marks = (footnotes.mark(ON_TEST_NOTE, ON_TEST), *marks)
    return Cell(f"{citation.method} (cited)", marks=marks)


def citation_notes(board: Board, citation: Citation) -> list[str]:
    hand = {True: ", first-hand", False: ", second-hand", None: ""}[citation.first_hand]
    notes = [f"Cited from {citation.source}{hand}; not scored here."]
    if citation.note:
        notes.append(f"{citation.method}: {citation.note.rstrip('.')}.")
    if citation.same_protocol is None:
        notes.append("The protocol behind the published figures is not known.")
    elif not citation.same_protocol:
        ours = board.scorer.protocol.name
        notes.append(f"The protocols differ: its released code uses {citation.code_protocol}, and this table {ours}.")
    if citation.code_selection in ON_TEST_VIDEOS:
        notes.append(f"Its authors or released code report {RULES[citation.code_selection]}.")
    if not citation.same_dataset:
        notes.append(f"Published on the usual {board.title}; this dataset file has other classes, splits or frames.")
    return notes
