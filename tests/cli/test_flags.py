"""Flags that narrow a benchmark, and the slips in them that have a natural meaning."""

import os
import shutil
from pathlib import Path

import pytest

import harness
from harness.config.benchmark import Request
from harness.config.benchmark_file import load_benchmark
from harness.errors import Log
from tests.support.helpers import GUESS, POOR, SCORES, table, toy, write, write_benchmark, write_dataset, write_model


@pytest.fixture
def study():
    write_dataset()
    write_model("l-0.5", POOR), write_model("l-2", GUESS)
    models = {
        "base": write_model("base", POOR),
        "ours": write_model("ours"),
        "sweep": {"path": "l-{weight}/toy/split_{split}", "vary": ["weight"]},
    }
    tables = {"main": {"rows": ["base", "ours"]}, "all": {}, "weights": {"rows": ["sweep"]}}
    write_benchmark(models, tables=tables)


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize(
    ("names", "rows", "tables"),
    [
        (["ours", "base"], ["base", "ours"], ["main"]),
        (["sweep"], ["sweep-0.5", "sweep-2"], ["weights"]),
        (["sweep-2", "new=ours/toy/split_{split}"], ["sweep-2", "new"], []),
    ],
)
def test_model_keeps_those_named_and_skips_the_tables_that_need_others(cli, names, rows, tables):
    said = cli("run", "bench.yaml", *(f"--model={name}" for name in names)).err
    assert table("splits.csv")["model"].unique().tolist() == rows
    assert [file.stem for file in Path("out/tables").glob("*.csv")] == tables
    for name in {"main", "all", "weights"} - set(tables):
        assert f"table {name}, " in said.partition("note: skipped ")[2].partition("since --model leaves out")[0]


@pytest.mark.usefixtures("study")
def test_holms_correction_is_over_the_kept_models_alone(cli):
    cli("compare", "bench.yaml", "--model", "base", "--model", "ours")
    kept = table("comparison.csv")
    assert kept["p_holm"].tolist() == kept["p"].tolist()
    assert harness.compare("bench.yaml", models=["base", "ours"])["p_holm"].tolist() == pytest.approx(
        kept["p"].tolist()
    )
    every = harness.compare("bench.yaml").query("model == 'ours'")
    assert (every["p_holm"] > every["p"]).any()


@pytest.mark.usefixtures("study")
def test_a_model_that_is_left_out_need_not_be_on_disk(cli):
    for folder in ("l-0.5", "l-2", "base"):
        shutil.rmtree(folder)
    assert cli("check", "bench.yaml", "--model", "ours").out.endswith("No problems found.\n")


@pytest.mark.usefixtures("study")
def test_a_wrong_model_name_is_refused_with_its_remedy(refused):
    assert "Did you mean `ours`?" in refused("run", "bench.yaml", "--model", "our")
    assert "To add a model, write NAME=PATH" in refused("run", "--dataset", "toy.yaml", "--model", "ours/toy")
    assert "--model leaves out" in refused("run", "bench.yaml", "--model", "ours", "--baseline", "base")
    with pytest.raises(harness.InputError, match="models must be a dict"):
        harness.run(datasets=["toy.yaml"], models=["ours/toy"])


def test_a_rows_name_may_hold_an_equals_sign(cli, refused):
    write_dataset()
    write_model("runs/lr=0.1"), write_model("runs/lr=1", POOR), write_model("runs/lr=2", POOR)
    write_benchmark({"all": "runs/{model}/toy/split_{split}"})
    cli("run", "bench.yaml", "--model", "lr=0.1", "--model", "lr=2")
    assert table("leaderboard.csv")["model"].tolist() == ["lr=0.1", "lr=2"]
    assert 'no model "new=typo"' in refused("run", "bench.yaml", "--model=new=typo")


@pytest.mark.parametrize("folder", ["data/toy", "labels"])
def test_data_may_be_a_datasets_own_folder(cli, folder):
    toy()
    shutil.move("data/toy", "moved"), shutil.move("moved", folder)
    cli("run", "bench.yaml", "--data", folder)
    assert table("leaderboard.csv")["acc"].tolist() == [82.5]


