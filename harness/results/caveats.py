"""What a reader must know before comparing a row with others, and the marks that say so."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import Enum

from harness.results.tree import Citation, DatasetResult, ModelResult, described
from harness.wording import in_prose

ON_TEST, PUBLISHED_OTHERWISE, ALTERED = "\N{DAGGER}", "\N{DOUBLE DAGGER}", "\N{SECTION SIGN}"
MARKS = (ON_TEST, PUBLISHED_OTHERWISE, ALTERED)


class Caveat(Enum):
    """A mark, and the words that explain it below a table or a figure."""

    EPOCH_ON_TEST = ON_TEST, "epoch chosen on the test videos"
    CODE_ON_TEST = ON_TEST, "its released code chooses the epoch on the test videos"
    OTHER_PROTOCOL = PUBLISHED_OTHERWISE, "published under another or an unknown protocol"
    OTHER_DATASET = PUBLISHED_OTHERWISE, "published on other classes or splits"
    LACKS_SPLITS = ALTERED, "lacks splits"
    OTHER_VIEWS = ALTERED, "has other views"
    FEWER_EPOCHS = ALTERED, "ends at an earlier epoch than others of its sweep"
    FEWER_SEEDS = ALTERED, "has fewer seeds than others of its sweep"
    ADJUSTED = ALTERED, "predictions adjusted in length or rate"
    POSTPROCESSED = ALTERED, "predictions post-processed"

    def __init__(self, mark: str, text: str) -> None:
        self.mark, self.text = mark, text


Caveats = dict[Caveat, str]  # each with a sentence that gives one row's details

# No reader could guess that a score is of other videos, so these are never hidden.
OTHER_VIDEOS = (Caveat.LACKS_SPLITS, Caveat.OTHER_VIEWS)


def marks(caveats: Iterable[Caveat]) -> str:
    """Return each mark once, in the usual order."""
    present = {caveat.mark for caveat in caveats}
    return "".join(mark for mark in MARKS if mark in present)


def explain_marks(caveats: Collection[Caveat]) -> dict[str, str]:
    """Return a sentence for each mark, which names only the causes that occur."""
    texts = {
        mark: ", or ".join(caveat.text for caveat in Caveat if caveat.mark == mark and caveat in caveats)
        for mark in marks(caveats)
    }
    if Caveat.EPOCH_ON_TEST in caveats and Caveat.CODE_ON_TEST in caveats:
        texts[ON_TEST] = f"{Caveat.EPOCH_ON_TEST.text} (for a published row: by its released code)"
    return {mark: text.replace(", or published", ", or").capitalize() + "." for mark, text in texts.items()}


def published_caveats(citation: Citation, dataset: DatasetResult) -> Caveats:
    caveats = {}
    if citation.chosen_on_test:
        caveats[Caveat.CODE_ON_TEST] = "The released code chooses the epoch on the test videos."
    if citation.same_protocol is None:
        caveats[Caveat.OTHER_PROTOCOL] = "The protocol is not known."
    elif not citation.same_protocol:
        ours = dataset.scorer.protocol.name
        caveats[Caveat.OTHER_PROTOCOL] = f"The released code uses the protocol {citation.code_protocol}, not {ours}."
    if citation.dataset_difference:
        caveats[Caveat.OTHER_DATASET] = citation.dataset_difference
    return caveats


def model_caveats(model: ModelResult, dataset: DatasetResult, *, has_usual_videos: bool) -> Caveats:
    caveats = {}
    if model.chosen_on_test:
        caveats[Caveat.EPOCH_ON_TEST] = "The epoch was chosen on the test videos, which flatters the scores."
    if not model.complete:
        splits = f"split {in_prose(model.split_names)} ({len(model.split_names)} of {len(dataset.splits)})"
        caveats[Caveat.LACKS_SPLITS] = f"Scored on only {splits}, so not comparable with complete rows."
    elif not has_usual_videos:
        caveats[Caveat.OTHER_VIEWS] = "The ranked rows have other views."
    counting = ", counting every seed" if len(model.seeds) > 1 else ""
    adjustments = [change for change in model.adjustments if change.kind != "skipped"]  # such a row changes no label
    if text := described(change for change in adjustments if change.kind != "postprocess"):
        caveats[Caveat.ADJUSTED] = f"Adjusted: {text}{counting}."
    if text := described(change for change in adjustments if change.kind == "postprocess"):
        caveats[Caveat.POSTPROCESSED] = f"Its {text}{counting}."
    return caveats


def sweep_caveats(sweep: Sequence[ModelResult]) -> dict[str, Caveats]:
    """Find, by name, the rows of one sweep that had less training than others of it."""
    caveats: dict[str, Caveats] = {model.name: {} for model in sweep}
    ends = {model.name: end for model in sweep if (end := _last_epoch(model)) is not None}
    latest, most_seeds = max(ends.values(), default=0), max(len(model.seeds) for model in sweep)
    for model in sweep:
        if ends.get(model.name, latest) < latest:
            text = f"Ends at epoch {ends[model.name]}, where others of its sweep reach {latest}."
            caveats[model.name][Caveat.FEWER_EPOCHS] = text
        if len(model.seeds) < most_seeds:
            text = f"Has fewer seeds than others of its sweep: {len(model.seeds)}, not {most_seeds}."
            caveats[model.name][Caveat.FEWER_SEEDS] = text
    return caveats


def _last_epoch(model: ModelResult) -> int | None:
    """Return the last epoch that all splits and seeds have, unless the user named the epoch to score."""
    if model.select.isdecimal():
        return None
    counts, splits = Counter(scored.epoch for seed in model.seeds for scored in seed.epochs), len(model.splits)
    return max((epoch for epoch, count in counts.items() if count == splits), default=None)
