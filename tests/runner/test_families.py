"""The whole product under the unsupervised, weakly supervised and surgical protocols."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.config.protocol import bundled_protocols
from tests.outputs.figures.test_timelines import legend
from tests.support import drawn
from tests.support.helpers import (
    GUESS,
    POOR,
    TOP,
    TRUTH,
    ids,
    names,
    python,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_manual_files,
    write_model,
    write_yaml,
)

CLUSTERS = {"a": 7, "b": 12, "c": 2, ".": 40}
CTE_FILES = "unsup_temp_embed/test_data/features/segmentation/{video}_*iter0.txt"


def write_clusters(folder, guess):
    for video, own in (guess[1] | guess[2]).items():
        write(f"{folder}/{video}.txt", "".join(f"{CLUSTERS[label]}\n" for label in own))
    return folder


def assert_rows(ours, expected, keys):
    ours, expected = (rows.astype(dict.fromkeys(keys, str)).set_index(keys) for rows in (ours, expected))
    assert len(expected)
    for key, row in expected.iterrows():
        assert ours.loc[key, row.dropna().index].to_dict() == pytest.approx(row.dropna().to_dict(), abs=1e-4)


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize(
    ("dataset", "model"),
    [
        ("breakfast", "ordered"),
        ("breakfast", "pervideo"),
        ("50salads", "ordered"),
        ("50salads-eval", "free"),
        ("breakfast", "real-cte"),
    ],
)
def test_the_unsupervised_evaluators_own_scores(real, dataset, model):
    expected = pd.read_csv(real / "expected/unsupervised.csv").query(f"dataset == '{dataset}' and model == '{model}'")
    keys = {"path": real.parent / f"synthetic/clusters/{dataset}-{model}.csv", "end": "exclusive"}
    keys["columns"] = ["video", "start", "end", "label"]
    if model == "real-cte":
        write_manual_files("docs/unsupervised.md")
        dataset, keys = "coffee.yaml", real / CTE_FILES
    ours = harness.audit(datasets=[dataset], data=real / "data", models={model: keys}, protocol="asot")
    assert_rows(ours, expected, ["dataset", "model", "protocol"])


@pytest.mark.parametrize("protocol", ["mucon", "isba", "tasl"])
def test_the_weakly_supervised_evaluators_own_scores(real, protocol):
    expected = pd.read_csv(real / "expected/weak.csv").query(f"protocol == '{protocol}'").drop(columns="protocol")
    ours = harness.run("public-runs", root=real, protocol=protocol, datasets=["gtea", "breakfast"]).splits
    assert_rows(ours, expected, ["dataset", "model", "split"])


def test_the_surgical_evaluators_own_scores(real):
    expected = pd.read_csv(real / "expected/phases.csv")
    assert len(expected) == 24
    assert_rows(harness.audit(TOP / "results/cholec80.yaml", root=real), expected, ["dataset", "model", "protocol"])


# The commands depend on a protocol's family and its kind of scores. The tests above check every protocol's numbers.
@pytest.mark.parametrize("protocol", ["cte", "tw-finch", "isba", "phase-pooled", "phase-relaxed"])
def test_every_command_works_and_python_agrees(cli, protocol):
    write_dataset(fps=0.2)
    family = next(each.family for each in bundled_protocols() if each.name == protocol)
    save = write_clusters if family == "unsupervised" else write_model
    for epoch, guess in enumerate([GUESS, POOR]):
        path = save(f"e{epoch}", guess).replace("e1", "e{epoch}")
    models = {"ours": save("ours", GUESS), "sweep": {"path": path, "select": "best-shared"}}
    write_benchmark(models, protocol=protocol, tables={"t": {"by": "split", "average": True}})
    for command in ("run", "check", "compare", "audit", "diagnose", "plot", "report", "pack"):
        cli(command, "bench.yaml")
    board = table("leaderboard.csv").set_index("model")
    assert table("comparison.csv")["p"].tolist() == [1] * len(table("comparison.csv"))
    assert set(table("audit.csv")["protocol"]) == {each.name for each in bundled_protocols(family)}
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert ("points lost to" in page, "has no meaning" in page) == (family != "unsupervised", family == "unsupervised")

    again = harness.run("bench.yaml", models={"pack": "out/packs/sweep.pack.json"}).leaderboard.set_index("model")
    pd.testing.assert_series_equal(again.loc["pack"], again.loc["sweep"], check_names=False)

    splits = [[1, 2]] if family == "unsupervised" else [[1], [2]]
    keywords = {"classes": names("abc."), "fps": 0.2, "background": [3], "dataset": "toy"}
    scores = []
    for own in splits:
        evaluator = harness.Evaluator(protocol=protocol, **keywords)
        for video, truth, guess in reversed([(v, TRUTH[k][v], GUESS[k][v]) for k in own for v in TRUTH[k]]):
            predicted = [CLUSTERS[label] for label in guess] if family == "unsupervised" else ids(guess)
            evaluator.update([ids(truth)], [predicted], videos=[video])
        scores.append(evaluator.compute())
    assert pd.DataFrame(scores).mean().to_dict() == pytest.approx(board.loc["ours", list(scores[0])].to_dict())


def test_clusters_are_matched_within_an_activity_and_drawn_in_its_classes_colours(cli, refused):
    write_dataset({1: {"x_tea": "aabb"}, 2: {"y_egg": "aabb"}}, activity="_(.*)")
    for video, text in {"x_tea": "0 0 1 1", "y_egg": "1 1 0 5"}.items():
        write(f"p/{video}.txt", text)
    write_benchmark({"ours": "p"}, protocol="cte")
    assert harness.run("bench.yaml").splits[["split", "mof"]].to_numpy().tolist() == [["all", 87.5]]
    assert sorted(legend(harness.plot("bench.yaml", "y_egg"))) in (["add", "boil", f"cluster {n}"] for n in (0, 5))
    assert "has no meaning" in cli("diagnose", "bench.yaml").out
    write_dataset({1: {"x_tea": "aabb"}, 2: {"y_egg": "aabb"}}, activity="_(tea)")
    assert "finds no activity in 1 of 2 videos' names: y_egg" in refused()
    write_dataset(activity="tea")
    assert "needs a group" in refused()


def test_a_cluster_f1_above_100_gets_a_note(cli):
    write_dataset({1: {"v": "ababab"}})
    write("p/v.txt", "0 1 0 1 0 1")
    write_benchmark({"ours": "p"}, protocol="cte")
    assert "can pass 100" in cli("run", "bench.yaml").out
    assert table("leaderboard.csv")["cluster_f1"].tolist() == pytest.approx([100 * 10 / 7])


@pytest.mark.parametrize("has_mapping", [True, False])
def test_cluster_ids_under_a_supervised_protocol_get_a_pointer(refused, has_mapping):
    write_dataset(splits=None, mapping="mapping.txt" if has_mapping else None)
    write_benchmark({"ours": write_clusters("p", GUESS)})
    assert "choose an unsupervised protocol" in refused()


def test_cluster_ids_that_are_also_classes_ids_get_it_too(real, cli):
    keys = {"path": str(real.parent / "synthetic/clusters/breakfast-ordered.csv"), "end": "exclusive"}
    write_benchmark({"m": keys | {"columns": ["video", "start", "end", "label"]}}, datasets=["breakfast"])
    assert "choose an unsupervised protocol" in cli("check", "bench.yaml", "--data", real / "data").err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"match": "video"},
            "`match` belongs to another family than supervised. Remove it, or set `family: unsupervised`",
        ),
        ({"family": "phases", "drop": []}, "`drop` belongs to another family than phases"),
        ({"family": "weak", "scores": ["mof"]}, 'unknown metric "mof" for a protocol of the family weak'),
        ({"family": "phases", "relaxed": "script"}, "Give `fps`"),
    ],
)
def test_a_faulty_protocol(refused, keys, message):
    toy()
    write_yaml("mine.yaml", **keys)
    assert message in refused("run", "bench.yaml", "--protocol", "mine.yaml")


def test_a_relaxed_protocol_needs_an_order_and_the_audit_says_so(cli, refused):
    toy()
    write_dataset(fps=1, mapping=None)
    assert "needs their order" in refused("run", "bench.yaml", "--protocol", "phase-relaxed")
    assert (
        "order: phase-relaxed and phase-relaxed-fixed" in cli("audit", "bench.yaml", "--protocol", "phase-strict").out
    )
    with pytest.raises(harness.InputError, match="fps"):
        harness.score([[0, 1]], [[0, 1]], protocol="phase-relaxed", dataset="cholec80")


def official_cholec80(rate):
    """Synthetic files in the official form: two phases of 1,200 s, and a prediction that changes 15 s late."""
    write_yaml("two.yaml", extends="cholec80", splits={"test": ["video41"]}, expect={"seconds_a_video": 2450})
    phases = ["Preparation"] * 1200 * rate + ["CalotTriangleDissection"] * (1200 * rate + 1)
    write(
        "data/cholec80/phase_annotations/video41-phase.txt",
        "Frame\tPhase\n" + "".join(f"{at}\t{own}\n" for at, own in enumerate(phases)),
    )
    write("p/video41.txt", "0\n" * 1215 + "1\n" * 1186)
    write_benchmark(
        {"ours": {"path": "p", "stride": rate}}, datasets=["two.yaml"], protocol="phase-relaxed", cite=["TMRNet"]
    )


def test_cholec80s_official_form_and_its_published_spreads(cli):
    official_cholec80(25)
    outcome = cli("run", "bench.yaml")
    assert "warning" not in outcome.err
    assert "90.1 ± 7.6 " in " ".join(outcome.out.split())
    assert "relaxed=script; order=videos-then-phases" in Path("out/leaderboard.md").read_text(encoding="utf-8")
    board = table("leaderboard.csv").set_index("model")
    assert board.loc["ours", "acc"] == pytest.approx(100 * (2401 - 5) / 2401)
    assert board.loc["TMRNet", "phase_jaccard_spread"] == 5.7


def test_a_label_a_second_is_never_taken_for_25_in_silence(refused):
    official_cholec80(1)
    assert "set `stride: 25`" in refused()
    video = np.repeat([0, 1], 600)
    with pytest.raises(harness.InputError, match="`fps=1` for a label a second"):
        harness.score([video], [video], protocol="phase-relaxed", dataset="cholec80", fps=25)


def test_a_supervised_run_loads_no_other_family():
    toy()
    loaded = python("-X", "importtime", "-m", "harness", "run", "bench.yaml").stderr
    assert "harness.scoring.scorer" in loaded
    assert [name for name in ("scipy", "metrics.clusters", "metrics.phases", "pylatexenc") if name in loaded] == []


def test_a_published_row_stays_in_its_own_family(cli):
    write_dataset(name="gtea", root="data/toy")
    write(
        "rows.csv",
        "method,dataset,MoF,class_iou,class_iod,source,code_protocol\nA,gtea,9,9,9,x,tasl\nB,gtea,9,9,9,x,bcn",
    )
    model = {"path": write_model("ours").replace("{dataset}", "toy"), "reproduces": "MS-TCN"}
    write_benchmark({"ours": model}, protocol="tasl", cite=["MS-TCN"], cite_from="rows.csv")
    outcome = cli("run", "bench.yaml")
    assert table("leaderboard.csv")["model"].tolist() == ["ours", "A"]
    assert ("of the family supervised" in outcome.err, "MoF" in outcome.out, "Acc" in outcome.out) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("rate", "keys", "remedy"),
    [
        (1, {"fps": 1}, "set `score_every: 1`"),
        (25, {"fps": 1, "score_every": 1}, "Check `fps`"),
        (1, {"fps": 1, "score_every": 1}, ""),
    ],
)
def test_other_slips_in_cholec80s_rate(cli, rate, keys, remedy):
    official_cholec80(rate)
    write_yaml("two.yaml", extends="cholec80", splits={"test": ["video41"]}, expect={"seconds_a_video": 2450}, **keys)
    said = cli("check", "bench.yaml", status=2 if remedy else 0).err
    assert remedy in said if remedy else said == ""


@pytest.mark.parametrize(("dataset", "reason"), [("50salads-eval", "merges classes"), ("brekfast", "`breakfast`")])
def test_a_datasets_name_that_does_not_do_what_it_seems_to(dataset, reason):
    with pytest.raises(harness.InputError, match=reason):
        harness.score([[0, 1]], [[1, 0]], protocol="cte", dataset=dataset)


@pytest.mark.filterwarnings("ignore::harness.InputWarning")
@pytest.mark.parametrize(
    "protocol", [*bundled_protocols("unsupervised"), *bundled_protocols("phases")], ids=lambda own: own.name
)
@settings(max_examples=8)
@given(pairs=drawn.splits(), random=st.randoms(use_true_random=False))
def test_any_padded_batches_and_merged_evaluators_give_runs_scores(protocol, pairs, random):
    videos = {
        f"{random.choice('xy')}_{at}": [[drawn.CLASSES.index(own) for own in side] for side in pair]
        for at, pair in enumerate(pairs)
    }
    for side, file in enumerate(("truth.json", "guess.json")):
        write(file, json.dumps({video: pair[side] for video, pair in videos.items()}))
    keys = {"classes": list("abcde"), "fps": 0.3, "activity": "(.)_"}
    write_yaml("d.yaml", root=".", ground_truth="truth.json", **keys)
    write("ids.txt", "0 a\n1 b\n2 c\n3 d\n4 e\n")  # a random guess may look like ids in another order
    model = {"path": "guess.json", "mapping": None if protocol.has_clusters else "ids.txt"}
    expected = harness.run(datasets=["d.yaml"], models={"m": model}, protocol=protocol.name).leaderboard.iloc[0]

    evaluators = [harness.Evaluator(protocol=protocol.name, ignore=[-100], **keys) for _ in range(2)]
    order = random.sample(list(videos), len(videos))
    cut = random.randint(0, len(order))
    for batch in filter(None, (order[:cut], order[cut:])):
        longest = max(len(videos[video][0]) for video in batch) + random.randint(0, 2)
        truths, guesses = (
            np.array([videos[video][side] + [filler] * (longest - len(videos[video][side])) for video in batch])
            for side, filler in ((0, -100), (1, 9))
        )
        random.choice(evaluators).update(truths, guesses, videos=batch)
    scores = evaluators[0].merge(evaluators[1]).compute()
    assert scores == pytest.approx(expected[list(scores)].to_dict(), abs=1e-6, nan_ok=True)


def test_an_undefined_score_is_shown_as_none_and_loses_to_any_other_epoch(cli):
    write_dataset({1: {"v": "aaaa"}})
    for epoch, guess in enumerate(["bbbb", "abbb"]):
        write_model(f"e{epoch}", {1: {"v": guess}})
    sweep = {"path": "e{epoch}/toy/split_1", "select": "best-shared"}
    write_benchmark(
        {"wrong": "e0/toy/split_1", "sweep": sweep}, protocol="phase-strict", tables={"t": {"average": True}}
    )
    for command in ("run", "compare", "audit", "diagnose", "plot", "report", "pack"):
        cli(command, "bench.yaml")
    splits = table("splits.csv").set_index("model")
    assert (splits.loc["sweep", "epoch"], np.isnan(splits.loc["wrong", "phase_precision"])) == (1, True)


def test_clusters_in_a_folder_for_each_split_get_a_path_that_finds_them(cli, refused):
    write_dataset()
    write_benchmark({"ours": write_model("ours")}, protocol="cte")
    assert "all videos are one split, `all`. To read them from several folders, write * for {split}" in refused()
    write_benchmark({"ours": "ours/toy/split_*/{video}"}, protocol="cte")
    cli("run", "bench.yaml")
    assert "splits=all" in Path("out/run.json").read_text()
