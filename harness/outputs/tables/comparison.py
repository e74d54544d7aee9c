"""The paired tests as a table, with their verdicts in plain words."""

from dataclasses import replace

from harness.analysis.significance import Comparison, PairedTest
from harness.outputs.table import BETTER, WORSE, Cell, Footnotes, Group, Line, Note, Table, columns, fixed, score_cell
from harness.outputs.tables.leaderboard import verdict_marks
from harness.outputs.tables.notes import OVER_VIDEOS, name_cell
from harness.problems import in_prose
from harness.results.tree import ModelResult


def comparison_table(comparison: Comparison, decimals: int) -> Table:
    dataset, base, footnotes = comparison.dataset, comparison.baseline, Footnotes()
    lines = [
        Line(
            [
                name_cell(dataset, model, footnotes),
                name_cell(dataset, base, footnotes),
                Cell(dataset.scorer.title(name)),
                replace(score_cell(test.difference, decimals, signed=True), marks=verdict_marks(test)),
                Cell(" to ".join(fixed(end, decimals, signed=True) for end in (test.low, test.high)), test.low),
                score_cell(test.p, 4),
                score_cell(test.p_holm, 4),
            ]
        )
        for model, tests in comparison.rivals
        for name, test in tests.items()
    ]
    method = "Intervals: paired bootstrap within splits. p: paired randomisation. 10,000 draws each."
    marked = Note(BETTER + WORSE, "p < 0.05 after Holm's correction over the models.")
    return Table(
        title=f"{dataset.title}: differences from {base.title}",
        columns=columns("Model", "Baseline", "Score", "Difference", "95% interval", "p", "p (Holm)"),
        groups=[Group(lines)],
        findings=[_verdict(model, base.title, tests) for model, tests in comparison.rivals],
        notes=[*footnotes.take(), marked, Note("", f"{method} {OVER_VIDEOS}")],
        signature=dataset.signature,
    )


def _verdict(model: ModelResult, baseline: str, tests: dict[str, PairedTest]) -> str:
    def where(*mark: str) -> str:
        return in_prose([model.scorer.title(name) for name, test in tests.items() if verdict_marks(test) == mark])

    claims = [
        f"{word} than {baseline} on {where(mark)}"
        for word, mark in (("better", BETTER), ("worse", WORSE))
        if where(mark)
    ]
    if not claims:
        return f"The test videos cannot tell {model.title} from {baseline} on any score."
    rest = f"; they cannot tell the two apart on {where()}" if where() else ""
    return f"The test videos support that {model.title} is {', and '.join(claims)}{rest}."
