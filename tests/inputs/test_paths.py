"""A path gives the files that were meant, or a refusal that names the doubtful ones."""

import json
import os
import shutil

import pytest

from tests.support.helpers import lines, names, table, write, write_benchmark, write_dataset, write_model, write_yaml

TRUTH, GUESS = "aaaabbbbcc", "aaaaabbbcc"  # an Acc of 90


def benchmark(files, path, videos=("hill", "park"), **keys):
    """Write a dataset without split lists, and the same prediction into each of the files."""
    for video in videos:
        write(f"truth/{video}.txt", lines(TRUTH))
    for file in files.split():
        write(file, lines(GUESS))
    write_yaml("toy.yaml", root=".", ground_truth="truth/{video}.txt")
    write_benchmark({"ours": {"path": path, **keys}})


@pytest.fixture
def quiet_accuracy(cli):
    def run():
        assert "warning" not in cli("run", "bench.yaml").err
        return table("leaderboard.csv")["acc"].item()

    return run


@pytest.mark.parametrize(
    ("path", "files", "said"),
    [
        ("{video}*.txt", "hillgt park", "r/hillgt.txt: was taken for the video hill"),
        ("*{video}.txt", "uphill park", "r/uphill.txt: was taken for the video hill"),
        ("{video}{view}.txt", "hill2_left park_left", "r/hill2_left.txt: was taken for the video hill"),
        ("{video}*/pred.txt", "hillside/pred park/pred", "r/hillside/pred.txt: was taken for the video hill"),
        ("{video}*.txt", "hill_gt park", "r/hill_gt.txt: has `gt` in its name, unlike r/park.txt"),
        ("*_{video}.txt", "GT_hill pred_park", "r/GT_hill.txt: has `GT` in its name"),
        ("{video}_{view}.txt", "hill_cam hill_truth park_cam", "r/hill_truth.txt: has `truth` in its name"),
        ("{view}/{video}.txt", "cam/hill cam/park groundTruth/park", "r/groundTruth/park.txt: has `groundTruth`"),
        ("{video}_*.txt", "hill_a hill_b park_a", "hill_a.txt and hill_b.txt could each be meant"),
    ],
)
def test_a_wildcard_never_takes_a_doubtful_file(refused, path, files, said):
    benchmark(" ".join(f"r/{file}.txt" for file in files.split()), f"r/{path}")
    assert said in refused()


@pytest.mark.parametrize(
    ("path", "files", "videos"),
    [
        ("*{video}*.txt", "a_1_pred a_10_pred", "1 10"),
        ("{video}_*.txt", "hill_0412 park_0519", "hill park"),
        ("{video}_*.txt", "hill_no_gt_length park_no_gt_length", "hill park"),
        ("{video}_*.txt", "gt_hill_pred park_length", "gt_hill park"),
        ("{video}cam{view}.txt", "hillcam1 hillcam2 parkcam1", "hill park"),
    ],
)
def test_ordinary_wildcards_are_scored(quiet_accuracy, path, files, videos):
    benchmark(" ".join(f"r/{file}.txt" for file in files.split()), f"r/{path}", videos.split())
    assert quiet_accuracy() == 90


@pytest.mark.parametrize(("path", "file"), [("{video}*", "10_pred"), ("*{video}", "pred_21")])
def test_a_star_never_takes_a_part_of_a_videos_number(refused, path, file):
    benchmark(f"r/{file}.txt", f"r/{path}.txt", ["1"])
    assert "have no prediction" in refused()


def test_a_star_never_takes_a_part_of_a_splits_number(refused):
    write_dataset()
    write_model("ours")
    os.rename("ours/toy/split_1", "ours/toy/split_10")
    write_benchmark({"ours": "ours/toy/split_{split}*"})
    assert "split 1: 2 of 2 videos have no prediction" in refused()


@pytest.mark.parametrize("path", ["truth", "truth/{video}.txt"])
@pytest.mark.parametrize("file", ["lake.tsv", "lake.json", "lake.pkl", "lake.txt~", "hill.TXT"])
def test_a_truth_file_never_drops_out(refused, quiet_accuracy, path, file):
    benchmark("r/hill r/park", "r")
    write(f"truth/{file}", lines(TRUTH))
    write_yaml("toy.yaml", root=".", ground_truth=path)
    assert f"would be left out: {file}" in refused()
    write_yaml("toy.yaml", root=".", ground_truth=path, splits=["hill", "park"])
    assert quiet_accuracy() == 90


@pytest.mark.parametrize("file", ["README", "README.md", "classes.csv", "metadata.json", "hill.npy", "plot.png"])
def test_other_files_may_lie_beside_the_truth(quiet_accuracy, file):
    benchmark("r/hill r/park", "r")
    write(f"truth/{file}", "x")
    assert quiet_accuracy() == 90


def test_a_truth_that_is_a_broken_link_is_refused(refused):
    benchmark("r/hill r/park", "r")
    os.symlink("gone.txt", "truth/lake.txt")
    assert "truth/lake.txt: is a link to gone.txt, which leads nowhere" in refused()


