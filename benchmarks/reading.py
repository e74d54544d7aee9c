"""A whole run on synthetic files of Cholec80's official form, against merely reading them with pandas."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Finding, call, fastest, process
from harness.scoring.segments import Ints

VIDEOS, FRAMES = 40, 61_000  # 2.4 million rows a side
PHASES = [f"{name}Phase" for name in ("Preparing", "Opening", "Clipping", "Dissecting", "Packing", "Cleaning", "Last")]
MISTAKES = 150  # in each prediction
KEYS = "{{path: '{folder}/{{video}}-phase.txt', columns: [frame, label]}}"


def write_phases(file: Path, phases: Ints) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = (f"{frame}\t{PHASES[phase]}\n" for frame, phase in enumerate(phases.tolist()))
    file.write_text("Frame\tPhase\n" + "".join(rows))


def write_videos(folder: Path) -> float:
    """Returns the Acc that the predictions have."""
    random, right = np.random.default_rng(0), 0
    for video in range(VIDEOS):
        truth = np.searchsorted(np.sort(random.integers(FRAMES, size=len(PHASES) - 1)), np.arange(FRAMES))
        predicted = truth.copy()
        for start in random.integers(FRAMES, size=MISTAKES):
            predicted[start : start + random.integers(1, 100)] = random.integers(len(PHASES))
        right += int((truth == predicted).sum())
        write_phases(folder / f"truth/video{video}-phase.txt", truth)
        write_phases(folder / f"predicted/video{video}-phase.txt", predicted)
    return 100 * right / (VIDEOS * FRAMES)


def findings(scratch: Path) -> Iterator[Finding]:
    folder = scratch / "phases"
    accuracy = write_videos(folder)
    dataset = f"root: .\nclasses: [{', '.join(PHASES)}]\nground_truth: {KEYS.format(folder='truth')}\n"
    (folder / "phases.yaml").write_text(dataset)
    (folder / "run.yaml").write_text(f"datasets: [phases.yaml]\nmodels:\n  ours: {KEYS.format(folder='predicted')}\n")
    files = sorted(folder.glob("*/*-phase.txt"))
    ours, theirs = fastest(
        process(["-m", "harness", "run", folder / "run.yaml", "--root", folder, "--output", folder / "out"], cores=1),
        call(lambda: [len(pd.read_csv(file, sep="\t")) for file in files]),
    )
    np.testing.assert_allclose(pd.read_csv(folder / "out/leaderboard.csv")["acc"], accuracy, rtol=0, atol=1e-8)
    yield Finding("a row a frame, 2.4 million rows a side, 1 core", ours, "pandas.read_csv", theirs, floor=0.5)
