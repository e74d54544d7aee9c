"""Every true and predicted segment as a table: the labels as they were read and aligned."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.results.benchmark_result import key_columns, split_keys
from harness.results.columns import Columns
from harness.results.tree import DatasetResult
from harness.scoring.overlay import changes
from harness.scoring.segments import Ints

Part = dict[str, NDArray[Any]]


def segments_columns(datasets: Sequence[DatasetResult], without_splits: Collection[str] = ()) -> Columns:
    """List the segments as a timeline shows them: classes are merged and clusters matched, but no frame is cut."""
    keys = key_columns([model for dataset in datasets for model in dataset.models])
    parts = []

    def add(values: dict[str, object], segments: Part) -> None:
        parts.append({key: np.full(len(segments["end"]), values.get(key), object) for key in keys} | segments)

    for dataset in datasets:
        becomes = np.array(dataset.scorer.roles.becomes)
        for (name, videos), truth in zip(dataset.split_videos.items(), dataset.truth, strict=True):
            if name not in without_splits:
                segments = _segments(truth.video, truth.ends, becomes[truth.labels], videos, dataset.classes)
                add(split_keys(dataset.name, None, None, name, None), segments)
        for model in dataset.models:
            for seed in model.seeds:
                for split in seed.splits:
                    overlay = model.scorer.shown_frames(split.overlay)
                    segments = _segments(overlay.video, overlay.ends(), overlay.predicted, split.videos, split.classes)
                    add(split_keys(dataset.name, model.name, seed.name, split.name, split.epoch), segments)
    return Columns({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _segments(video: Ints, ends: Ints, labels: Ints, videos: Sequence[str], classes: Sequence[str]) -> Part:
    """Join neighbouring pieces that have the same label."""
    is_last = np.roll(changes(video, labels), -1)
    video, ends, labels = video[is_last], ends[is_last], labels[is_last]
    starts = np.where(changes(video), 0, np.roll(ends, 1))
    names = np.array(videos, object)[video]
    return {"video": names, "start": starts, "end": ends, "label": np.array(classes, object)[labels]}
