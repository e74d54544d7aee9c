"""What forks do: predictions in any layout, a background of any name, and files that are lacking or doubled."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from tests.support.helpers import GUESS, POOR, SCORES, TRUTH, ids, lines, names, snapshot, write, write_dataset

HEADER = "### Frame level recognition: ###\n"
USUAL = "results/toy/split_{split}/{video}"
GOOD, BAD = 82.5, 37.5  # the Acc of GUESS and of POOR
EVERY_VIDEO = GUESS[1] | GUESS[2]


@pytest.fixture(autouse=True)
def labels(in_empty_folder):
    write_dataset()
    os.remove("toy.yaml")
    write("batch_gen.py", "")


def save(path, guess=GUESS, splits=(1, 2)):
    for split in splits:
        for video, drawn in guess[split].items():
            write(path.format(split=split, video=video), HEADER + " ".join(names(drawn)))


def save_scores(path, guess):
    for split, videos in guess.items():
        for video, drawn in videos.items():
            np.save(write(path.format(split=split, video=video), ""), np.eye(4)[ids(drawn)])


def rows_after_init(cli, *flags):
    """Each model's Acc and number of splits."""
    cli("init", *flags)
    board = harness.run("benchmark.yaml").leaderboard
    return {row.model: (round(row.acc, 1), row.splits) for row in board.itertuples()}


def printed(outcome):
    values = dict(line.split(": ") for line in outcome.out.splitlines())
    return pytest.approx([float(values[name]) for name in ("F1@0.10", "F1@0.25", "F1@0.50", "Edit", "Acc")], abs=1e-4)


def expected(background, split=1):
    truth, guess = ([names(drawn) for drawn in side[split].values()] for side in (TRUTH, GUESS))
    return [harness.score(truth, guess, background)[name] for name in SCORES]


def rename_background(new):
    for file in [*Path("data").rglob("*.txt"), *Path("results").rglob("v?")]:
        file.write_text(file.read_text().replace("background", new))


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("results/first/toy/epoch100/split_{split}", "first"),
        ("results/toy/margin2021-07-05_split_{split}", "margin2021-07-05"),
        ("results/toy/2021-01-02_split_{split}_lr1e-2", "2021-01-02__lr1e-2"),
        ("results/split_{split}/toy", "ours"),
        ("results/split{split}", "ours"),
        ("out/TOY_fold{split}/preds", "out"),
        ("out/toy/{split}", "out"),
        ("out/toy/split_0{split}", "out"),
        ("out/cv-{split}/test_split{split}", "test"),
        ("exp1/toy/S{split}/v2", "v2"),
        ("split1_pretrained/toy/split_{split}", "pretrained"),
        ("seed1/epoch_2/toy/{split}", "ours"),
        ("results/Toy-Trained-S{split}/prediction", "diffact"),
        ("results/toy/split_{split}/epoch{split}0", "ours"),
        ("i3d_features/toy/split_{split}", "i3d_features"),
    ],
)
def test_init_finds_the_splits_number_anywhere_in_the_path(cli, folder, name):
    save(folder + "/{video}.txt")
    ((found, scores),) = rows_after_init(cli).items()
    assert scores == (GOOD, 2)
    assert found.endswith(name)


@pytest.mark.parametrize(
    "folder", ["run{run}/split_{{split}}", "toy/{{split}}/{run}", "s{run}/fold{{split}}", "{{split}}_{run}"]
)
def test_numbered_runs_are_never_mixed(cli, folder):
    save(folder.format(run=1) + "/{video}")
    save(folder.format(run=2) + "/{video}", POOR)
    assert sorted(rows_after_init(cli).values()) == [(BAD, 2), (GOOD, 2)]


@pytest.mark.parametrize("folder", ["split_{split}", "fold{split}", "S{split}", "s2/split{split}", "fold{split}/s2"])
def test_predictions_of_the_training_videos_are_not_scored(cli, folder):
    save(f"results/{folder}/{{video}}", {1: EVERY_VIDEO | POOR[2], 2: EVERY_VIDEO | POOR[1]})
    assert list(rows_after_init(cli).values()) == [(GOOD, 2)]


@pytest.mark.filterwarnings("ignore::harness.InputWarning")
def test_folders_that_hold_every_split_are_a_model_each(cli):
    save("run1/{video}")
    save("run2/{video}", POOR)
    assert rows_after_init(cli) == {"run1": (GOOD, 2), "run2": (BAD, 2)}


def test_a_split_is_known_by_its_videos_and_not_by_its_folders_number(cli):
    save("results/split_0/{video}", splits=[1])
    save("results/split_1/{video}", splits=[2])
    assert sorted(rows_after_init(cli).values()) == [(80, 1), (85, 1)]


