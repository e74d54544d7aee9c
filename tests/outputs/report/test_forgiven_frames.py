"""The frames that a timeline marks as forgiven, against the rule frame by frame. No browser is needed."""

import json

import numpy as np
import pytest

from harness.config.benchmark import Request
from harness.errors import Log
from harness.outputs.figures.tracks import NOT_SCORED, Track
from harness.outputs.report.timelines import FORGIVEN, packed_pieces
from harness.runner.evaluate import evaluate
from harness.runner.loading import load
from harness.scoring.overlay import CORRECT
from tests.support.helpers import write_benchmark, write_dataset, write_model

WINDOW = 3  # scored frames


def forgiven_by_rule(truth, guess, has_bug):
    """For each scored frame. The phases are a, b and c, in that order."""
    forgiven, start = [False] * len(truth), 0
    for end in range(1, len(truth) + 1):
        if end == len(truth) or truth[end] != truth[start]:
            window = min(WINDOW, end - start)
            for offset in range(window):
                first, last = start + offset, end - window + offset
                forgiven[first] |= ord(guess[first]) == ord(truth[start]) - 1
                forgiven[first if has_bug else last] |= ord(guess[last]) == ord(truth[start]) + 1
            start = end
    return forgiven


@pytest.mark.parametrize("step", [1, 3])
@pytest.mark.parametrize("protocol", ["phase-relaxed", "phase-relaxed-fixed"])
def test_forgiven_frames_stand_where_they_are_in_the_video(protocol, step):
    random = np.random.default_rng(step)

    def drawn(letters, longest):
        return "".join(random.choice(list(letters)) * int(random.integers(1, longest)) for _ in range(60))[:60]

    truths = {f"v{number}": "a" + drawn("abc.", 14) for number in range(12)}  # a dot is ignored
    guesses = {video: "b" + drawn("abc", 5) for video in truths}
    write_dataset({1: truths}, fps=WINDOW * step / 10, score_every=step, background=[], ignore=["background"])
    write_benchmark({"ours": write_model("ours", {1: guesses})}, protocol=protocol)
    (model,) = evaluate(load(Request("bench.yaml"), Log()), Log(), keep_overlays=True).datasets[0].models
    (split,) = model.splits
    packed = packed_pieces(Track(model, split), {name: number for number, name in enumerate(split.classes)})

    total = 0
    for video, pieces, accuracy in zip(
        split.videos, packed, model.scorer.video_scores(split.counts)["acc"], strict=True
    ):
        lengths, _, kinds = np.reshape(json.loads(pieces), (-1, 3)).T
        kinds = kinds.repeat(lengths)
        kept = np.array(list(truths[video])) != "."
        truth, guess = (np.array(list(side[video]))[kept] for side in (truths, guesses))
        by_rule = np.repeat(forgiven_by_rule(truth[::step], guess[::step], protocol == "phase-relaxed"), step)
        assert (kinds[kept] == FORGIVEN).tolist() == (by_rule[: len(truth)] & (truth != guess)).tolist()
        assert (kinds == NOT_SCORED).tolist() == (~kept).tolist()
        assert 100 * np.isin(kinds[kept][::step], (CORRECT, FORGIVEN)).mean() == pytest.approx(accuracy)
        total += np.count_nonzero(kinds == FORGIVEN)
    assert total > 20
