"""The manual's examples, run as they are printed."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import errors, files
from harness.cli.parser import build_parser
from harness.config import bundled
from harness.config.benchmark import Request
from harness.config.benchmark_file import load_benchmark
from harness.inputs import formats
from harness.scoring import metrics
from harness.scoring.metrics import standard
from tests.support.helpers import (
    TOP,
    blocks,
    decoded,
    names,
    one_video,
    table,
    toy,
    write,
    write_benchmark,
    write_manual_files,
)

PAGES = sorted(
    str(page.relative_to(TOP)) for page in [*TOP.glob("*.md"), *TOP.glob("docs/*.md"), *TOP.glob("results/*.md")]
)
NOT_RUN = ("make ", "pip ", "tas-harness fetch ")  # these install, or reach the network


@pytest.fixture
def checkout(real):
    os.symlink(real, "clones")
    os.symlink(real / "data", "data")
    os.mkdir("results")
    for dataset in ("gtea", "50salads"):
        os.symlink(real / "Self-Action/results" / dataset, f"results/{dataset}")
    os.makedirs("baseline/gtea")
    for split in range(1, 5):
        variant = real / f"ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/random"
        os.symlink(variant, f"baseline/gtea/split_{split}")
    write("main.py", "")  # stands for a method's own prediction step


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|pycon)")])
def test_a_pages_commands_and_python(page, request):
    if page != "docs/metrics.md":
        request.getfixturevalue("checkout")
    write_manual_files(page)
    script = [line for block in blocks(page, "sh") for line in block.splitlines() if not line.startswith(NOT_RUN)]
    assert "fetch" not in "".join(script)
    programs = f'python() {{ "{sys.executable}" "$@"; }}; tas-harness() {{ python -m harness "$@"; }}'
    done = subprocess.run(["bash", "-ec", "\n".join([programs, *script])], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_readme_shows_the_leaderboard_as_it_prints(cli, real):
    os.symlink(real / "data", "data")
    os.makedirs("runs/diffact/gtea")
    os.symlink(real / "Self-Action/results", "runs/mstcn")
    for split in range(1, 5):
        run = real / f"ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/without_mask"
        os.symlink(run, f"runs/diffact/gtea/split_{split}")
    write_manual_files("README.md")
    command, shown = blocks("README.md", "console")[0].split("\n", 1)
    assert cli(*command.split()[2:], "--dataset", "gtea").out.startswith(shown)


def test_the_index_leads_to_every_page():
    index = (TOP / "docs/README.md").read_text()
    assert [page.name for page in TOP.glob("docs/*.md") if f"({page.name})" not in index] == ["README.md"]


def test_the_example_benchmark_and_protocol_load():
    write_manual_files("docs/configuration.md")
    write_manual_files("docs/protocols.md")
    benchmark = load_benchmark(Request("full.yaml", protocol="mine.yaml"), errors.Log())
    assert len(benchmark.entries) == 9
    assert benchmark.protocol == load_benchmark(Request("full.yaml"), errors.Log()).protocol


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", (TOP / page).read_text())
    for file, anchor in links:
        target = (TOP / page).parent / file if file else TOP / page
        assert target.exists(), file
        if anchor:
            assert anchor in [title.lower().replace(" ", "-") for title in re.findall(r"#+ (.*)", target.read_text())]


def test_every_command_has_help_and_stands_in_the_manual(capsys):
    commands = re.findall(r"^    (\w+) ", build_parser().format_help(), re.MULTILINE)
    assert len(commands) == 13
    for command in commands:
        with pytest.raises(SystemExit, match="0"):
            build_parser().parse_args([command, "--help"])
        assert f"usage: tas-harness {command}" in capsys.readouterr().out
        assert f"`{command}" in (TOP / "docs/commands.md").read_text()


def test_the_recipe_for_a_metric(cli, monkeypatch):
    monkeypatch.setitem(metrics.METRICS, "acc_video", None)
    exec(blocks("CONTRIBUTING.md", "python")[0], vars(standard) | {"METRICS": metrics.METRICS})
    toy()
    write_benchmark(dict.fromkeys("ab", "ours/toy/split_{split}"), metrics=["acc_video"])
    cli("run", "bench.yaml", "--baseline", "a")
    assert table("leaderboard.csv")["acc_video"].tolist() == pytest.approx(
        [100 * (10 / 12 + 7 / 8 + 10 / 12 + 6 / 8) / 4] * 2
    )
    assert "acc_video" in table("comparison.csv")["metric"].tolist()


def test_the_recipe_for_a_format(monkeypatch):
    monkeypatch.setitem(formats.FORMATS, ".rle", None)
    exec(blocks("CONTRIBUTING.md", "python")[1], {"np": np} | vars(formats) | vars(files))
    one_video("aaabb", "add*2\nboil*3\n", "v.rle", path="ours/{video}.rle")
    assert decoded()[1] == names("aabbb")


def test_the_recipe_for_a_dataset(cli, monkeypatch):
    toy()
    monkeypatch.setattr(bundled, "FOLDER", shutil.copytree(bundled.FOLDER, Path("configs").resolve()))
    shutil.move("toy.yaml", "configs/datasets")
    assert harness.run(datasets=["toy"], models={"a": "ours/toy/split_{split}"}).leaderboard["acc"].tolist() == [82.5]
    assert "toy" in cli("list", "datasets").out
