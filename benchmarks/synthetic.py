"""Synthetic predictions for a real dataset: shifted boundaries, a fifth of the labels wrong, and short fragments."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.scoring.segments import Ints, runs_of

WRONG = 0.2
SHIFT = 20  # frames, either way
FEW_FRAGMENTS = 3


@dataclass(frozen=True)
class Labels:
    folder: Path
    names: list[str]
    videos: dict[tuple[int, str], Ints]  # by split and name

    @classmethod
    def read(cls, folder: Path) -> "Labels":
        names = (folder / "mapping.txt").read_text().split()[1::2]
        ids = {name: number for number, name in enumerate(names)}
        videos = {}
        for split, file in enumerate(sorted(folder.glob("splits/test.split*.bundle")), 1):
            for video in file.read_text().split():
                frames = (folder / "groundTruth" / video).read_text().split()
                videos[split, video.removesuffix(".txt")] = np.array([ids[name] for name in frames], np.int64)
        return cls(folder, names, videos)

    def predictions(self, seed: int, fragments: int = FEW_FRAGMENTS) -> Iterator[Ints]:
        random = np.random.default_rng(seed)
        for truth in self.videos.values():
            yield predict(truth, len(self.names), fragments, random)

    def write_model(self, folder: Path, seed: int, fragments: int = FEW_FRAGMENTS, form: str = "text") -> Path:
        """`form` is text, as MS-TCN writes it; ids; or scores."""
        names, random = np.array(self.names, object), np.random.default_rng(seed)
        for (split, video), guess in zip(self.videos, self.predictions(seed, fragments), strict=True):
            file = folder / f"split_{split}" / video
            file.parent.mkdir(parents=True, exist_ok=True)
            if form == "text":
                file.write_text("### Frame level recognition: ###\n" + " ".join(names[guess].tolist()))
            elif form == "ids":
                np.save(f"{file}.npy", guess)
            else:
                scores = random.random((len(names), len(guess)), np.float32)
                scores[guess, np.arange(len(guess))] = 2
                np.save(f"{file}.npy", scores)
        return folder


def predict(truth: Ints, classes: int, fragments: int, random: np.random.Generator) -> Ints:
    labels, ends = runs_of(truth)
    shifted = np.sort(np.clip(ends[:-1] + random.integers(-SHIFT, SHIFT + 1, len(ends) - 1), 0, len(truth)))
    labels = np.where(random.random(len(labels)) < WRONG, random.integers(0, classes, len(labels)), labels)
    guess = np.repeat(labels, np.diff(shifted, prepend=0, append=len(truth)))
    for start, length, label in random.integers((0, 1, 0), (len(truth), 10, classes), (fragments, 3)).tolist():
        guess[start : start + length] = label
    return guess
