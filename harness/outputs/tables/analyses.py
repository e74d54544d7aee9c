"""The comparison, the audit and the diagnosis as tables, each with its findings in plain words."""

import math
from dataclasses import replace
from itertools import islice

from harness.analysis.audit import Audit, Range
from harness.analysis.diagnosis import Cost, Diagnosis, LengthBin, lengths_of
from harness.analysis.significance import DRAWS, Comparison, PairedTest, Tests, count_repeated_videos
from harness.outputs.table import BETTER, NO_VALUE, WORSE, Cell, Group, Line, Note, Table, columns, fixed, score_cell
from harness.outputs.tables.row_cells import OVER_VIDEOS, Footnotes, name_cell, terminal_signature, verdict_marks
from harness.results.rows import model_rows
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.overlay import KINDS
from harness.wording import counted, in_prose

_MOST_REVERSALS = 50  # that are spelled out: their number grows with the square of the models
_OTHER_LOSSES = {
    "rest": "what even a perfect prediction loses, as when the protocol cuts a last segment of one frame to nothing",
    "surplus": "the effect of predicted frames past the truth's end, which are cut before the diagnosis",
}
_ENOUGH_SEGMENTS = 10  # a bin of fewer is often the worst or the best by chance


def comparison_table(comparison: Comparison, decimals: int) -> Table:
    dataset, base, footnotes = comparison.dataset, comparison.baseline, Footnotes()
    rivals = [(model, {name: tests[name] for name in dataset.metrics}) for model, tests in comparison.rivals]
    rows, lines = model_rows(dataset), []
    for model, tests in rivals:
        names = [name_cell(rows[side.name], footnotes) for side in (model, base)]
        for metric, test in tests.items():
            lines.append(Line([*names, Cell(dataset.scorer.title(metric)), *_test_cells(test, decimals)]))
    method = f"Intervals: paired jackknife with Student's t. p: paired randomisation, {DRAWS:,} draws."
    if any(math.isnan(test.low) and not math.isnan(test.difference) for _, tests in rivals for test in tests.values()):
        method += f" {NO_VALUE} is no interval: the videos are too few to show how the difference varies."
    if repeats := count_repeated_videos(base):
        method += (
            f" {counted(repeats, 'video is', 'videos are')} in several splits. Each counts as one video: it is swapped "
            "in all of its splits together, and is one observation in the interval."
        )
    verdicts = "p < 0.05 after Holm's correction for testing several models. The interval has no such correction."
    return Table(
        title=f"{dataset.title}: differences from {base.title}",
        columns=columns("Model", "Baseline", "Score", "Difference", "95% interval", "p", "p (Holm)"),
        groups=[Group(lines)],
        findings=[_verdict(model, base.title, tests) for model, tests in rivals],
        notes=[*footnotes.notes(), Note(BETTER + WORSE, verdicts), Note("", f"{method} {OVER_VIDEOS}")],
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _test_cells(test: PairedTest, decimals: int) -> list[Cell]:
    interval = " to ".join(fixed(end, decimals, signed=True) for end in (test.low, test.high))
    return [
        replace(score_cell(test.difference, decimals, signed=True), marks=verdict_marks(test)),
        Cell(NO_VALUE if math.isnan(test.low) else interval, test.low),
        score_cell(test.p, 4),
        score_cell(test.p_holm, 4),
    ]


def _verdict(model: ModelResult, baseline: str, tests: Tests) -> str:
    """Say on which scores the model is better, worse, or neither. An empty score was not tested."""
    titles: dict[tuple[str, ...], list[str]] = {(BETTER,): [], (WORSE,): [], (): []}
    for name, test in tests.items():
        if not math.isnan(test.difference):
            titles[verdict_marks(test)].append(model.scorer.title(name))
    better, worse, neither = map(in_prose, titles.values())
    claims = [f"better than {baseline} on {better}"] if better else []
    claims += [f"worse than {baseline} on {worse}"] if worse else []
    if not claims:
        return f"The test videos cannot tell {model.title} from {baseline} on any score."
    rest = f"; they cannot tell the two apart on {neither}" if neither else ""
    return f"The test videos support that {model.title} is {', and '.join(claims)}{rest}."


def audit_tables(audit: Audit, decimals: int) -> list[Table]:
    dataset, scorer, footnotes = audit.dataset, audit.dataset.scorer, Footnotes()
    rows, scores, ranges = model_rows(dataset), [], []
    for audited in audit.models:
        name = name_cell(rows[audited.model.name], footnotes)
        for protocol, by_metric in audited.scores.items():
            scores.append(Line([name, Cell(protocol), *(score_cell(score, decimals) for score in by_metric.values())]))
        for span in audited.ranges:
            ranges.append(Line([name, Cell(scorer.title(span.metric)), *_range_cells(span, decimals)]))
    remarks = footnotes.notes()
    if names := dict.fromkeys(model.selected_under for model in dataset.models if model.gain is not None):
        remarks.append(Note("", f"Epochs were chosen once, under protocol {' or '.join(names)}."))
    if audit.left_out:
        reason = "since the dataset does not give its frame rate or its phases' order"
        remarks.append(Note("", f"Left out, {reason}: {in_prose(audit.left_out)}."))
    cause = (
        "Cause: the keys in which the two protocols differ, and the points that each adds when they are changed one "
        "after another. The manual explains the keys."
    )
    under_each = Table(
        title=f"{dataset.title}: scores under each protocol",
        columns=columns("Model", "Protocol", *map(scorer.title, audit.metrics)),
        groups=[Group(scores)],
        notes=remarks,
        signature=dataset.data_signature,
        short_signature=terminal_signature(dataset, with_protocol=False),
    )
    how_far = replace(
        under_each,
        title=f"{dataset.title}: how far the protocol moves each score",
        columns=columns("Model", "Score", "Lowest", "Under", "Highest", "Under", "Spread", "Cause"),
        groups=[Group(ranges)],
        findings=_reversal_sentences(audit),
        notes=[*remarks, Note("", cause)],
    )
    return [under_each, how_far]


def _range_cells(span: Range, decimals: int) -> list[Cell]:
    visible = [(key, effect) for key, effect in span.causes if round(effect, decimals)] or span.causes
    causes = ", ".join(f"{key} {fixed(effect, decimals, signed=True)}" for key, effect in visible)
    return [
        score_cell(span.low, decimals),
        Cell(span.lowest),
        score_cell(span.high, decimals),
        Cell(span.highest),
        score_cell(span.high - span.low, decimals),
        Cell(causes or "none"),
    ]


def _reversal_sentences(audit: Audit) -> list[str]:
    sentences = [
        f"The order changes on {audit.dataset.scorer.title(case.metric)}: {case.model.title} is ahead of "
        f"{case.rival.title} under {in_prose(case.ahead_under)}, and behind under {in_prose(case.behind_under)}."
        for case in islice(audit.reversals(), _MOST_REVERSALS + 1)
    ]
    if len(sentences) > _MOST_REVERSALS:
        sentences[-1] = "The order changes in more cases than these."
    if not sentences and len(audit.ranked) > 1:
        return ["No pair of models changes order on any score."]
    return sentences


def diagnosis_table(diagnosis: Diagnosis, decimals: int, *, with_lengths: bool = False) -> Table:
    dataset, headline, footnotes = diagnosis.dataset, diagnosis.dataset.scorer.protocol.scores, Footnotes()
    every_cost = [cost for _, costs in diagnosis.costs for cost in costs]
    losses = [abs(lost) for cost in every_cost for lost in cost.lost.values() if not math.isnan(lost)]
    largest = max(losses, default=0) or 1.0
    rows, lines, findings = model_rows(dataset), [], []
    for model, costs in diagnosis.costs:
        name = name_cell(rows[model.name], footnotes)
        for cost in costs:
            cells = [
                replace(score_cell(lost, decimals), bar=0.0 if math.isnan(lost) else lost / largest)
                for lost in cost.lost.values()
            ]
            lines.append(Line([name, Cell(cost.kind), *_size_cells([cost]), *cells]))
        cells = [score_cell(sum(cost.lost[score] for cost in costs), decimals) for score in headline]
        lines.append(Line([name, Cell("total"), *_size_cells(costs), *cells], is_total=True))
        findings.append(_largest_cost(model, costs, decimals))
        if with_lengths:
            findings.append(missed_lengths(dataset, model))
    present = {cost.kind for cost in every_cost}
    glossary = " ".join(f"{kind}: {text}." for kind, text in (KINDS | _OTHER_LOSSES).items() if kind in present)
    method = (
        "A kind's cost is what repairing it gains, averaged over every order of repairs (its Shapley value). Costs add "
        "up to 100 minus the score, and a small one can be negative. Runs are stretches of wrong frames."
    )
    return Table(
        title=f"{dataset.title}: points lost to each kind of error",
        columns=columns("Model", "Kind", "Runs", "Frames", *map(dataset.scorer.title, headline)),
        groups=[Group(lines)],
        findings=findings,
        notes=[*footnotes.notes(), Note("", glossary), Note("", method)],
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _size_cells(costs: list[Cost]) -> list[Cell]:
    counts = sum(cost.stretches for cost in costs), sum(cost.frames for cost in costs)
    return [Cell(f"{count:,.0f}", float(count)) for count in counts]


def _largest_cost(model: ModelResult, costs: list[Cost], decimals: int) -> str:
    if not any(cost.stretches for cost in costs):
        return f"{model.title} has no wrong frame."
    scorer = model.scorer
    worst = max((cost for cost in costs if cost.kind in KINDS), key=lambda cost: scorer.headline_mean(cost.lost))
    most = max(worst.lost, key=lambda name: (not math.isnan(worst.lost[name]), worst.lost[name]))
    return (
        f"{model.title} loses most to {worst.kind} errors ({KINDS[worst.kind]}): "
        f"they cost {fixed(scorer.headline_mean(worst.lost), decimals)} points in the mean of the scores, "
        f"and {fixed(worst.lost[most], decimals)} in {scorer.title(most)}."
    )


def missed_lengths(dataset: DatasetResult, model: ModelResult) -> str:
    """Name the length of segment that the model finds least often, beside the one that it finds best."""
    bins = lengths_of(dataset, model)
    if not bins:
        return f"{model.title} has no segment to find: the truth holds only classes that the protocol drops."
    with_misses = [length for length in bins if length.segment_recall < 100]
    if not with_misses:
        return f"{model.title} misses no segment of any length, at an IoU of 50%."
    worst = min(with_misses, key=lambda length: (length.segments < _ENOUGH_SEGMENTS, length.segment_recall))
    better = [length for length in bins if length.segment_recall > worst.segment_recall]
    best = max(better, key=lambda length: (length.segments >= _ENOUGH_SEGMENTS, length.segment_recall), default=None)

    def missed(length: LengthBin) -> str:
        count = f"{fixed(100 - length.segment_recall, 0)}% of the {counted(length.segments, 'segment')}"
        return f"{count} lasting {length.label(dataset.length_unit)}"

    against = f", against {missed(best)}" if best else ""
    return f"{model.title} misses {missed(worst)}{against}, at an IoU of 50%."
