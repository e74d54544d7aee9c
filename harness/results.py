"""What a run produced. Every table is a function of the counts held here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.citation import Citation
from harness.scoring.metrics import SCORES, Counts
from harness.scoring.overlay import Overlay
from harness.scoring.scorer import Scorer, mean, merit, summed
from harness.scoring.segments import Batch, Floats
from harness.scoring.selection import ON_TEST_VIDEOS

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


@dataclass(frozen=True)
class Scored:
    """One split of one training run, at the epoch that was chosen."""

    split: str
    epoch: int | None
    videos: tuple[str, ...]
    counts: Counts
    classes: tuple[str, ...]  # the dataset's, then any labels that only this prediction has
    overlay: Overlay | None  # kept only for the commands that need more than counts
    adjusted: Counter[tuple[str, str]]

    @property
    def pieces(self) -> Overlay:
        assert self.overlay is not None, "the run was not asked to keep overlays"
        return self.overlay


@dataclass(frozen=True)
class EpochScores:
    epoch: int
    split: str
    scores: Floats
    validation: float | None  # the mean of the five scores on the validation videos


@dataclass(frozen=True)
class Run:
    """One seed."""

    seed: str | None
    splits: Sequence[Scored]
    epochs: Sequence[EpochScores] = ()
    gain: Floats | None = None  # of the chosen epochs over the last one


@dataclass(frozen=True)
class Row:
    """One model on one dataset."""

    model: str
    title: str
    scorer: Scorer
    runs: Sequence[Run]
    complete: bool
    select: str = "last"
    validated_on_test: bool = False  # its validation videos include test videos
    settings: dict[str, Any] = field(default_factory=dict)  # the keys by which its files were read
    reproduces: Citation | None = None

    @cached_property
    def seed_scores(self) -> list[Floats]:
        return [self.scorer.figure(summed(scored.counts) for scored in run.splits) for run in self.runs]

    @property
    def scores(self) -> Floats:
        return mean(self.seed_scores)

    @property
    def deviations(self) -> Floats | None:
        return np.std(self.seed_scores, axis=0, ddof=1) if len(self.runs) > 1 else None

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(scored.split for scored in self.runs[0].splits)

    @property
    def has_seeds(self) -> bool:
        return self.runs[0].seed is not None

    @property
    def chosen_on_test(self) -> bool:
        return self.select in ON_TEST_VIDEOS or self.validated_on_test

    @property
    def gain(self) -> Floats | None:
        gains = [run.gain for run in self.runs if run.gain is not None]
        return mean(gains) if gains else None


@dataclass(frozen=True)
class Board:
    """One dataset: its models in the benchmark's order, and its cited rows."""

    name: str
    title: str
    fps: float | None
    classes: tuple[str, ...]
    scorer: Scorer
    splits: dict[str, int]  # the number of videos in each
    truth: Sequence[Batch]  # of each split
    size: dict[str, int]
    signature: str
    data_signature: str  # without the protocol
    rows: Sequence[Row]
    cited: Sequence[Citation] = ()
    settings: dict[str, Any] = field(default_factory=dict)  # the keys by which the truth was read
    adjusted: Counter[tuple[str, str]] = field(default_factory=Counter)

    def scores_of(self, entrant: Row | Citation) -> Floats:
        if isinstance(entrant, Row):
            return entrant.scores
        return np.array([*entrant.scores, *[np.nan] * (len(self.scorer.metrics) - len(SCORES))])

    def standings(self) -> list[tuple[int | None, Row | Citation]]:
        """Best first. Rows that lack a split or a score come last, and have no rank."""
        entrants: list[Row | Citation] = [*(row for row in self.rows if row.complete), *self.cited]
        merits = [round(float(merit(self.scores_of(entrant))), 9) for entrant in entrants]
        ranks = [None if np.isnan(own) else 1 + sum(other > own for other in merits) for own in merits]
        ranked = sorted(zip(ranks, entrants, strict=True), key=lambda pair: pair[0] or np.inf)
        return [*ranked, *((None, row) for row in self.rows if not row.complete)]


