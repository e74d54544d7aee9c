"""`{model}` in a path."""

import pytest

import harness
from tests.helpers import GUESS, POOR, lines, write, write_benchmark, write_dataset, write_model


def rows(**models):
    write_dataset()
    write_benchmark(models)
    return harness.run("bench.yaml").splits.groupby("model", sort=False)["acc"].mean().round(1).to_dict()


def test_each_value_on_disk_is_a_row_and_an_empty_folder_is_told():
    write_model("runs/net10", POOR)
    write_model("runs/net2", GUESS)
    write("runs/logs/today.txt", "")
    write("runs/README", "")
    with pytest.warns(harness.InputWarning, match=r"split\}: logs has no predictions"):
        assert list(rows(all="runs/{model}/{dataset}/split_{split}").items()) == [("net2", 82.5), ("net10", 37.5)]


@pytest.mark.parametrize("path", ["r/{split}/{video}_{model}.txt", "r/{model}_s{seed}/{split}/{video}.txt"])
def test_a_value_may_share_a_name_with_the_video_or_the_seed(path):
    for model, guess in {"big_net": GUESS, "net": POOR}.items():
        for split, videos in guess.items():
            for video, drawn in videos.items():
                write(path.format(model=model, split=split, video=video, seed=1), lines(drawn))
    assert rows(all=path) == {"big_net": 82.5, "net": 37.5}


def test_a_listed_model_gives_one_value_its_own_keys_but_cannot_hide_it():
    write_model("runs/a", POOR)
    own, pattern = write_model("runs/b"), "runs/{model}/{dataset}/split_{split}"
    assert rows(all=pattern, b={"path": own, "splits": [1]}) == {"a": 37.5, "b": 85}
    with pytest.raises(harness.InputError, match="already a model of that name"):
        rows(all=pattern, a=own)


def test_a_path_that_finds_nothing_is_an_error():
    with pytest.raises(harness.InputError, match="nothing on disk fits"):
        rows(all="runs/{model}/split_{split}")
