"""The command `demo`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from harness.cli.commands import run
from harness.cli.demo_data import BENCHMARK_FILE, demo_files
from harness.cli.invocation import Invocation
from harness.inputs.video import Picture, require_pyav
from harness.outputs.folder import Files
from harness.wording import command_line

_VIDEO, _FPS = "cook1_dish1", 15
_FIGURES = f"""\
figures:
  stills: {{kind: timeline, video: {_VIDEO}, video_file: "videos/{{video}}.mp4"}}
  film: {{kind: timeline, video: {_VIDEO}, video_file: "videos/{{video}}.mp4", format: mp4}}
"""


def demo(call: Invocation) -> str:
    folder = Path(call.request.output or "results/demo").expanduser()
    file = folder / BENCHMARK_FILE
    files = demo_files()
    with call.opened(folder) as output:
        output.put("demo", {**files, **_video_files(files)} if call.options.video else files)
    request = replace(call.request, benchmark=str(file), root=str(folder), output=str(folder))
    command = command_line(["tas-harness", "run", str(file), "--root", str(folder)])
    return f"{run(replace(call, request=request))}\n\nCopy {file} to begin your own. It runs with:\n  {command}"


def _video_files(files: Mapping[str, str]) -> Files:
    """Return a synthetic video for one of the demo's label files, and a benchmark file that draws it."""
    require_pyav()
    from harness.outputs.figures.film import write_mp4  # matplotlib is slow to import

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
