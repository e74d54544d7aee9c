"""The skeleton datasets in DeST's checkout and its forks. The labels are synthetic; one test has the real lists."""

import os
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest

from harness.inputs.dataset import truth_files
from tests.support.helpers import table, write, write_dataset, write_model

# Each one's folder, classes and splits.
DATASETS = {
    "mcfs-22": ("MCFS-22", 22, 5),
    "mcfs-130": ("MCFS-130", 130, 5),
    "pku-subject": ("PKU-subject", 52, 1),
    "pku-view": ("PKU-view", 52, 1),
    "lara": ("LARA", 8, 1),
}
MARKERS = {"DeST": "DeST_tcn.py", "LaDy": "LaDy.py", "LaSA": "LaSA.py"}
METRICS = ["acc", "edit", "f1_10", "f1_25", "f1_50", "f1_75", "f1_90"]


def mark(*methods):
    for marker in ("save_pred.py", "libs/class_id_map.py", *(f"libs/models/{MARKERS[each]}" for each in methods)):
        write(marker, "")


def write_lists(folder, splits):
    for split in range(1, splits + 1):
        kinds = ("features", "gt_arr", "gt_boundary_arr")
        rows = [",".join(f"./dataset/{folder}/{kind}/n{split + at}.npy" for kind in kinds) for at in range(3)]
        write(f"csv/{folder}/test{split}.csv", "\n".join(["feature,label,boundary", *rows, ""]))


def save(path, array):
    np.save(write(path, b""), array)


def imitate(folder, classes, splits, first_class="NONE", model="DeST_tcn"):
    """Labels and predictions for the videos of the lists. Returns each split's scores, counted frame by frame."""
    if not os.path.isdir(f"csv/{folder}"):
        write_lists(folder, splits)
    names = [first_class, *(f"move_{number}" for number in range(1, classes))]
    write(f"dataset/{folder}/mapping.txt", "".join(f"{number} {name}\n" for number, name in enumerate(names)))
    scores = []
    for split in range(1, splits + 1):
        pairs = []
        for line in Path(f"csv/{folder}/test{split}.csv").read_text().splitlines()[1:]:
            path = Path(line.split(",")[1])
            random = Random(path.stem)
            labels = [0, *random.sample(range(1, classes), 3), 0]
            truth = np.repeat(labels, [random.randint(9, 40) for _ in labels])
            save(path, truth.astype(float))
            truth = truth[:: 4 if folder == "LARA" else 1]
            random = Random(f"{path.stem} {split} {model}")
            predicted = np.roll(truth, random.randint(0, 3))
            predicted[random.randrange(len(truth))] = random.randrange(classes)
            saved = f"result/{folder}/{model}/split{split}/predictions/{path.stem}"
            save(f"{saved}_refined_pred.npy", predicted)
            if not pairs:  # these lie beside it, and must not be read
                save(f"{saved}_pred.npy", predicted * 0)
                save(f"{saved}_gt.npy", truth)
            pairs.append((truth.tolist(), predicted.tolist()))
        scores.append(plain_scores(pairs, 0 if first_class == "background" else None))
    return np.array(scores)


def plain_scores(pairs, dropped):
    """The protocol mstcn-2019, in the order of METRICS."""

    def segments(frames):
        starts = [at for at, label in enumerate(frames) if at == 0 or label != frames[at - 1]]
        spans = zip(starts, [*starts[1:], len(frames) - 1], strict=True)
        return [(frames[start], start, end) for start, end in spans if frames[start] != dropped]

    def edit(true, predicted):
        row = list(range(len(true) + 1))
        for label, *_ in predicted:
            above, row = row, [row[0] + 1]
            for at, (other, *_) in enumerate(true):
                row.append(min(row[-1] + 1, above[at + 1] + 1, above[at] + (label != other)))
        return 1 - row[-1] / max(len(true), len(predicted))

    def hits(true, predicted, threshold):
        matched = set()
        for label, start, end in predicted:
            overlaps = [
                (label == other) * (min(end, last) - max(start, first)) / max(max(end, last) - min(start, first), 1)
                for other, first, last in true
            ]
            if max(overlaps) >= threshold:
                matched.add(overlaps.index(max(overlaps)))
        return len(matched)

    cut = [(segments(truth), segments(predicted)) for truth, predicted in pairs]
    total = sum(len(true) + len(predicted) for true, predicted in cut)
    f1 = [2 * sum(hits(*pair, threshold) for pair in cut) / total for threshold in (0.1, 0.25, 0.5, 0.75, 0.9)]
    accuracy = np.mean(np.concatenate([np.equal(*pair) for pair in pairs]))
    return 100 * np.array([accuracy, np.mean([edit(*pair) for pair in cut]), *f1])


