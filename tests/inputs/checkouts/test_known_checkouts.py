"""Each bundled method, on an imitation of its checkout: synthetic labels, laid out as its code lays them out."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.config import bundled
from harness.inputs.checkouts import catalogue
from tests.support.helpers import NAMES, SCORES, blocks, table, write

SPLITS = {"gtea": 4, "50salads": 5, "breakfast": 4}
# Each protocol scores this differently. Runs are even, so that half of the frames lose nothing.
TRUTH = {"a": "ss" + "aa" * 5 + "...." + "bb" * 4 + "ee" + "cccc", "b": "aaaa....cccc"}
GUESS = {"a": "aa" + "aa" * 4 + "......" + "bbbbccbb" + "eeee" + "cc", "b": "aaaaaa..cccc"}
OWN_NAMES = {
    "gtea": NAMES | {"s": "stir", "e": "spread"},
    "50salads": NAMES | {".": "wait", "s": "action_start", "e": "action_end"},
    "breakfast": NAMES | {".": "SIL", "s": "stir", "e": "spread"},
}
HEADER = "### Frame level recognition: ###\n"
USUAL = "results/{dataset}/split_{split}/{video}"
AUGMENTED = "results/supervised_C2FTCN/split{split}/testtime_augmentation_split{split}/{video}.txt"
# Its markers, labels and predictions, and its own evaluator's protocol.
CHECKOUTS = {
    "ms-tcn": (["batch_gen.py"], "data", USUAL, "mstcn"),
    "ms-tcn2": (["batch_gen.py", "test_epoch.sh"], "data", USUAL, "mstcn-2019"),
    "bcn": (["batch_gen.py", "bgm.py", "lbp.py"], "data", USUAL, "bcn"),
    "asformer": (["batch_gen.py", "grid_sampler.py"], "data", USUAL, "mstcn-2019"),
    "protas": (
        ["batch_gen.py", "utils/write_progress_values.py"],
        "data",
        "results/first/{dataset}/epoch100/split_{split}/{video}",
        "east",
    ),
    "diffact": (
        ["default_configs.py"],
        "datasets",
        "result/{title}-Trained-S{split}/prediction/{video}.txt",
        "mstcn-2019",
    ),
    "actfusion": (
        ["src/model/actfusion.py", "src/default_configs.py"],
        "datasets",
        "result/first/{dataset}/split{split}/prediction/{video}.txt",
        "mstcn-2019",
    ),
    "asrf": (
        ["save_pred.py", "libs/class_id_map.py"],
        "dataset",
        "result/{dataset}/dataset-{dataset}_split-{split}/predictions/{video}_refined_pred.npy",
        "asrf",
    ),
    "c2f-tcn": (
        ["testtime_postprocess.py"],
        "data",
        "results/supervised_C2FTCN/split{split}/predict_{dataset}/{video}.txt",
        "bcn",
    ),
    "ltcontext": (
        ["ltc/model/ltcontext.py"],
        "data",
        "experiments/results/{dataset}/first/{video}/pred.npy",
        "ltcontext",
    ),
}


def write_labels(folder, dataset):
    own = OWN_NAMES[dataset]
    write(f"{folder}/mapping.txt", "".join(f"{number} {name}\n" for number, name in enumerate(own.values())))
    for split in range(1, SPLITS[dataset] + 1):
        write(f"{folder}/splits/test.split{split}.bundle", "".join(f"{video}{split}.txt\n" for video in TRUTH))
        for video, drawn in TRUTH.items():
            write(f"{folder}/groundTruth/{video}{split}.txt", "".join(f"{own[frame]}\n" for frame in drawn))


def write_predictions(path, dataset, splits=None, guess=GUESS):
    own, title = OWN_NAMES[dataset], {"gtea": "GTEA", "breakfast": "Breakfast"}.get(dataset, dataset)
    for split in splits or range(1, SPLITS[dataset] + 1):
        for video, drawn in guess.items():
            file = write(path.format(dataset=dataset, title=title, split=split, video=f"{video}{split}"), "")
            if file.suffix == ".npy":
                step = 2 if "_refined" in path and dataset == "50salads" else 1
                np.save(file, [list(own).index(frame) for frame in drawn[::step]])
            elif "C2FTCN" in path:
                write(file, "\n".join(own[frame] for frame in drawn) + "\n")
            else:
                write(file, HEADER + " ".join(own[frame] for frame in drawn))


def mark(name, folder="."):
    for marker in CHECKOUTS[name][0]:
        write(f"{folder}/{marker}", "")


def imitate(name, datasets=("gtea",), folder="."):
    _, data, path, _ = CHECKOUTS[name]
    mark(name, folder)
    for dataset in datasets:
        write_labels(f"{folder}/{data}/{dataset}", dataset)
        write_predictions(f"{folder}/{path}", dataset)


def expected(dataset, protocol, guess=GUESS):
    """From memory, so that no layout has a part in it. Every split is alike."""
    own = OWN_NAMES[dataset]
    truths, guesses = ([[own[frame] for frame in drawn] for drawn in side.values()] for side in (TRUTH, guess))
    background = ["background"] if dataset == "gtea" else []
    padding = [name for name in own.values() if name in ("action_start", "action_end", "SIL")]
    scores = harness.score(truths, guesses, background, padding, protocol, dataset=dataset)
    return pytest.approx([scores[name] for name in SCORES], abs=1e-4)


def printed(outcome):
    values = dict(line.split(": ") for line in outcome.out.splitlines())
    further = ["Acc-bg"] if os.path.exists("utils/write_progress_values.py") else []
    assert list(values) == ["Acc", "Edit", "F1@0.10", "F1@0.25", "F1@0.50", *further]
    return [float(values[name]) for name in ("F1@0.10", "F1@0.25", "F1@0.50", "Edit", "Acc")]


def board(cli, *arguments):
    cli("run", *arguments, "--output", "out")
    return {(row["model"], row["dataset"]): row[SCORES].tolist() for _, row in table("leaderboard.csv").iterrows()}


def test_every_bundled_method_is_known_and_imitated():
    known = catalogue().methods.keys() - {"unknown"}
    assert set(bundled.names("benchmark")) - {"public-runs", "tcn"} <= known
    assert known == {*CHECKOUTS, "fact", "dest", "lady", "lasa"}


def test_the_imitation_tells_the_protocols_apart():
    protocols = ("mstcn", "mstcn-2019", "bcn", "asrf", "ltcontext", "fact")
    assert len({str([expected(dataset, each).expected for dataset in SPLITS]) for each in protocols}) == len(protocols)


@pytest.mark.parametrize("name", CHECKOUTS)
def test_a_checkout_by_name_by_eval_and_by_init(cli, name):
    imitate(name, SPLITS)
    protocol = CHECKOUTS[name][3]
    for dataset in SPLITS:
        outcome = cli("eval", f"--dataset={dataset}", "--split=2")
        assert printed(outcome) == expected(dataset, protocol)
        assert f"under the protocol {protocol}, that of " in outcome.err
    outcome = cli("init")
    assert f"the protocol is {protocol}, that of " in outcome.err
    for benchmark, own in (("benchmark.yaml", protocol), (name, "mstcn-2019" if name == "ms-tcn" else protocol)):
        rows = board(cli, benchmark)
        assert len(rows) == len(SPLITS)
        assert {dataset: scores for (_, dataset), scores in rows.items()} == {
            dataset: expected(dataset, own) for dataset in SPLITS
        }


@pytest.mark.parametrize("name", CHECKOUTS)
def test_flags_override_what_a_checkout_has(cli, name):
    imitate(name)
    _, data, path, _ = CHECKOUTS[name]
    shutil.move(data, "labels")
    shutil.move(path.partition("/")[0], "moved")
    outcome = cli("eval", "--data=labels", "--result_dir=moved", "--protocol=east", "--split=all")
    assert printed(outcome) == expected("gtea", "east")
    assert "the protocol east, as --protocol asks" in outcome.err


def test_a_plain_folder_is_said_to_get_the_default(cli):
    imitate("ms-tcn")
    os.remove("batch_gen.py")
    assert "scored results/gtea/split_1 under the protocol mstcn, the default" in cli("eval").err
    assert "the protocol is mstcn, the default" in cli("init").err


def test_ms_tcns_layout_serves_in_any_checkout(cli):
    imitate("ms-tcn", ["50salads"])
    mark("asrf")
    assert printed(cli("eval", "--dataset=50salads")) == expected("50salads", "asrf")


def test_the_markers_of_two_methods_are_asked_about_if_their_evaluators_differ(cli, refused):
    imitate("asformer")
    write("test_epoch.sh", "")
    assert printed(cli("eval")) == expected("gtea", "mstcn-2019")
    write("bgm.py", "")
    for command in ("eval", "init"):
        assert "and BCN (bgm.py), whose evaluators differ. Give --protocol mstcn-2019 or" in refused(command)
    assert printed(cli("eval", "--protocol=east")) == expected("gtea", "east")


@pytest.mark.parametrize("name", ["diffact", "asrf"])
def test_a_dataset_of_ones_own_in_a_checkouts_layout(cli, name):
    _, data, path, protocol = CHECKOUTS[name]
    mark(name)
    write_labels(f"{data}/mine", "gtea")
    write_predictions(path.replace("{dataset}", "mine").replace("{title}", "Mine"), "gtea")
    assert printed(cli("eval", "--dataset=mine")) == expected("gtea", protocol)
    cli("init")
    assert board(cli, "benchmark.yaml") == {(name, "mine"): expected("gtea", protocol)}


def test_actfusions_overwritten_folder_is_always_warned_of(cli):
    imitate("actfusion")
    for command in (["eval"], ["init"], ["check", "benchmark.yaml"], ["check", "actfusion", "--dataset=gtea"]):
        assert cli(*command).err.count("anticipation from 30%") == 1


def test_eval_lets_its_user_choose_among_runs(cli, refused):
    imitate("actfusion")
    other = GUESS | {"b": "a" * 12}
    write_predictions(CHECKOUTS["actfusion"][2].replace("first", "second"), "gtea", guess=other)
    advice = refused("eval").partition("as with ")[2].partition(",")[0].split()
    assert printed(cli("eval", *advice)) == expected("gtea", "mstcn-2019")
    assert printed(cli("eval", "--result_dir=result/second", "--split=all")) == expected("gtea", "mstcn-2019", other)
    assert list(board(cli, "actfusion", "--dataset=gtea")) == [("first", "gtea"), ("second", "gtea")]


def test_protas_epochs_are_asked_about_by_eval_and_the_last_is_taken_by_run(cli, refused):
    imitate("protas")
    early = GUESS | {"b": "a" * 12}
    write_predictions(CHECKOUTS["protas"][2].replace("100", "50"), "gtea", guess=early)
    assert "results/first/gtea/epoch100, results/first/gtea/epoch50. Choose one" in refused("eval", "--split=all")
    assert printed(cli("eval", "--result_dir=results/first/gtea/epoch50")) == expected("gtea", "east", early)
    cli("init")
    for benchmark in (["benchmark.yaml"], ["protas", "--dataset=gtea"]):
        assert board(cli, *benchmark) == {("first", "gtea"): expected("gtea", "east")}


def test_protas_parts_the_labels_of_egopers_tasks_by_a_bar(cli):
    mark("protas")
    write_labels("data/tea", "gtea")
    write_predictions(CHECKOUTS["protas"][2].replace("{dataset}", "tea"), "gtea")
    for file in [*Path("data").rglob("*.txt"), *Path("results").rglob("[ab]?")]:
        text = file.read_text().removeprefix(HEADER).replace(" ", "|")
        text = text.replace("background", "BG").replace("stir", "stir it, slowly")
        write(file, HEADER + text if "results" in file.parts else text)
    assert printed(cli("eval", "--dataset=tea", "--background=BG")) == expected("gtea", "east")
    cli("init", "--background=BG")
    assert board(cli, "benchmark.yaml") == {("first", "tea"): expected("gtea", "east")}


def test_asrfs_run_with_other_settings_is_found(cli):
    mark("asrf")
    write_labels("dataset/50salads", "50salads")
    write_predictions(CHECKOUTS["asrf"][2].replace("/dataset-", "/n_stages-3_dataset-"), "50salads")
    assert printed(cli("eval", "--dataset=50salads")) == expected("50salads", "asrf")
    cli("init")
    assert board(cli, "benchmark.yaml") == {("n_stages-3", "50salads"): expected("50salads", "asrf")}


@pytest.mark.parametrize("folder", ["../store/50salads", "../salad base"])
def test_c2f_tcn_saves_beside_labels_that_have_a_csv_mapping(cli, refused, folder):
    mark("c2f-tcn", "code")
    os.chdir("code")
    write_labels(folder, "50salads")
    write(f"{folder}/mapping.csv", Path(folder, "mapping.txt").read_text().replace(" ", ","))
    os.remove(f"{folder}/mapping.txt")
    write_predictions(f"{folder}/{CHECKOUTS['c2f-tcn'][2]}", "50salads")
    for command in (["eval", "--dataset=50salads"], ["init"]):
        assert "give the one that you gave to it" in refused(*command)
    assert printed(cli("eval", "--dataset=50salads", "--data", folder)) == expected("50salads", "bcn")
    cli("init", "--data", folder)
    assert board(cli, "benchmark.yaml") == {("c2f-tcn", "50salads"): expected("50salads", "bcn")}
    shutil.rmtree(absent := f"{folder}/results/supervised_C2FTCN/split1")
    assert absent in refused("eval", "--dataset=50salads", "--data", folder)


@pytest.mark.parametrize("saved", [["c2f-tcn-augmented"], ["c2f-tcn"], ["c2f-tcn-augmented", "c2f-tcn"]], ids="+".join)
def test_c2f_tcns_two_folders_are_two_models_and_only_one_is_the_papers(cli, saved):
    mark("c2f-tcn")
    write_labels("store/50salads", "50salads")
    paths = {"c2f-tcn": CHECKOUTS["c2f-tcn"][2], "c2f-tcn-augmented": AUGMENTED}
    guesses = {"c2f-tcn": GUESS | {"b": "a" * 12}, "c2f-tcn-augmented": GUESS}
    for name in saved:
        write_predictions(f"store/50salads/{paths[name]}", "50salads", guess=guesses[name])
    rows = {(name, "50salads"): expected("50salads", "bcn", guesses[name]) for name in saved}

    flags = ["--dataset=50salads", "--data=store"]
    outcome = cli("eval", *flags, "--split=all")
    assert printed(outcome) == rows[saved[0], "50salads"]
    assert "with --compile_result it writes plain ones there" in outcome.err
    assert "predict_<dataset> have no test-time augmentation" in outcome.err
    other = re.findall(r"also scored \S+predict_50salads\S+: Acc: ([\d.]+)", outcome.err)
    assert other == [f"{rows[name, '50salads'].expected[-1]:.4f}" for name in saved[1:]]
    for name in saved:
        folder = Path("store/50salads", paths[name].format(split=1, dataset="50salads", video="")).parent
        assert printed(cli("eval", *flags, "--result_dir", folder)) == rows[name, "50salads"]

    cli("init", "--data=store")
    for benchmark in (["benchmark.yaml"], ["c2f-tcn", *flags, "--root=store/50salads"]):
        assert board(cli, *benchmark) == rows
        models = json.loads(Path("out/run.json").read_text())["configuration"]["models"]
        reproducing = [name for name, keys in models.items() if keys["datasets"]["50salads"]["reproduces"]]
        assert reproducing == [name for name in saved if name == "c2f-tcn-augmented"]


def test_the_manuals_command_for_c2f_tcn(cli):
    write_labels("store/gtea", "gtea")
    write_predictions(f"store/gtea/{AUGMENTED}", "gtea")
    (command,) = (block.split() for block in blocks("docs/reproducing.md", "bash") if "c2f-tcn" in block)
    assert board(cli, *command[2:]) == {("c2f-tcn-augmented", "gtea"): expected("gtea", "bcn")}


def test_c2f_tcns_released_checkpoints_in_a_folder_of_any_name(cli, refused):
    mark("c2f-tcn")
    write_labels("morning", "breakfast")
    for command in (["eval", "--dataset=breakfast"], ["run", "c2f-tcn", "--dataset=breakfast", "--root=morning"]):
        message = refused(*command, "--data=morning")
        assert "testtime_augmentation_split" in message
        assert "predict_" in message
    write_predictions(f"morning/{AUGMENTED}", "breakfast")
    assert "(c2f-tcn-augmented) on breakfast" in cli("init", "--data=morning").out
    assert board(cli, "benchmark.yaml") == {("c2f-tcn-augmented", "breakfast"): expected("breakfast", "bcn")}


def test_ltcontexts_runs_are_matched_to_their_splits(cli, refused):
    mark("ltcontext")
    write_labels("elsewhere/breakfast", "breakfast")
    flags = ["--dataset=breakfast", "--data=elsewhere"]
    assert "turn saving on" in refused("eval", *flags)
    path, scores = CHECKOUTS["ltcontext"][2], expected("breakfast", "ltcontext")
    write_predictions(path.replace("first", "ltc_split{split}"), "breakfast", [1])
    assert board(cli, "ltcontext", *flags, "--split=1") == {("ltc_split1", "breakfast"): scores}
    write_predictions(path.replace("first", "ltc_split{split}"), "breakfast")
    assert printed(cli("eval", *flags, "--split=3")) == printed(cli("eval", *flags, "--split=all")) == scores
    write_predictions(path.replace("first", "run2"), "breakfast", [2])
    cli("init", "--data=elsewhere")
    assert board(cli, "benchmark.yaml") == {("ltc", "breakfast"): scores, ("run2", "breakfast"): scores}
    assert table("leaderboard.csv")["splits"].tolist() == [4, 1]


def test_facts_checkout_is_told_to_save_more_than_its_pickle(cli, refused):
    write_labels("data/gtea", "gtea")
    write("FACT/models/blocks_SepVerbNoun.py", "")
    os.chdir("FACT")
    for command in ("eval", "init"):
        assert "results/{dataset}/split_{split}.npz. Its own code saves only a pickle" in refused(command)
    write_predictions(USUAL, "gtea")
    assert printed(cli("eval")) == expected("gtea", "fact")


def test_init_finds_checkouts_side_by_side_and_takes_a_protocol_file(cli):
    for name in ("asrf", "actfusion", "bcn"):
        imitate(name, ["50salads"], name)
    write("mine.yaml", "drop: [background, padding]\n")
    assert "anticipation" in cli("init", "--protocol=mine.yaml", "--output=deep/all.yaml").err
    assert board(cli, "deep/all.yaml") == dict.fromkeys(
        [("asrf", "50salads"), ("first", "50salads"), ("bcn", "50salads")], expected("50salads", "bcn")
    )


def test_evals_advice_fits_the_problem(refused):
    imitate("ms-tcn")
    keys = "To add keys, use `run`"
    for video, drawn in TRUTH.items():
        write(f"results/gtea/split_1/{video}1", HEADER + "add " * (len(drawn) // 4))
    assert keys in refused("eval")
    shutil.rmtree("results/gtea/split_1")
    for message, flag in ((refused("eval"), "--result_dir"), (refused("eval", "--dataset=50salads"), "--data")):
        assert flag in message.splitlines()[-1]


def test_bcns_checkout_prints_what_its_own_script_prints(real, cli):
    mark("bcn")
    os.symlink(real / "data", "data")
    os.symlink(real / "Self-Action/results", "results")
    assert round(printed(cli("eval", "--dataset=50salads", "--split=1"))[2], 2) == 64.83


def test_protas_checkout_prints_the_edit_of_its_own_evaluator(real, cli):
    mark("protas")
    os.symlink(real / "data", "data")
    os.makedirs("results/first/gtea")
    os.symlink(real / "Self-Action/results/gtea", "results/first/gtea/epoch100")
    assert round(printed(cli("eval"))[3], 2) == 85.62


def test_asrf_at_half_rate_prints_what_its_own_evaluator_prints(real, cli):
    mark("asrf")
    os.symlink(real / "data", "dataset")
    numbers = dict(line.split()[::-1] for line in (real / "data/50salads/mapping.txt").read_text().splitlines())
    for file in (real / "Self-Action/results/50salads/split_1").iterdir():
        frames = file.read_text().splitlines()[1].split()
        saved = write(CHECKOUTS["asrf"][2].format(dataset="50salads", split=1, video=file.name), "")
        np.save(saved, [int(numbers[name]) for name in frames[::2]])
    theirs = table("protocols.csv", real / "expected").query("protocol == 'asrf' and dataset == '50salads'")
    assert printed(cli("eval", "--dataset=50salads")) == pytest.approx(theirs[SCORES].iloc[0].tolist(), abs=1e-3)
