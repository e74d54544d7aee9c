"""The data from which the page's scripts draw classes, lengths, epochs and videos. No score in it is rounded."""

from collections.abc import Iterable, Iterator

import numpy as np

from harness.outputs.figures.colours import colours_of, ink
from harness.outputs.figures.tracks import NOT_SCORED, Track
from harness.outputs.report.breakdowns import Json, breakdown_columns, breakdowns, class_groups
from harness.outputs.report.plot_command import PlotCommand
from harness.outputs.report.timelines import FORGIVEN, packed_pieces, packed_truths
from harness.outputs.table import ROUNDING_SLACK
from harness.results.benchmark_result import BenchmarkResult
from harness.results.rows import Row, model_rows
from harness.results.tree import DatasetResult, ModelResult, SeedResult, SplitResult
from harness.scoring.overlay import CORRECT, KINDS
from harness.scoring.scorer import Scores, mean


def page_settings(results: BenchmarkResult) -> Json:
    """Return what holds for every dataset."""
    scorer = results.datasets[0].scorer
    return {
        "decimals": results.decimals,
        "roundingSlack": ROUNDING_SLACK,
        "metrics": [
            {"name": name, "title": scorer.title(name), "isHeadline": name in scorer.protocol.scores}
            for name in results.metrics
        ],
        "columns": breakdown_columns(scorer),
        "kinds": list(KINDS.items()),
        "otherKinds": {"correct": CORRECT, "notScored": NOT_SCORED, "forgiven": FORGIVEN},
        "isRelaxed": scorer.protocol.relaxed != "none",
    }


class DatasetData:
    """A dataset's part of the page. Timelines name classes by number, and videos go by number too."""

    def __init__(self, dataset: DatasetResult, plot: PlotCommand) -> None:
        self._dataset, self._plot = dataset, plot
        names = dict.fromkeys(name for model in dataset.models for split in model.splits for name in split.classes)
        self._class_numbers = {name: number for number, name in enumerate(names)}
        # Where models have views, the videos are theirs and not the dataset's.
        splits = [split for model in dataset.models for split in model.seeds[0].splits]
        videos = dict.fromkeys((split.name, video) for split in splits for video in split.videos)
        places = {name: place for place, name in enumerate(dataset.splits)}
        in_order = sorted(videos, key=lambda video: places[video[0]])
        self._video_numbers = {video: number for number, video in enumerate(in_order)}

    def shared(self) -> Json:
        """Return what the page reads as soon as it opens."""
        dataset, colours = self._dataset, colours_of(self._dataset)
        roles, protocol = dataset.scorer.roles, dataset.scorer.protocol
        rows = model_rows(dataset).values()
        video_sets = {tuple(row.videos.items()): number for number, row in enumerate(rows)}
        class_colours = {name: colours.of(name) for name in self._class_numbers}
        return {
            "name": dataset.name,
            "title": dataset.title,
            "step": roles.step(protocol),
            "accSkipsBackground": roles.effective(protocol).accuracy == "foreground",
            "splits": len(dataset.splits),
            "signature": dataset.signature,
            "classes": [{"name": name, "colour": fill, "ink": ink(fill)} for name, fill in class_colours.items()],
            "dropped": [dataset.classes[label] for label in dict.fromkeys(roles.dropped(protocol))],
            "groups": [{"name": name, "classes": classes} for name, classes in class_groups(dataset).items()],
            "videos": self._videos(),
            "models": [self._summary(row) | {"videoSet": video_sets[tuple(row.videos.items())]} for row in rows],
            "plot": {
                "start": self._plot.start(dataset.name),
                "splits": self._plot.split_flags(),
                "onlySplit": {name: self._plot.split_flags(name) for name in dataset.splits},
            },
        }

    def model_results(self) -> Iterator[Json]:
        """Yield each model's scores and timelines, which the page reads only when it shows that model."""
        for model in self._dataset.models:
            yield {
                "seeds": [self._seed(model, seed) for seed in model.seeds],
                "curves": [_curve(seed, self._dataset.metrics) for seed in model.seeds if seed.epochs],
                **breakdowns(self._dataset, model),
            }

    def _videos(self) -> list[Json]:
        truths: dict[int, str] = {}
        for model in self._dataset.models:
            for split in model.seeds[0].splits:
                numbers = self._numbers(split)
                if any(number not in truths for number in numbers):
                    truths.update(zip(numbers, packed_truths(Track(model, split), self._class_numbers), strict=True))
        return [
            {"name": name, "split": split, "truth": truths[number]}
            | {"fps": self._dataset.fps_of(name), "flag": self._plot.video_flag(name)}
            for (split, name), number in self._video_numbers.items()
        ]

    def _summary(self, row: Row) -> Json:
        return {
            "name": row.name,
            "title": row.marked_title,
            "caveats": list(row.caveats.values()),
            "splits": list(row.videos),
            "seeds": len(row.seed_scores),
            "isSweep": row.model is not None and any(seed.epochs for seed in row.model.seeds),
            "flag": self._plot.model_flag(row.name),
        }

    def _seed(self, model: ModelResult, seed: SeedResult) -> Json:
        numbers = [number for split in seed.splits for number in self._numbers(split)]

        def by_video(values: Iterable[object]) -> list[object]:
            """Order values by video, with None for the videos that the model lacks."""
            return list(map(dict(zip(numbers, values, strict=True)).get, range(len(self._video_numbers))))

        by_split = [model.scorer.video_scores(split.counts) for split in seed.splits]
        scores = [[by_metric[name] for name in self._dataset.metrics] for by_metric in by_split]
        tracks = (Track(model, split) for split in seed.splits)
        return {
            "name": seed.name,
            "epochs": {split.name: split.epoch for split in seed.splits},
            "scores": by_video(np.hstack(scores).T.tolist()),
            "pieces": by_video(pieces for track in tracks for pieces in packed_pieces(track, self._class_numbers)),
        }

    def _numbers(self, split: SplitResult) -> list[int]:
        return [self._video_numbers[split.name, video] for video in split.videos]


def _curve(seed: SeedResult, metrics: Iterable[str]) -> Json:
    """Return the means over splits of the epochs that every split has."""
    by_epoch: dict[int, list[Scores]] = {}
    for each in seed.epochs:
        by_epoch.setdefault(each.epoch, []).append(each.scores)
    shared = {epoch: mean(scores) for epoch, scores in by_epoch.items() if len(scores) == len(seed.splits)}
    return {
        "seed": seed.name,
        "epochs": list(shared),
        "scores": [[scores[name] for name in metrics] for scores in shared.values()],
        "chosen": [(split.name, split.epoch) for split in seed.splits],
    }