def test_one_datasets_folder_never_stands_for_anothers(refused):
    toy()
    Path("other.yaml").write_text(Path("toy.yaml").read_text().replace('"toy"', '"other"'))
    both = ["run", "--dataset", "toy.yaml", "--dataset", "other.yaml", "--model", "ours=ours/toy/split_{split}"]
    assert "data/other" in refused(*both, "--data", "data/toy")
    shutil.move("data/toy", "labels")
    assert "labels/other" in refused(*both, "--data", "labels")


def test_cite_adds_published_rows(cli, refused, real):
    model = f"ours={real}/Self-Action/results/gtea/split_{{split}}"
    flags = ["run", "--dataset", "gtea", "--data", real / "data", "--model", model, "--output", "out"]
    cli(*flags, "--cite", "MS-TCN", "--cite", "ASFormer")
    assert set(table("leaderboard.csv").query("source == 'cited'")["model"]) == {"MS-TCN", "ASFormer"}
    assert '--cite: no published row is known for "MSTCN". Did you mean `MS-TCN`' in refused(*flags, "--cite", "MSTCN")


def test_a_pack_may_stand_in_the_benchmarks_place(cli, refused):
    toy()
    cli("pack", "bench.yaml")
    assert "is a pack of toy, which is not bundled. Give its dataset file" in refused("run", "out/packs/ours.pack.json")
    cli("run", "out/packs/ours.pack.json", "--dataset", "toy.yaml")
    assert table("leaderboard.csv", "results/latest")[["model", "acc"]].values.tolist() == [["ours", 82.5]]


def test_a_pack_of_a_bundled_dataset_needs_no_flag(cli, real):
    os.symlink(real / "data", "data")
    (file,) = harness.pack(datasets=["gtea"], models={"m": f"{real}/Self-Action/results/gtea/split_{{split}}"})
    assert harness.run(file).leaderboard["edit"].round(2).tolist() == [81.85]


@pytest.mark.parametrize(
    ("tags", "is_cut"),
    [("{params: 1,250,000}", True), ("{size: big, slow }", True), ('{params: "1,250"}', False), ("{a: 1, b: }", False)],
)
def test_a_comma_that_cuts_a_value_short_is_refused(cli, tags, is_cut):
    toy()
    write("own.yaml", f"datasets: [toy.yaml]\nmodels:\n  ours: {{path: ours, tags: {tags}}}\n")
    said = cli("check", "own.yaml", status=2 if is_cut else 0).err
    assert "own.yaml:3: within { }, a comma ends a value" in said if is_cut else said == ""


@pytest.mark.parametrize("flags", [["GTEA", "50Salads"], ["gtea,50salads"], ["Gtea, 50salads,"]])
@pytest.mark.parametrize("benchmark", [None, "ms-tcn"])
def test_datasets_may_be_given_in_capitals_and_with_commas(flags, benchmark):
    loaded = load_benchmark(Request(benchmark, datasets=flags), Log())
    assert {dataset.name for dataset in loaded.datasets} == {"gtea", "50salads"}


def test_a_dataset_files_name_may_hold_a_comma(cli):
    toy()
    os.rename("toy.yaml", "a,b.yaml")
    cli("check", "--dataset", "a,b.yaml", "--model", "ours=ours")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("gtea", "gtea is a dataset, not a benchmark. Write --dataset gtea."),
        ("--dataset gtea 50salads", "Write --dataset gtea,50salads."),
        ("toy.yaml", "Give it as --dataset toy.yaml."),
        ("--dataset toy", "Did you mean `toy.yaml`?"),
        ("--dataset kites", "`tas-harness init` writes"),
    ],
)
def test_a_misplaced_or_unknown_dataset_gets_the_right_form(refused, words, said):
    toy()
    assert said in refused("run", *words.split())


def test_one_tables_metrics_add_no_column_to_another(cli):
    toy()
    tables = {"main": {"average": True}, "strict": {"metrics": ["f1_90"]}}
    write_benchmark({"ours": "ours"}, metrics=["f1_75"], tables=tables)
    cli("run", "bench.yaml")
    printed, values = Path("out/tables/main.md").read_text(), table("tables/main.csv").iloc[0]
    assert ("F1@75" in printed, "F1@90" in printed, "f1_90" in values) == (True, False, True)
    assert values["average"] == pytest.approx(values[SCORES].mean())
