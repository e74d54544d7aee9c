"""Tiny synthetic datasets, drawn in ASCII: a character is a frame, and a dot is background."""

import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest

import harness
from harness.config.benchmark import Request
from harness.config.benchmark_file import load_benchmark
from harness.errors import Log
from harness.runner.evaluate import evaluate

TOP = Path(__file__).resolve().parents[2]
REAL = TOP.parent / "shared" / "real"
SCORES = ["f1_10", "f1_25", "f1_50", "edit", "acc"]
NAMES = {"a": "add", "b": "boil", "c": "cut", ".": "background"}
IDS = {character: number for number, character in enumerate(NAMES)}

TRUTH = {1: {"v1": "..aaaabbbb..", "v2": "aaaacccc"}, 2: {"v3": "bbbb..cccccc", "v4": "ccaaaaaa"}}
GUESS = {1: {"v1": "...aaabbcb..", "v2": "aaaaaccc"}, 2: {"v3": "bbbbbbcccccc", "v4": "bbaaaaaa"}}
POOR = {1: {"v1": "cccccaaaaaaa", "v2": "abababcc"}, 2: {"v3": "bb..........", "v4": "aaaaaaaa"}}


class Outcome(NamedTuple):
    out: str
    err: str


def lacking(reason):
    """Skips a test that needs what only some machines have. CI has it all, and must not skip."""
    (pytest.fail if os.environ.get("TAS_REQUIRE_PROGRAMS") else pytest.skip)(reason)


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        lacking(f"{name} is not installed")


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_yaml(path, **keys):
    return write(path, json.dumps(keys, ensure_ascii=False, indent=1))


def names(drawn):
    return [NAMES[character] for character in drawn]


def ids(drawn):
    return [IDS[character] for character in drawn]


def lines(drawn):
    return "\n".join(names(drawn)) + "\n"


def write_dataset(truth=TRUTH, **keys):
    write("data/toy/mapping.txt", "".join(f"{number} {name}\n" for number, name in enumerate(NAMES.values())))
    for split, videos in truth.items():
        write(f"data/toy/splits/test.split{split}.bundle", "".join(f"{video}.txt\n" for video in videos))
        for video, drawn in videos.items():
            write(f"data/toy/groundTruth/{video}.txt", lines(drawn))
    splits = {split: f"splits/test.split{split}.bundle" for split in truth}
    usual = {"name": "toy", "mapping": "mapping.txt", "background": ["background"], "splits": splits}
    write_yaml("toy.yaml", **{key: value for key, value in (usual | keys).items() if value is not None})


def write_model(folder, guess=GUESS):
    """In MS-TCN's layout. Returns the model's path."""
    for split, videos in guess.items():
        for video, drawn in videos.items():
            write(f"{folder}/toy/split_{split}/{video}", "### Frame level recognition: ###\n" + " ".join(names(drawn)))
    return f"{folder}/{{dataset}}/split_{{split}}"


def write_benchmark(models, **keys):
    return write_yaml("bench.yaml", **{"datasets": ["toy.yaml"], "models": models, "output": "out", **keys})


def toy(**model_keys):
    """The usual dataset, with the one model `ours`."""
    write_dataset()
    write_benchmark({"ours": {"path": write_model("ours"), **model_keys}})


def one_video(truth, prediction, file="v.txt", dataset=None, **model_keys):
    """A benchmark of one video, whose prediction is this file's content."""
    write_dataset({1: {"v": truth}}, **(dataset or {}))
    write(f"ours/{file}", prediction)
    write_benchmark({"ours": {"path": "ours", **model_keys}})


def decoded():
    """The first video of bench.yaml as it was read: the truth and the prediction, a name for each frame."""
    log = Log()
    results = evaluate(load_benchmark(Request("bench.yaml"), log), log, keep_overlays=True)
    scored = results.datasets[0].models[0].seeds[0].splits[0]
    pieces = scored.overlay.where(scored.overlay.video == 0)
    return [
        [scored.classes[label] for label in side.repeat(pieces.length) if label >= 0]
        for side in (pieces.truth, pieces.predicted)
    ]


def scores_of(benchmark="bench.yaml", **options):
    return harness.run(benchmark, **options).leaderboard[SCORES].iloc[0].tolist()


def table(name, folder="out"):
    return pd.read_csv(Path(folder, name))


def snapshot(folder="out"):
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120, **options)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (TOP / page).read_text(), re.DOTALL | re.MULTILINE)


def write_manual_files(page):
    """Save each YAML example whose first line names its file."""
    return [write(found[1], block) for block in blocks(page, "yaml") if (found := re.match(r"# (\S+\.yaml)\n", block))]
