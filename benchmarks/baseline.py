"""Scoring in the manner of the field's usual script, as the thing to be faster than.

Python loops over frames, segments rebuilt for each metric and threshold, and a table for the edit distance. It is
given one advantage: a single process scores every model and split. Run as `baseline.py LABELS PREDICTIONS...`.
"""

import json
import sys
from pathlib import Path

import numpy as np

THRESHOLDS = (0.1, 0.25, 0.5)


def segments(frames: list[str]) -> tuple[list[str], list[int], list[int]]:
    labels, starts = [frames[0]], [0]
    for index in range(len(frames)):
        if frames[index] != labels[-1]:
            labels.append(frames[index])
            starts.append(index)
    return labels, starts, [*starts[1:], len(frames)]


def edit(truth: list[str], guess: list[str]) -> float:
    true, guessed = segments(truth)[0], segments(guess)[0]
    table = np.zeros((len(guessed) + 1, len(true) + 1))
    table[:, 0], table[0, :] = range(len(guessed) + 1), range(len(true) + 1)
    for row, ours in enumerate(guessed, 1):
        for column, theirs in enumerate(true, 1):
            if ours == theirs:
                table[row, column] = table[row - 1, column - 1]
            else:
                table[row, column] = 1 + min(table[row - 1, column - 1], table[row - 1, column], table[row, column - 1])
    return float(100 * (1 - table[-1, -1] / max(len(true), len(guessed))))


def hits_and_segments(truth: list[str], guess: list[str], threshold: float) -> tuple[int, int]:
    labels, starts, ends = segments(truth)
    guessed = segments(guess)
    taken = set()
    for label, start, end in zip(*guessed, strict=True):
        shared = np.minimum(end, ends) - np.maximum(start, starts)
        iou = shared / (np.maximum(end, ends) - np.minimum(start, starts)) * [label == other for other in labels]
        if iou[best := int(iou.argmax())] >= threshold:
            taken.add(best)
    return len(taken), len(labels) + len(guessed[0])


def split_scores(labels: Path, predictions: Path, videos: list[str]) -> list[float]:
    correct = frames = 0
    edits = []
    matches = np.zeros((len(THRESHOLDS), 2))
    for video in videos:
        truth = (labels / "groundTruth" / video).read_text().splitlines()
        guess = (predictions / video.removesuffix(".txt")).read_text().splitlines()[1].split()
        for index in range(len(truth)):
            frames += 1
            if truth[index] == guess[index]:
                correct += 1
        edits.append(edit(truth, guess))
        matches += [hits_and_segments(truth, guess, threshold) for threshold in THRESHOLDS]
    return [*(200 * matches[:, 0] / matches[:, 1]), sum(edits) / len(edits), 100 * correct / frames]


def model_scores(labels: Path, predictions: Path) -> list[float]:
    lists = sorted(labels.glob("splits/test.split*.bundle"))
    scores = [
        split_scores(labels, predictions / f"split_{number}", file.read_text().split())
        for number, file in enumerate(lists, 1)
    ]
    return [float(score) for score in np.mean(scores, axis=0)]


if __name__ == "__main__":
    print(json.dumps([model_scores(Path(sys.argv[1]), Path(folder)) for folder in sys.argv[2:]]))
