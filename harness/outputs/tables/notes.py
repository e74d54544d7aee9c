"""What is said of a row: what was done to it, and what a cited figure rests on."""

from collections.abc import Sequence

from harness.outputs.table import ON_TEST, OTHER_PROTOCOL, PLUS_MINUS, Cell, Footnotes, Note, fixed, in_order
from harness.results.adjustments import described
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant, ModelResult
from harness.scoring.scorer import Scores, average
from harness.wording import counted, in_prose, listed

OVER_VIDEOS = "This measures variation over test videos, not over training runs."
ON_TEST_NOTE = "The epoch was chosen on the test videos, which flatters the scores."
_CODE_ON_TEST_NOTE = "A cited row's released code chooses the epoch on the test videos."
RULES = {
    "best-validation": "each split's best epoch on its validation videos",
    "best-shared": "the best epoch on the test videos, one for all splits",
    "best-per-split": "each split's best epoch on its test videos",
}


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""


def model_adjustments(model: ModelResult) -> str:
    text = described(model.adjustments)
    return f"{text}, counting every seed" if text and len(model.seeds) > 1 else text


def truth_adjustments(dataset: DatasetResult) -> str:
    text = described(dataset.adjustments)
    return f"In the truth of {dataset.title}, {text}." if text else ""


def coverage(dataset: DatasetResult, model: ModelResult) -> str:
    """Where a model's videos are not simply the dataset's."""
    parts = []
    if not model.complete:
        share = f"{len(model.split_names)} of {len(dataset.splits)}"
        parts.append(
            f"Scored on only split {in_prose(model.split_names)} ({share}), so not comparable with complete rows."
        )
    if model.has_views:
        parts.append(f"Scored on {counted(model.views, 'view')}, each counted as a video.")
    if model.complete and not dataset.is_ranked(model):
        parts.append("The ranked rows have other views.")
    return " ".join(parts)


def seeds(model: ModelResult) -> str:
    names = listed((seed.name for seed in model.seeds), 20)
    if len(model.seeds) == 1:
        return f"Only one seed was found ({names})." if model.has_seeds else ""
    if model.spreads:
        return f"Mean over {len(model.seeds)} seeds ({names}); leaderboard.csv has their standard deviation."
    return f"Mean {PLUS_MINUS} sample standard deviation over {len(model.seeds)} seeds ({names})."


def plus_minus(entrant: Entrant) -> Scores:
    """What follows each score: its own spread where its family has one, else its deviation over seeds."""
    return entrant.spreads if isinstance(entrant, Citation) else entrant.spreads or entrant.deviations


def score_notes(datasets: Sequence[DatasetResult]) -> list[Note]:
    """What a reader must know of a family's scores."""
    return spread_notes(datasets) + cluster_f1_notes(datasets)


def spread_notes(datasets: Sequence[DatasetResult]) -> list[Note]:
    protocol = datasets[0].scorer.protocol
    over = "videos" if protocol.order == "phases-then-videos" else "videos for Acc, and otherwise over phases"
    return (
        [Note("", f"Each {PLUS_MINUS} is the standard deviation over {over}.")] if protocol.family == "phases" else []
    )


def cluster_f1_notes(datasets: Sequence[DatasetResult]) -> list[Note]:
    if any(model.scores.get("cluster_f1", 0) > 100 for dataset in datasets for model in dataset.models):
        return [Note("", "This F1 can pass 100: its original code counts classes in place of predicted segments.")]
    return []


def selection(model: ModelResult, decimals: int) -> str:
    if not model.has_epochs:
        return ""
    chosen = _chosen_epochs(model)
    if model.select not in RULES:
        return f"Epoch {chosen}" + (", the last." if model.select == "last" else ", as the benchmark asks.")
    how = sentence(f"{RULES[model.select]} (select: {model.select}; epoch {chosen}; protocol {model.selected_under})")
    if model.gain is None:
        return how
    titles = {name: model.scorer.title(name) for name in model.scorer.metrics}  # a pack's gain may be in others
    gains = [f"{titles.get(name, name)} {fixed(gain, decimals, signed=True)}" for name, gain in model.gain.items()]
    gain = f"{fixed(average(list(model.gain.values())), decimals, signed=True)} in the mean of the scores"
    return f"{how} Gain over the last epoch: {gain} ({', '.join(gains)})."


