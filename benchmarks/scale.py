"""Time and memory of `run` and `compare` with many videos or classes, all synthetic."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.measure import Finding, Job, process
from benchmarks.synthetic import FEW_FRAGMENTS, predict

SPLITS, SEGMENTS = 4, 8
DISTINCT_MODELS = 4  # further ones read the same files again, which spares the disk
BY_CLASS = ("acc_class", "jaccard")
MEGABYTES = 400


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
        (folder / "dataset.yaml").write_text(json.dumps(dataset | {"background": []}))

    def benchmark(self, models: int, metrics: Sequence[str] = ()) -> Path:
        paths = {f"m{index}": f"{self.folder}/model{index % DISTINCT_MODELS}/{{split}}" for index in range(models)}
        benchmark = self.folder / f"{'-'.join([str(models), *metrics])}.yaml"
        benchmark.write_text(json.dumps({"datasets": ["dataset.yaml"], "models": paths, "metrics": metrics}))
        return benchmark

    def job(self, command: str, models: int, metrics: Sequence[str] = ()) -> Job:
        benchmark = self.benchmark(models, metrics)
        return process(["-m", "harness", command, benchmark, "--output", self.folder / "out"], cores=2)


def findings(scratch: Path) -> Iterator[Finding]:
    wide = Synthetic(scratch / "wide", videos=1_700, classes=2_500)
    case = "`compare`, 2 models, 1,700 videos, 2,500 classes, by class"
    yield Finding(case, wide.job("compare", 2, BY_CLASS)(), "`run`", wide.job("run", 2, BY_CLASS)(), 1 / 15, MEGABYTES)

    large = Synthetic(scratch / "large", videos=17_000, classes=2_500)
    case = "`run`, 10 models, 17,000 videos, 2,500 classes, by class"
    yield Finding(case, large.job("run", 10, BY_CLASS)(), megabytes=MEGABYTES)


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for finding in findings(Path(scratch)):
            print(finding.row(), flush=True)
            missed |= not finding.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