def test_a_folder_without_any_videos_file_is_listed(refused, quiet_accuracy):
    benchmark("", "r")
    write("r/all.json", json.dumps({"hill": names(GUESS), "park": names(GUESS)}))
    assert "r holds all.json" in refused()
    write_benchmark({"ours": "r/all.json"})
    assert quiet_accuracy() == 90


@pytest.mark.parametrize("seeds", ["1 2 10", "a b", "3fa2 x9k1", "s1 s20", "12345678 ab1cd2ef ab1cd2e3"])
def test_seeds_that_are_named_alike_are_averaged(quiet_accuracy, seeds):
    benchmark(" ".join(f"net_{seed}/{video}" for seed in seeds.split() for video in ("hill", "park")), "net_{seed}")
    assert (quiet_accuracy(), table("leaderboard.csv")["seeds"].item()) == (90, len(seeds.split()))


@pytest.mark.parametrize("seeds", ["1 big1", "1 2 large_1", "s1 bigs1", "a_1 b_1", "1 2 old", "base1 large1"])
def test_seeds_that_may_be_another_model_are_refused(refused, seeds):
    benchmark(" ".join(f"net_{seed}/{video}" for seed in seeds.split() for video in ("hill", "park")), "net_{seed}")
    assert "not named alike" in refused()


def test_only_a_folder_that_is_named_like_a_seed_is_missed(cli):
    benchmark("r/1/p/hill r/1/p/park r/2/model.txt r/logs/today.txt", "r/{seed}/p")
    assert "seed 2 has no predictions" in cli("run", "bench.yaml").err


EPOCH_PATHS = [
    "r/epoch-{epoch}*/{video}",
    "r/epoch-{epoch}",
    "r/epoch-{epoch}/p/{video}.txt",
    "r/{video}_{epoch}.txt",
    "r/s{seed}_{epoch}/{video}",
]


def epochs(path, names, **keys):
    file = path.replace("*", "_a") if "{video}" in path else path + "/{video}"
    files = [file.format(epoch=epoch, video=video, seed=1) for epoch in names for video in ("hill", "park")]
    benchmark(" ".join(files), path, **keys)


@pytest.mark.parametrize(("path", "name"), [*((path, "final") for path in EPOCH_PATHS), ("r/epoch-{epoch}", "20k")])
def test_the_last_epoch_is_in_doubt_beside_one_without_a_number(cli, refused, quiet_accuracy, path, name):
    epochs(path, [2, 10, name])
    assert f"the epoch {name} has predictions, but no number" in refused()
    assert "`select: 10`" in refused()
    epochs(path, [], select=10)
    assert quiet_accuracy() == 90
    epochs(path, [], select="best-shared")
    assert f"the epoch {name} has predictions" in cli("run", "bench.yaml").err


@pytest.mark.parametrize("path", EPOCH_PATHS)
def test_the_best_epochs_copy_and_other_folders_leave_no_doubt(quiet_accuracy, path):
    epochs(path, [2, 10, "best"])
    write("r/epoch-logs/p/today.txt", "")
    assert (quiet_accuracy(), table("splits.csv")["epoch"].item()) == (90, 10)


def test_a_later_epoch_without_predictions_leaves_the_last_in_doubt(refused):
    epochs("r/epoch-{epoch}/p", [1])
    write("r/epoch-2/model.txt", "")
    assert "epoch 2 has a folder, but no predictions on toy" in refused()
    shutil.rmtree("r/epoch-2")
    os.symlink("gone", "r/epoch-2")
    assert "r/epoch-2: is a link to gone" in refused()


@pytest.mark.parametrize("path", ["half/{dataset}/split_{split}", "half/{dataset}/split_{split}/{video}", "half"])
def test_a_model_without_one_datasets_folder_gets_one_line(cli, refused, path):
    write_dataset(name="other", folder="toy")
    os.rename("toy.yaml", "other.yaml")
    write_dataset()
    write_model("half")
    models = {"whole": "half/toy/split_{split}", "half": path}
    write_benchmark(models, datasets=["toy.yaml", "other.yaml"])
    _, line = refused().splitlines()
    assert "half/other: there is no such folder (half holds toy)" in line
    assert "`datasets`" in line
    write_benchmark(models | {"half": {"path": path, "datasets": ["toy"]}}, datasets=["toy.yaml", "other.yaml"])
    assert "warning" not in cli("run", "bench.yaml").err


@pytest.mark.parametrize("path", ["ours/toy/split_*", "ours/toy/*/{video}", "ours/*/split_*"])
def test_a_star_may_stand_for_the_split(quiet_accuracy, path):
    write_dataset()
    write_model("ours")
    write_benchmark({"ours": path})
    assert quiet_accuracy() == 82.5


def test_a_star_that_finds_one_folder_for_all_splits_is_warned_of(cli):
    write_dataset()
    write_model("ours")
    shutil.copytree("ours/toy/split_2", "ours/toy/split_1", dirs_exist_ok=True)
    shutil.rmtree("ours/toy/split_2")
    write_benchmark({"ours": "ours/toy/split_*"})
    assert "has no {split}" in cli("run", "bench.yaml").err
