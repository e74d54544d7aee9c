"""Time and memory with many videos or classes, and with every further score, on synthetic predictions."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.measure import Finding, Job, command_job, fastest
from benchmarks.synthetic import FEW_FRAGMENTS, predict

SPLITS, SEGMENTS = 4, 8
DISTINCT_MODELS = 4  # further ones read the same files again, which spares the disk
BY_CLASS = ("acc_class", "jaccard")
MEGABYTES = 400
CLASS_MEANS = (*BY_CLASS, "f1_class_10", "f1_class_25", "f1_class_50", "f1_class_all_50")
EVERY_SCORE = (
    *(name + group for name in CLASS_MEANS for group in ("", "_head", "_tail")),
    *(f"boundary_{kind}_{tolerance}" for kind in ("f1", "precision", "recall") for tolerance in ("30", "5pct")),
)
EVERY_STEP = [{"diffact-mode": 15}, {"diffact-purge": 3}, {"asrf-relabel": 15}]


class Synthetic:
    """A dataset and models' predictions, written under a folder."""

    def __init__(self, folder: Path, videos: int, classes: int) -> None:
        self.folder = folder
        random, names = np.random.default_rng(0), np.array([f"c{label}\n" for label in range(classes)], object)
        for video in range(videos):
            sides = ["groundTruth", *(f"model{index}/{video % SPLITS + 1}" for index in range(DISTINCT_MODELS))]
            truth = np.repeat(random.integers(0, classes, SEGMENTS), random.integers(20, 80, SEGMENTS))
            guesses = [predict(truth, classes, FEW_FRAGMENTS, random) for _ in range(DISTINCT_MODELS)]
            for side, labels in zip(sides, [truth, *guesses], strict=True):
                (folder / side).mkdir(parents=True, exist_ok=True)
                (folder / side / f"v{video}.txt").write_text("".join(names[labels].tolist()))
        (folder / "mapping.txt").write_text("".join(f"{label} {name}" for label, name in enumerate(names)))
        splits = {str(split + 1): f"split{split + 1}.txt" for split in range(SPLITS)}
        for first, file in enumerate(splits.values()):
            (folder / file).write_text("".join(f"v{video}\n" for video in range(first, videos, SPLITS)))
        dataset = {"name": "synthetic", "root": str(folder), "mapping": "mapping.txt", "splits": splits}
        head, tail = np.split(np.char.strip(names.astype(str)), [classes // 5])
        groups = {"head": head.tolist(), "tail": tail.tolist()}
        (folder / "dataset.yaml").write_text(json.dumps(dataset | {"background": []}))
        (folder / "grouped.yaml").write_text(json.dumps(dataset | {"background": [], "groups": groups}))

    def paths(self, models: int) -> list[str]:
        return [f"{self.folder}/model{index % DISTINCT_MODELS}/{{split}}" for index in range(models)]

    def benchmark(self, models: int, metrics: Sequence[str] = ()) -> Path:
        file = self.folder / f"{'-'.join([str(models), *metrics])}.yaml"
        return _benchmark(file, self.paths(models), datasets=["dataset.yaml"], metrics=metrics)

    def job(self, command: str, models: int, metrics: Sequence[str] = ()) -> Job:
        return command_job(command, self.benchmark(models, metrics))


def _benchmark(file: Path, paths: Sequence[str], *, with_everything: bool = False, **keys: object) -> Path:
    steps = {"postprocess": EVERY_STEP} if with_everything else {}
    models = {f"m{index}": {"path": path, **steps} for index, path in enumerate(paths)}
    file.write_text(json.dumps({"models": models, **keys} | ({"metrics": EVERY_SCORE} if with_everything else {})))
    return file


def on_breakfast(data: Path, models: Sequence[Path], scratch: Path) -> Iterator[Finding]:
    """Measure what the further scores and post-processing cost."""
    paths = [f"{folder}/split_{{split}}" for folder in models]
    plain = _benchmark(scratch / "plain.yaml", paths, datasets=["breakfast"], data=str(data))
    everything = _benchmark(
        scratch / "everything.yaml", paths, with_everything=True, datasets=["breakfast"], data=str(data)
    )
    ours, with_everything = fastest(command_job("run", plain, cores=1), command_job("run", everything, cores=1))
    yield Finding(f"`run`, {len(models)} models on one core", ours)
    case = f"the same with {len(EVERY_SCORE)} further scores and all post-processing"
    yield Finding(case, with_everything, "without", ours, 1 / 3)


def findings(scratch: Path) -> Iterator[Finding]:
    wide = Synthetic(scratch / "wide", videos=1_700, classes=2_500)
    case = "`compare`, 2 models, 1,700 videos, 2,500 classes, by class"
    yield Finding(case, wide.job("compare", 2, BY_CLASS)(), "`run`", wide.job("run", 2, BY_CLASS)(), 1 / 10, MEGABYTES)

    large, size = Synthetic(scratch / "large", videos=17_000, classes=2_500), "10 models, 17,000 videos, 2,500 classes"
    by_class = large.job("run", 10, BY_CLASS)()
    yield Finding(f"`run`, {size}, by class", by_class, megabytes=MEGABYTES)
    for command in ("compare", "report"):
        yield Finding(
            f"`{command}` on the same", large.job(command, 10, BY_CLASS)(), "`run`", by_class, 1 / 8, MEGABYTES
        )
    everything = _benchmark(large.folder / "all.yaml", large.paths(10), with_everything=True, datasets=["grouped.yaml"])
    case = f"`run`, {size}, {len(EVERY_SCORE)} further scores and all post-processing"
    yield Finding(case, command_job("run", everything)(), megabytes=MEGABYTES)
