"""The scores by class, boundary and length, frame by frame and in exact fractions. It shares no code with the package.

A video is a pair of truth and prediction, after `ignore` and `merge`, and before `score_every`.
"""

from fractions import Fraction

from tests.support.reference import average, hits, iou, segments


def thinned(videos, step):
    return videos if step == 1 else [(truth[::step], guess[: len(truth) : step]) for truth, guess in videos]


def frames_share(kind, label, videos):
    frames = [pair for truth, guess in videos for pair in zip(truth, guess, strict=False)]
    whole = sum(label in pair if kind == "jaccard" else label == pair[0] for pair in frames)
    return Fraction(frames.count((label, label)), whole)


def class_f1(label, videos, threshold, dropped, short):
    found = false_positives = misses = 0
    for video in videos:
        true, guessed = ([own for own in segments(side, dropped, short) if own[0] == label] for side in video)
        own_hits = hits(true, guessed, threshold)
        found += own_hits
        false_positives += len(guessed) - own_hits
        misses += len(true) - own_hits
    return Fraction(2 * found, 2 * found + false_positives + misses) if found else Fraction(0)


def class_mean(kind, videos, group=None, threshold=50, dropped="", short=False):
    """`kind` is acc_class, jaccard, f1_class or f1_class_all."""
    present = {label for truth, _ in videos for label in truth if group is None or label in group}
    if kind == "f1_class":
        present -= set(dropped)
    if kind.startswith("f1"):
        return 100 * average(class_f1(label, videos, threshold, dropped, short) for label in present)
    return 100 * average(frames_share(kind, label, videos) for label in present)


def boundary_score(kind, tolerance, videos, step=1):
    found = true_count = guessed_count = 0
    for (truth, _), sides in zip(videos, thinned(videos, step), strict=True):
        true, free = ([at * step for at in range(1, len(side)) if side[at] != side[at - 1]] for side in sides)
        true_count, guessed_count = true_count + len(true), guessed_count + len(free)
        reach = Fraction(tolerance[:-3]) * len(truth) / 100 if tolerance.endswith("pct") else int(tolerance)
        for boundary in true:
            distance, closest = min(((abs(own - boundary), own) for own in free), default=(reach + 1, None))
            if distance <= reach:
                free.remove(closest)
                found += 1
    if true_count == guessed_count == 0:
        return 100
    whole = {"f1": Fraction(true_count + guessed_count, 2), "precision": guessed_count, "recall": true_count}[kind]
    return 100 * Fraction(found) / whole if whole else 0


def length_bins(videos, edges, dropped, short, step=1):
    """For each bin that has a segment: its shortest length, segments, frames, segment recall and frame recall."""
    bins = {}
    for (whole, _), (truth, guess) in zip(videos, thinned(videos, step), strict=True):
        true, guessed = segments(truth, dropped, short), segments(guess, dropped, short)
        hit = set()
        for label, frames in guessed:
            overlaps = [iou(frames, theirs) if label == other else 0 for other, theirs in true]
            if max(overlaps, default=0) >= Fraction(1, 2):
                hit.add(overlaps.index(max(overlaps)))
        for place, (label, frames) in enumerate(segments(truth, dropped)):
            sampled = set().union(*(own for _, own in segments(whole) if own & {at * step for at in frames}))
            shortest = max(edge for edge in (0, *edges) if edge <= max(sampled) - min(sampled) + 1)
            bins.setdefault(shortest, []).append((place in hit, [guess[at] == label for at in frames]))
    rows = []
    for shortest, own in sorted(bins.items()):
        right = [frame for _, frames in own for frame in frames]
        rows.append([shortest, len(own), len(right), 100 * average(found for found, _ in own), 100 * average(right)])
    return rows
