"""`postprocess`, held against the same steps done frame by frame."""

from itertools import groupby
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness.config.model import StepName
from harness.inputs.postprocess import STEPS, postprocessed
from harness.scoring.segments import Batch, Segments, runs_of
from tests.support.helpers import SCORES, decoded, lines, names, one_video, toy, write_benchmark


def runs(frames):
    """Each run's label, start and end."""
    found, start = [], 0
    for label, own in groupby(frames):
        found.append((label, start, start := start + len(list(own))))
    return found


def purge(frames, longest):
    result, listed = list(frames), runs(frames)
    for at, (_, start, end) in enumerate(listed if len(listed) > 1 else []):
        is_last = at == len(listed) - 1
        length = end - is_last - start
        for offset in range(length if length <= longest else 0):
            goes_back = is_last or (at > 0 and offset < length // 2)
            result[start + offset] = listed[at - 1 if goes_back else at + 1][0]
    return result


def relabel(frames, longest):
    result, listed = list(frames), runs(frames)
    for _, start, end in listed if len(listed) > 1 else []:
        if end - start <= longest:
            first = start - (end == len(frames))
            result[first : first + end - start] = [result[first - 1]] * (end - start)
    return result


def mode(frames, window):
    mirrored = [*frames, *reversed(frames)]
    windows = (
        [mirrored[at % len(mirrored)] for at in range(frame - window // 2, frame + (window - 1) // 2 + 1)]
        for frame in range(len(frames))
    )
    return [max(sorted(set(own)), key=own.count) for own in windows]


REFERENCES = {"diffact-purge": purge, "asrf-relabel": relabel, "diffact-mode": mode}


def smoothed(videos, steps):
    batch = Batch.of([Segments(*runs_of(np.array([ord(label) - ord("a") for label in video]))) for video in videos])
    after, told = postprocessed(batch, steps, range(5), [])
    frames = "".join(chr(ord("a") + label) for label in after.labels.repeat(after.lengths))
    assert after.sizes.sum() == sum(
        len(runs(frames[end - own : end])) for own, end in zip(after.frames, after.frames.cumsum(), strict=True)
    )
    return frames, told


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("diffact-purge", "aaaaabcddddd", "aaaaacdddddd"),
        ("diffact-purge", "aaaaabbbbbcc", "aaaaabbbbbbc"),
        ("diffact-purge", "aabbbbbbccccc", "bbbbbbbbccccc"),
        ("asrf-relabel", "aaaaabcddddd", "aaaaaaaddddd"),
        ("asrf-relabel", "aabbbbbbccccc", "ccbbbbbbccccc"),
        ("asrf-relabel", "aaaaabbbbbcc", "aaaaabbbbbbc"),
    ],
)
def test_the_quirks_at_a_videos_ends(step, before, after):
    assert smoothed([before], [(step, 2)])[0] == "".join(REFERENCES[step](before, 2)) == after


VIDEOS = st.lists(st.tuples(st.sampled_from("abcde"), st.integers(1, 5)), min_size=1, max_size=8).map(
    lambda drawn: "".join(label * length for label, length in drawn)
)


@pytest.mark.parametrize("step", REFERENCES)
@given(st.lists(VIDEOS, min_size=1, max_size=4), st.integers(1, 6) | st.integers(1, 90))
def test_segments_give_what_frames_do(step, videos, frames):
    expected = ["".join(REFERENCES[step](video, frames)) for video in videos]
    changed = [sum(map(str.__ne__, *pair)) for pair in zip(videos, expected, strict=True)]
    told = [("postprocess", sum(changed), f"{step}: {frames}", np.count_nonzero(changed))]
    assert smoothed(videos, [(step, frames)]) == ("".join(expected), told)


def test_a_long_video_under_a_wide_window_stays_a_few_segments():
    video = Batch.of([Segments(np.array([0, 1, 2]), np.array([20, 21, 50]) * 10**6)])
    after, _ = postprocessed(video, [("diffact-mode", 10**7 + 1)], range(3), [])
    assert (after.labels.tolist(), after.ends.tolist()) == ([0, 2], [20_500_000, 50_000_000])


def test_every_step_that_a_benchmark_may_name_exists_and_has_a_reference():
    assert set(get_args(StepName)) == set(STEPS) == set(REFERENCES)


def test_the_originals_figures_on_gtea(real):
    expected = pd.read_csv(real / "expected/postprocess.csv")
    paths = {
        "mstcn": "Self-Action/results/gtea/split_{split}",
        "diffact": "ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/without_mask",
    }
    groups = {
        f"{model} {step} {value}": (paths[model], step, int(value), rows)
        for (model, step, value), rows in expected.groupby(["model", "postprocess", "value"])
    }
    models = {name: {"path": path, "postprocess": {step: value}} for name, (path, step, value, _) in groups.items()}
    for model in harness.run({"datasets": ["gtea"], "models": models}, root=real).datasets[0].models:
        rows = groups.pop(model.name)[-1]
        scores = [model.scorer.split_scores(split.counts) for split in model.splits]
        assert scores == [pytest.approx(row, abs=1e-8) for row in rows[SCORES].to_dict("records")]
        assert [each.frames for each in model.adjustments] == rows["frames_changed"].tolist()
    assert not groups


@pytest.mark.parametrize(("dataset", "after"), [({}, "cccc"), ({"mapping": None}, "c...")])
def test_a_tie_goes_to_the_lowest_id_or_else_the_first_name(dataset, after):
    one_video("cc.a", lines("c.c."), dataset=dataset, postprocess={"diffact-mode": 2})
    assert decoded()[1] == names(after)


def test_it_comes_after_stride_and_before_merge():
    keys = {"stride": 2, "postprocess": [{"diffact-purge": 1}, {"asrf-relabel": 2}]}
    one_video("aaaaaacccccccccccc", lines("aabbcaccc"), dataset={"merge": {"heat": ["add", "boil"]}}, **keys)
    assert decoded()[1] == names("aaaabbbbbbbbcccccc")


def test_the_row_and_its_pack_say_so_and_a_second_pass_is_told(cli):
    toy(postprocess={"diffact-purge": 1})
    said = "post-processing changed 3 frames in 1 video (diffact-purge: 1)"
    assert said in " ".join(cli("run", "bench.yaml").out.split())
    cli("pack", "bench.yaml", "--output", "made")
    write_benchmark({"ours": "made/packs/ours.pack.json"})
    assert said in " ".join(cli("run", "bench.yaml").out.split())
    write_benchmark({"ours": {"path": "made/packs/ours.pack.json", "postprocess": {"diffact-purge": 1}}})
    printed, warned = (" ".join(text.split()) for text in cli("run", "bench.yaml"))
    assert (said in printed, "(diffact-purge: 1, pass 2)" in printed, "already post-processed" in warned) == (True,) * 3


@pytest.mark.parametrize(
    ("steps", "flags", "said"),
    [
        ({"diffact-mode": 0}, [], "a whole number from 1"),
        ({"diffact-mode": 1.5}, [], "a whole number from 1"),
        ({"diffact-mode": None}, [], "but is empty"),
        ({"difact-mode": 3}, [], "Did you mean `diffact-mode`"),
        ("diffact-mode", [], "one name with a number"),
        ({"diffact-mode": 3, "diffact-purge": 3}, [], "several as a list"),
        ({"diffact-mode": 3}, ["--protocol", "cte"], "predictions are clusters"),
    ],
)
def test_bad_steps(refused, steps, flags, said):
    toy(postprocess=steps)
    assert said in refused("run", "bench.yaml", *flags)
