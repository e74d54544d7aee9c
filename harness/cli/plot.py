"""The command `plot`."""

from harness.api.figures import plot_spec, timeline_files
from harness.cli.invocation import Invocation


def plot(call: Invocation) -> str:
    flags = vars(call.options)
    keys = {key: flags[key] for key in ("format", "width", "title", "scores", "legend", "video_file")}
    spec = plot_spec(video=list(dict.fromkeys(flags["videos"])), frames=_count_or_times(flags["frames"]), **keys)
    results = call.run(keep_overlays=True)
    files = timeline_files(results, spec, call.log, call.progress)
    call.save(files, results)
    return "\n".join(str(call.benchmark.output / name) for name in files)


def _count_or_times(frames: str | None) -> str | list[str] | None:
    """Read `6` as a count, and `2,10.5`, `[2, 10.5]` or `6.0` as times."""
    if frames is None or frames.strip().isdecimal():
        return frames
    return frames.strip("[] ").replace(",", " ").split()
