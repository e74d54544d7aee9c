"""The points that each kind of mistake costs, as Shapley values over repairs."""

from dataclasses import replace
from math import factorial

import numpy as np
import pandas as pd

from harness.results import Record, Results, Row, table_of
from harness.scoring.metrics import SCORES
from harness.scoring.mistakes import CORRECT, KINDS, kinds_of
from harness.scoring.overlay import Overlay
from harness.scoring.scorer import Scorer, mean
from harness.scoring.segments import Floats, Ints
from harness.scoring.selection import TIE

_REPAIRS = range(2 ** len(KINDS))  # bit k is set where kind k is repaired


def diagnose(results: Results) -> pd.DataFrame:
    """A model's rows add up to 100 minus its scores on the leaderboard."""
    records = [
        {"dataset": board.name, "model": row.model, **record}
        | {"complete": row.complete, "chosen_on_test": row.chosen_on_test}
        for board, row in results.rows()
        for record in _costs(row)
    ]
    return table_of(records, ["dataset", "model", "kind", "runs", "frames", *SCORES])


def _costs(row: Row) -> list[Record]:
    scorer = replace(row.scorer, metrics=SCORES)
    tables = []
    runs, frames = np.zeros((2, len(KINDS)))
    for run in row.runs:
        for scored in run.splits:
            overlay = scorer.scored_frames(scored.pieces).without_surplus().joined()
            kinds = kinds_of(overlay)
            wrong = kinds != CORRECT
            runs += np.bincount(kinds[wrong], minlength=len(KINDS))
            frames += np.bincount(kinds[wrong], overlay.length[wrong], len(KINDS))
            tables.append(np.array([_repaired(scorer, overlay, kinds, repair) for repair in _REPAIRS]))
    table = mean(tables)  # every seed has the same splits, so this is the mean over splits and then over seeds

    def record(kind: str, lost: Floats, runs: float = 0, frames: float = 0) -> Record:
        size = {"runs": per_seed(runs, row), "frames": per_seed(frames, row)}
        return {"kind": kind, **size, **dict(zip(SCORES, lost.tolist(), strict=True))}

    records = [record(kind, _shapley(table, bit), runs[bit], frames[bit]) for bit, kind in enumerate(KINDS)]
    others = {"rest": 100 - table[-1], "surplus": table[0] - row.scores[: len(SCORES)]}
    return records + [record(kind, lost) for kind, lost in others.items() if np.abs(lost).max() > TIE]


def per_seed(total: float, row: Row) -> float:
    return int(total) if len(row.runs) == 1 else total / len(row.runs)


def _repaired(scorer: Scorer, overlay: Overlay, kinds: Ints, repair: int) -> Floats:
    repaired = np.isin(kinds, [bit for bit in range(len(KINDS)) if repair >> bit & 1])
    overlay = replace(overlay, predicted=np.where(repaired, overlay.truth, overlay.predicted))
    return scorer.split_scores(scorer.count_scored(overlay))


def _shapley(table: Floats, bit: int) -> Floats:
    """The gain from repairing one kind, averaged over every order of the repairs."""
    gain = np.zeros(table.shape[1])
    for before in _REPAIRS:
        if not before >> bit & 1:
            orders = factorial(before.bit_count()) * factorial(len(KINDS) - 1 - before.bit_count())
            gain += orders * (table[before | 1 << bit] - table[before])
    return gain / factorial(len(KINDS))
