"""What a path finds on disk: `{model}`, `vary`, a literal star and the folders of splits."""

import json
from pathlib import Path

import pytest

import harness
from tests.helpers import GUESS, POOR, lines, names, table, write, write_benchmark, write_dataset, write_model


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


def sweep(values, path="runs/{lambda}", tables=None, models=None, **keys):
    """The results of a model that varies, with these folders on disk."""
    write_dataset()
    for value in values:
        write_model(f"runs/{value}")
    model = {"path": path + "/{dataset}/split_{split}", "vary": ["lambda"], **keys}
    write_benchmark({"sweep": model, **(models or {})}, tables=tables or {})
    return harness.run("bench.yaml").datasets[0].models


def test_varied_rows_come_in_the_order_of_their_numbers_and_then_of_their_text():
    values = ["-2", "-0.5", "1e-3", "0.25", "0.5", "2", "10", "net2", "net10"]
    models = sweep(sorted(values), tags={"kind": "tcn"})
    assert [(model.name, model.varied_from, model.tags) for model in models] == [
        (f"sweep-{value}", "sweep", {"kind": "tcn", "lambda": value}) for value in values
    ]


def test_two_values_in_one_name_are_not_cut_inside_a_number():
    pairs = [("0.5", "-1"), ("0.5", "1e-3"), ("1", "big-net"), ("ms-tcn", "-1"), ("ms-tcn", "1e-3")]
    keys = {"vary": ["a", "batch-size"], "title": "{a} at"}
    models = sweep(map("-".join, pairs), "runs/{a}-{batch-size}", **keys)
    assert [(tuple(model.tags.values()), model.title) for model in models] == [(p, " at: ".join(p)) for p in pairs]


def test_a_listed_model_gives_one_varied_row_its_own_keys():
    own = {"sweep-2": {"path": "runs/2/{dataset}/split_{split}", "title": "Best"}}
    models = sweep([1, 2], models=own)
    assert [(each.title, each.varied_from, each.tags["lambda"]) for each in models] == [
        ("sweep-1", "sweep", "1"),
        ("Best", "sweep", "2"),
    ]


def test_an_entrys_name_stands_for_its_rows_in_their_own_order(cli):
    tables = {"all": {}, "named": {"rows": {"Base": ["sweep-2"], "Rest": ["sweep"]}, "highlight": ["sweep"]}}
    write_model("runs/0.5", POOR)
    sweep([2, 10], tables=tables)
    cli("run", "bench.yaml")
    assert list(dict.fromkeys(table("tables/all.csv")["model"])) == ["sweep-0.5", "sweep-2", "sweep-10"]
    assert list(dict.fromkeys(table("tables/named.csv")["model"])) == ["sweep-2", "sweep-0.5", "sweep-10"]
    assert Path("out/tables/named.tex").read_text().count("\\rowcolor") == 3


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"vary": []}, r"add `vary: \[lambda\]`"),
        ({"vary": ["lamda"]}, r"Did you mean `\{lamda\}`"),
        ({"vary": ["lambda", "split"]}, "a meaning of its own"),
        ({"vary": ["lambda", "lambda"]}, "twice"),
        ({"tags": {"lambda": 1}}, "Remove it from `tags`"),
    ],
)
def test_vary_must_fit_the_path(keys, said):
    with pytest.raises(harness.InputError, match=said):
        sweep([1], **keys)


def test_an_ending_fits_in_any_letter_case():
    for model, ending in {"a": "txt", "b": "TXT"}.items():
        for split, videos in GUESS.items():
            write(
                f"one/{split}/{model}.{'json' if model == 'a' else 'JSON'}",
                json.dumps({v: names(videos[v]) for v in videos}),
            )
            for video, drawn in videos.items():
                write(f"runs/{split}/{model}_{video}.{ending}", lines(drawn))
    assert rows(all="runs/{split}/{model}_{video}.txt") == {"a": 82.5, "b": 82.5}
    assert rows(all="one/{split}/{model}.json") == {"a": 82.5, "b": 82.5}


@pytest.mark.parametrize("name", ["a*", "*", "**"])
def test_a_path_that_exists_as_written_wins(name):
    write_model("runs/ab", POOR)
    assert rows(ours=write_model(f"runs/{name}")) == {"ours": 82.5}
    write_model(f"seeds/1/{name}")
    write_model("seeds/1/ab", POOR)
    assert rows(ours=f"seeds/{{seed}}/{name}/toy/split_{{split}}") == {"ours": 82.5}


@pytest.mark.parametrize("path", ["runs/1", "runs/1/toy", "runs/1/{dataset}/{video}", "runs/{seed}"])
def test_a_folder_of_splits_needs_no_placeholder(path):
    write_model("runs/1")
    write("runs/1/toy/log.txt", "")
    assert rows(ours=path) == {"ours": 82.5}


def test_a_folder_is_not_guessed_where_two_would_fit_or_it_has_predictions_itself():
    write_model("runs")
    write("runs/toy/fold1/v1", lines(POOR[1]["v1"]))
    with pytest.raises(harness.InputError, match=r"several places.*toy/split_\{split\}, runs/toy/fold\{split\}"):
        rows(ours="runs/toy")
    for video, drawn in POOR[1].items():
        write(f"runs/toy/{video}", lines(drawn))
    assert rows(ours={"path": "runs/toy", "splits": [1]}) == rows(ours={"path": write_model("p", POOR), "splits": [1]})
