"""What users have stored opens whole. Never make these files anew: each folder stands for one format."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.support.helpers import snapshot, table, write_benchmark, write_dataset


@pytest.fixture(autouse=True)
def stored_files(in_empty_folder):
    shutil.copytree(Path(__file__).parent / "format-1", ".", dirs_exist_ok=True)


def test_a_benchmark_with_its_dataset_protocol_and_citations_gives_the_stored_scores(cli):
    cli("run", "benchmark.yaml")
    for name in ("leaderboard.csv", "splits.csv", "videos.csv", "epochs.csv"):
        stored = table(name, "written")
        pd.testing.assert_frame_equal(table(name)[list(stored)], stored, check_dtype=False, rtol=1e-10)


def test_an_output_folder_is_known_as_ours_and_as_still_holding(cli):
    before = snapshot("written")
    cli("run", "benchmark.yaml", "--output", "written", "--model", "ours")
    assert snapshot("written")["tables/main.tex"] == before["tables/main.tex"]
    cli("run", "benchmark.yaml", "--output", "written")
    assert snapshot("written").keys() == before.keys()
    assert snapshot("written")["comparison.csv"] == before["comparison.csv"]


def test_an_output_folders_stale_files_are_found(cli):
    shutil.copy("predictions/variants/base/all.csv", "predictions/variants/ours/all.csv")
    cli("run", "benchmark.yaml", "--output", "written", "--model", "ours")
    assert {"comparison.csv", "numbers.tex", "tables/main.tex"} <= snapshot("written/set-aside").keys()


def test_a_pack_gives_its_scores_and_keeps_its_marks(cli):
    write_dataset()
    write_benchmark({"stored": "sweep.pack.json"})
    cli("run", "bench.yaml")
    expected = [[1, 10, 85], [1, 10, 80], [2, 20, 85], [2, 20, 80]]
    assert table("splits.csv")[["seed", "epoch", "acc"]].to_numpy().tolist() == expected
    text = Path("out/leaderboard.md").read_text(encoding="utf-8")
    assert [part for part in ("†", "select: best-shared", "Acc +22.50", "were cut") if part not in text] == []
