"""Stills and a film of a synthetic video, against PyAV's plain decoding and encoding."""

import json
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from benchmarks.measure import Finding, Job, call, command_job, fastest, process
from harness.inputs.video import Video
from harness.outputs.figures.timeline import ENCODER_OPTIONS, write_mp4

RATE, WIDTH, HEIGHT = 30, 640, 480  # as in 50Salads
CLIP_SECONDS, FILM_SECONDS = 10, 40

_PLAIN_FILM = f"""
import av, sys
source, target, film = sys.argv[1:]
with av.open(film) as ours:
    width, height = ours.streams.video[0].width, ours.streams.video[0].height
with av.open(source) as given, av.open(target, "w") as written:
    stream = written.add_stream("libx264", rate={RATE}, options={ENCODER_OPTIONS}, width=width, height=height)
    stream.thread_type = "AUTO"
    for frame in given.decode(video=0):
        frame.pict_type = 0
        written.mux(stream.encode(frame))
    written.mux(stream.encode())
"""


def findings(scratch: Path) -> Iterator[Finding]:
    scratch.mkdir()
    clip = _clip(scratch / "clip.mp4")
    long = _repeated(clip, 600, scratch / "long.mp4")

    def stills() -> object:
        labels = 600 * RATE
        return list(Video(long, labels, RATE, None).pictures(range(labels // 12, labels, labels // 6), (260, 195)))

    def decode() -> object:
        with av.open(str(long)) as container:
            return sum(1 for _ in container.decode(video=0))

    ours, plain = fastest(call(stills), call(decode), rounds=1)
    yield Finding("reading six stills of a ten-minute video", ours, "decoding it", plain, 5)

    short, longer = (_film_job(clip, seconds, scratch / str(seconds)) for seconds in (CLIP_SECONDS, FILM_SECONDS))
    folder = scratch / str(FILM_SECONDS)
    files = [folder / "v.mp4", folder / "plain.mp4", folder / "film/figures/film.mp4"]
    ours, plain = fastest(longer, process(["-c", _PLAIN_FILM, *files], cores=2), rounds=2)
    megabytes = round(1.1 * short().megabytes)  # memory must not grow with the length
    yield Finding(
        f"`run` with a film of {FILM_SECONDS} s", ours, "PyAV's decoding and encoding", plain, 1 / 2, megabytes
    )


def _clip(path: Path) -> Path:
    """Write a camera's slow pan over coloured tiles."""
    tiles = np.random.default_rng(0).integers(0, 256, (HEIGHT // 16, WIDTH // 16, 3), np.uint8)
    scene = tiles.repeat(16, axis=0).repeat(16, axis=1)
    write_mp4(path, (np.roll(scene, frame, axis=1) for frame in range(CLIP_SECONDS * RATE)), Fraction(RATE))
    return path


def _repeated(clip: Path, seconds: int, path: Path) -> Path:
    """Copy the clip end to end, which takes no encoding."""
    with av.open(str(clip)) as given, av.open(str(path), "w") as written:
        source = given.streams.video[0]
        stream = written.add_stream_from_template(source)
        for number in range(seconds // CLIP_SECONDS):
            given.seek(0)
            for packet in given.demux(source):
                if packet.pts is not None and packet.dts is not None:
                    shift = number * (source.duration or 0)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    written.mux(packet)
    return path


def _film_job(clip: Path, seconds: int, folder: Path) -> Job:
    """Write a video, its labels, three models and a benchmark with a film of them."""
    truth = np.repeat([f"step_{number % 7}" for number in range(seconds // 2)], 2 * RATE)
    for shift, name in enumerate(["truth", "first", "second", "third"]):
        (folder / name).mkdir(parents=True)
        (folder / name / "v.txt").write_text("\n".join(np.roll(truth, 5 * shift)))
    video = _repeated(clip, seconds, folder / "v.mp4")
    dataset = {"name": "synthetic", "root": str(folder), "ground_truth": "truth", "fps": RATE}
    benchmark = {
        "datasets": ["dataset.yaml"],
        "models": {name: str(folder / name) for name in ("first", "second", "third")},
        "figures": {"film": {"kind": "timeline", "video": "v", "video_file": str(video), "format": "mp4"}},
    }
    (folder / "dataset.yaml").write_text(json.dumps(dataset))
    (folder / "film.yaml").write_text(json.dumps(benchmark))
    return command_job("run", folder / "film.yaml")
