"""The data from which the page's scripts draw classes, epochs and videos."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from harness.analysis.classes import ClassCounts
from harness.analysis.diagnosis import per_seed
from harness.outputs.figures.colours import ink
from harness.outputs.figures.tracks import Track, colours_of, tracks_of
from harness.outputs.table import ON_TEST
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.mistakes import KINDS
from harness.scoring.scorer import Scores, mean
from harness.scoring.segments import Ints, from_runs

Json = dict[str, Any]


def page_data(datasets: Sequence[DatasetResult], decimals: int) -> Json:
    scorer = datasets[0].scorer
    return {
        "decimals": decimals,
        "scores": [scorer.title(name) for name in scorer.protocol.scores],
        "kinds": list(KINDS.items()),
        "datasets": [_dataset(dataset, decimals) for dataset in datasets if dataset.models],
    }


def _dataset(dataset: DatasetResult, decimals: int) -> Json:
    names = dict.fromkeys(name for model in dataset.models for split in model.splits for name in split.classes)
    numbers = {name: index for index, name in enumerate(names)}
    colours = colours_of(dataset)
    models = {model.name: _model(dataset, model, numbers, decimals) for model in dataset.models}
    merged = np.array(dataset.scorer.roles.becomes)
    videos = []
    for split, truth in zip(dataset.splits, dataset.truth, strict=True):
        tracks = tracks_of(dataset, split)
        if not tracks:
            continue
        edges = np.cumsum([0, *truth.sizes]).tolist()
        for video, (first, stop) in zip(tracks[0].split.videos, pairwise(edges), strict=True):
            segments = from_runs(merged[truth.labels[first:stop]], truth.ends[first:stop])
            videos.append(
                {"name": video, "split": split, "labels": segments.labels.tolist(), "ends": segments.ends.tolist()}
            )
        by_model = {track.model.name: track for track in tracks}
        for name, model in models.items():
            if track := by_model.get(name):
                by_video = np.transpose(list(track.scores.values())).tolist()
                model["trackTitle"] = track.title
                model["scores"] += [_rounded(scores, decimals) for scores in by_video]
                model["pieces"] += _pieces(track, numbers)
            else:
                model["scores"] += [None] * len(truth.sizes)
                model["pieces"] += [None] * len(truth.sizes)
    return {
        "title": dataset.title,
        "fps": dataset.fps,
        "signature": dataset.signature,
        "classes": [{"name": name, "colour": colours.of(name), "ink": ink(colours.of(name))} for name in names],
        "videos": videos,
        "models": list(models.values()),
    }


def _pieces(track: Track, numbers: dict[str, int]) -> list[list[int]]:
    """For each video, its pieces in one flat list: length, predicted class, kind of error."""
    overlay = track.overlay
    labels: Ints = np.array([numbers[name] for name in track.split.classes])[overlay.predicted]
    flat = np.stack([overlay.length, labels, track.kinds], axis=1).ravel().tolist()
    return [flat[3 * first : 3 * stop] for first, stop in pairwise(overlay.bounds().tolist())]


def _model(dataset: DatasetResult, model: ModelResult, numbers: dict[str, int], decimals: int) -> Json:
    counts = ClassCounts(dataset, model)
    title = model.title + ON_TEST if model.chosen_on_test else model.title
    return {
        "title": title if model.complete else f"{title} ({len(model.split_names)} of {len(dataset.splits)} splits)",
        "trackTitle": "",
        "scores": [],
        "pieces": [],
        "classes": [
            {
                "label": numbers[name],
                "values": _rounded(
                    [own.frames, own.segments, own.frame_recall, own.segment_precision, own.segment_recall], decimals
                ),
                "takenFor": None if own.taken_for is None else numbers[own.taken_for],
                "takenShare": _rounded([own.taken_for_percent], decimals)[0],
            }
            for name, own in counts.scores().items()
        ],
        "confusion": [
            [numbers[truth], numbers[predicted], per_seed(frames, model)]
            for truth, taken_for in counts.confusion.items()
            for predicted, frames in taken_for.items()
        ],
        "curves": _curves(model, decimals),
    }


def _curves(model: ModelResult, decimals: int) -> list[Json]:
    """For each seed, the split means of the epochs that every split has."""
    curves, headline = [], model.scorer.protocol.scores
    for seed in (seed for seed in model.seeds if seed.epochs):
        by_epoch: dict[int, list[Scores]] = {}
        for each in seed.epochs:
            by_epoch.setdefault(each.epoch, []).append(each.scores)
        shared = {epoch: mean(scores) for epoch, scores in by_epoch.items() if len(scores) == len(seed.splits)}
        curves.append(
            {
                "seed": seed.name,
                "epochs": list(shared),
                "scores": [_rounded([scores[name] for name in headline], decimals) for scores in shared.values()],
                "chosen": sorted({split.epoch or 0 for split in seed.splits}),
            }
        )
    return curves


def _rounded(values: Sequence[float], decimals: int) -> list[float | None]:
    # Python's round agrees with the printed tables; numpy's does not always.
    return [None if math.isnan(value) else round(value, decimals) for value in values]
