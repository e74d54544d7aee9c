"""A row as every table shows it: its name, its scores, and the notes that its marks point to."""

import math
from collections.abc import Iterable, Sequence

from harness.analysis.significance import PairedTest
from harness.outputs.table import BETTER, PLUS_MINUS, WORSE, Cell, Note, fixed
from harness.results.caveats import MARKS, ON_TEST, Caveat
from harness.results.rows import Row
from harness.results.tree import Citation, DatasetResult, ModelResult, described
from harness.scoring.scorer import average
from harness.version import __version__
from harness.wording import counted, listed

OVER_VIDEOS = "This measures variation over test videos, not over training runs."
EPOCH_RULES = {
    "best-validation": "each split's best epoch on its validation videos",
    "best-shared": "the best epoch on the test videos, one for all splits",
    "best-per-split": "each split's best epoch on its test videos",
}


class Footnotes:
    """One table's notes. Rows that share a text share its letter, and letters go in the order of first use."""

    def __init__(self) -> None:
        self._marks: dict[str, str] = {}  # by text

    def mark(self, text: str, symbol: str = "") -> str:
        """Add a note, and return its mark: the symbol, or else a letter from a to z, and then from a2."""
        if text not in self._marks:
            rounds, letter = divmod(sum(mark not in MARKS for mark in self._marks.values()), 26)
            self._marks[text] = symbol or chr(ord("a") + letter) + (str(rounds + 1) if rounds else "")
        return self._marks[text]

    def notes(self) -> list[Note]:
        """Return the symbols' notes and then the letters'. A symbol with several texts has one note."""
        texts: dict[str, list[str]] = {symbol: [] for symbol in MARKS}
        for text, mark in self._marks.items():
            texts.setdefault(mark, []).append(text)
        return [Note(mark, " ".join(sentences)) for mark, sentences in texts.items() if sentences]


def name_cell(row: Row, footnotes: Footnotes, remarks: Sequence[str] | None = None) -> Cell:
    """Give a model's title its dagger, and a letter for each remark: by default, one on its videos and training."""
    marks = [footnotes.mark(row.caveats[Caveat.EPOCH_ON_TEST], ON_TEST)] if Caveat.EPOCH_ON_TEST in row.caveats else []
    if remarks is None:
        remarks = [describe_caveats(row, without=[Caveat.ADJUSTED, Caveat.POSTPROCESSED])]
    return Cell(row.title, marks=(*marks, *sorted(footnotes.mark(text) for text in remarks if text)))


def row_score_cell(row: Row, metric: str, decimals: int, test: PairedTest | None = None) -> Cell:
    """Print a score with its ± and its test's verdict."""
    score, deviation = row.scores[metric], row.plus_minus.get(metric, math.nan)
    text = fixed(score, row.decimals(metric, decimals))
    return Cell(
        text,
        float(score),
        padding=fixed(0, decimals)[len(fixed(0, row.decimals(metric, decimals))) :],
        deviation="" if math.isnan(deviation) else fixed(deviation, row.decimals(f"{metric}_spread", decimals)),
        marks=verdict_marks(test),
    )


def verdict_marks(test: PairedTest | None) -> tuple[str, ...]:
    return (BETTER if test.difference > 0 else WORSE,) if test and test.significant else ()


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""


def describe_caveats(row: Row, without: Iterable[Caveat] = ()) -> str:
    """Say what a model's score rests on, apart from its dagger."""
    left_out = {Caveat.EPOCH_ON_TEST, *without}
    details = [text for caveat, text in row.caveats.items() if caveat not in left_out]
    if row.model and row.model.has_views:
        details.insert(0, f"Scored on {counted(row.model.views, 'view')}, each counted as a video.")
    return " ".join(details)


def describe_seeds(model: ModelResult) -> str:
    names = listed((seed.name for seed in model.seeds), 20)
    if len(model.seeds) == 1:
        return f"Only one seed was found ({names})." if model.has_seeds else ""
    if model.spreads:
        return f"Mean over {len(model.seeds)} seeds ({names}); leaderboard.csv has their standard deviation."
    return f"Mean {PLUS_MINUS} sample standard deviation over {len(model.seeds)} seeds ({names})."


def describe_epochs(model: ModelResult, decimals: int) -> str:
    """Say which epochs were scored, how they were chosen, and what that gained."""
    if not model.has_epochs:
        return ""
    chosen = _chosen_epochs(model)
    if model.select not in EPOCH_RULES:
        return f"Epoch {chosen}" + (", the last." if model.select == "last" else ", as the benchmark asks.")
    rule = EPOCH_RULES[model.select]
    how = sentence(f"{rule} (select: {model.select}; epoch {chosen}; protocol {model.selected_under})")
    if model.gain is None:
        return how
    titles = {name: model.scorer.title(name) for name in model.scorer.metrics}  # a pack's gain may be in others
    gains = [f"{titles.get(name, name)} {fixed(gain, decimals, signed=True)}" for name, gain in model.gain.items()]
    mean_gain = fixed(average(list(model.gain.values())), decimals, signed=True)
    return f"{how} Gain over the last epoch: {mean_gain} in the mean of the scores ({', '.join(gains)})."


def _chosen_epochs(model: ModelResult) -> str:
    """List them, as in "40", "40 for split 1, 35 for split 2", or "40 with seed 1; 35 with seed 2"."""
    by_seed = {}
    for seed in model.seeds:
        if len({split.epoch for split in seed.splits}) == 1:
            by_seed[seed.name] = str(seed.splits[0].epoch)
        else:
            by_seed[seed.name] = ", ".join(f"{split.epoch} for split {split.name}" for split in seed.splits)
    if len(set(by_seed.values())) == 1:
        return by_seed[model.seeds[0].name]
    return "; ".join(f"{epochs} with seed {seed}" for seed, epochs in by_seed.items())


def describe_source(citation: Citation) -> str:
    hand = {True: ", first-hand", False: ", second-hand", None: ""}[citation.first_hand]
    return f"Cited from {citation.source}{hand}"


def describe_truth(dataset: DatasetResult) -> str:
    text = described(change for change in dataset.adjustments if change.kind != "skipped")
    return f"In the truth of {dataset.title}, {text}." if text else ""


def describe_family_spread(dataset: DatasetResult) -> str:
    """Say what the ± is, where the protocol's family has one of its own."""
    protocol = dataset.scorer.protocol
    over = "videos" if protocol.order == "phases-then-videos" else "videos for Acc, and otherwise over phases"
    return f"Each {PLUS_MINUS} is the standard deviation over {over}." if protocol.has_phases else ""


def describe_high_f1(rows: Iterable[Row]) -> str:
    if any(row.scores.get("cluster_f1", 0) > 100 for row in rows):
        return "This F1 can pass 100: its original code counts classes in place of predicted segments."
    return ""


def plain_notes(*texts: str) -> list[Note]:
    """Make a note without a mark of each text that is not empty."""
    return [Note("", text) for text in texts if text]


def terminal_signature(dataset: DatasetResult, *, with_protocol: bool = True) -> str:
    """Shorten a dataset's signature to one line. The files hold the whole one."""
    protocol = f" protocol={dataset.scorer.protocol.name};" if with_protocol else ""
    changed = " (changed)" if dataset.difference_from_usual else ""
    return f"tas-harness {__version__};{protocol} truth={dataset.digest}{changed}"
