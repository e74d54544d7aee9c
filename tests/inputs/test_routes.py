"""The same labels get the same answer from a file, a pack, `predictions` and `harness.score`."""

import json
import shutil
import traceback
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import harness
from tests.inputs.test_postprocess import REFERENCES, VIDEOS
from tests.support.helpers import (
    GUESS,
    IDS,
    NAMES,
    TRUTH,
    ids,
    library,
    names,
    snapshot,
    toy,
    write,
    write_dataset,
    write_model,
    write_yaml,
)

pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")
PACK = "made/packs/ours.pack.json"
CLASSES = list(NAMES.values())


def by_video(splits, form=names):
    return {video: form(drawn) for videos in splits.values() for video, drawn in videos.items()}


def one_hot(drawn):
    return np.eye(len(IDS))[ids(drawn)].T


def run(model, dataset="toy.yaml", **options):
    return harness.run(datasets=[dataset], models={"ours": model}, **options)


def pack(model, dataset="toy.yaml", **options):
    shutil.rmtree("made", ignore_errors=True)
    harness.pack({"datasets": [dataset], "models": {"ours": model}}, output="made", **options)
    return PACK


def told(call):
    """Its result, and its warnings without their places."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return call(), sorted(str(each.message).rpartition(": ")[2] for each in caught)


DRAWN = VIDEOS.map(lambda drawn: drawn.translate(str.maketrans("de", ".a")))
ROLES = [{}, {"padding": ["cut"]}, {"ignore": ["cut"]}, {"merge": {"heat": ["add", "boil"]}}]


@settings(max_examples=30)
@example([("b", None), ("b", None)], "mstcn", {}, [])
@given(
    st.lists(st.tuples(DRAWN, DRAWN | st.none()), min_size=1, max_size=3),
    st.sampled_from(["mstcn", "bcn", "ltcontext", "fact", "isba", "tasl", "cte", "tw-finch", "phase-strict"]),
    st.sampled_from(ROLES),
    st.lists(st.tuples(st.sampled_from(list(REFERENCES)), st.integers(1, 6)), max_size=2),
)
def test_every_route_gives_the_same_scores_and_warnings(pairs, protocol, roles, steps):
    # In a text file alone, a first line that stands apart might be a header, and gets a warning.
    truth = {1: {f"v{at}": f"aa{true}" for at, (true, _) in enumerate(pairs)}}
    guess = {
        1: {
            video: ((own or true) * 50)[: len(true)]
            for (video, true), (_, own) in zip(truth[1].items(), pairs, strict=True)
        }
    }
    steps = [] if protocol in ("cte", "tw-finch") else steps
    keys = {"postprocess": [dict([step]) for step in steps]}
    write_dataset(truth, **roles)
    in_memory = {
        "name": "toy",
        "ground_truth": by_video(truth),
        "classes": CLASSES,
        "background": ["background"],
        **roles,
    }
    in_memory["splits"] = {1: list(truth[1])}

    def answer(model, dataset="toy.yaml"):
        results, said = told(lambda: run(model, dataset, protocol=protocol))
        (row,) = results.datasets[0].models
        return pytest.approx(row.scores, nan_ok=True), row.scores, (row.adjustments, said)

    files = write_model("ours", guess).replace("{split}", "1")
    expected, _, notes = answer({"path": files, **keys})
    routes = [
        answer({"path": told(lambda: pack(files, protocol=protocol))[0], **keys}),
        answer({"predictions": by_video(guess), **keys}),
        answer({"predictions": lambda dataset, split, video: np.array(names(guess[1][video])), **keys}, in_memory),
    ]
    assert [(scores, own) for _, scores, own in routes] == [(expected, notes)] * 3
    assert answer(told(lambda: pack({"path": files, **keys}, protocol=protocol))[0])[1] == expected

    smoothed = list(by_video(guess, ids).values())
    for step, frames in steps:
        smoothed = [REFERENCES[step](video, frames) for video in smoothed]
    predictions = [[CLASSES[label] for label in video] for video in smoothed]
    options = {"protocol": protocol, "classes": CLASSES, **roles}
    scores = told(lambda: harness.score(by_video(truth).values(), predictions, **options))[0]
    assert {name: scores[name] for name in expected.expected} == expected


@pytest.mark.parametrize(
    "model",
    [
        {"predictions": by_video(GUESS, ids)},
        {"predictions": by_video(GUESS, one_hot), "class_axis": 0},
        {"predictions": by_video(GUESS, lambda drawn: one_hot(drawn).T[None]), "class_axis": -1},
        {"predictions": by_video(GUESS, lambda drawn: names(drawn + "aa")), "align": "fit"},
        {"predictions": {f"{video}.txt": labels for video, labels in by_video(GUESS).items()}},
        {"datasets": {"toy": {"predictions": lambda dataset, split, video: names(GUESS[int(split)][video])}}},
        by_video(GUESS),
        lambda dataset, split, video: by_video(GUESS)[video],
    ],
)
def test_forms_of_predictions(model):
    write_dataset()
    assert run(model).leaderboard["acc"].item() == 82.5


def test_a_video_may_be_called_like_a_key():
    dataset = {"ground_truth": {"end": [0, 0], "b": [0, 1]}, "background": []}
    assert run({"end": [0, 1], "b": [0, 1]}, dataset).leaderboard["acc"].item() == 75
    with pytest.raises(harness.InputError, match="names no video"):
        run("ours", {"ground_truth": lambda *_: [0]})


def test_tensors_at_half_rate():
    torch = library("torch")
    logits = {"v": torch.tensor(one_hot("ab"), requires_grad=True).bfloat16()}
    dataset = {"ground_truth": {"v": torch.tensor(ids("aaab"))}, "classes": CLASSES, "background": []}
    assert run({"predictions": logits, "class_axis": 0, "stride": 2}, dataset).leaderboard["acc"].item() == 75


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ({"predictions": {"v1": names(GUESS[1]["v1"])}}, "1 of 2 videos have no prediction.*v2"),
        ({"predictions": lambda *_: None}, "2 of 2 videos have no prediction"),
        ({"predictions": lambda *_: ["add"] * 3}, r"\(in memory\):v1: 3 frames, but the truth has 12"),
        ({"predictions": lambda *_: ["ad"]}, "did you mean `add`"),
        ({"predictions": lambda *_: "runs/v1.txt"}, "is not a sequence of labels"),
        ({"predictions": by_video(GUESS, one_hot)}, "set `class_axis`"),
        ({"predictions": by_video(GUESS, one_hot), "class_axis": 1}, "class_axis"),
        ({"predictions": [names("ab")]}, "is a list. Give a dict"),
        ({"predictions": by_video(GUESS), "path": "ours"}, "`path` is for files"),
        ({"predictions": by_video(GUESS), "header": True}, "`header` is for files"),
        ({"pth": "ours"}, "Did you mean `path`"),
    ],
)
def test_bad_predictions(model, said):
    write_dataset()
    with pytest.raises(harness.InputError, match=said):
        run(model)


@pytest.mark.parametrize(("keys", "said"), [({"class_axis": 1}, "If they are on axis 0"), ({}, "set `class_axis`")])
def test_a_wrong_class_axis_is_said_once_for_all_splits(keys, said):
    write_dataset()
    with pytest.raises(harness.InputError, match=said) as caught:
        run({"predictions": by_video(GUESS, one_hot), **keys})
    assert len(caught.value.problems) == 1


def test_yaml_cannot_hold_predictions(refused):
    toy(predictions="ours")
    assert "For files, write `path`" in refused()


def test_an_exception_keeps_its_traceback_and_names_the_video():
    def my_network(dataset, split, video):
        return {"v1": names(GUESS[1]["v1"])}[video] if video == "v1" else 1 / 0

    write_dataset()
    with pytest.raises(ZeroDivisionError) as caught:
        run({"predictions": my_network}, jobs=2)
    shown = "".join(traceback.format_exception(caught.value))
    assert ("in my_network" in shown, "the video v2 (toy, split 1)" in shown) == (True, True)


def test_memory_stays_out_of_workers_and_of_the_record():
    truth = {
        "name": "toy",
        "ground_truth": by_video(TRUTH),
        "background": [],
        "splits": {1: ["v1", "v2"], 2: ["v3", "v4"]},
    }
    models = {"predictions": {"predictions": lambda *where: by_video(GUESS)[where[2]]}, "files": write_model("ours")}
    with ProcessPoolExecutor(1) as executor:
        results = harness.run({"datasets": [truth], "models": models}, executor=executor)
    assert results.leaderboard["acc"].tolist() == [82.5, 82.5]
    results.save("out")
    record = json.loads(snapshot()["run.json"])["configuration"]
    assert record["models"]["predictions"]["datasets"]["toy"]["path"] == "predictions (in memory)"
    assert record["datasets"][0]["ground_truth"]["path"] == "ground_truth (in memory)"


def test_ids_in_another_order_are_refused_by_run_and_scored_in_a_loop():
    truth = {1: {"v": "a" * 400 + "b" * 400 + "c" * 400}}
    guess = {1: {"v": "b" * 400 + "c" * 400 + "a" * 400}}
    write_dataset(truth)
    with pytest.raises(harness.InputError, match=r"100.0% would be.*its own `mapping`"):
        run({"predictions": by_video(guess, ids)})
    with pytest.warns(harness.InputWarning, match=r"100.0% would be.*If the model is trained"):
        assert harness.score([ids(truth[1]["v"])], [ids(guess[1]["v"])], classes=CLASSES)["acc"] == 0


def test_a_pack_that_names_a_class_twice_is_refused():
    write_dataset()
    content = json.loads(Path(pack(write_model("ours"))).read_text())
    for twin in ("add", "Add"):
        content["datasets"]["toy"]["classes"][1] = twin
        with pytest.raises(harness.InputError, match='names the class "add" twice'):
            run(str(write(PACK, json.dumps(content))))


def test_a_pack_of_coarse_classes_has_no_row_on_the_fine_ones():
    write_dataset()
    write_yaml(
        "coarse.yaml",
        root="data/toy",
        mapping="mapping.txt",
        background=[],
        merge={"heat": ["add", "boil"]},
        splits={1: ["v1", "v2"]},
    )
    coarse = {video: ["heat"] * len(drawn) for video, drawn in TRUTH[1].items()}
    pack({"predictions": coarse}, "coarse.yaml")
    with pytest.raises(harness.InputError, match=r"only coarse \(split 1\)"):
        run(PACK)
    assert harness.run(datasets=["toy.yaml", "coarse.yaml"], models={"ours": PACK}).leaderboard["acc"].tolist() == [60]


@pytest.mark.parametrize("name", ["ours.pack (1).json", "download"])
def test_a_renamed_pack_is_still_one(cli, name):
    write_dataset()
    content = json.loads(Path(pack(write_model("ours"))).read_text())
    write(name, "\ufeff" + json.dumps(content, indent=1, sort_keys=name == "download"))
    assert run(name).leaderboard["acc"].item() == 82.5
    assert "82.50" in cli("run", name, "--dataset", "toy.yaml").out
