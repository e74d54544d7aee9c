"""The definitions, frame by frame and in exact fractions. It shares no code with the package."""

from fractions import Fraction
from itertools import groupby, permutations

KINDS = ["boundary", "spurious", "missed", "confused"]


def average(values):
    values = list(values)
    return sum(values) / Fraction(len(values)) if values else float("nan")


def segments(frames, dropped=(), short=False):
    """Each as its label and its set of frames."""
    runs = [(label, {at for at, _ in run}) for label, run in groupby(enumerate(frames), lambda pair: pair[1])]
    if short and runs:
        runs[-1][1].remove(len(frames) - 1)
    return [run for run in runs if run[0] not in dropped]


def frames_of(side, label):
    return {at for at, own in enumerate(side) if own == label}


def distance(first, second):
    above = list(range(len(second) + 1))
    for row, ours in enumerate(first, 1):
        line = [row]
        for column, theirs in enumerate(second):
            line.append(min(line[-1] + 1, above[column + 1] + 1, above[column] + (ours != theirs)))
        above = line
    return above[-1]


def iou(first, second):
    return Fraction(len(first & second), len(first | second) or 1)


def iod(true, predicted):
    return Fraction(len(true & predicted), len(predicted) or 1)


def hits(true, predicted, threshold):
    taken = set()
    for label, frames in predicted:
        overlaps = [iou(frames, theirs) if label == other else 0 for other, theirs in true]
        if overlaps and max(overlaps) >= Fraction(threshold, 100):
            taken.add(overlaps.index(max(overlaps)))
    return len(taken)


def score(name, videos, protocol, background=".", padding="_"):
    """One metric of one split. `videos` are pairs of truth and prediction."""
    dropped = [label for role in protocol.drop for label in {"background": background, "padding": padding}[role]]
    cut = [[segments(side, dropped, protocol.last_segment == "short") for side in video] for video in videos]
    frames = [pair for truth, guess in videos for pair in zip(truth, guess, strict=False)]

    if name == "edit":
        edits = []
        for sides in cut:
            true, guessed = ([label for label, _ in side] for side in sides)
            if protocol.edit_merges_neighbours:
                true, guessed = ([label for label, _ in groupby(side)] for side in (true, guessed))
            edits.append(1 - Fraction(distance(true, guessed), max(len(true), len(guessed), 1)))
        return 100 * average(edits)
    if name in ("acc_class", "jaccard"):
        return 100 * average(
            Fraction(
                frames.count((label, label)),
                sum(label in pair if name == "jaccard" else label == pair[0] for pair in frames),
            )
            for label in {true for true, _ in frames}
        )
    if name in ("class_iou", "class_iod"):
        overlap = iou if name == "class_iou" else iod
        return 100 * average(
            average(overlap(frames_of(truth, label), frames_of(guess[: len(truth)], label)) for label in set(truth))
            for truth, guess in videos
            if truth
        )
    if name in ("segment_iou", "segment_iod"):
        overlap = iou if name == "segment_iou" else iod
        return 100 * average(
            average(
                max((overlap(own, theirs) for other, theirs in guessed if other == label), default=0)
                for label, own in true
            )
            for true, guessed in cut
            if true
        )

    if protocol.average == "per-video" and len(videos) > 1:
        return average(score(name, [video], protocol, background, padding) for video in videos)
    if name.startswith("acc"):
        if name == "acc_foreground" or protocol.accuracy == "foreground":
            frames = [pair for pair in frames if pair[0] not in background]
        if name == "acc_action":
            frames = [pair for pair in frames if pair[0] not in background + padding]
        return 100 * average(true == guessed for true, guessed in frames) if frames else 100
    kind, threshold = name.split("_")
    found = sum(hits(true, guessed, int(threshold)) for true, guessed in cut)
    true, guessed = (sum(len(sides[side]) for sides in cut) for side in (0, 1))
    if true == guessed == 0:
        return 100
    whole = {"f1": Fraction(true + guessed, 2), "precision": guessed, "recall": true}[kind]
    return 100 * Fraction(found) / whole if whole else 0


def scores(names, videos, protocol):
    return [float(score(name, videos, protocol)) for name in names]


def kinds(truth, guess):
    """The kind of error of each frame, or None."""
    correct = {at for at, label in enumerate(truth) if guess[at] == label}
    found, anchored = (
        {at for _, frames in segments(side) if frames & correct for at in frames} for side in (truth, guess)
    )
    table = dict(zip([(True, True), (True, False), (False, True), (False, False)], KINDS, strict=True))
    return [None if at in correct else table[at in found, at in anchored] for at in range(len(truth))]


def costs(name, videos, protocol):
    """Each kind's gain, averaged over all 24 orders of repair."""
    known = {}

    def after(repairs):
        if (key := frozenset(repairs)) not in known:
            repaired = [
                (truth, [truth[at] if kind in key else guess[at] for at, kind in enumerate(kinds(truth, guess))])
                for truth, guess in videos
            ]
            known[key] = score(name, repaired, protocol)
        return known[key]

    def gain(kind, order):
        return after(order[: order.index(kind) + 1]) - after(order[: order.index(kind)])

    return [float(average(gain(kind, order) for order in permutations(KINDS))) for kind in KINDS]
