"""The leaderboard, its scores by split, and the distance from published rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.citation import Citation
from harness.outputs import notes
from harness.outputs.table import BETTER, WORSE, Cell, Footnotes, Line, Table, fixed, number
from harness.problems import counted
from harness.results import Board, Results, Row
from harness.scoring.metrics import SCORES, metric
from harness.scoring.selection import ON_TEST_VIDEOS

if TYPE_CHECKING:
    import pandas as pd

OVER_VIDEOS = "This measures variation over test videos, not over training runs."


def titles(metrics: Sequence[str]) -> list[str]:
    return [metric(name).title for name in metrics]


def leaderboard_tables(results: Results, decimals: int, comparison: pd.DataFrame | None = None) -> list[Table]:
    footnotes = Footnotes()
    tests = [] if comparison is None else comparison.to_dict("records")
    tables = []
    for board in results.boards:
        lines: dict[bool, list[Line]] = {True: [], False: []}
        own_tests = [test for test in tests if test["dataset"] == board.name]
        verdicts = {
            (test["model"], test["metric"]): BETTER if test["difference"] > 0 else WORSE
            for test in own_tests
            if test["significant"]
        }
        for _, entrant in board.standings():
            line = _line(board, entrant, verdicts, footnotes, decimals)
            lines[isinstance(entrant, Citation) or entrant.complete].append(line)
        remarks = footnotes.take() + notes.truth_note(board)
        if own_tests:
            baseline = next(row.title for row in board.rows if row.model == own_tests[0]["baseline"])
            test = "paired randomisation, Holm-corrected p < 0.05"
            remarks.append((BETTER + WORSE, f"Better or worse than {baseline} ({test}). {OVER_VIDEOS}"))
        splits = counted(len(board.splits), "split")
        if lines[True] and len(board.splits) > 1:
            splits = f"mean of {splits}"
        videos = counted(board.size["videos"], "video")
        if lines[True] or lines[False]:
            tables.append(
                Table(
                    title=board.title,
                    subtitle=f"{splits}, {videos}, protocol {board.scorer.protocol.name}",
                    columns=["Model", *titles(results.metrics)],
                    lines=_emphasised(lines[True]),
                    apart=lines[False],
                    notes=remarks,
                    signature=board.signature,
                )
            )
    return tables


def _line(
    board: Board, entrant: Row | Citation, verdicts: dict[tuple[str, str], str], footnotes: Footnotes, decimals: int
) -> Line:
    cells = [number(score, decimals) for score in board.scores_of(entrant)]
    if isinstance(entrant, Citation):
        return Line([notes.cited_cell(board, entrant, footnotes), *cells], ("cited", entrant.method))
    deviations = entrant.deviations
    for index, name in enumerate(board.scorer.metrics):
        verdict = verdicts.get((entrant.model, name))
        deviation = "" if deviations is None else fixed(deviations[index], decimals)
        cells[index] = replace(cells[index], deviation=deviation, marks=(verdict,) if verdict else ())
    name_cell = notes.name_cell(board, entrant, footnotes, notes.row_notes(board, entrant, decimals))
    return Line([name_cell, *cells], ("scored", entrant.model))


def _emphasised(lines: list[Line]) -> list[Line]:
    """Best and second go by the printed text: figures that look equal are treated alike."""

    def column(cells: Sequence[Cell]) -> list[Cell]:
        printed = {cell.text for cell in cells if cell.value is not None and not math.isnan(cell.value)}
        emphasis = dict(zip(sorted(printed, key=float, reverse=True), ("best", "second"), strict=False))
        return [replace(cell, emphasis=emphasis.get(cell.text, "")) for cell in cells]

    columns = [column(cells) for cells in zip(*(line.cells for line in lines), strict=True)]
    return [replace(line, cells=cells) for line, cells in zip(lines, zip(*columns, strict=True), strict=True)]


def split_tables(results: Results, decimals: int) -> list[Table]:
    footnotes, tables = Footnotes(), []
    for board in results.boards:
        has_seeds = any(row.has_seeds for row in board.rows)
        has_epochs = any(row.runs[0].epochs for row in board.rows)
        lines = [
            Line(
                [notes.name_cell(board, row, footnotes), Cell(scored.split)]
                + [Cell(run.seed or "")] * has_seeds
                + [Cell("" if scored.epoch is None else str(scored.epoch))] * has_epochs
                + [number(score, decimals) for score in row.scorer.split_scores(scored.counts)]
            )
            for row in board.rows
            for run in row.runs
            for scored in run.splits
        ]
        columns = ["Model", "Split", *["Seed"] * has_seeds, *["Epoch"] * has_epochs, *titles(results.metrics)]
        if lines:
            tables.append(Table(board.title, columns, lines, notes=footnotes.take(), signature=board.signature))
    return tables


def reproduction_tables(results: Results, decimals: int) -> list[Table]:
    tables = []
    for board, row in results.rows():
        if (published := row.reproduces) is None:
            continue
        footnotes = Footnotes()
        ours = row.scores[: len(SCORES)]
        lines = [
            Line([Cell(f"{published.method}, published"), *(number(score, decimals) for score in published.scores)]),
            Line([notes.name_cell(board, row, footnotes), *(number(score, decimals) for score in ours)]),
        ]
        findings = notes.citation_notes(board, published)
        if row.complete:
            lines.append(Line([Cell("Difference"), *(number(gap, decimals, True) for gap in ours - published.scores)]))
        else:
            findings.append("No difference is given: the published row is a mean over all splits, and this one is not.")
        if published.code_selection in ON_TEST_VIDEOS and row.select != published.code_selection:
            findings.append(
                f"These predictions may not be from that epoch. With {{epoch}} in the path, "
                f"select: {published.code_selection} chooses it."
            )
        title, columns = f"{board.title}: against the published {published.method}", ["Row", *titles(SCORES)]
        tables.append(
            Table(title, columns, lines, findings=findings, notes=footnotes.take(), signature=board.signature)
        )
    return tables
