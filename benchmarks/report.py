"""`report` and `compare` with many models or many videos, against release 0.2.0, on synthetic predictions."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Finding, Job, call, fastest
from benchmarks.release import RELEASE, command_job, unpacked_release
from benchmarks.scale import BY_CLASS, MEGABYTES, Synthetic
from benchmarks.synthetic import Labels

MANY_MODELS, FEW_MODELS = 200, 20


def findings(data: Path, scratch: Path) -> Iterator[Finding]:
    release = unpacked_release(scratch / "release")

    def against_release(case: str, command: str, benchmark: Path, rounds: int) -> Finding:
        ours, theirs = fastest(command_job(command, benchmark), command_job(command, benchmark, release), rounds=rounds)
        return Finding(f"`{command}`, {case}", ours, RELEASE, theirs, 2, MEGABYTES)

    many, few = _on_gtea(data, scratch / "gtea")
    yield against_release(f"{MANY_MODELS} models on GTEA", "report", many, rounds=3)
    if chromium := shutil.which("chromium"):
        command_job("report", few)()
        larger, smaller = fastest(_opening(chromium, many), _opening(chromium, few))
        yield Finding("starting Chromium on that page", larger, f"{FEW_MODELS} models", smaller, 1 / 2)

    usual = Synthetic(scratch / "usual", videos=1_700, classes=48)
    larger, smaller = usual.job("report", MANY_MODELS)(), usual.job("report", FEW_MODELS)()
    yield Finding(f"`report`, {MANY_MODELS} models, 1,700 videos", larger, f"{FEW_MODELS} models", smaller, 1 / 12)

    large = Synthetic(scratch / "many-videos", videos=17_000, classes=2_500).benchmark(10, BY_CLASS)
    for command in ("compare", "report"):
        yield against_release("10 models, 17,000 videos, 2,500 classes, by class", command, large, rounds=1)


def _on_gtea(data: Path, folder: Path) -> list[Path]:
    """A benchmark file of many models, and one of few."""
    labels = Labels.read(data / "gtea")
    paths = [f"{labels.write_model(folder / str(seed), seed)}/split_{{split}}" for seed in range(MANY_MODELS)]
    files = {count: folder / f"{count}-models.yaml" for count in (MANY_MODELS, FEW_MODELS)}
    for count, file in files.items():
        models = {f"m{index}": path for index, path in enumerate(paths[:count])}
        file.write_text(json.dumps({"datasets": ["gtea"], "data": str(data), "models": models}))
    return list(files.values())


def _opening(chromium: str, benchmark: Path) -> Job:
    """Until the page's scripts have run, and it is drawn."""
    output = benchmark.with_suffix("")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={output}/profile"]
    command = [chromium, *flags, f"--screenshot={output}/page.png", (output / "report.html").as_uri()]
    return call(lambda: subprocess.run(command, capture_output=True, check=True))