@dataclass(frozen=True, repr=False)
class Results:
    """The scores of a benchmark: `leaderboard`, `splits`, `videos` and `epochs` are DataFrames."""

    boards: Sequence[Board]
    metrics: tuple[str, ...]
    configuration: dict[str, Any]
    warnings: Sequence[str] = ()

    def __repr__(self) -> str:
        return f"<Results on {', '.join(self.signatures)}: see .leaderboard, .splits, .videos and .epochs>"

    @property
    def signatures(self) -> dict[str, str]:
        """For each dataset, one line of all that can move its scores."""
        return {board.name: board.signature for board in self.boards}

    @property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each dataset and model."""
        records = [self._standing(board, *standing) for board in self.boards for standing in board.standings()]
        return table_of(records, ["dataset", "model", *self.metrics, "splits", "complete", "source", "rank"])

    @property
    def splits(self) -> pd.DataFrame:
        """A row for each split of each model and seed."""
        records = [
            keys | self._named(row.scorer.split_scores(scored.counts)) | {"videos": len(scored.videos)}
            for keys, row, scored in self._scored()
        ]
        return table_of(records, [*self._key_columns(), *self.metrics])

    @property
    def videos(self) -> pd.DataFrame:
        """A row for each video, with the counts behind its scores."""
        import pandas as pd

        parts = [
            {key: np.full(len(scored.videos), keys.get(key), object) for key in self._key_columns()}
            | {"video": np.array(scored.videos, object)}
            | dict(zip(self.metrics, row.scorer.finish(scored.counts).T, strict=True))
            | {name: values for name, values in scored.counts.items() if not name.startswith("_")}
            for keys, row, scored in self._scored()
        ]
        if not parts:
            return table_of([], [*self._key_columns(), "video", *self.metrics])
        return _typed(pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]}))

    @property
    def epochs(self) -> pd.DataFrame:
        """A row for each epoch and split of a sweep; empty where there is none."""
        records = []
        for board, row in self.rows():
            for run in row.runs:
                chosen = {(scored.epoch, scored.split) for scored in run.splits}
                for each in run.epochs:
                    record = _keys(board, row, run, each.split, each.epoch) | self._named(each.scores)
                    record["selected"] = (each.epoch, each.split) in chosen
                    records.append(record | ({} if each.validation is None else {"validation": each.validation}))
        return table_of(records, [*self._key_columns(), *self.metrics])

    def rows(self) -> list[tuple[Board, Row]]:
        return [(board, row) for board in self.boards for row in board.rows]

    def _named(self, scores: Floats, suffix: str = "") -> Record:
        return {name + suffix: score for name, score in zip(self.metrics, scores.tolist(), strict=True)}

    def _standing(self, board: Board, rank: int | None, entrant: Row | Citation) -> Record:
        record = {"dataset": board.name, **self._named(board.scores_of(entrant)), "rank": rank}
        if isinstance(entrant, Citation):
            return record | {
                "model": entrant.method,
                "splits": len(board.splits),
                "complete": True,
                "source": "cited",
                "chosen_on_test": entrant.code_selection in ON_TEST_VIDEOS if entrant.code_selection else None,
                "reference": entrant.source,
                "first_hand": entrant.first_hand,
            }
        record |= {"model": entrant.model, "splits": len(entrant.split_names), "complete": entrant.complete}
        record |= {"source": "scored", "chosen_on_test": entrant.chosen_on_test}
        if entrant.has_seeds:
            deviations = entrant.deviations
            record["seeds"] = len(entrant.runs)
            record |= self._named(np.full(len(self.metrics), np.nan) if deviations is None else deviations, "_sd")
        if entrant.gain is not None:
            record["gain_over_last"] = float(merit(entrant.gain))
        return record

    def _scored(self) -> Iterable[tuple[Record, Row, Scored]]:
        for board, row in self.rows():
            for run in row.runs:
                for scored in run.splits:
                    yield _keys(board, row, run, scored.split, scored.epoch), row, scored

    def _key_columns(self) -> list[str]:
        runs = [run for _, row in self.rows() for run in row.runs]
        seed = ["seed"] if any(run.seed is not None for run in runs) else []
        return ["dataset", "model", "split", *seed, *(["epoch"] if any(run.epochs for run in runs) else [])]


def _keys(board: Board, row: Row, run: Run, split: str, epoch: int | None) -> Record:
    keys = {"dataset": board.name, "model": row.model, "split": _number_or_name(split)}
    keys |= {} if run.seed is None else {"seed": _number_or_name(run.seed)}
    return keys | ({} if epoch is None else {"epoch": epoch})


def _number_or_name(name: str) -> int | str:
    return int(name) if name.isdecimal() and len(name) < 19 and str(int(name)) == name else name


def table_of(records: Sequence[Record], first_columns: Sequence[str]) -> pd.DataFrame:
    # pandas takes longer to import than a model takes to score, so workers and `eval` never load it.
    import pandas as pd

    columns = list(dict.fromkeys([*first_columns, *(key for record in records for key in record)]))
    return _typed(
        pd.DataFrame([[record.get(key) for key in columns] for record in records], columns=columns, dtype=object)
    )


def records_of(table: pd.DataFrame, board: Board, row: Row) -> list[dict[Any, Any]]:
    """The part of a table that is about one model on one dataset."""
    return table[(table["dataset"] == board.name) & (table["model"] == row.model)].to_dict("records")


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Give each column its type. Whole numbers stay whole beside missing ones."""
    whole = [name for name in ("rank", "seeds", "epoch") if name in table and table[name].isna().any()]
    table = table.astype(dict.fromkeys(whole, "Int64"))
    sparse_seeds = "seed" in table and table["seed"].isna().any()
    typed = table.infer_objects()
    floats = [name for name in typed if str(name).endswith("_sd") or name in ("gain_over_last", "validation")]
    return typed.astype(dict.fromkeys(floats, float)).assign(**({"seed": table["seed"]} if sparse_seeds else {}))
