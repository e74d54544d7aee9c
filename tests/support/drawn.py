"""From ASCII videos to the scorer's own types, and strategies that draw such videos."""

import numpy as np
from hypothesis import strategies as st

from harness.config.protocol import bundled_protocols
from harness.results.tree import DatasetResult, ModelResult, SeedResult, Size, SplitResult
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Batch, Segments, runs_of

CLASSES = "abc._"
ROLES = ClassRoles("toy", len(CLASSES), background=(3,), padding=(4,))
PROTOCOLS = {protocol.name: protocol for protocol in bundled_protocols("supervised")}

# Short runs of few classes make ties, and overlaps that lie exactly on a threshold, common.
timelines = st.lists(st.tuples(st.sampled_from("aab" + CLASSES), st.sampled_from([1, 1, 2, 3, 4, 10])), min_size=1).map(
    lambda runs: "".join(label * length for label, length in runs[:10])
)
any_protocol = st.builds(
    Protocol,
    name=st.just("mine"),
    drop=st.sampled_from([(), ("background",), ("padding",), ("background", "padding")]),
    last_segment=st.sampled_from(["full", "short"]),
    accuracy=st.sampled_from(["all-frames", "foreground"]),
    average=st.sampled_from(["pooled", "per-video"]),
    edit_merges_neighbours=st.booleans(),
)


@st.composite
def videos(draw, surplus=0):
    truth, guess = draw(timelines), draw(timelines)
    length = len(truth) + draw(st.integers(0, surplus))
    return truth, (guess * length)[:length]


def splits(surplus=0):
    return st.lists(videos(surplus), min_size=1, max_size=4)


def segments(drawn):
    return Segments(*runs_of(np.array([CLASSES.index(label) for label in drawn])))


def overlay(pairs):
    return Overlay.of(*(Batch.of([segments(pair[side]) for pair in pairs]) for side in (0, 1)))


def datasets(scorer, **models):
    """Each model is a list of seeds; a seed is a list of splits; a split is a list of (truth, prediction)."""

    def scored(name, pairs):
        pieces, names = overlay(pairs), tuple(f"{name}-{video}" for video in range(len(pairs)))
        return SplitResult(str(name), None, names, scorer.count(pieces), tuple(CLASSES), pieces)

    def row(model, seeds):
        runs = [SeedResult(str(seed), [scored(*each) for each in enumerate(own)]) for seed, own in enumerate(seeds)]
        return ModelResult(model, model, scorer, runs, complete=True)

    rows = [row(*each) for each in models.items()]
    size = Size(0, 0, 0)
    return [DatasetResult("toy", "Toy", None, tuple(CLASSES), scorer, scorer.metrics, {}, [], size, "", "", rows)]
