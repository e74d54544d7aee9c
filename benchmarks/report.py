"""`report` and `compare` with many models or many videos, against release 0.2.0, on synthetic predictions."""

import io
import json
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Finding, Job, call, fastest, process
from benchmarks.scale import BY_CLASS, MEGABYTES, Synthetic
from benchmarks.synthetic import Labels

RELEASE, RELEASE_COMMIT = "0.2.0", "e5de9a7ac2d109196f4e7ea3dc124d30fabc66a9"
MANY_MODELS, FEW_MODELS = 200, 20


def findings(data: Path, scratch: Path) -> Iterator[Finding]:
    release = _unpacked_release(scratch / "release")

    def against_release(case: str, command: str, benchmark: Path, rounds: int) -> Finding:
        ours, theirs = fastest(_job(command, benchmark), _job(command, benchmark, release), rounds=rounds)
        return Finding(f"`{command}`, {case}", ours, RELEASE, theirs, 2, MEGABYTES)

    many, few = _on_gtea(data, scratch / "gtea")
    yield against_release(f"{MANY_MODELS} models on GTEA", "report", many, rounds=3)
    if chromium := shutil.which("chromium"):
        _job("report", few)()
        larger, smaller = fastest(_opening(chromium, many), _opening(chromium, few))
        yield Finding("starting Chromium on that page", larger, f"{FEW_MODELS} models", smaller, 1 / 2)

    usual = Synthetic(scratch / "usual", videos=1_700, classes=48)
    larger, smaller = usual.job("report", MANY_MODELS)(), usual.job("report", FEW_MODELS)()
    yield Finding(f"`report`, {MANY_MODELS} models, 1,700 videos", larger, f"{FEW_MODELS} models", smaller, 1 / 12)

    large = Synthetic(scratch / "many-videos", videos=17_000, classes=2_500).benchmark(10, BY_CLASS)
    for command in ("compare", "report"):
        yield against_release("10 models, 17,000 videos, 2,500 classes, by class", command, large, rounds=1)


def _unpacked_release(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", RELEASE_COMMIT], cwd=Path(__file__).parent.parent, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This takes {RELEASE} from the project's history. Run it in a full git clone.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return folder


def _on_gtea(data: Path, folder: Path) -> list[Path]:
    """A benchmark file of many models, and one of few."""
    labels = Labels.read(data / "gtea")
    paths = [f"{labels.write_model(folder / str(seed), seed)}/split_{{split}}" for seed in range(MANY_MODELS)]
    files = {count: folder / f"{count}-models.yaml" for count in (MANY_MODELS, FEW_MODELS)}
    for count, file in files.items():
        models = {f"m{index}": path for index, path in enumerate(paths[:count])}
        file.write_text(json.dumps({"datasets": ["gtea"], "data": str(data), "models": models}))
    return list(files.values())


def _job(command: str, benchmark: Path, release: Path | None = None) -> Job:
    if release is None:
        return process(["-m", "harness", command, benchmark, "--output", benchmark.with_suffix("")], cores=2)
    start = f"import runpy, sys; sys.path.insert(0, {str(release)!r}); runpy.run_module('harness', run_name='__main__')"
    return process(["-c", start, command, benchmark, "--output", release / "out"], cores=2)


def _opening(chromium: str, benchmark: Path) -> Job:
    """Until the page's scripts have run, and it is drawn."""
    output = benchmark.with_suffix("")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={output}/profile"]
    command = [chromium, *flags, f"--screenshot={output}/page.png", (output / "report.html").as_uri()]
    return call(lambda: subprocess.run(command, capture_output=True, check=True))
