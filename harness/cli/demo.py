"""The command `demo`: a small synthetic benchmark in the field's usual folder layout, and a video for it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np

from harness.cli.commands import Invocation, run
from harness.inputs.video import Picture, require_pyav
from harness.outputs.folder import Files
from harness.wording import command_line

ACTIONS = ["take", "open", "pour", "stir", "close", "put"]
BACKGROUND = "background"
SPLITS, VIDEOS_A_SPLIT = 3, 6
BENCHMARK_FILE = "demo.yaml"

BENCHMARK = """\
# A synthetic benchmark. `tas-harness demo` writes this file anew each time, so edit a copy.
# To run it again: tas-harness run FOLDER/demo.yaml --root FOLDER
note: Synthetic data and synthetic models. These scores say nothing about any real method.
data: data                  # starts at --root, by default the working directory
datasets: [synthetic.yaml]  # for real data: [gtea, 50salads, breakfast]
protocol: mstcn
models:
  late: predictions/late/{dataset}/split_{split}              # right actions, late boundaries
  flickering: predictions/flickering/{dataset}/split_{split}  # short false segments
  forgetful: predictions/forgetful/{dataset}/split_{split}    # skips some actions
  muddled: predictions/muddled/{dataset}/split_{split}        # mistakes one action for another
"""
DATASET = """\
name: synthetic
title: Synthetic kitchen
fps: 15
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
background: [background]
splits:
"""
_VIDEO, _FPS = "cook1_dish1", 15
_FIGURES = f"""\
figures:
  stills: {{kind: timeline, video: {_VIDEO}, video_file: "videos/{{video}}.mp4"}}
  film: {{kind: timeline, video: {_VIDEO}, video_file: "videos/{{video}}.mp4", format: mp4}}
"""

Frames = list[str]


def demo(call: Invocation) -> str:
    folder = Path(call.request.output or "results/demo").expanduser()
    file = folder / BENCHMARK_FILE
    files = demo_files()
    with call.opened(folder) as output:
        output.put("demo", {**files, **_video_files(files)} if call.options.video else files)
    request = replace(call.request, benchmark=str(file), root=str(folder), output=str(folder))
    command = command_line(["tas-harness", "run", str(file), "--root", str(folder)])
    return f"{run(replace(call, request=request))}\n\nCopy {file} to begin your own. It runs with:\n  {command}"


def demo_files() -> dict[str, str]:
    """Every file of the demo, by its path. Only `Random.random` is used: its sequence never changes with Python."""
    random = Random(0)
    files = {BENCHMARK_FILE: BENCHMARK, "synthetic.yaml": DATASET}
    files["data/synthetic/mapping.txt"] = "".join(f"{id} {name}\n" for id, name in enumerate([*ACTIONS, BACKGROUND]))
    for split in range(1, SPLITS + 1):
        videos = [f"cook{split}_dish{dish}" for dish in range(1, VIDEOS_A_SPLIT + 1)]
        files["synthetic.yaml"] += f"  {split}: splits/test.split{split}.bundle\n"
        files[f"data/synthetic/splits/test.split{split}.bundle"] = "".join(f"{video}.txt\n" for video in videos)
        for video in videos:
            truth = _truth(random)
            files[f"data/synthetic/groundTruth/{video}.txt"] = "\n".join(truth) + "\n"
            for model, fault in FAULTS.items():
                labels = " ".join(fault(_delayed(truth, random, 1, 5), random))
                files[f"predictions/{model}/synthetic/split_{split}/{video}"] = (
                    f"### Frame level recognition: ###\n{labels}"
                )
    return files


def _between(random: Random, low: int, high: int) -> int:
    return low + int(random.random() * (high - low + 1))


def _other_action(random: Random, action: str) -> str:
    others = [other for other in ACTIONS if other != action]
    return others[_between(random, 0, len(others) - 1)]


def _runs(frames: Frames) -> list[tuple[str, int]]:
    return [(label, len(list(run))) for label, run in groupby(frames)]


def _truth(random: Random) -> Frames:
    frames, action = [BACKGROUND] * _between(random, 20, 50), BACKGROUND
    for _ in range(_between(random, 6, 9)):
        action = _other_action(random, action)
        frames += [action] * _between(random, 30, 110)
        if random.random() < 0.3:
            frames += [BACKGROUND] * _between(random, 15, 40)
    return frames + [BACKGROUND] * _between(random, 20, 50)


def _delayed(frames: Frames, random: Random, least: int, most: int) -> Frames:
    delayed: Frames = []
    end = 0
    for label, length in _runs(frames):
        end += length
        delayed += [label] * (end + _between(random, least, most) - len(delayed))
    return delayed[: len(frames)]


def _flickering(frames: Frames, random: Random) -> Frames:
    for _ in range(_between(random, 2, 5)):
        start, length = _between(random, 0, len(frames) - 7), _between(random, 2, 6)
        frames[start : start + length] = [_other_action(random, frames[start])] * length
    return frames


def _forgetful(frames: Frames, random: Random) -> Frames:
    kept: Frames = []
    for label, length in _runs(frames):
        kept += [kept[-1] if kept and random.random() < 0.2 else label] * length
    return kept


def _muddled(frames: Frames, random: Random) -> Frames:
    mistaken = {"open": "close", "close": "open", "pour": "stir"}
    runs = [(mistaken.get(label, label) if random.random() < 0.4 else label, length) for label, length in _runs(frames)]
    return [label for label, length in runs for _ in range(length)]


FAULTS: dict[str, Callable[[Frames, Random], Frames]] = {
    "late": lambda frames, random: _delayed(frames, random, 5, 22),
    "flickering": _flickering,
    "forgetful": _forgetful,
    "muddled": _muddled,
}


def _video_files(files: Mapping[str, str]) -> Files:
    """Return a synthetic video for one of the demo's label files, and a benchmark file that draws it."""
    require_pyav()
    from harness.outputs.figures.timeline import write_mp4  # matplotlib is slow to import

    labels = files[f"data/synthetic/groundTruth/{_VIDEO}.txt"].split()
    return {
        f"videos/{_VIDEO}.mp4": lambda path: write_mp4(path, _pictures(labels), Fraction(_FPS)),
        BENCHMARK_FILE: files[BENCHMARK_FILE] + _FIGURES,
    }


def _pictures(labels: Sequence[str]) -> Iterator[Picture]:
    """Draw a picture for each label, which says its class and its time, beside a clock's hand."""
    from matplotlib.font_manager import findfont
    from PIL import Image, ImageDraw, ImageFont

    large, small = (ImageFont.truetype(findfont("DejaVu Sans"), size) for size in (88, 56))
    for frame, label in enumerate(labels):
        image, angle = Image.new("RGB", (640, 360), "#37474f"), 2 * math.pi * frame / len(labels)
        draw = ImageDraw.Draw(image)
        draw.text((320, 100), label, font=large, anchor="mm")
        draw.text((300, 255), f"{frame / _FPS:.1f} s", font=small, anchor="lm")
        draw.ellipse((140, 195, 260, 315), outline="white", width=5)
        draw.line((200, 255, 200 + 50 * math.sin(angle), 255 - 50 * math.cos(angle)), width=7)
        yield np.array(image)
