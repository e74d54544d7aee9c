"""What a path finds on disk: `{model}`, `vary`, a literal star and the folders of splits."""

import json
import re
from pathlib import Path

import pytest

import harness
from tests.support.helpers import (
    GUESS,
    IDS,
    POOR,
    lines,
    names,
    table,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)


def rows(**models):
    write_dataset()
    write_benchmark(models)
    return harness.run("bench.yaml").splits.groupby("model", sort=False)["acc"].mean().round(1).to_dict()


def test_each_value_on_disk_is_a_row():
    write_model("runs/net10", POOR)
    write_model("runs/net2", GUESS)
    write("runs/logs/today.txt", "")
    write("runs/README", "")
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


@pytest.mark.parametrize(("own", "purged"), [({"title": "Best"}, True), ({"postprocess": {}}, False)])
def test_a_listed_row_keeps_every_key_of_its_entry_that_it_does_not_give(own, purged):
    write_dataset(name="other", folder="toy")
    Path("toy.yaml").rename("other.yaml")
    write_dataset()
    for value in ("a-b", "c"):
        write_model(f"runs/{value}/1")
        write_model(f"runs/{value}/2", POOR)
    path, steps = "runs/{x}/{epoch}/toy/split_{split}", {"diffact-purge": 3}
    entry = {"path": path, "vary": ["x"], "title": "At {x}", "postprocess": steps, "datasets": {"toy": {"select": 1}}}
    listed = {"path": path.replace("{x}", "a-b"), **own}
    write_benchmark({"sweep-a-b": listed, "sweep": entry}, datasets=["toy.yaml", "other.yaml"])
    (first, second), on_other = (dataset.models for dataset in harness.run("bench.yaml").datasets)
    assert (first.title, first.select, on_other) == (own.get("title", "At a-b"), "1", [])
    assert (first.scores == second.scores, first.scores["acc"] == 82.5) == (purged, not purged)


@pytest.mark.parametrize(("placeholder", "row"), [("model", "b"), ("run", "all-b")])
@pytest.mark.parametrize("keys", [{"postprocess": {"diffact-purge": 3}}, {"splits": [1]}, {"mapping": "other.txt"}])
def test_a_listed_row_inherits_by_one_rule(placeholder, row, keys):
    write("other.txt", "0 boil\n1 add\n2 cut\n3 background\n")
    order = {"a": 1, "b": 0, "c": 2, ".": 3} if "mapping" in keys else IDS
    for split, videos in GUESS.items():
        for video, drawn in videos.items():
            write(f"runs/b/{split}/{video}", "\n".join(str(order[frame]) for frame in drawn))
    entry = {"path": f"runs/{{{placeholder}}}/{{split}}", "vary": [] if placeholder == "model" else ["run"], **keys}
    listed = rows(all=entry, **{row: {"path": "runs/b/{split}", "title": "Ours"}})
    assert listed == rows(all=entry)
    assert (listed[row] == 82.5) == ("mapping" in keys)


def test_two_entries_that_find_one_row_with_different_keys_are_refused():
    write_model("runs/a")
    path = "runs/{model}/{dataset}/split_{split}"
    smooth = {"path": path, "postprocess": {"diffact-purge": 3}}
    with pytest.raises(harness.InputError, match=r"with other keys.*`vary`"):
        rows(plain=path, smooth=smooth)
    scores = rows(plain=path, smooth=smooth | {"path": path.replace("{model}", "{run}"), "vary": ["run"]})
    assert list(scores) == ["a", "smooth-a"]
    assert scores["a"] == 82.5 != scores["smooth-a"]


@pytest.mark.parametrize("rule", ["last", "best-shared"])
def test_rows_that_end_at_different_epochs_are_marked(cli, rule):
    folders, path = ["1/10", "2/10", "2/20", "3/10", "3/20"], "runs/{lambda}/{epoch}"
    sweep(folders, path, select=rule)
    cli("run", "bench.yaml")
    assert "Ends at epoch 10, where others of its sweep reach 20." in Path("out/leaderboard.md").read_text("utf-8")
    assert [model.splits[0].epoch for model in sweep(folders, path, select=10)] == [10] * 3


def test_rows_with_fewer_seeds_are_marked(cli):
    sweep(["1/1", "2/1", "2/2"], "runs/{lambda}/{seed}")
    cli("run", "bench.yaml")
    assert "fewer seeds than others of its sweep: 1, not 2." in Path("out/leaderboard.md").read_text("utf-8")


def test_the_notes_tell_of_a_single_seed_and_name_a_table_by_its_caption(cli):
    for folder in ("runs/1", "runs/2"):
        write_model(folder)
    write_dataset()
    models = {"one": "runs/1/toy/split_{split}", "two": "runs/{seed}/toy/split_{split}"}
    tables = {"a": {"baseline": "one", "caption": "One vs. Two. Best in bold."}, "loss-terms": {"baseline": "one"}}
    write_benchmark(models, tables=tables)
    cli("run", "bench.yaml")
    assert "over 2 seeds. A score without it is from one seed." in Path("out/tables/a.tex").read_text()
    provenance = Path("out/tables/provenance.md").read_text(encoding="utf-8")
    assert re.findall("In the table .(.*?)., the other", provenance) == ["One vs. Two", "loss terms"]


@pytest.mark.parametrize("keys", [{"highlight": ["ours"]}, {"baseline": "ours"}, {"difference_from": "our"}])
def test_a_misspelt_row_is_never_suggested(keys):
    write_dataset()
    write_benchmark({"ours": write_model("ours")}, tables={"t": {"rows": ["Ours"], **keys}})
    with pytest.raises(harness.InputError, match="Did you mean `ours`") as raised:
        harness.run("bench.yaml")
    assert "`Ours`" not in str(raised.value)
    assert str(raised.value).count("Did you mean") == 1 + ("difference_from" in keys)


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
        ({"vary": ["lamda"]}, r"(?s)add `vary: \[lambda\]`.*cannot be \[lamda\]"),
        ({"vary": ["lambda", "split"]}, "not one of dataset, split"),
        ({"vary": ["lambda", "lambda"]}, "Name once"),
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
