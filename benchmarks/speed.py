"""Every speed figure of the manual, measured in one run on synthetic predictions for all of Breakfast."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import harness
from benchmarks import baseline, reading, report, scale, video
from benchmarks.measure import Finding, Job, Timing, call, fastest, process
from benchmarks.synthetic import Labels, predict
from harness.config.protocol import DEFAULT, bundled_protocol

MODELS, EPOCHS, SEEDS = 20, 100, 3
PACK_KILOBYTES = 300


def reading_bytes(model: Path) -> Job:
    files = [str(file) for file in model.glob("*/*")]

    def read() -> None:
        for name in files:
            with open(name, "rb", buffering=0) as file:
                file.read()

    return call(read)


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.labels = Labels.read(data / "breakfast")
        self.models = [self.labels.write_model(scratch / f"model{seed}", seed) for seed in range(MODELS)]

    def ours(self, models: Sequence[Path], cores: int, command: str = "run") -> Job:
        flags = [f"--model=m{index}={folder}/split_{{split}}" for index, folder in enumerate(models)]
        return self._harness([command, "--dataset", "breakfast", *flags], cores)

    def _harness(self, arguments: Sequence[object], cores: int) -> Job:
        return process(["-m", "harness", *arguments, "--data", self.data, "--output", self.scratch / "out"], cores)

    def baseline(self, models: Sequence[Path]) -> Job:
        return process([baseline.__file__, self.labels.folder, *models], cores=2)

    def check_equal(self, theirs: Timing) -> None:
        """The last run's scores must be the baseline's: a fast wrong answer is worth nothing."""
        expected = json.loads(theirs.output)
        board = pd.read_csv(self.scratch / "out" / "leaderboard.csv", index_col="model")
        scores = board.loc[[f"m{index}" for index in range(len(expected))], list(bundled_protocol(DEFAULT).scores)]
        np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-8)

    def whole(self) -> Iterator[Finding]:
        for count, floor, rounds in ((1, 4, 5), (10, 12, 1), (MODELS, 30, 1)):
            (theirs,) = fastest(self.baseline(self.models[:count]), rounds=rounds)
            (ours,) = fastest(self.ours(self.models[:count], cores=2), rounds=5)
            self.check_equal(theirs)
            yield Finding(f"`run`, {count} model{'s' * (count > 1)}", ours, "baseline", theirs, floor, 300)
            if count == 10:
                (page,) = fastest(self.ours(self.models[:count], 2, "report"))
                yield Finding("`report`, 10 models", page, "baseline's scoring", theirs, 1)
        yield Finding("`compare`, 5 models", fastest(self.ours(self.models[:5], 2, "compare"))[0])

    def further(self) -> Iterator[Finding]:
        """What one more model adds, on one core: the difference between a run of several and a run of one."""
        write = self.labels.write_model
        flickering = [write(self.scratch / f"flickering{seed}", seed, fragments=100) for seed in range(6)]
        ids, scores = ([write(self.scratch / form, 0, form=form)] * 6 for form in ("ids", "scores"))
        cases = [
            ("each further model", self.models[:11], self.models, 25),
            ("the same, 100 fragments a video", flickering, flickering, 25),
            ("the same, `.npy` ids", ids, self.models, 30),
            ("the same, `.npy` scores (48, T)", scores, self.models, 8),
        ]
        for case, models, as_text, floor in cases:
            theirs_one, theirs_two, bytes_only, one, several = fastest(
                self.baseline(as_text[:1]),
                self.baseline(as_text[:2]),
                reading_bytes(models[0]),
                self.ours(models[:1], cores=1),
                self.ours(models, cores=1),
            )
            self.check_equal(theirs_two if models[:2] == as_text[:2] else theirs_one)
            theirs = Timing(theirs_two.seconds - theirs_one.seconds)
            yield Finding(case, Timing((several.seconds - one.seconds) / (len(models) - 1)), "baseline", theirs, floor)
            yield Finding("only reading those bytes", bytes_only, "baseline", theirs)

    def packs(self) -> Iterator[Finding]:
        self.ours(self.models, 2, "pack")()
        packs = [self.scratch / f"out/packs/m{index}.pack.json" for index in range(MODELS)]
        flags = [f"--model=m{index}={file}" for index, file in enumerate(packs)]
        theirs_one, theirs_two, one, several = fastest(
            self.baseline(self.models[:1]),
            self.baseline(self.models[:2]),
            *(self._harness(["run", "--dataset", "breakfast", *own], cores=1) for own in (flags[:1], flags)),
        )
        self.check_equal(theirs_two)
        kilobytes = max(file.stat().st_size for file in packs) / 1000
        if kilobytes >= PACK_KILOBYTES:
            raise SystemExit(f"a pack has {kilobytes:.0f} kB, which is not under {PACK_KILOBYTES}")
        ours, theirs = (several.seconds - one.seconds) / (MODELS - 1), theirs_two.seconds - theirs_one.seconds
        yield Finding(
            f"each further model, as a pack of {kilobytes:.0f} kB", Timing(ours), "baseline", Timing(theirs), 80
        )

    def clusters(self) -> Iterator[Finding]:
        """The same files both times: to an unsupervised protocol, their names are clusters."""
        model = f"--model=m0={self.models[0]}/split_*/{{video}}"
        supervised, clusters, numpy_only, with_scipy = fastest(
            self.ours(self.models[:1], cores=2),
            self._harness(["run", "--dataset", "breakfast", model, "--protocol", "cte"], cores=2),
            process(["-c", "import numpy"], cores=2),
            process(["-c", "import scipy.optimize"], cores=2),
            rounds=5,
        )
        allowed = Timing(2 * supervised.seconds + with_scipy.seconds - numpy_only.seconds)
        yield Finding("`run` under `cte`", clusters, "two supervised runs and scipy's import", allowed, 1)

    def reading(self) -> Iterator[Finding]:
        return reading.findings(self.scratch)

    def scale(self) -> Iterator[Finding]:
        yield from scale.on_breakfast(self.data, self.models[:10], self.scratch)
        yield from scale.findings(self.scratch)

    def report(self) -> Iterator[Finding]:
        return report.findings(self.data, self.scratch)

    def video(self) -> Iterator[Finding]:
        return video.findings(self.scratch / "video")

    def memory(self) -> Iterator[Finding]:
        from actseg.eval import Edit, MoFAccuracy
        from actseg.eval.frame import F1Score

        vars(np)["float"] = float  # actseg needs this alias, which numpy has dropped
        truths, predictions = list(self.labels.videos.values()), list(self.labels.predictions(0))

        def with_actseg() -> None:
            for metric in (MoFAccuracy(), Edit(), F1Score()):
                for truth, prediction in zip(truths, predictions, strict=True):
                    metric(targets=truth, predictions=prediction)
                metric.summary()

        ours, theirs = fastest(call(lambda: harness.score(truths, predictions, background=[])), call(with_actseg))
        yield Finding("`harness.score` on id arrays", ours, "actseg 0.1.0", theirs, 20)

    def segments(self) -> Iterator[Finding]:
        def job(segments: int) -> Job:
            random = np.random.default_rng(0)
            truths = [np.repeat(random.integers(0, 48, segments), 2000 // segments) for _ in self.labels.videos]
            predictions = [predict(truth, 48, segments // 2, random) for truth in truths]
            return call(lambda: harness.score(truths, predictions, background=[]))

        few, many = fastest(job(20), job(200), rounds=5)
        yield Finding("`harness.score`, 200 segments a video", many, "20 segments", few, 1 / 12)

    def sweeps(self) -> Iterator[Finding]:
        def job(seeds: int, epochs: int) -> Job:
            # Links to the models' folders: every file is still read, and the disk is spared 12 GB.
            top = self.scratch / f"sweep-{seeds}-{epochs}"
            top.mkdir()
            for index in range(seeds * epochs):
                (top / "seed{}-epoch{}".format(*divmod(index, epochs))).symlink_to(self.models[index % MODELS])
            model = {"path": f"{top}/seed{{seed}}-epoch{{epoch}}/split_{{split}}", "select": "best-shared"}
            (top / "sweep.yaml").write_text(json.dumps({"datasets": ["breakfast"], "models": {"sweep": model}}))
            return self._harness(["run", top / "sweep.yaml"], cores=2)

        few, many = fastest(job(1, EPOCHS // 10), job(1, EPOCHS), rounds=2)
        yield Finding(f"a sweep of {EPOCHS} epochs", many, f"{EPOCHS // 10} epochs", few, 1 / 10, 500)
        yield Finding(f"{EPOCHS} epochs of {SEEDS} seeds", job(SEEDS, EPOCHS)(), megabytes=500)
        few, many = fastest(self.ours(self.models[: MODELS // 10], cores=1), self.ours(self.models, cores=1))
        yield Finding(f"{MODELS} models on one core", many, f"{MODELS // 10} models", few, 1 / 10)


def main() -> int:
    groups = ["whole", "further", "packs", "clusters", "reading", "memory", "segments", "sweeps"]
    groups += ["scale", "report", "video"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder that holds breakfast/")
    parser.add_argument("--only", action="append", choices=groups, help="may be repeated")
    options = parser.parse_args()
    if not (options.data / "breakfast" / "mapping.txt").is_file():
        parser.error(f"{options.data} lacks Breakfast's labels. Get them with `tas-harness fetch breakfast`.")
    print("| case | time | memory | against | ratio | bound |\n|---|---:|---:|---|---:|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data.resolve(), Path(scratch))
        for group in options.only or groups:
            for finding in getattr(bench, group)():
                print(finding.row(), flush=True)
                missed += not finding.holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
