"""The one-page report. Tables are written here; the page's script draws the rest from embedded data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from harness.outputs.colours import ink
from harness.outputs.leaderboard import titles
from harness.outputs.table import APART, ON_TEST, Table
from harness.outputs.timelines import Track, colours_of, tracks_of
from harness.results import Board, Results, Row, records_of
from harness.scoring.metrics import SCORES
from harness.scoring.mistakes import KINDS
from harness.scoring.scorer import mean
from harness.scoring.segments import Ints, joined
from harness.version import __version__

_PAGE = Path(__file__).parent / "page"
_CLASS_COLUMNS = ["frames", "segments", "frame_recall", "segment_precision", "segment_recall"]


@dataclass(frozen=True)
class Contents:
    name: str
    note: str
    decimals: int
    warnings: Sequence[str]
    leaderboard: Sequence[Table]
    splits: Sequence[Table]
    differences: Sequence[Table]
    not_compared: Sequence[str]
    audit: Sequence[Table]
    diagnosis: Sequence[Table]
    classes: pd.DataFrame
    confusion: pd.DataFrame


def render(results: Results, contents: Contents) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    data = {
        "decimals": contents.decimals,
        "scores": titles(SCORES),
        "kinds": list(KINDS.items()),
        "datasets": [_dataset(board, contents) for board in results.boards if board.rows],
    }
    has_sweeps = any(row.runs[0].epochs for _, row in results.rows())
    page = environment.get_template("report.html")
    return page.render(vars(contents), data=data, has_sweeps=has_sweeps, version=__version__, apart=APART)


def _dataset(board: Board, contents: Contents) -> dict[str, Any]:
    names = dict.fromkeys(
        name for row in board.rows for run in row.runs for each in run.splits for name in each.classes
    )
    numbers = {name: index for index, name in enumerate(names)}
    colours = colours_of(board)
    models = {row.model: _model(board, row, numbers, contents) for row in board.rows}
    merged = np.array(board.scorer.scheme.becomes)
    videos = []
    for split, truth in zip(board.splits, board.truth, strict=True):
        tracks = tracks_of(board, split)
        if not tracks:
            continue
        edges = np.cumsum([0, *truth.sizes]).tolist()
        for video, (first, stop) in zip(tracks[0].scored.videos, pairwise(edges), strict=True):
            segments = joined(merged[truth.labels[first:stop]], truth.ends[first:stop])
            videos.append(
                {"name": video, "split": split, "labels": segments.labels.tolist(), "ends": segments.ends.tolist()}
            )
        by_model = {track.row.model: track for track in tracks}
        for name, model in models.items():
            track = by_model.get(name)
            model["trackTitle"] = track.title + ON_TEST * track.row.chosen_on_test if track else model["trackTitle"]
            model["scores"] += _rounded(track.scores, contents) if track else [None] * len(truth.sizes)
            model["pieces"] += _pieces(track, numbers) if track else [None] * len(truth.sizes)
    return {
        "title": board.title,
        "fps": board.fps,
        "signature": board.signature,
        "classes": [{"name": name, "colour": colours.of(name), "ink": ink(colours.of(name))} for name in names],
        "videos": videos,
        "models": list(models.values()),
    }


def _pieces(track: Track, numbers: dict[str, int]) -> list[list[int]]:
    """For each video, its pieces in one flat list: length, predicted class, kind of error."""
    overlay = track.overlay
    labels: Ints = np.array([numbers[name] for name in track.scored.classes])[overlay.predicted]
    flat = np.stack([overlay.length, labels, track.kinds], axis=1).ravel().tolist()
    return [flat[3 * first : 3 * stop] for first, stop in pairwise(overlay.bounds().tolist())]


def _model(board: Board, row: Row, numbers: dict[str, int], contents: Contents) -> dict[str, Any]:
    def plain(value: float) -> float | None:
        return None if math.isnan(value) else round(value, contents.decimals)

    partial = "" if row.complete else f" ({len(row.split_names)} of {len(board.splits)} splits)"
    return {
        "title": row.title + ON_TEST * row.chosen_on_test + partial,
        "trackTitle": "",
        "scores": [],
        "pieces": [],
        "classes": [
            {
                "label": numbers[each["class"]],
                "values": [plain(each[column]) for column in _CLASS_COLUMNS],
                "takenFor": numbers.get(each["taken_for"]),
                "takenShare": plain(each["taken_for_percent"]),
            }
            for each in records_of(contents.classes, board, row)
        ],
        "confusion": [
            [numbers[each["truth"]], numbers[each["predicted"]], each["frames"]]
            for each in records_of(contents.confusion, board, row)
        ],
        "curves": _curves(row, contents),
    }


def _curves(row: Row, contents: Contents) -> list[dict[str, Any]]:
    """For each seed, the split means of the epochs that every split has."""
    curves = []
    for run in (run for run in row.runs if run.epochs):
        by_epoch: dict[int, list[Any]] = {}
        for each in run.epochs:
            by_epoch.setdefault(each.epoch, []).append(each.scores[: len(SCORES)])
        shared = {epoch: mean(scores) for epoch, scores in by_epoch.items() if len(scores) == len(run.splits)}
        curves.append(
            {
                "seed": run.seed,
                "epochs": list(shared),
                "scores": _rounded(np.array(list(shared.values())), contents),
                "chosen": sorted({scored.epoch or 0 for scored in run.splits}),
            }
        )
    return curves


def _rounded(scores: Any, contents: Contents) -> list[list[float]]:
    # Python's round agrees with the printed tables; numpy's does not always.
    return [[round(score, contents.decimals) for score in line] for line in scores.tolist()]
