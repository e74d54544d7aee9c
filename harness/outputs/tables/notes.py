"""The footnotes: what was done to a model, and what a cited figure rests on."""

from harness.adjustments import described
from harness.outputs.table import ON_TEST, Cell, Footnotes, Note, fixed
from harness.problems import in_prose, listed
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, ModelResult

OVER_VIDEOS = "This measures variation over test videos, not over training runs."
ON_TEST_NOTE = "The epoch was chosen on the test videos, which flatters the scores."
RULES = {
    "best-validation": "each split's best epoch on its validation videos",
    "best-shared": "the best epoch on the test videos, one for all splits",
    "best-per-split": "each split's best epoch on its test videos",
}
_SMALL_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


def model_adjustments(model: ModelResult) -> str:
    text = described(model.adjustments)
    return f"{text}, counting every seed" if text and len(model.seeds) > 1 else text


def truth_note(dataset: DatasetResult) -> list[Note]:
    text = described(dataset.adjustments)
    return [Note("", f"In the truth of {dataset.title}, {text}.")] if text else []


def name_cell(dataset: DatasetResult, model: ModelResult, footnotes: Footnotes, more: tuple[str, ...] = ()) -> Cell:
    """A model's title, with the marks that it carries in every table."""
    marks = [footnotes.mark(ON_TEST_NOTE, ON_TEST)] if model.chosen_on_test else []
    if not model.complete:
        share = f"{len(model.split_names)} of {len(dataset.splits)}"
        text = f"{dataset.title}: only split {in_prose(model.split_names)} ({share})"
        marks.append(footnotes.mark(f"{text}, so not comparable with complete rows."))
    return Cell(model.title, marks=(*marks, *map(footnotes.mark, more)))


def model_notes(dataset: DatasetResult, model: ModelResult, decimals: int) -> tuple[str, ...]:
    notes = []
    if text := model_adjustments(model):
        notes.append(f"{dataset.title}: {text}.")
    if model.has_seeds:
        seeds = listed((seed.name for seed in model.seeds), 20)
        over = f"Mean \N{PLUS-MINUS SIGN} sample standard deviation over {len(model.seeds)} seeds"
        notes.append(f"{over} ({seeds})." if len(model.seeds) > 1 else f"Only one seed was found ({seeds}).")
    if model.has_epochs:
        notes.append(f"{dataset.title}: {_selection(model, decimals)}")
    return tuple(notes)


def _selection(model: ModelResult, decimals: int) -> str:
    by_seed = []
    for seed in model.seeds:
        epochs = [str(split.epoch) for split in seed.splits]
        by_seed.append("/".join(epochs if len(set(epochs)) > 1 else epochs[:1]))
    chosen = by_seed[0] if len(set(by_seed)) == 1 else f"{', '.join(by_seed)} by seed"
    if model.gain is None:
        return f"epoch {chosen}" + (", the last." if model.select == "last" else ", as set by select.")
    scorer, headline = model.scorer, model.scorer.protocol.scores
    gains = ", ".join(f"{scorer.title(name)} {fixed(model.gain[name], decimals, signed=True)}" for name in headline)
    merit = fixed(scorer.merit(model.gain), decimals, signed=True)
    gain = f"{merit} in the mean of the {_SMALL_NUMBERS.get(len(headline), len(headline))} scores ({gains})"
    return f"{RULES[model.select]} (select: {model.select}; epoch {chosen}). Gain over the last epoch: {gain}."


def cited_cell(dataset: DatasetResult, citation: Citation, footnotes: Footnotes) -> Cell:
    marks = tuple(footnotes.mark(text) for text in citation_notes(dataset, citation))
    if citation.chosen_on_test:
        marks = (footnotes.mark(ON_TEST_NOTE, ON_TEST), *marks)
    return Cell(f"{citation.method} (cited)", marks=marks)


def citation_notes(dataset: DatasetResult, citation: Citation) -> list[str]:
    hand = {True: ", first-hand", False: ", second-hand", None: ""}[citation.first_hand]
    notes = [f"Cited from {citation.source}{hand}; not scored here."]
    if citation.note:
        notes.append(f"{citation.method}: {citation.note.rstrip('.')}.")
    if citation.same_protocol is None:
        notes.append("The protocol behind the published figures is not known.")
    elif not citation.same_protocol:
        ours = dataset.scorer.protocol.name
        notes.append(f"The protocols differ: its released code uses {citation.code_protocol}, and this table {ours}.")
    if citation.chosen_on_test:
        notes.append(f"Its authors or released code report {RULES[citation.code_selection]}.")
    if not citation.same_dataset:
        notes.append(f"Published on the usual {dataset.title}; this dataset file has other classes, splits or frames.")
    return notes
