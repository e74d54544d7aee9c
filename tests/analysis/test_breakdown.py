"""Scores by class, group, boundary and length: their definitions, and the real files."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import harness
from harness.analysis.audit import audit
from harness.analysis.diagnosis import classes_columns, confusion_columns, lengths_of
from harness.outputs.tables.analyses import audit_tables, missed_lengths
from harness.scoring.scorer import Scorer
from tests.support import drawn
from tests.support import reference_breakdown as reference
from tests.support.drawn import PROTOCOLS, ROLES
from tests.support.helpers import GUESS, POOR, table, write, write_benchmark, write_dataset, write_model, write_yaml

GROUPS = {None: None, "head": "a.", "tail": "bc_", "idle": "."}
GROUPED = replace(ROLES, groups={name: tuple(map(drawn.CLASSES.index, own)) for name, own in GROUPS.items() if own})
BY_CLASS = {"acc_class": "", "jaccard": "", "f1_class": "_25", "f1_class_all": "_25"}
CLASS_METRICS = {
    kind + threshold + (f"_{group}" if group else ""): (kind, classes)
    for kind, threshold in BY_CLASS.items()
    for group, classes in GROUPS.items()
}
BOUNDARY_METRICS = [f"boundary_{kind}_{reach}" for kind in ("f1", "precision", "recall") for reach in (0, 2, "12.5pct")]
MSTCN = Scorer(PROTOCOLS["mstcn"], ROLES)
steps = st.sampled_from([1, 1, 2, 3])


def close(expected):
    return pytest.approx([float(value) for value in expected], abs=1e-9, nan_ok=True)


def choices(protocol):
    dropped = "".join({"background": ".", "padding": "_"}[role] for role in protocol.drop)
    return {"dropped": dropped, "short": protocol.last_segment == "short"}


def class_means(videos, protocol):
    return [
        reference.class_mean(kind, videos, group, 25, **choices(protocol)) for kind, group in CLASS_METRICS.values()
    ]


def boundary_scores(videos, step=1):
    return [reference.boundary_score(*name.split("_")[1:], videos, step) for name in BOUNDARY_METRICS]


def boundary_f1(truth, guess, tolerance):
    name = f"boundary_f1_{tolerance}"
    return harness.score([list(truth)], [list(guess)], background=["."], metrics=[name])[name]


@given(drawn.splits(surplus=3), drawn.any_protocol)
def test_class_means_equal_the_reference_for_a_split_each_video_and_all_but_each(pairs, protocol):
    scorer = Scorer(replace(protocol, scores=tuple(CLASS_METRICS)), GROUPED)
    counts = scorer.count(drawn.overlay(pairs))
    assert list(scorer.split_scores(counts).values()) == close(class_means(pairs, protocol))
    assert [own[-1] for own in scorer.video_scores(counts).values()] == close(class_means(pairs[-1:], protocol))
    without_last = [own[-1] for own in scorer.scores_without_each_video(counts).values()]
    assert without_last == close(class_means(pairs[:-1], protocol))


@given(drawn.splits(surplus=3), drawn.any_protocol, steps)
@example([("aaabbccaaabb", "abababababab"), ("aaaa", "aaaab")], PROTOCOLS["mstcn"], 1)
def test_boundary_scores_equal_the_reference_and_are_always_pooled(pairs, protocol, step):
    scorer = Scorer(replace(protocol, scores=tuple(BOUNDARY_METRICS)), replace(ROLES, score_every=step))
    assert list(scorer.split_scores(scorer.count(drawn.overlay(pairs))).values()) == close(boundary_scores(pairs, step))


@given(drawn.splits(surplus=3), drawn.any_protocol, steps)
def test_lengths_equal_the_reference(pairs, protocol, step):
    (dataset,) = drawn.datasets(Scorer(protocol, replace(ROLES, score_every=step)), ours=[[pairs]])
    dataset = replace(dataset, length_bins=(2, 3, 10))
    found = [
        [own.shortest, own.segments, own.frames, own.segment_recall, own.frame_recall]
        for own in lengths_of(dataset, dataset.models[0])
    ]
    assert found == list(map(close, reference.length_bins(pairs, (2, 3, 10), step=step, **choices(protocol))))


@given(st.lists(drawn.splits(surplus=3), min_size=2, max_size=3), drawn.any_protocol, steps)
def test_splits_that_are_counted_together_score_as_they_do_alone(splits, protocol, step):
    scorer = Scorer(protocol, replace(GROUPED, score_every=step), ("f1_class_25_tail", "boundary_f1_12.5pct"))
    overlays = [scorer.scored_frames(drawn.overlay(pairs)) for pairs in splits]
    alone = [close(scorer.split_scores(scorer.count_scored(overlay)).values()) for overlay in overlays]
    assert [list(scores.values()) for scores in scorer.score_splits(overlays)] == alone


def test_a_column_of_counts_keeps_its_class():
    counts = Scorer(PROTOCOLS["mstcn"], ROLES, ("acc_class",)).count(drawn.overlay([("ab", "ab"), ("ccc.", "cccc")]))
    assert counts["classes"]["true"][1:].tolist() == [[0, 0, 3, 1, 0]]


def test_a_true_boundary_takes_the_earlier_of_two_equally_near_and_keeps_it():
    truth = "aaabbccc"
    assert boundary_f1(truth, "aabbcccc", 1) == 100
    assert boundary_f1(truth, "aaaabbcc", 1) == 100
    assert boundary_f1(truth, "abbbcccc", 2) == 50  # the first takes frame 4, which leaves none for the second


def test_a_tolerance_in_percent_is_not_rounded_up():
    assert boundary_f1("a" * 20 + "b" * 20, "a" * 22 + "b" * 18, "5pct") == 100
    assert boundary_f1("a" * 20 + "b" * 19, "a" * 22 + "b" * 17, "5pct") == 0


@pytest.mark.parametrize("step", [1, 2])
def test_ignore_merge_and_labels_that_the_dataset_lacks(step):
    truth, guess = "aaaxxbbbcc..aaaxbb", "aazzzbbccc.zaaaabc"
    for side, labels in (("truth", truth), ("ours", guess)):
        write(f"{side}/v.txt", "\n".join(labels))
    keys = {"ignore": ["x"], "merge": {"b": ["c"]}, "groups": {"head": ["a", "."], "tail": ["b", "c"], "idle": ["."]}}
    write_yaml("toy.yaml", root=".", ground_truth="truth/{video}.txt", background=["."], score_every=step, **keys)
    write_benchmark({"ours": "ours"}, metrics=[*CLASS_METRICS, *BOUNDARY_METRICS])
    with pytest.warns(harness.InputWarning, match="z"):
        row = harness.run("bench.yaml").leaderboard.iloc[0]
    kept = [at for at, label in enumerate(truth) if label != "x"]
    video = ["".join(side[at] for at in kept).replace("c", "b") for side in (truth, guess)]
    assert row[[*CLASS_METRICS]].tolist() == close(class_means(reference.thinned([video], step), PROTOCOLS["mstcn"]))
    assert row[BOUNDARY_METRICS].tolist() == close(boundary_scores([video], step))


def test_the_tables_by_class_pool_splits_and_average_seeds():
    seeds = [[[("aabb..", "aabbb.")], [("aaaa", "abab")]], [[("aabb..", "aaaa..")], [("aaaa", "aaaa")]]]
    datasets = drawn.datasets(MSTCN, ours=seeds)
    frames = Counter(pair for seed in seeds for (video,) in seed for pair in zip(*video, strict=True))
    confusion = confusion_columns(datasets).dataframe().set_index(["class", "predicted"])["frames"]
    assert confusion.to_dict() == {pair: count / 2 for pair, count in frames.items()}
    videos = [video for seed in seeds for (video,) in seed]
    expected = [100 * reference.class_f1(label, videos, 50, ".", False) for label in "ab"]
    assert classes_columns(datasets).dataframe()["segment_f1"].tolist() == close([*expected, np.nan])


def test_diagnose_writes_lengths_in_seconds_and_says_which_are_missed(cli):
    write_dataset(fps=4)
    write_benchmark({"ours": write_model("ours", GUESS), "poor": write_model("poor", POOR)}, length_bins=[1, 1.25, 1.5])
    said = " ".join(cli("diagnose", "bench.yaml").out.split())
    assert "ours misses 100% of the 1 segment lasting under 1 s, against 0% of the 5 segments lasting 1 to 1.25" in said
    lengths = table("lengths.csv").query("model == 'ours'").drop(columns=["dataset", "model"])
    assert list(lengths) == ["shortest", "longest", "segments", "frames", "segment_recall", "frame_recall"]
    expected = [[0, 1, 1, 2, 0, 0], [1, 1.25, 5, 20, 100, 85], [1.5, np.nan, 2, 12, 100, 100]]
    np.testing.assert_allclose(lengths, expected)
    assert list(table("confusion.csv")) == ["dataset", "model", "class", "predicted", "frames"]


def test_edges_are_frames_without_fps_and_a_video_may_have_its_own_rate():
    (dataset,) = drawn.datasets(MSTCN, ours=[[[("a" * 60, "a" * 60), ("a" * 60, "b" * 60)]]])
    model = dataset.models[0]
    assert [own.label(dataset.length_unit) for own in lengths_of(dataset, model)] == ["60 to 150 frames"]
    timed = replace(dataset, fps=30, video_fps={"0-1": 60})
    assert [(own.shortest, own.segment_recall) for own in lengths_of(timed, model)] == [(1, 0), (2, 100)]


@pytest.mark.parametrize(
    ("video", "sentence"),
    [(("aabb", "aabb"), "ours misses no segment"), (("....", "aaaa"), "ours has no segment to find")],
)
def test_the_sentence_on_lengths_where_nothing_is_missed(video, sentence):
    (dataset,) = drawn.datasets(MSTCN, ours=[[[video]]])
    assert missed_lengths(dataset, dataset.models[0]).startswith(sentence)


@pytest.mark.parametrize(
    ("edges", "reason"),
    [([1, 5, 2], "must rise, but 2 follows 5"), ([1, 1], "must rise"), ([0, 1], "above 0"), ([], "1 to 1,000")],
)
def test_bad_edges_are_refused(refused, edges, reason):
    write_dataset()
    write_benchmark({"ours": "nowhere"}, length_bins=edges)
    assert reason in refused("diagnose", "bench.yaml")


def test_each_real_class_and_boundary_equals_the_published_code(real):
    by_class, boundaries = (pd.read_csv(real / "expected" / name) for name in ("by-class.csv", "boundaries.csv"))
    groups = {name: [name] for name in by_class["class"].unique()}
    write_yaml("gtea.yaml", extends="gtea", groups=groups)
    metric_of = {"acc": "acc_class"} | {f"f1_{threshold}": f"f1_class_all_{threshold}" for threshold in (10, 25, 50)}
    metrics = [*metric_of.values(), *(f"{name}_{group}" for name in metric_of.values() for group in groups)]
    metrics += [f"boundary_{kind}_{reach}" for kind in ("precision", "recall", "f1") for reach in ("30", "5pct")]
    models = {
        "mstcn": "Self-Action/results/gtea/split_{split}",
        "diffact": "ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/without_mask",
    }
    write_yaml("bench.yaml", datasets=["gtea.yaml"], models=models, metrics=metrics, protocol="mstcn-2019")
    ours = harness.run("bench.yaml", root=real).splits.set_index(["model", "split"])
    for key, expected in by_class.groupby(["model", "split"]):
        for column, name in metric_of.items():
            found = ours.loc[key, [name, *(f"{name}_{label}" for label in expected["class"])]].tolist()
            tolerance = 5e-3 if column == "acc" else 1e-4
            assert found == pytest.approx([expected[column].mean(), *expected[column]], abs=tolerance)
    assert len(boundaries) == 16
    for row in boundaries.itertuples():
        names = [f"boundary_{kind}_{row.tolerance}" for kind in ("precision", "recall", "f1")]
        assert ours.loc[(row.model, row.split), names].tolist() == close([row.precision, row.recall, row.f1])


def test_the_audit_spells_out_only_the_first_changes_of_order():
    guesses = ["aaaaaa", "..aaab"] * 8  # the first is ahead on Acc only where the background is left out
    models = {f"m{place}": [[[("..aaaa", guess)]]] for place, guess in enumerate(guesses)}
    (found,) = audit(drawn.datasets(MSTCN, **models), list(PROTOCOLS.values()))
    sentences, cases = audit_tables(found, 2)[1].findings, len(list(found.reversals()))
    assert cases >= 64
    assert len(sentences) == 51
    assert "in more cases" in sentences[-1]