def test_other_files_with_the_videos_names_are_no_models(cli):
    save(USUAL)
    for folder in ("data/toy/transcripts", "resnet_feats", "results/toy/split_{split}/gt", "models/toy/split_{split}"):
        save(folder + ("/{video}.png" if "models" in folder else "/{video}.txt"), TRUTH)
    assert rows_after_init(cli) == {"ours": (GOOD, 2)}


def test_a_path_that_names_one_dataset_is_not_taken_for_another_with_the_same_videos(cli):
    shutil.copytree("data/toy", "data/other")
    shutil.copytree("data/toy", "data/toy_fine")
    save(USUAL)
    save(USUAL.replace("toy", "toy_fine"), POOR)
    cli("init")
    board = harness.run("benchmark.yaml").leaderboard
    assert board[["dataset", "model", "acc"]].round(1).to_numpy().tolist() == [
        ["toy", "ours", GOOD],
        ["toy_fine", "ours", BAD],
    ]


@pytest.mark.parametrize(
    ("saved", "row"),
    [
        ([("epoch1", POOR, (1, 2)), ("epoch2", GUESS, (1, 2))], (GOOD, 2)),
        ([("epoch1", GUESS, (1, 2)), ("epoch2", POOR, (1,))], (GOOD, 2)),
        ([("seed1", GUESS, (1, 2)), ("seed2", POOR, (1, 2))], ((GOOD + BAD) / 2, 2)),
        ([("seed1", GUESS, (1, 2)), ("seed2", GUESS, (1,))], (85, 1)),
        ([("seed1/epoch5", GUESS, (1, 2)), ("seed1/epoch9", POOR, (1, 2)), ("seed2/epoch5", GUESS, (1, 2))], (GOOD, 2)),
    ],
)
def test_a_sweep_is_scored_as_far_as_all_of_it_has_come(cli, saved, row):
    for folder, guess, splits in saved:
        save(f"results/toy/{folder}/split_{{split}}/{{video}}", guess, splits)
    assert rows_after_init(cli) == {"ours": row}


@pytest.mark.parametrize("ending", ["", ".txt"])
def test_labels_are_taken_and_not_the_scores_beside_them(cli, ending):
    save(USUAL + ending)
    save_scores(USUAL + ".npy", POOR)
    assert printed(cli("eval", "--dataset=toy")) == expected(["background"])
    assert rows_after_init(cli) == {"ours": (GOOD, 2)}


def test_two_text_files_of_a_video_are_asked_about(refused):
    save(USUAL)
    save(USUAL + ".txt", POOR)
    for command in (["eval", "--dataset=toy"], ["init"]):
        assert "v1 and v1.txt could each be meant" in refused(*command)


def test_a_model_that_run_would_refuse_is_left_out(cli):
    save(USUAL)
    save("short/toy/split_{split}/{video}", {split: dict.fromkeys(videos, "a") for split, videos in GUESS.items()})
    assert "short/{dataset}/split_{split} was left out on toy: short/toy/split_1" in cli("init").err
    assert harness.run("benchmark.yaml").leaderboard["model"].tolist() == ["ours"]


def test_a_model_whose_ids_are_doubted_is_left_out_beside_one_that_cannot_be_read(cli):
    for split, videos in TRUTH.items():
        for video, drawn in videos.items():
            write(f"data/toy/groundTruth/{video}.txt", lines(drawn * 10))
            write(f"results/toy/split_{split}/{video}", lines(GUESS[split][video] * 10))
            write(f"brief/toy/split_{split}/{video}", "add")
            write(f"reversed/toy/split_{split}/{video}", " ".join(str(3 - each) for each in ids(drawn * 10)))
    cli("init")
    assert harness.run("benchmark.yaml").leaderboard["model"].tolist() == ["ours"]


def test_if_run_would_refuse_every_model_init_only_shows_a_draft(refused):
    save(USUAL, {split: {video: drawn[::4] for video, drawn in videos.items()} for split, videos in TRUTH.items()})
    before = snapshot(".")
    message = refused("init")
    assert ("`stride: 4`" in message, snapshot(".")) == (True, before)
    _, dataset, benchmark = message.replace("# toy.yaml", "# benchmark.yaml").split("# benchmark.yaml")
    write("toy.yaml", dataset)
    write("benchmark.yaml", benchmark.rstrip() + "\n    stride: 4\n")
    assert harness.run("benchmark.yaml").leaderboard["splits"].tolist() == [2]


