"""`report` with many models, on synthetic predictions."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Finding, Job, call, command_job, fastest
from benchmarks.scale import MEGABYTES, Synthetic
from benchmarks.synthetic import Labels

MANY_MODELS, FEW_MODELS = 200, 20


def findings(data: Path, scratch: Path) -> Iterator[Finding]:
    many, few = _on_gtea(data, scratch / "gtea")
    larger, smaller = fastest(command_job("report", many), command_job("report", few))
    yield Finding(f"`report`, {MANY_MODELS} models on GTEA", larger, f"{FEW_MODELS} models", smaller, 1 / 10, MEGABYTES)
    if chromium := shutil.which("chromium"):
        larger, smaller = fastest(_opening(chromium, many), _opening(chromium, few))
        yield Finding("starting Chromium on that page", larger, f"{FEW_MODELS} models", smaller, 1 / 2)

    usual = Synthetic(scratch / "usual", videos=1_700, classes=48)
    larger, smaller = usual.job("report", MANY_MODELS)(), usual.job("report", FEW_MODELS)()
    yield Finding(f"`report`, {MANY_MODELS} models, 1,700 videos", larger, f"{FEW_MODELS} models", smaller, 1 / 12)


def _on_gtea(data: Path, folder: Path) -> list[Path]:
    """Write a benchmark file of many models, and one of few."""
    labels = Labels.read(data / "gtea")
    paths = [f"{labels.write_model(folder / str(seed), seed)}/split_{{split}}" for seed in range(MANY_MODELS)]
    files = {count: folder / f"{count}-models.yaml" for count in (MANY_MODELS, FEW_MODELS)}
    for count, file in files.items():
        models = {f"m{index}": path for index, path in enumerate(paths[:count])}
        file.write_text(json.dumps({"datasets": ["gtea"], "data": str(data), "models": models}))
    return list(files.values())


def _opening(chromium: str, benchmark: Path) -> Job:
    """Open the page, and wait until its scripts have run and it is drawn."""
    output = benchmark.with_suffix("")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={output}/profile"]
    command = [chromium, *flags, f"--screenshot={output}/page.png", (output / "report.html").as_uri()]
    return call(lambda: subprocess.run(command, capture_output=True, check=True))
