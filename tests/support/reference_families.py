"""The unsupervised and surgical definitions, frame by frame. It shares no code with the package."""

import math
from itertools import groupby
from statistics import fmean, pstdev, stdev

from scipy.optimize import linear_sum_assignment
from scipy.stats import binom


def matched(truth, clusters, form):
    """Both sides are lists of ids. A cluster that gets no class becomes a tuple."""
    classes, present = sorted(set(truth)), sorted(set(clusters))
    if form == "tw-finch":
        classes = list(range(max(len(present), max(truth) + 1)))
    elif form == "cte":
        size = max(len(classes), len(present))
        classes, present = (side + [None] * (size - len(side)) for side in (classes, present))
    frames = list(zip(truth, clusters, strict=True))
    if form == "cte":
        columns, rows = linear_sum_assignment([[-frames.count((c, k)) for k in present] for c in classes])
    else:
        rows, columns = linear_sum_assignment([[-frames.count((c, k)) for c in classes] for k in present])
    winner = {present[row]: classes[column] for row, column in zip(rows, columns, strict=True)}
    return [(cluster,) if winner.get(cluster) is None else winner[cluster] for cluster in clusters]


def group_scores(videos, form):
    """Right frames, frames, each class's IoU, mIoU and F1."""
    truth = [label for own, _ in videos for label in own]
    guess = matched(truth, [label for _, own in videos for label in own], form)
    frames = list(zip(truth, guess, strict=True))
    ious = [frames.count((label, label)) / sum(label in pair for pair in frames) for label in set(truth)]
    right = sum(true == guessed for true, guessed in frames)
    if form == "tw-finch":
        dice = [2 * frames.count((each, each)) / (truth.count(each) + guess.count(each)) for each in {*truth, *guess}]
        return right, len(frames), ious, sum(ious) / len(set(guess)), fmean(dice)
    runs = [(label, [at for at, _ in run]) for label, run in groupby(enumerate(truth), lambda pair: pair[1])]
    if form == "cte":
        found = [fmean(guess[at] == label for at in run) for label, run in runs[:-1]]
    else:
        shares = [fmean(own == label for own in guess[run[0] : run[-1] + 2]) for label, run in runs]
        found = [binom.sf(7, 15, share) for share in shares]
    return right, len(frames), ious, fmean(ious), 2 * sum(found) / (len(videos) * len(ious) + len(found))


def cluster_scores(videos, activities, protocol):
    keys = {"activity": activities, "video": range(len(videos)), "dataset": [0] * len(videos)}[protocol.match]
    groups = [[video for video, own in zip(videos, keys, strict=True) if own == key] for key in sorted(set(keys))]
    right, frames, ious, miou, f1 = zip(*(group_scores(own, protocol.cluster_scores) for own in groups), strict=True)
    mof = sum(right) / sum(frames)
    if protocol.match == "video":
        mof = fmean(part / whole for part, whole in zip(right, frames, strict=True))
    elif protocol.cluster_scores == "cte":
        miou = [iou for own in ious for iou in own]
    return {"mof": 100 * mof, "miou": 100 * fmean(miou), "cluster_f1": 100 * fmean(f1)}


def correct_frames(truth, guess, relaxed, window, late, early):
    correct = [true == guessed for true, guessed in zip(truth, guess, strict=True)]
    for label, run in groupby(enumerate(truth), lambda pair: pair[1]):
        frames = [at for at, _ in run]
        size = min(window, len(frames)) if relaxed != "none" else 0
        for first, last in zip(frames[:size], frames[len(frames) - size :], strict=True):
            correct[first] |= guess[first] in late[label]
            correct[first if relaxed == "script" else last] |= guess[last] in early[label]
    return correct


def cell(frames, phase, name, protocol):
    """`frames` holds the truth, the prediction and whether it is correct. None for an empty cell."""
    true, predicted = (sum(frame[side] == phase for frame in frames) for side in (0, 1))
    either = [frame for frame in frames if phase in frame[:2]]
    if not true and (not predicted or protocol.absent == "skip"):
        return None
    hits = sum(frame[2] for frame in either) if true else 0
    whole = {"phase_precision": predicted, "phase_recall": true, "phase_jaccard": len(either)}[name]
    if whole:
        return min(100, 100 * hits / whole)
    return 100 if hits else 0 if protocol.undefined == "zero" else None


def filled_mean(values):
    filled = [value for value in values if value is not None]
    return fmean(filled) if filled else None


def phase_scores(videos, protocol, window, late, early):
    """Each score and its spread."""
    videos = [
        list(zip(*own, correct_frames(*own, protocol.relaxed, window, late, early), strict=True)) for own in videos
    ]
    phases = range(len(late))
    parts = {"acc": [100 * fmean(frame[2] for frame in video) for video in videos]}
    for name in ("phase_precision", "phase_recall", "phase_jaccard"):
        cells = [[cell(video, phase, name, protocol) for phase in phases] for video in videos]
        parts[name] = {
            "videos-then-phases": map(filled_mean, zip(*cells, strict=True)),
            "phases-then-videos": map(filled_mean, cells),
            "pooled": [cell([frame for video in videos for frame in video], each, name, protocol) for each in phases],
        }[protocol.order]
    filled = {name: [value for value in values if value is not None] for name, values in parts.items()}
    spread, fewest = (stdev, 2) if protocol.spread == "sample" else (pstdev, 1)
    return (
        {name: fmean(values) if values else math.nan for name, values in filled.items()},
        {name: spread(values) if len(values) >= fewest else math.nan for name, values in filled.items()},
    )