def test_copies_of_the_labels_must_agree(cli, refused):
    save(USUAL)
    shutil.copytree("data", "a/labels")
    shutil.move("data", "b/labels")
    cli("init", "--output=same/benchmark.yaml")
    write("b/labels/toy/groundTruth/v2.txt", lines("cccccccc"))
    assert "hold different labels or splits. Choose one with --data" in refused("init")
    assert rows_after_init(cli, "--data=a/labels") == {"ours": (GOOD, 2)}


@pytest.mark.parametrize("has_mapping", [True, False])
@pytest.mark.parametrize("name", ["BG", "bg", "Background", "BACKGROUND", "back_ground", "backgound"])
def test_a_background_under_another_spelling_is_asked_about(cli, refused, name, has_mapping):
    save(USUAL)
    rename_background(name)
    if not has_mapping:
        os.remove("data/toy/mapping.txt")
    for command in (["eval", "--dataset=toy"], ["init"]):
        assert f"add --background {name}. To score it as an action, add --background none" in refused(*command)
    for flag, background in ((name, ["background"]), ("none", [])):
        outcome = cli("eval", "--dataset=toy", "--background", flag)
        assert (printed(outcome), "warning" in outcome.err) == (expected(background), False)
        cli("init", "--background", flag, f"--output={flag}/benchmark.yaml")
        assert harness.run(f"{flag}/benchmark.yaml").splits[SCORES].iloc[0].tolist() == printed(outcome)


@pytest.mark.parametrize(
    ("name", "flags", "dropped", "said"),
    [
        ("background", [], ["background"], '"background"'),
        ("background", ["--background=none"], [], "no class"),
        (
            "background",
            ["--background=background", "--background=cut"],
            ["background", "cut"],
            '"cut" and "background"',
        ),
        ("SIL", [], [], "no class"),
        ("NONE", ["--background=NONE"], ["background"], '"NONE"'),
    ],
)
def test_eval_says_whose_evaluator_it_follows_and_what_it_drops(cli, name, flags, dropped, said):
    save(USUAL)
    rename_background(name)
    outcome = cli("eval", "--dataset=toy", *flags)
    assert printed(outcome) == expected(dropped)
    assert f"Edit and F1 leave out {said}." in outcome.err
    assert "MS-TCN's own evaluator, since the folder has its batch_gen.py. Forks have that file too" in outcome.err


def test_a_background_that_is_no_class_is_refused(refused):
    save(USUAL)
    for command in (["eval", "--dataset=toy"], ["init"]):
        assert '"idle"' in refused(*command, "--background=idle")


@pytest.mark.parametrize(
    ("dataset", "first_truth"), [("toy", "..aaaabbbb.."), ("toy", "ccaaaabbbbcc"), ("gtea", "..aaaabbbb..")]
)
def test_names_need_no_mapping(cli, dataset, first_truth):
    save(USUAL.replace("toy", dataset))
    write("data/toy/groundTruth/v1.txt", lines(first_truth))
    os.rename("data/toy", f"data/{dataset}")
    with_mapping = cli("eval", "--dataset", dataset).out
    os.remove(f"data/{dataset}/mapping.txt")
    assert cli("eval", "--dataset", dataset).out == with_mapping


def test_without_its_mapping_a_bundled_dataset_must_name_its_background(refused):
    save(USUAL.replace("toy", "gtea"))
    rename_background("BG")
    os.remove("data/toy/mapping.txt")
    os.rename("data/toy", "data/gtea")
    message = refused("eval")
    assert '`background` names "background", which the truth lacks' in message
    assert "`tas-harness fetch gtea` gets it" in message


def test_a_split_that_lacks_a_test_video_is_not_taken_for_the_split_of_its_training_videos(cli):
    save(USUAL, {1: EVERY_VIDEO | POOR[2], 2: GUESS[2]})
    os.remove("results/toy/split_1/v1")
    assert rows_after_init(cli) == {"ours": (80, 1)}


def test_init_drops_the_background_without_a_mapping_too(cli):
    save(USUAL)
    os.remove("data/toy/mapping.txt")
    cli("init")
    assert harness.run("benchmark.yaml").splits[SCORES].iloc[0].tolist() == pytest.approx(expected(["background"]))


def test_split_0_is_that_split_where_a_dataset_has_one(cli):
    os.rename("data/toy/splits/test.split2.bundle", "data/toy/splits/test.split0.bundle")
    save(USUAL)
    os.rename("results/toy/split_2", "results/toy/split_0")
    assert printed(cli("eval", "--dataset=toy", "--split=0")) == expected(["background"], split=2)
