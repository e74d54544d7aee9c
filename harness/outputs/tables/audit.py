"""The audit as tables: the scores under every protocol, and how far they lie apart."""

from itertools import islice

from harness.analysis.audit import Audit, Range
from harness.outputs.table import Cell, Footnotes, Group, Line, Note, Table, columns, fixed, score_cell
from harness.outputs.tables.notes import name_cell
from harness.outputs.tables.signatures import terminal_signature
from harness.wording import counted, in_prose

_MOST_REVERSALS = 50  # that are spelled out: their number grows with the square of the models
_SETTINGS = {
    "drop": "which classes are left out of the segments",
    "last_segment": "whether a video's last segment ends a frame early",
    "accuracy": "whether Acc counts background frames",
    "average": "whether videos are pooled, or their scores averaged",
    "edit_merges_neighbours": "whether Edit joins equal segments that only a dropped class keeps apart",
    "score_every": "whether every frame is scored",
    "match": "over which videos clusters are matched to classes",
    "cluster_scores": "whose formulas for mIoU and F1 are used",
    "relaxed": "which errors near a change of phase are forgiven",
    "order": "whether videos or phases are averaged first",
    "absent": "whether a phase that is only predicted is scored",
    "undefined": "whether 0 / 0 is skipped or taken as 0",
    "spread": "whether the ± divides by n or by n - 1",
}


def audit_tables(audit: Audit, decimals: int) -> list[Table]:
    dataset, scorer, footnotes = audit.dataset, audit.dataset.scorer, Footnotes()
    scores, ranges = [], []
    for each in audit.models:
        name = name_cell(dataset, each.model, footnotes)
        for protocol, own in each.scores.items():
            scores.append(Line([name, Cell(protocol), *(score_cell(score, decimals) for score in own.values())]))
        ranges += [Line([name, Cell(scorer.title(own.metric)), *_range_cells(own, decimals)]) for own in each.ranges]
    remarks = footnotes.take()
    if names := dict.fromkeys(model.selected_under for model in dataset.models if model.gain is not None):
        remarks.append(Note("", f"Epochs were chosen once, under protocol {' or '.join(names)}."))
    if audit.left_out:
        reason = "since the dataset does not give its frame rate or its phases' order"
        remarks.append(Note("", f"Left out, {reason}: {in_prose(audit.left_out)}."))
    cause = (
        "Cause: the settings in which the two protocols differ, and the points that each adds when they are changed "
        "one after another."
    )
    if named := dict.fromkeys(key for each in audit.models for own in each.ranges for key, _ in own.causes):
        cause += "".join(f" {key}: {_SETTINGS[key]}." for key in named)
    return [
        Table(
            title=f"{dataset.title}: scores under each protocol",
            columns=columns("Model", "Protocol", *map(scorer.title, audit.metrics)),
            groups=[Group(scores)],
            notes=remarks,
            signature=dataset.data_signature,
            short_signature=terminal_signature(dataset, with_protocol=False),
        ),
        Table(
            title=f"{dataset.title}: how far the protocol moves each score",
            columns=columns("Model", "Score", "Lowest", "Under", "Highest", "Under", "Spread", "Cause"),
            groups=[Group(ranges)],
            findings=_reversal_sentences(audit),
            notes=[*remarks, Note("", cause)],
            signature=dataset.data_signature,
            short_signature=terminal_signature(dataset, with_protocol=False),
        ),
    ]


def _range_cells(own: Range, decimals: int) -> list[Cell]:
    visible = [(choice, effect) for choice, effect in own.causes if round(effect, decimals)] or own.causes
    causes = ", ".join(f"{choice} {fixed(effect, decimals, signed=True)}" for choice, effect in visible)
    return [
        score_cell(own.low, decimals),
        Cell(own.lowest),
        score_cell(own.high, decimals),
        Cell(own.highest),
        score_cell(own.high - own.low, decimals),
        Cell(causes or "none"),
    ]


def _reversal_sentences(audit: Audit) -> list[str]:
    sentences = [
        f"The order changes on {audit.dataset.scorer.title(each.metric)}: {each.model.title} is ahead of "
        f"{each.rival.title} under {in_prose(each.ahead_under)}, and behind under {in_prose(each.behind_under)}."
        for each in islice(audit.reversals(), _MOST_REVERSALS)
    ]
    if more := audit.count_reversals() - len(sentences):
        sentences.append(f"The order changes in {counted(more, 'more case')}, each of two models and a score.")
    if not sentences and sum(audit.dataset.is_ranked(each.model) for each in audit.models) > 1:
        return ["No pair of models changes order on any score."]
    return sentences
