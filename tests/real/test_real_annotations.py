"""The manual's files for CaptainCook4D and EPIC-Kitchens, against a plain reading with an entry for every frame."""

import csv
import json
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from pathlib import Path

import numpy as np
import yaml

from harness.config.dataset import read_dataset
from harness.errors import Log
from harness.inputs.dataset.truth_files import read_truth
from tests.support.helpers import write_manual_files, write_yaml


def truth_of(file, real):
    log = Log()
    dataset = read_dataset(Path(file), log)
    truth = read_truth(dataset, real / dataset.root, log)
    log.raise_problems()
    return truth


def records(file):
    with open(file, newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def frame(time, fps):
    seconds = sum(Decimal(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
    return int(round(seconds * Decimal(fps), 9).quantize(1, ROUND_HALF_UP))


def assert_reads_as_painted(truth, videos):
    """`videos` gives each its length, its rate and its rows. Later starts are painted over earlier ones."""
    (split,) = truth.splits.values()
    assert split.videos == tuple(sorted(videos))
    for index, video in enumerate(split.videos):
        seconds, fps, rows = videos[video]
        frames = np.full(frame(seconds, fps), "background", object)
        spans = [(frame(start, fps), frame(end, fps), name) for start, end, name in rows if not start.startswith("-")]
        for start, end, name in sorted(spans, key=lambda span: span[0]):
            frames[start:end] = name
        own = split.segments.video == index
        names = [truth.classes[label] for label in split.segments.labels[own]]
        lengths = np.diff(split.segments.ends[own], prepend=0).tolist()
        assert list(zip(names, lengths, strict=True)) == [(name, len(list(run))) for name, run in groupby(frames)], (
            video
        )


def test_captaincook4d_as_json_as_csv_and_frame_by_frame(real):
    write_manual_files("docs/datasets.md")
    keys = yaml.safe_load(Path("captaincook4d.yaml").read_text())
    source = keys["ground_truth"]
    source |= {"path": "annotation_csv/step_annotations.csv", "rows": None}
    source["columns"]["video"] = "recording_id"
    truth = truth_of("captaincook4d.yaml", real)
    assert truth.digest == truth_of(write_yaml("table.yaml", **keys), real).digest

    folder = real / "annotations"
    names = {row["step_idx"]: row["step_description"].strip() for row in records(folder / keys["mapping"])}
    seconds = {row["recording_id"]: row["duration(sec)"] for row in records(folder / keys["video_info"]["path"])}
    listed = json.loads((folder / keys["splits"]["test"]["path"]).read_text())["test"]
    videos = {video: (seconds[video], "10", []) for video in listed}
    for row in records(folder / source["path"]):
        if row["recording_id"] in videos:
            videos[row["recording_id"]][2].append((row["start_time"], row["end_time"], names[row["step_id"]]))
    assert len(videos) == 96
    assert_reads_as_painted(truth, videos)


def test_epic_kitchens_frame_by_frame(real):
    write_manual_files("docs/datasets.md")
    folder = real / "epic-kitchens-100-annotations"
    names = {row["id"]: row["key"] for row in records(folder / "EPIC_100_verb_classes.csv")}
    info = {row["video_id"]: (row["duration"], row["fps"]) for row in records(folder / "EPIC_100_video_info.csv")}
    videos = {}
    for row in records(folder / "EPIC_100_validation.csv"):
        rows = videos.setdefault(row["video_id"], (*info[row["video_id"]], []))[2]
        rows.append((row["start_timestamp"], row["stop_timestamp"], names[row["verb_class"]]))
    assert len(videos) == 138
    assert_reads_as_painted(truth_of("epic-kitchens.yaml", real), videos)