def _chosen_epochs(model: ModelResult) -> str:
    """As in "40", "40 for split 1, 35 for split 2", or "40 with seed 1; 35 with seed 2"."""
    by_seed = {}
    for seed in model.seeds:
        if len({split.epoch for split in seed.splits}) == 1:
            by_seed[seed.name] = str(seed.splits[0].epoch)
        else:
            by_seed[seed.name] = ", ".join(f"{split.epoch} for split {split.name}" for split in seed.splits)
    if len(set(by_seed.values())) == 1:
        return by_seed[model.seeds[0].name]
    return "; ".join(f"{epochs} with seed {seed}" for seed, epochs in by_seed.items())


def name_cell(dataset: DatasetResult, model: ModelResult, footnotes: Footnotes, *, more: Sequence[str] = ()) -> Cell:
    """A model's title, with the marks that it carries in every table, and at most three in all."""
    marks = [footnotes.mark(ON_TEST_NOTE, ON_TEST)] if model.chosen_on_test else []
    texts = [text for text in (coverage(dataset, model), *more) if text]
    room = 3 - len(marks)
    if len(texts) > room:
        texts[room - 1 :] = [" ".join(texts[room - 1 :])]
    return Cell(model.title, marks=in_order([*marks, *map(footnotes.mark, texts)]))


def source(citation: Citation) -> str:
    hand = {True: ", first-hand", False: ", second-hand", None: ""}[citation.first_hand]
    return f"Cited from {citation.source}{hand}"


def is_other_protocol(citation: Citation) -> bool:
    return not (citation.same_protocol and citation.same_dataset)


def cited_cell(dataset: DatasetResult, citation: Citation, footnotes: Footnotes, *, with_source: bool) -> Cell:
    marks = [footnotes.mark(f"{source(citation)}; not scored here.")] if with_source else []
    if citation.chosen_on_test:
        marks.append(footnotes.mark(_CODE_ON_TEST_NOTE, ON_TEST))
    if is_other_protocol(citation):
        marks.append(footnotes.mark(protocol_differences(dataset, dataset.cited), OTHER_PROTOCOL))
    return Cell(f"{citation.method} (cited)", marks=in_order(marks))


def protocol_differences(dataset: DatasetResult, citations: Sequence[Citation]) -> str:
    parts = []
    methods: dict[str, list[str]] = {}
    for citation in citations:
        if citation.same_protocol is False:
            methods.setdefault(citation.code_protocol, []).append(citation.method)
    if methods:
        theirs = in_prose([f"{protocol} ({', '.join(own)})" for protocol, own in methods.items()])
        ours = dataset.scorer.protocol.name
        parts.append(f"The protocols differ: this table uses {ours}, and the released code uses {theirs}.")
    if unknown := [each.method for each in citations if each.same_protocol is None]:
        parts.append(f"The protocol of {in_prose(unknown)} is not known.")
    if not all(each.same_dataset for each in citations):
        parts.append(f"Published on the usual {dataset.title}; this dataset file has other classes, splits or frames.")
    return " ".join(parts)


def citation_remarks(citations: Sequence[Citation]) -> list[Note]:
    """The cited rows' own notes, as one."""
    methods: dict[str, list[str]] = {}
    for citation in citations:
        if citation.note:
            methods.setdefault(citation.note.rstrip("."), []).append(citation.method)
    text = " ".join(f"{in_prose(names)}: {note}." for note, names in methods.items())
    return [Note("", text)] if text else []
