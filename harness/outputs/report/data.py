"""The data from which the page's scripts draw classes, epochs and videos."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from harness.analysis.classes import ClassCounts
from harness.analysis.diagnosis import per_seed
from harness.outputs.figures.colours import ink
from harness.outputs.figures.tracks import Track, colours_of
from harness.outputs.table import ON_TEST
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.mistakes import KINDS
from harness.scoring.overlay import changes
from harness.scoring.scorer import Scores, mean
from harness.scoring.segments import Floats, Ints

Json = dict[str, Any]
MOST_IN_MATRIX = 80  # classes


def settings(datasets: Sequence[DatasetResult], decimals: int) -> Json:
    scorer = datasets[0].scorer
    return {
        "decimals": decimals,
        "metrics": [
            {"name": name, "title": scorer.title(name), "isHeadline": name in scorer.protocol.scores}
            for name in scorer.metrics
        ],
        "kinds": list(KINDS.items()),
    }


class DatasetData:
    """A dataset's part of the page. Classes and videos go by number. Each model is made when it is asked for."""

    def __init__(self, dataset: DatasetResult, decimals: int) -> None:
        self._dataset, self._decimals = dataset, decimals
        names = dict.fromkeys(name for model in dataset.models for split in model.splits for name in split.classes)
        self._classes = {name: number for number, name in enumerate(names)}
        # Where models have views, the videos are theirs and not the dataset's.
        splits = [split for model in dataset.models for split in model.seeds[0].splits]
        videos = dict.fromkeys((split.name, video) for split in splits for video in split.videos)
        places = {name: place for place, name in enumerate(dataset.splits)}
        self._videos = {video: number for number, video in enumerate(sorted(videos, key=lambda key: places[key[0]]))}

    def shared(self) -> Json:
        dataset, colours = self._dataset, colours_of(self._dataset)
        truths: dict[int, str] = {}
        for model in dataset.models:
            for split in model.seeds[0].splits:
                numbers = self._numbers(split)
                if any(number not in truths for number in numbers):
                    truths.update(zip(numbers, self._truths(Track(model, split)), strict=True))
        return {
            "name": dataset.name,
            "title": dataset.title,
            "fps": dataset.fps,
            "signature": dataset.signature,
            "classes": [
                {"name": name, "colour": colours.of(name), "ink": ink(colours.of(name))} for name in self._classes
            ],
            "videos": [
                {"name": name, "split": split, "truth": truths[number]}
                for (split, name), number in self._videos.items()
            ],
        }

    def models(self) -> Iterator[Json]:
        return map(self._model, self._dataset.models)

    def _model(self, model: ModelResult) -> Json:
        title = model.title + ON_TEST if model.chosen_on_test else model.title
        share = f"{len(model.split_names)} of {len(self._dataset.splits)} splits"
        tracks = [[Track(model, split) for split in seed.splits] for seed in model.seeds]
        scores = [np.concatenate([_video_scores(track) for track in own]) for own in tracks]
        seeds = [
            {
                "title": title if seed.name is None else f"{title} (seed {seed.name})",
                "scores": self._by_video(model, map(self._rounded, own_scores.tolist())),
                "pieces": self._by_video(model, (pieces for track in own for pieces in self._pieces(track))),
            }
            for seed, own, own_scores in zip(model.seeds, tracks, scores, strict=True)
        ]
        means = map(self._rounded, np.mean(scores, axis=0).tolist())
        return {
            "name": model.name,
            "title": title if model.complete else f"{title} ({share})",
            "seeds": seeds,
            "means": self._by_video(model, means) if len(seeds) > 1 else None,
            "curves": self._curves(model),
            **self._by_class(model),
        }

    def _numbers(self, split: SplitResult) -> list[int]:
        return [self._videos[split.name, video] for video in split.videos]

    def _by_video(self, model: ModelResult, values: Iterable[object]) -> list[object]:
        """With None for the videos that the model lacks."""
        numbers = [number for split in model.seeds[0].splits for number in self._numbers(split)]
        by_number = dict(zip(numbers, values, strict=True))
        return [by_number.get(number) for number in range(len(self._videos))]

    def _renumbered(self, track: Track, labels: Ints) -> Ints:
        return np.array([self._classes[name] for name in track.split.classes])[labels]

    def _truths(self, track: Track) -> list[str]:
        """For each video, the length and class of each true segment."""
        overlay = track.overlay.without_surplus()
        first = changes(overlay.video, overlay.truth).nonzero()[0]
        columns = [np.add.reduceat(overlay.length, first), self._renumbered(track, overlay.truth[first])]
        return _packed(columns, overlay.where(first).bounds())

    def _pieces(self, track: Track) -> list[str]:
        """For each video, the length, predicted class and kind of error of each piece."""
        overlay = track.overlay
        return _packed([overlay.length, self._renumbered(track, overlay.predicted), track.kinds], overlay.bounds())

    def _by_class(self, model: ModelResult) -> Json:
        counts, numbers = ClassCounts(self._dataset, model), self._classes
        scores = counts.scores()
        largest = set(sorted(scores, key=lambda name: -scores[name].frames)[:MOST_IN_MATRIX])

        def mix_up(truth: str, predicted: str) -> list[float]:
            taken_for = counts.confusion[truth]
            (share,) = self._rounded([100 * taken_for[predicted] / taken_for.total()])
            return [numbers[truth], numbers[predicted], per_seed(taken_for[predicted], model), share]

        return {
            "classes": [
                {
                    "label": numbers[name],
                    "values": self._rounded(
                        [own.frames, own.segments, own.frame_recall, own.segment_precision, own.segment_recall]
                    ),
                    "takenFor": None if own.taken_for is None else mix_up(name, own.taken_for),
                }
                for name, own in scores.items()
            ],
            "inMatrix": [numbers[name] for name in scores if name in largest],
            "confusion": [
                [numbers[truth], numbers[predicted], per_seed(frames, model)]
                for truth, taken_for in counts.confusion.items()
                for predicted, frames in taken_for.items()
                if truth in largest and predicted in largest
            ],
            "mostConfused": [mix_up(*pair) for pair in counts.most_confused()],
        }

    def _curves(self, model: ModelResult) -> list[Json]:
        """For each seed, the split means of the epochs that every split has."""
        curves, scorer = [], model.scorer
        for seed in (seed for seed in model.seeds if seed.epochs):
            by_epoch: dict[int, list[Scores]] = {}
            for each in seed.epochs:
                by_epoch.setdefault(each.epoch, []).append(each.scores)
            shared = {epoch: mean(scores) for epoch, scores in by_epoch.items() if len(scores) == len(seed.splits)}
            curves.append(
                {
                    "seed": seed.name,
                    "epochs": list(shared),
                    "merits": self._rounded(map(scorer.merit, shared.values())),
                    "scores": [self._rounded(own[name] for name in scorer.metrics) for own in shared.values()],
                    "chosen": sorted({split.epoch or 0 for split in seed.splits}),
                }
            )
        return curves

    def _rounded(self, values: Iterable[float]) -> list[float]:
        # Python's round agrees with the printed tables; numpy's does not always.
        return [round(value, self._decimals) for value in values]


def _video_scores(track: Track) -> Floats:
    return np.transpose(list(track.model.scorer.video_scores(track.split.counts).values()))


def _packed(columns: Sequence[Ints], bounds: Ints) -> list[str]:
    """Each video's rows as one flat list, in JSON of its own, so that a browser unpacks only the video that is open."""
    flat = np.stack(columns, axis=1).ravel().tolist()
    edges = (len(columns) * bounds).tolist()
    return [msgspec.json.encode(flat[first:stop]).decode() for first, stop in pairwise(edges)]