def printed(outcome):
    values = dict(line.split(": ") for line in outcome.out.splitlines())
    assert list(values) == ["Acc", "Edit", "F1@0.10", "F1@0.25", "F1@0.50", "F1@0.75", "F1@0.90"]
    return pytest.approx([float(value) for value in values.values()], abs=1e-4)


def board():
    rows = table("leaderboard.csv").set_index(["model", "dataset"])[METRICS]
    return {key: pytest.approx(row.tolist()) for key, row in rows.iterrows()}


def test_the_real_test_lists_give_every_score_and_no_warning(real, cli):
    shutil.copytree(real / "DeST/csv", "csv")
    expected = {("DeST_tcn", name): imitate(*facts).mean(axis=0).tolist() for name, facts in DATASETS.items()}
    outcome = cli("run", "dest", "--output=out", "--jobs=1")
    assert ("warning" in outcome.err, "(changed)" in outcome.out) == (False, False)
    assert board() == expected
    assert table("splits.csv")["videos"].tolist() == [82] * 10 + [234, 338, 113]


@pytest.mark.parametrize("first_class", ["NONE", "background"])
@pytest.mark.parametrize("name", ["mcfs-22", "lara"])
def test_by_name_by_eval_and_by_init(cli, name, first_class):
    mark("DeST")
    scores = imitate(*DATASETS[name], first_class)
    outcome = cli("eval", "--dataset", DATASETS[name][0])
    assert printed(outcome) == scores[0].tolist()
    assert "under the protocol mstcn-2019, that of DeST's own evaluator" in outcome.err
    assert printed(cli("eval", "--dataset", name, "--split=all")) == scores.mean(axis=0).tolist()
    other = imitate(*DATASETS[name], first_class, "DeST_linearformer")
    assert "ASRF" not in cli("init").err
    assert sorted(Path().glob("*.yaml")) == [Path("benchmark.yaml")]
    for benchmark in (["benchmark.yaml"], ["dest", "--dataset", name]):
        assert "more than one test split" not in cli("run", *benchmark, "--output=out").err
        assert board() == {
            ("DeST_tcn", name): scores.mean(axis=0).tolist(),
            ("DeST_linearformer", name): other.mean(axis=0).tolist(),
        }


@pytest.mark.parametrize("method", ["LaDy", "LaSA"])
def test_a_fork_is_taken_neither_for_asrf_nor_for_dest(cli, method):
    mark("DeST", method)
    (scores,) = imitate(*DATASETS["lara"], model=method)
    outcome = cli("eval", "--dataset=lara")
    assert printed(outcome) == scores.tolist()
    assert f"that of {method}'s own evaluator" in outcome.err


def test_lady_keeps_its_labels_in_datasets_and_chooses_its_checkpoint_on_test(cli):
    mark("DeST", "LaDy")
    (scores,) = imitate(*DATASETS["lara"], model="LaDy")
    os.rename("dataset", "datasets")
    outcome = cli("eval", "--dataset=lara")
    assert (printed(outcome), "checkpoint on the test videos" in outcome.err) == (scores.tolist(), True)
    cli("init")
    for benchmark in (["benchmark.yaml"], ["dest", "--dataset=lara", "--data=datasets"]):
        cli("run", *benchmark, "--output=out")
        assert board() == {("LaDy", "lara"): scores.tolist()}


