"""The same predictions under several protocols."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.results import Board, Record, Results, Row, table_of
from harness.scoring.metrics import SCORES
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import mean, summed
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE

CHOICES = [field.name for field in fields(Protocol) if field.compare]
Rescore = Callable[[Protocol], Floats]


class Audit(NamedTuple):
    scores: pd.DataFrame  # a row for each model and protocol
    spreads: pd.DataFrame  # a row for each model and score
    reversals: pd.DataFrame  # a row for each pair of models and score whose order depends on the protocol


def audit(results: Results, protocols: Sequence[Protocol]) -> Audit:
    scores: list[Record] = []
    spreads: list[Record] = []
    reversals: list[Record] = []
    for board in results.boards:
        tables = {}
        for row in board.rows:
            rescore = _rescorer(row)
            tables[row.model] = table = np.array([rescore(protocol) for protocol in protocols])
            keys = {"dataset": board.name, "model": row.model}
            marks = {"splits": len(row.split_names), "complete": row.complete, "chosen_on_test": row.chosen_on_test}
            for protocol, line in zip(protocols, table.tolist(), strict=True):
                scores.append(keys | {"protocol": protocol.name} | dict(zip(SCORES, line, strict=True)) | marks)
            spreads += [keys | _spread(column, table[:, column], protocols, rescore) for column in range(len(SCORES))]
        reversals += _reversals(board, tables, protocols)
    return Audit(
        table_of(scores, ["dataset", "model", "protocol", *SCORES]),
        table_of(spreads, ["dataset", "model", "metric", "low", "lowest", "high", "highest", "causes"]),
        table_of(reversals, ["dataset", "metric", "model", "rival", "ahead_under", "behind_under"]),
    )


def _rescorer(row: Row) -> Rescore:
    @cache
    def rescore(protocol: Protocol) -> Floats:
        scorer = replace(row.scorer, protocol=protocol, metrics=SCORES)
        return mean([scorer.figure(summed(scorer.count(each.pieces)) for each in run.splits) for run in row.runs])

    return rescore


def _spread(column: int, values: Floats, protocols: Sequence[Protocol], rescore: Rescore) -> Record:
    """Turns the lowest protocol into the highest, key after key, so that the causes add up to the spread."""
    lowest, highest = protocols[int(values.round(9).argmin())], protocols[int(values.round(9).argmax())]
    effects, before = {}, lowest
    for choice in CHOICES:
        after = replace(before, **{choice: getattr(highest, choice)})
        effects[choice], before = float(rescore(after)[column] - rescore(before)[column]), after
    causes = sorted((pair for pair in effects.items() if abs(pair[1]) > TIE), key=lambda pair: -abs(pair[1]))
    extremes = {"low": values.min(), "lowest": lowest.name, "high": values.max(), "highest": highest.name}
    return {"metric": SCORES[column], **extremes, "causes": causes}


def _reversals(board: Board, tables: dict[str, Floats], protocols: Sequence[Protocol]) -> list[Record]:
    names = np.array([protocol.name for protocol in protocols])
    reversals = []
    for model, rival in combinations([row.model for row in board.rows if row.complete], 2):
        for metric, lead in zip(SCORES, (tables[model] - tables[rival]).T, strict=True):
            ahead, behind = names[lead > TIE].tolist(), names[lead < -TIE].tolist()
            if ahead and behind:
                pair = {"dataset": board.name, "metric": metric, "model": model, "rival": rival}
                reversals.append(pair | {"ahead_under": ahead, "behind_under": behind})
    return reversals
