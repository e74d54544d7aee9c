"""The unsupervised and surgical metrics, against their definitions."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.config.protocol import bundled_protocol
from harness.scoring.metrics.phases import cell_frames, cell_scores
from harness.scoring.overlay import Matching, Overlay
from harness.scoring.protocol import Boundaries, ClassRoles
from harness.scoring.scorer import Scorer
from harness.scoring.segments import Batch, Segments, runs_of
from tests.support import drawn
from tests.support import reference_families as reference
from tests.support.helpers import TOP

CLASSES = len(drawn.CLASSES)
CHOLEC80 = Boundaries(
    late=((), (0,), (1,), (2,), (3,), (3, 4), (4, 5)), early=((1,), (2,), (3,), (4, 5), (5, 6), (6,), ())
)
cluster_protocols = st.builds(
    replace,
    st.just(bundled_protocol("cte")),
    match=st.sampled_from(["activity", "video", "dataset"]),
    cluster_scores=st.sampled_from(["cte", "asot", "tw-finch"]),
)
phase_protocols = st.builds(
    replace,
    st.just(bundled_protocol("phase-strict")),
    relaxed=st.sampled_from(["none", "script", "intended"]),
    order=st.sampled_from(["videos-then-phases", "phases-then-videos", "pooled"]),
    absent=st.sampled_from(["skip", "score"]),
    undefined=st.sampled_from(["skip", "zero"]),
    spread=st.sampled_from(["sample", "population"]),
)
activities = st.lists(st.integers(0, 1), min_size=4, max_size=4)


def as_ids(pairs):
    return [[[drawn.CLASSES.index(label) for label in side] for side in pair] for pair in pairs]


def overlay(videos, shift=0):
    truth, guess = (Batch.of([Segments(*runs_of(np.array(own[side]))) for own in videos]) for side in (0, 1))
    return Overlay.of(truth, replace(guess, labels=guess.labels + shift))


def cluster_scores(videos, activity, protocol):
    scorer = Scorer(protocol, ClassRoles("toy", CLASSES))
    return scorer.split_scores(scorer.count(replace(overlay(videos, CLASSES), activity=np.array(activity))))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cte", [55.5556, 43.3862, 68.1818]),
        ("asot", [55.5556, 43.3862, 61.3561]),
        ("asot-video", [76.25, 69.1667, 91.8989]),
        ("tw-finch", [76.25, 60, 68.8492]),
    ],
)
def test_the_worked_example_of_clusters(name, expected):
    videos = [
        [list(map(int, side)) for side in pair] for pair in [("0011112220", "0011122220"), ("01110000", "00222333")]
    ]
    assert list(cluster_scores(videos, [0, 0], bundled_protocol(name)).values()) == pytest.approx(expected, abs=1e-4)


@given(drawn.splits(), activities, cluster_protocols)
def test_cluster_scores_equal_the_reference(pairs, activity, protocol):
    videos, activity = as_ids(pairs), activity[: len(pairs)]
    assert cluster_scores(videos, activity, protocol) == pytest.approx(
        reference.cluster_scores(videos, activity, protocol)
    )


@given(drawn.splits(), activities, cluster_protocols, st.permutations(range(9)))
def test_renumbering_clusters_never_moves_mof(pairs, activity, protocol, numbers):
    videos, activity = as_ids(pairs), activity[: len(pairs)]
    renumbered = [(truth, [numbers[cluster] for cluster in guess]) for truth, guess in videos]
    before, after = (cluster_scores(each, activity, protocol)["mof"] for each in (videos, renumbered))
    assert after == pytest.approx(before)


@given(drawn.splits(), phase_protocols, st.sampled_from([1, 2, 3, 10]), st.integers(1, 2))
def test_phase_scores_and_spreads_equal_the_reference(pairs, protocol, window, step):
    boundaries = Boundaries(late=((), (0,), (0, 1), (2, 4), (3,)), early=((1,), (2, 3), (0, 3), (4,), ()))
    roles = ClassRoles("toy", CLASSES, score_every=step, fps=window * step / 10, boundaries=boundaries)
    scorer, videos = Scorer(protocol, roles), as_ids(pairs)
    counts = scorer.count(overlay(videos))
    thinned = [[side[::step] for side in video] for video in videos]
    scores, spreads = reference.phase_scores(thinned, protocol, window, *boundaries)
    assert scorer.split_scores(counts) == pytest.approx(scores, nan_ok=True)
    assert scorer.split_spreads(counts) == pytest.approx(spreads, abs=1e-5, nan_ok=True)


@pytest.mark.parametrize(("fps", "step", "window"), [(25, 25, 10), (25, 1, 250), (25, 4, 63), (29.97, 1, 300)])
def test_the_window_is_ten_seconds_of_scored_frames(fps, step, window):
    assert ClassRoles("toy", 1, score_every=step, fps=fps).window(bundled_protocol("phase-relaxed")) == window


def test_every_cell_is_as_the_matlab_script_gave_it():
    cases = json.loads((TOP / "tests/support/phase-cells.json").read_text())
    assert len(cases) == 186
    for case in cases:
        protocol = replace(bundled_protocol("phase-relaxed"), relaxed=case["relaxed"])
        scorer = Scorer(protocol, ClassRoles("toy", 7, fps=1, boundaries=CHOLEC80))
        pieces = overlay([(case["truth"], case["prediction"])])
        assert scorer.split_scores(scorer.count(pieces))["acc"] == pytest.approx(case["acc"])
        cells, frames = cell_frames(Matching(pieces, protocol, scorer.roles))
        for name, whole in (("precision", "predicted"), ("recall", "true"), ("jaccard", "either")):
            ours = np.full(7, np.nan)
            ours[cells.column] = cell_scores(frames, whole, protocol)
            np.testing.assert_allclose(ours, np.array(case[name], float))
