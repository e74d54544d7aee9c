"""The analyses as tables, each with its finding in plain words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from harness.outputs.leaderboard import OVER_VIDEOS, titles
from harness.outputs.notes import name_cell
from harness.outputs.table import BETTER, WORSE, Cell, Footnotes, Line, Table, count, fixed, joined, number
from harness.results import Board, Results, Row, records_of
from harness.scoring.metrics import SCORES, metric
from harness.scoring.mistakes import KINDS

Records = list[dict[Any, Any]]
OTHER_LOSSES = {
    "rest": "what even the truth loses, because under last_segment: short a last segment of one frame never matches",
    "surplus": "the effect of predicted frames past the truth's end, which are cut before the diagnosis",
}


def _rows(board: Board, table: pd.DataFrame) -> Iterator[tuple[Row, Records]]:
    for row in board.rows:
        if records := records_of(table, board, row):
            yield row, records


def comparison_tables(results: Results, comparison: pd.DataFrame, decimals: int) -> list[Table]:
    tables = []
    for board in results.boards:
        compared = list(_rows(board, comparison))
        if not compared:
            continue
        footnotes = Footnotes()
        base = next(row for row in board.rows if row.model == compared[0][1][0]["baseline"])
        lines = [
            Line(
                [
                    name_cell(board, row, footnotes),
                    name_cell(board, base, footnotes),
                    Cell(metric(test["metric"]).title),
                    replace(number(test["difference"], decimals, signed=True), marks=_direction(test)),
                    Cell(f"{fixed(test['low'], decimals, True)} to {fixed(test['high'], decimals, True)}", test["low"]),
                    number(test["p"], 4),
                    number(test["p_holm"], 4),
                ]
            )
            for row, tests in compared
            for test in tests
        ]
        method = "Intervals: paired bootstrap within splits. p: paired randomisation. 10,000 draws each."
        marked = (BETTER + WORSE, "p < 0.05 after Holm's correction over the models.")
        tables.append(
            Table(
                title=f"{board.title}: differences from {base.title}",
                columns=["Model", "Baseline", "Score", "Difference", "95% interval", "p", "p (Holm)"],
                lines=lines,
                findings=[_verdict(row.title, base.title, tests) for row, tests in compared],
                notes=[*footnotes.take(), marked, ("", f"{method} {OVER_VIDEOS}")],
                signature=board.signature,
            )
        )
    return tables


def _direction(test: dict[Any, Any]) -> tuple[str, ...]:
    return (BETTER if test["difference"] > 0 else WORSE,) if test["significant"] else ()


def _verdict(model: str, baseline: str, tests: Records) -> str:
    def where(*mark: str) -> str:
        return joined([metric(test["metric"]).title for test in tests if _direction(test) == mark])

    claims = [
        f"{word} than {baseline} on {where(mark)}"
        for word, mark in (("better", BETTER), ("worse", WORSE))
        if where(mark)
    ]
    if not claims:
        return f"The test videos cannot tell {model} from {baseline} on any score."
    rest = f"; they cannot tell the two apart on {where()}" if where() else ""
    return f"The test videos support that {model} is {', and '.join(claims)}{rest}."


def audit_tables(
    results: Results, scores: pd.DataFrame, spreads: pd.DataFrame, reversals: pd.DataFrame, decimals: int
) -> list[Table]:
    """For each dataset, the scores under every protocol and then their spreads."""
    tables = []
    for board in (board for board in results.boards if board.rows):
        footnotes = Footnotes()
        lines = [
            Line(
                [
                    name_cell(board, row, footnotes),
                    Cell(each["protocol"]),
                    *(number(each[name], decimals) for name in SCORES),
                ]
            )
            for row, records in _rows(board, scores)
            for each in records
        ]
        remarks = footnotes.take()
        if any(row.gain is not None for row in board.rows):
            remarks.append(("", f"Epochs were chosen once, under protocol {board.scorer.protocol.name}."))
        table = Table(f"{board.title}: scores under each protocol", ["Model", "Protocol", *titles(SCORES)], lines)
        tables.append(replace(table, notes=remarks, signature=board.data_signature))

        lines = [
            Line([name_cell(board, row, footnotes), *_spread_cells(spread, decimals)])
            for row, records in _rows(board, spreads)
            for spread in records
        ]
        cause = "Causes are the keys that turn the lowest protocol into the highest, changed one after another."
        tables.append(
            Table(
                title=f"{board.title}: how far the protocol moves each score",
                columns=["Model", "Score", "Lowest", "Under", "Highest", "Under", "Spread", "Cause"],
                lines=lines,
                findings=_reversal_sentences(board, reversals),
                notes=[*remarks, ("", cause)],
                signature=board.data_signature,
            )
        )
    return tables


def _spread_cells(spread: dict[Any, Any], decimals: int) -> list[Cell]:
    visible = [cause for cause in spread["causes"] if round(cause[1], decimals)] or spread["causes"]
    causes = ", ".join(f"{choice} {fixed(effect, decimals, True)}" for choice, effect in visible)
    return [
        Cell(metric(spread["metric"]).title),
        number(spread["low"], decimals),
        Cell(spread["lowest"]),
        number(spread["high"], decimals),
        Cell(spread["highest"]),
        number(spread["high"] - spread["low"], decimals),
        Cell(causes or "none"),
    ]


def _reversal_sentences(board: Board, reversals: pd.DataFrame) -> list[str]:
    title = {row.model: row.title for row in board.rows if row.complete}
    sentences = [
        f"The order changes on {metric(each['metric']).title}: {title[each['model']]} is ahead of "
        f"{title[each['rival']]} under {joined(each['ahead_under'])}, and behind under {joined(each['behind_under'])}."
        for each in reversals[reversals["dataset"] == board.name].to_dict("records")
    ]
    return sentences or ["No pair of models changes order on any score."] * (len(title) > 1)


def diagnosis_tables(results: Results, diagnosis: pd.DataFrame, decimals: int) -> list[Table]:
    tables = []
    for board in (board for board in results.boards if board.rows):
        footnotes, diagnosed = Footnotes(), list(_rows(board, diagnosis))
        largest = max(abs(cost[name]) for _, costs in diagnosed for cost in costs for name in SCORES) or 1.0
        lines = []
        for row, costs in diagnosed:
            name = name_cell(board, row, footnotes)
            for cost in costs:
                lost = [replace(number(cost[score], decimals), bar=cost[score] / largest) for score in SCORES]
                lines.append(Line([name, Cell(cost["kind"]), count(cost["runs"]), count(cost["frames"]), *lost]))
            totals = {key: sum(cost[key] for cost in costs) for key in ("runs", "frames", *SCORES)}
            lost = [number(totals[score], decimals) for score in SCORES]
            lines.append(Line([name, Cell("total"), count(totals["runs"]), count(totals["frames"]), *lost]))
        present = {cost["kind"] for _, costs in diagnosed for cost in costs}
        glossary = " ".join(f"{kind}: {text}." for kind, text in (KINDS | OTHER_LOSSES).items() if kind in present)
        method = "Costs are Shapley values and add up to 100 minus the score. A small negative one is possible."
        tables.append(
            Table(
                title=f"{board.title}: points lost to each kind of error",
                columns=["Model", "Kind", "Runs", "Frames", *titles(SCORES)],
                lines=lines,
                findings=[_largest_cost(row.title, costs, decimals) for row, costs in diagnosed],
                notes=[*footnotes.take(), ("", glossary), ("", method)],
                signature=board.signature,
            )
        )
    return tables


def _largest_cost(model: str, costs: Records, decimals: int) -> str:
    worst = max((cost for cost in costs if cost["kind"] in KINDS), key=lambda cost: sum(cost[name] for name in SCORES))
    if not any(cost["runs"] for cost in costs):
        return f"{model} has no wrong frame."
    average, most = sum(worst[name] for name in SCORES) / len(SCORES), max(SCORES, key=lambda name: worst[name])
    return (
        f"{model} loses most to {worst['kind']} errors ({KINDS[worst['kind']]}): {fixed(average, decimals)} points "
        f"a score on average, and {fixed(worst[most], decimals)} of {metric(most).title}."
    )
