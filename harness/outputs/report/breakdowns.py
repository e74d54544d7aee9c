"""A model's scores by group of classes, by class and by the length of a segment, and its confusion matrix.

Each breakdown is a list of parts. A part has a name, some counts and some scores, in the order of its columns.
"""

import math
from collections.abc import Mapping
from typing import Any

from harness.analysis.diagnosis import (
    GROUP_METRICS,
    ClassCounts,
    ClassScores,
    Confusion,
    group_scores,
    lengths_of,
    per_seed,
)
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import Scorer

Json = dict[str, Any]
MOST_IN_MATRIX = 80  # classes

_SIZES = {"frames": "Frames", "segments": "Segments"}
_CLASS_SCORES = {
    "frame_recall": "Frame recall",
    "segment_precision": "Segment precision",
    "segment_recall": "Segment recall",
    "segment_f1": "Segment F1",
}
_LENGTH_SCORES = {"frame_recall": "Frame recall", "segment_recall": "Segment recall"}


def breakdown_columns(scorer: Scorer) -> dict[str, list[Json]]:
    group_titles = {name: scorer.title(name) for name in GROUP_METRICS}
    titles = {
        "groups": {"name": "Group", "classes": "Classes", **_SIZES, **group_titles},
        "classes": {"name": "Class", **_SIZES, **_CLASS_SCORES},
        "lengths": {"name": "Length", **_SIZES, **_LENGTH_SCORES},
    }
    return {
        breakdown: [{"key": key, "title": title, "isText": key == "name"} for key, title in columns.items()]
        for breakdown, columns in titles.items()
    }


def class_groups(dataset: DatasetResult) -> dict[str, list[str]]:
    groups = dataset.scorer.roles.groups
    return {name: [dataset.classes[label] for label in members] for name, members in groups.items()}


def breakdowns(dataset: DatasetResult, model: ModelResult) -> Json:
    counts = ClassCounts(dataset, model)
    by_class = counts.scores()

    def mix_up(truth: str, predicted: str) -> tuple[str, str, float, float]:
        frames = counts.confusion[truth][predicted]
        return truth, predicted, per_seed(frames, model), 100 * frames / counts.confusion[truth].total()

    return {
        "groups": _groups(dataset, model, by_class),
        "classes": [
            _part(name, scores, _CLASS_SCORES)
            | {"takenFor": None if scores.taken_for is None else mix_up(name, scores.taken_for)}
            for name, scores in by_class.items()
        ],
        "lengths": [
            _part(length.label(dataset.length_unit), length, _LENGTH_SCORES) for length in lengths_of(dataset, model)
        ],
        "matrix": _matrix(model, by_class, counts.confusion),
        "mostConfused": [mix_up(*pair) for pair in counts.most_confused()],
    }


def _part(name: str, values: object, scores: Mapping[str, str]) -> Json:
    return {
        "name": name,
        "counts": [getattr(values, key) for key in _SIZES],
        "scores": [float(getattr(values, key)) for key in scores],
    }


def _groups(dataset: DatasetResult, model: ModelResult, by_class: Mapping[str, ClassScores]) -> list[Json]:
    """Count and score each group's classes that the truth has. As in F1, a dropped class has no segments."""
    parts, scores = [], group_scores(model)
    for group, names in class_groups(dataset).items():
        present = [by_class[name] for name in names if name in by_class and by_class[name].frames]
        matched = [each for each in present if not math.isnan(each.segment_f1)]
        counts = [len(present), sum(each.frames for each in present), sum(each.segments for each in matched)]
        parts.append({"name": group, "counts": counts, "scores": [scores[group][key] for key in GROUP_METRICS]})
    return parts


def _matrix(model: ModelResult, by_class: Mapping[str, ClassScores], confusion: Confusion) -> Json:
    """Return the confusion matrix of the largest classes. A cell is a row's number, a column's, and its frames."""
    largest = set(sorted(by_class, key=lambda name: -by_class[name].frames)[:MOST_IN_MATRIX])
    places = {name: place for place, name in enumerate(name for name in by_class if name in largest)}
    return {
        "classes": list(places),
        "sizes": [by_class[name].frames for name in places],
        "cells": [
            (row, places[predicted], per_seed(frames, model))
            for truth, row in places.items()
            for predicted, frames in confusion.get(truth, {}).items()
            if predicted in places
        ],
    }
