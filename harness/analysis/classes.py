"""How each class fares, over all of a model's splits and seeds together."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.analysis.diagnosis import per_seed
from harness.results import Board, Record, Results, Row, Scored, table_of
from harness.scoring.matching import Matching
from harness.scoring.segments import Ints

THRESHOLD = 0.5  # the IoU at which segment precision and recall are taken
COLUMNS = ["dataset", "model", "class", "frames", "segments", "frame_recall", "segment_precision", "segment_recall"]


class ClassTables(NamedTuple):
    classes: pd.DataFrame
    confusion: pd.DataFrame  # a row for each pair of true and predicted class that occurs


def class_tables(results: Results) -> ClassTables:
    classes: list[Record] = []
    confusion: list[Record] = []
    for board, row in results.rows():
        tally = _Tally()
        for run in row.runs:
            for scored in run.splits:
                tally.add(scored, row)
        keys = {"dataset": board.name, "model": row.model}
        classes += [keys | record for record in tally.records(board, row)]
        confusion += [
            keys | {"truth": truth, "predicted": predicted, "frames": per_seed(frames, row)}
            for truth, taken_for in tally.frames.items()
            for predicted, frames in taken_for.items()
        ]
    return ClassTables(
        table_of(classes, COLUMNS), table_of(confusion, ["dataset", "model", "truth", "predicted", "frames"])
    )


class _Tally:
    def __init__(self) -> None:
        self.frames: dict[str, Counter[str]] = {}  # by true class, then by predicted class
        self.true: Counter[str] = Counter()
        self.predicted: Counter[str] = Counter()
        self.hits: Counter[str] = Counter()

    def add(self, scored: Scored, row: Row) -> None:
        scorer, names = row.scorer, scored.classes
        matching = Matching(scorer.scored_frames(scored.pieces), scorer.protocol, scorer.scheme)
        overlay = matching.overlay.without_surplus()
        pairs, pair_of_piece = np.unique(overlay.truth * len(names) + overlay.predicted, return_inverse=True)
        for pair, frames in zip(pairs.tolist(), np.bincount(pair_of_piece, overlay.length).tolist(), strict=True):
            truth, predicted = divmod(pair, len(names))
            self.frames.setdefault(names[truth], Counter())[names[predicted]] += int(frames)

        def by_name(labels: Ints) -> dict[str, int]:
            return {names[label]: count for label, count in Counter(labels.tolist()).items() if label >= 0}

        self.true.update(by_name(matching.truth.label))
        self.predicted.update(by_name(matching.predicted.label))
        self.hits.update(by_name(matching.truth.label[matching.claimed_iou >= THRESHOLD]))

    def records(self, board: Board, row: Row) -> list[Record]:
        dropped = {board.classes[label] for label in row.scorer.scheme.dropped(row.scorer.protocol)}
        records = []
        for name in dict.fromkeys([*board.classes, *sorted(self.predicted)]):
            if not (self.true[name] or self.predicted[name]):
                continue
            taken_for = self.frames.get(name, Counter())
            wrong = sorted((-frames, other) for other, frames in taken_for.items() if other != name)
            is_matched = name not in dropped
            records.append(
                {
                    "class": name,
                    "frames": taken_for.total() // len(row.runs),
                    "segments": self.true[name] // len(row.runs),
                    "frame_recall": _percent(taken_for[name], taken_for.total()),
                    "segment_precision": _percent(self.hits[name], self.predicted[name] * is_matched),
                    "segment_recall": _percent(self.hits[name], self.true[name] * is_matched),
                    "taken_for": wrong[0][1] if wrong else None,
                    "taken_for_percent": _percent(-wrong[0][0], taken_for.total()) if wrong else np.nan,
                }
            )
        return records


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else np.nan
