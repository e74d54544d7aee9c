"""The diagnosis as a table, with each model's largest loss in plain words."""

import math
from dataclasses import replace

from harness.analysis.diagnosis import Cost, Diagnosis
from harness.analysis.lengths import LengthBin, lengths_of
from harness.outputs.table import Cell, Footnotes, Group, Line, Note, Table, columns, count_cell, fixed, score_cell
from harness.outputs.tables.notes import name_cell
from harness.outputs.tables.signatures import terminal_signature
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.mistakes import KINDS
from harness.wording import counted

OTHER_LOSSES = {
    "rest": "what even a perfect prediction loses, as when the protocol cuts a last segment of one frame to nothing",
    "surplus": "the effect of predicted frames past the truth's end, which are cut before the diagnosis",
}
_ENOUGH_SEGMENTS = 10


def diagnosis_table(diagnosis: Diagnosis, decimals: int, *, with_lengths: bool = False) -> Table:
    dataset, headline, footnotes = diagnosis.dataset, diagnosis.dataset.scorer.protocol.scores, Footnotes()
    every_cost = [cost for _, costs in diagnosis.costs for cost in costs]
    largest = (
        max((abs(lost) for cost in every_cost for lost in cost.lost.values() if not math.isnan(lost)), default=0) or 1.0
    )
    lines = []
    for model, costs in diagnosis.costs:
        name = name_cell(dataset, model, footnotes)
        for cost in costs:
            cells = [
                replace(score_cell(lost, decimals), bar=0.0 if math.isnan(lost) else lost / largest)
                for lost in cost.lost.values()
            ]
            lines.append(Line([name, Cell(cost.kind), count_cell(cost.stretches), count_cell(cost.frames), *cells]))
        sizes = [count_cell(sum(cost.stretches for cost in costs)), count_cell(sum(cost.frames for cost in costs))]
        cells = [score_cell(sum(cost.lost[score] for cost in costs), decimals) for score in headline]
        lines.append(Line([name, Cell("total"), *sizes, *cells], is_total=True))
    findings = []
    for model, costs in diagnosis.costs:
        findings.append(_largest_cost(model, costs, decimals))
        if with_lengths:
            findings.append(missed_lengths(dataset, model))
    present = {cost.kind for cost in every_cost}
    glossary = " ".join(f"{kind}: {text}." for kind, text in (KINDS | OTHER_LOSSES).items() if kind in present)
    method = (
        "A kind's cost is what repairing it gains, averaged over every order of repairs (its Shapley value). Costs add "
        "up to 100 minus the score, and a small one can be negative. Runs are stretches of wrong frames."
    )
    return Table(
        title=f"{dataset.title}: points lost to each kind of error",
        columns=columns("Model", "Kind", "Runs", "Frames", *map(dataset.scorer.title, headline)),
        groups=[Group(lines)],
        findings=findings,
        notes=[*footnotes.take(), Note("", glossary), Note("", method)],
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _largest_cost(model: ModelResult, costs: list[Cost], decimals: int) -> str:
    if not any(cost.stretches for cost in costs):
        return f"{model.title} has no wrong frame."
    scorer = model.scorer
    worst = max((cost for cost in costs if cost.kind in KINDS), key=lambda cost: scorer.merit(cost.lost))
    most = max(worst.lost, key=lambda name: (not math.isnan(worst.lost[name]), worst.lost[name]))
    return (
        f"{model.title} loses most to {worst.kind} errors ({KINDS[worst.kind]}): "
        f"they cost {fixed(scorer.merit(worst.lost), decimals)} points in the mean of the scores, "
        f"and {fixed(worst.lost[most], decimals)} in {scorer.title(most)}."
    )


def missed_lengths(dataset: DatasetResult, model: ModelResult) -> str:
    """A sentence on the length of segment that the model finds least often, beside the one that it finds best."""
    bins = lengths_of(dataset, model)
    if not bins:
        return f"{model.title} has no segment to find: the truth holds only classes that the protocol drops."
    if all(own.segment_recall == 100 for own in bins):
        return f"{model.title} misses no segment of any length, at an IoU of 50%."
    # A bin of a few segments is the worst or the best by chance, so it is named only if no fuller one has a miss.
    with_misses = [own for own in bins if own.segment_recall < 100]
    worst = min(with_misses, key=lambda own: (own.segments < _ENOUGH_SEGMENTS, own.segment_recall))
    better = [own for own in bins if own.segment_recall > worst.segment_recall]
    best = max(better, key=lambda own: (own.segments >= _ENOUGH_SEGMENTS, own.segment_recall), default=None)

    def missed(own: LengthBin) -> str:
        count = f"{fixed(100 - own.segment_recall, 0)}% of the {counted(own.segments, 'segment')}"
        return f"{count} lasting {own.label(dataset.length_unit)}"

    against = f", against {missed(best)}" if best else ""
    return f"{model.title} misses {missed(worst)}{against}, at an IoU of 50%."
