"""What the figures and the report draw of each video."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.outputs.colours import Colours
from harness.problems import Log, quoted, suggestion
from harness.results import Board, Results, Row, Scored
from harness.scoring.metrics import SCORES
from harness.scoring.mistakes import KINDS, kinds_of
from harness.scoring.overlay import SURPLUS, Overlay
from harness.scoring.scorer import merit
from harness.scoring.segments import Floats, Ints

NOT_SCORED = len(KINDS)  # the kind of a piece that is ignored, or lies past the truth's end


@dataclass(frozen=True)
class Track:
    """One split of a model's first seed, on the videos' own time axis: classes merged, but no frame cut."""

    row: Row
    scored: Scored

    @property
    def title(self) -> str:
        seed = self.row.runs[0].seed
        return self.row.title + ("" if seed is None else f" (seed {seed})")

    @cached_property
    def overlay(self) -> Overlay:
        merged = self.row.scorer.scheme.merged
        return self.scored.pieces.relabelled(np.array(merged)) if merged else self.scored.pieces

    @cached_property
    def kinds(self) -> Ints:
        counts = ~np.isin(self.scored.pieces.truth, (SURPLUS, *self.row.scorer.scheme.ignore))
        kinds = np.full(len(counts), NOT_SCORED)
        kinds[counts] = kinds_of(self.overlay.where(counts))
        return kinds

    @cached_property
    def scores(self) -> Floats:
        return self.row.scorer.finish(self.scored.counts)[:, : len(SCORES)]


def tracks_of(board: Board, split: str) -> list[Track]:
    return [Track(row, scored) for row in board.rows for scored in row.runs[0].splits if scored.split == split]


def colours_of(board: Board) -> Colours:
    return Colours(board.classes, board.scorer.scheme, board.truth)


def typical_videos(board: Board) -> list[str]:
    """The first model's best, median and worst."""
    row = board.rows[0]
    merits = [
        (-value, video)
        for scored in row.runs[0].splits
        for value, video in zip(merit(row.scorer.finish(scored.counts)).tolist(), scored.videos, strict=True)
    ]
    order = [video for _, video in sorted(merits)]
    return list(dict.fromkeys([order[0], order[len(order) // 2], order[-1]]))


def chosen_videos(results: Results, wanted: Sequence[str], log: Log) -> list[tuple[Board, str]]:
    boards = [board for board in results.boards if board.rows]
    if not wanted:
        return [(board, video) for board in boards for video in typical_videos(board)]
    videos = [{video for row in board.rows for each in row.runs[0].splits for video in each.videos} for board in boards]
    chosen = []
    for video in dict.fromkeys(wanted):
        having = [(board, video) for board, own in zip(boards, videos, strict=True) if video in own]
        if not having:
            remedy = suggestion(video, sorted(set().union(*videos)), most=3)
            log.error("--video", f"no model was scored on a video {quoted(video)}. {remedy}")
        chosen += having
    log.raise_problems()
    return chosen
