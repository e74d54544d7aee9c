"""The paired tests as a table, with their verdicts in plain words."""

import math
from dataclasses import replace

from harness.analysis.significance import DRAWS, Comparison, PairedTest, count_repeated_videos
from harness.outputs.table import (
    BETTER,
    NO_VALUE,
    WORSE,
    Cell,
    Footnotes,
    Group,
    Line,
    Note,
    Table,
    columns,
    fixed,
    score_cell,
)
from harness.outputs.tables.leaderboard import verdict_marks
from harness.outputs.tables.notes import OVER_VIDEOS, name_cell
from harness.outputs.tables.signatures import terminal_signature
from harness.results.tree import ModelResult
from harness.wording import counted, in_prose


def comparison_table(comparison: Comparison, decimals: int) -> Table:
    dataset, base, footnotes = comparison.dataset, comparison.baseline, Footnotes()
    lines = [
        Line(
            [
                name_cell(dataset, model, footnotes),
                name_cell(dataset, base, footnotes),
                Cell(dataset.scorer.title(name)),
                replace(score_cell(test.difference, decimals, signed=True), marks=verdict_marks(test)),
                _interval_cell(test, decimals),
                score_cell(test.p, 4),
                score_cell(test.p_holm, 4),
            ]
        )
        for model, tests in comparison.rivals
        for name, test in tests.items()
    ]
    method = f"Intervals: paired jackknife with Student's t. p: paired randomisation, {DRAWS:,} draws."
    if any(
        math.isnan(test.low) and not math.isnan(test.difference)
        for _, tests in comparison.rivals
        for test in tests.values()
    ):
        method += f" {NO_VALUE} is no interval: the videos are too few to show how the difference varies."
    if repeats := count_repeated_videos(base):
        method += (
            f" {counted(repeats, 'video is', 'videos are')} in several splits. Each counts as one video: it is swapped "
            "in all of its splits together, and is one observation in the interval."
        )
    marked = Note(BETTER + WORSE, "p < 0.05 after Holm's correction over the models.")
    return Table(
        title=f"{dataset.title}: differences from {base.title}",
        columns=columns("Model", "Baseline", "Score", "Difference", "95% interval", "p", "p (Holm)"),
        groups=[Group(lines)],
        findings=[_verdict(model, base.title, tests) for model, tests in comparison.rivals],
        notes=[*footnotes.take(), marked, Note("", f"{method} {OVER_VIDEOS}")],
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _interval_cell(test: PairedTest, decimals: int) -> Cell:
    if math.isnan(test.low):
        return score_cell(test.low, decimals)
    return Cell(" to ".join(fixed(end, decimals, signed=True) for end in (test.low, test.high)), test.low)


def _verdict(model: ModelResult, baseline: str, tests: dict[str, PairedTest]) -> str:
    scored = {name: test for name, test in tests.items() if not math.isnan(test.difference)}

    def where(*mark: str) -> str:
        return in_prose([model.scorer.title(name) for name, test in scored.items() if verdict_marks(test) == mark])

    claims = [
        f"{word} than {baseline} on {where(mark)}"
        for word, mark in (("better", BETTER), ("worse", WORSE))
        if where(mark)
    ]
    empty = in_prose([model.scorer.title(name) for name in tests if name not in scored])
    untested = f" Left untested because the score is empty: {empty}." if empty else ""
    if not claims:
        return f"The test videos cannot tell {model.title} from {baseline} on any score.{untested}"
    rest = f"; they cannot tell the two apart on {where()}" if where() else ""
    return f"The test videos support that {model.title} is {', and '.join(claims)}{rest}.{untested}"
