import shutil
from pathlib import Path
from statistics import stdev

import pytest

import harness
from tests.support.helpers import lines, table, write, write_benchmark, write_dataset

pytestmark = pytest.mark.filterwarnings("ignore:.*equals the truth")

TRUTH = {1: {"v1": "aaaaabbbbb"}, 2: {"v2": "aaaaabbbbb"}}
# The number of wrong frames, by epoch, in splits 1 and 2. With at most two, only Acc suffers: 10 points for each.
WRONG = {2: (0, 2), 9: (1, 0), 10: (2, 1), 100: (2, 2)}
PATH = "runs/seed{seed}/split_{split}/epoch-{epoch}"


def guess(wrong):
    return lines("a" * (5 + wrong) + "b" * (5 - wrong))


def sweep(wrong=WRONG, seed=0, path=PATH + "/{video}"):
    for epoch, counts in wrong.items():
        for split, count in enumerate(counts, 1):
            write(path.format(seed=seed, split=split, epoch=epoch, video=f"v{split}"), guess(count))


def benchmark(path=PATH, **keys):
    write_dataset(TRUTH)
    write_benchmark({"ours": {"path": path, **keys}})


@pytest.mark.parametrize(
    ("rule", "epochs", "accuracy", "is_marked"),
    [
        ("last", [100, 100], 80, False),
        (10, [10, 10], 85, False),
        ("best-shared", [9, 9], 95, True),
        ("best-per-split", [2, 9], 100, True),
    ],
)
def test_each_rule(cli, rule, epochs, accuracy, is_marked):
    sweep()
    benchmark(select=rule)
    printed = cli("run", "bench.yaml").out
    assert table("splits.csv")["epoch"].tolist() == epochs
    assert table("leaderboard.csv")[["acc", "chosen_on_test"]].iloc[0].tolist() == [accuracy, is_marked]
    assert table("epochs.csv")["acc"].tolist() == [100 - 10 * count for counts in WRONG.values() for count in counts]
    assert (f"Acc +{accuracy - 80:.2f}" in printed) == is_marked
    texts = [printed, *(Path(f"out/leaderboard.{ending}").read_text() for ending in ("md", "tex"))]
    texts += [cli(command, "bench.yaml").out for command in ("audit", "diagnose")]
    assert ["chosen on the test videos" in text for text in texts] == [is_marked] * 5


def test_the_earliest_epoch_wins_a_tie():
    sweep({1: (2, 2), 2: (1, 0), 3: (0, 1)})
    benchmark(select="best-shared")
    assert harness.run("bench.yaml").splits["epoch"].tolist() == [2, 2]


def test_best_validation_looks_only_at_validation_videos(cli, refused):
    sweep()
    benchmark(select="best-validation")
    assert "needs validation videos" in refused()
    write_dataset(TRUTH, validation={1: ["held"], 2: ["held"]})
    write("data/toy/groundTruth/held.txt", guess(0))
    assert "validation videos" in refused()
    for epoch in WRONG:
        for split, best in ((1, 10), (2, 2)):
            write(PATH.format(seed=0, split=split, epoch=epoch) + "/held", guess(1 if epoch == best else 2))
    assert "chosen on the test" not in cli("run", "bench.yaml").out
    assert table("splits.csv")[["epoch", "acc"]].to_numpy().tolist() == [[10, 80], [2, 80]]


def test_validating_on_test_videos_is_marked(cli):
    sweep()
    benchmark(select="best-validation")
    write_dataset(TRUTH, validation={1: ["v1"], 2: ["v2"]})
    assert "chosen on the test" in cli("run", "bench.yaml").out


def test_seeds_choose_their_own_epochs_and_are_averaged_last(cli):
    for seed, wrong in {1: {1: (1, 0), 2: (2, 2)}, 2: {1: (2, 2), 2: (2, 1)}, 10: {1: (1, 1), 2: (2, 2)}}.items():
        sweep(wrong, seed)
    benchmark(select="best-shared")
    assert "90.00 ± 5.00" in cli("run", "bench.yaml").out
    assert table("leaderboard.csv")[["seeds", "acc", "acc_sd"]].iloc[0].tolist() == [3, 90, stdev([95, 85, 90])]
    assert table("splits.csv")[["seed", "epoch"]].to_numpy().tolist()[::2] == [[1, 1], [2, 2], [10, 1]]


@pytest.mark.parametrize(
    "path", ["r/{split}/{video}_e{epoch}.txt", "r/{epoch}-{split}/{video}.txt", "r/{split}/{video}/{epoch}.txt"]
)
def test_epochs_anywhere_in_a_path_with_zeros_in_front(path):
    sweep(path=path.replace("{epoch}", "{epoch:03}"))
    benchmark(path, select="best-shared")
    assert harness.run("bench.yaml").splits[["epoch", "acc"]].to_numpy().tolist() == [[9, 90], [9, 100]]


def test_an_epoch_that_one_split_lacks(cli, refused):
    sweep()
    for epoch in (9, 100):
        shutil.rmtree(f"runs/seed0/split_2/epoch-{epoch}")
    benchmark()
    assert "the splits end at different epochs: split 1 at 100, split 2 at 10. Set `select: 10`" in refused()
    benchmark(select=9)
    assert "split 2 has no epoch 9" in refused()
    benchmark(select="best-shared")
    assert "epoch 9, 100 is not in every split" in cli("run", "bench.yaml").err
    assert table("splits.csv")["epoch"].tolist() == [2, 2]


def test_seeds_that_end_apart_or_lack_a_split(refused):
    sweep()
    sweep({2: (1, 1)}, seed=1)
    benchmark()
    assert "the seeds end at different epochs: seed 0 at 100, seed 1 at 2" in refused()
    shutil.rmtree("runs/seed1/split_2")
    benchmark(select=2)
    assert "seed 1: there are no predictions for split 2" in refused()


def test_a_later_run_removes_the_epochs_of_an_earlier_one(cli):
    sweep()
    benchmark()
    cli("run", "bench.yaml")
    benchmark("runs/seed0/split_{split}/epoch-2")
    cli("run", "bench.yaml")
    assert not Path("out/epochs.csv").exists()


def test_a_sweep_stands_beside_a_plain_model(cli):
    sweep()
    write_dataset(TRUTH)
    write_benchmark({"swept": PATH, "plain": "runs/seed0/split_{split}/epoch-2"})
    cli("run", "bench.yaml", "--baseline", "plain")
    rows = [line.split(",")[1:5] for line in Path("out/splits.csv").read_text().splitlines()[1::2]]
    assert rows == [["swept", "1", "0", "100"], ["plain", "1", "", ""]]