def test_advice_names_the_datasets_the_runs_and_what_to_save(cli, refused):
    mark("LaSA")
    assert "as gt_arr/{video}.npy, mapping.txt" in refused("init")
    (scores,) = imitate(*DATASETS["pku-view"])
    assert "--dataset (mcfs-22, mcfs-130, pku-subject, pku-view, lara or your own)" in refused("eval")
    assert "narrow with --dataset" in refused("run", "dest")
    imitate(*DATASETS["pku-view"], model="Other")
    advice = refused("eval", "--dataset=pku-view").partition("as with ")[2].partition(",")[0].split()
    assert printed(cli("eval", "--dataset=pku-view", *advice)) == scores.tolist()
    os.rename("csv", "lists")
    for command in (["eval"], ["run", "dest"]):
        assert "Work in a checkout of DeST or LaDy" in refused(*command, "--dataset=pku-view")
    os.rename("lists", "csv")
    shutil.rmtree("result")
    for command in (["eval", "--dataset=pku-view"], ["init"]):
        assert "_refined_pred.npy. Its own code saves none" in refused(*command)


@pytest.mark.parametrize("link", ["dataset", "dataset/LARA", None])
def test_the_lists_are_found_when_the_labels_lie_elsewhere(cli, link):
    os.mkdir("code")
    os.chdir("code")
    mark("DeST")
    (scores,) = imitate(*DATASETS["lara"])
    shutil.move("dataset", "../disk/skeletons")
    if link:
        Path(link).parent.mkdir(exist_ok=True)
        os.symlink(os.path.abspath(link.replace("dataset", "../disk/skeletons")), link)
    data = [] if link else ["--data", "../disk/skeletons"]
    assert printed(cli("eval", "--dataset=lara", *data)) == scores.tolist()
    cli("init", *data)
    for benchmark in (["benchmark.yaml"], ["dest", "--dataset=lara", *data]):
        cli("run", *benchmark, "--output=out")
        assert board() == {("DeST_tcn", "lara"): scores.tolist()}


def test_the_manuals_dataset_file_drops_class_0_under_any_name(cli):
    scores = imitate(*DATASETS["mcfs-22"], "background")
    imitate(*DATASETS["mcfs-22"], "NONE")
    write("mine.yaml", "extends: mcfs-22\nbackground: [NONE]\n")
    model = "ours=result/MCFS-22/DeST_tcn/split{split}/predictions/{video}_refined_pred.npy"
    cli("run", "--dataset=mine.yaml", "--data=dataset", "--protocol=mstcn-2019", "--model", model, "--output=out")
    assert table("leaderboard.csv")[METRICS[:5]].iloc[0].tolist() == pytest.approx(scores.mean(axis=0)[:5])


def test_a_checkout_in_another_folder(cli):
    (scores,) = imitate(*DATASETS["lara"])
    mark("DeST")
    checkout = Path.cwd()
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    cli("init", checkout)
    for benchmark in (["benchmark.yaml"], ["dest", "--dataset=lara", "--root", checkout]):
        cli("run", *benchmark, "--output=out")
        assert board() == {("DeST_tcn", "lara"): scores.tolist()}


def test_a_dataset_of_ones_own_in_dests_layout(cli):
    mark("LaDy")
    scores = imitate("Gestures", 15, 2, "background", "LaDy")
    assert printed(cli("eval", "--dataset=Gestures", "--split=2")) == scores[1].tolist()
    cli("init")
    assert "`expect: {splits_overlap: true}`" in cli("run", "benchmark.yaml", "--output=out").err
    assert board() == {("LaDy", "Gestures"): scores.mean(axis=0).tolist()}


def test_ones_own_dataset_in_ms_tcns_layout_may_have_a_skeleton_datasets_name(cli):
    write_dataset()
    write_model("results")
    for folder in ("data", "results"):
        os.rename(f"{folder}/toy", f"{folder}/lara")
    assert cli("eval", "--dataset=lara", "--split=all").out.startswith("Acc: 82.5000\n")
    cli("init")
    cli("run", "benchmark.yaml", "--output=out")
    assert table("leaderboard.csv")["acc"].tolist() == [82.5]


def test_eval_reads_the_truth_once(cli, monkeypatch):
    mark("DeST")
    imitate(*DATASETS["lara"])
    mappings, read_mapping = [], truth_files.read_mapping
    monkeypatch.setattr(
        truth_files, "read_mapping", lambda file, **keys: mappings.append(file) or read_mapping(file, **keys)
    )
    cli("eval", "--dataset=lara")
    assert len(mappings) == 1
