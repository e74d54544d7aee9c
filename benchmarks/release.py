"""The last release, taken from the project's history, as the measure of what has become faster or slower."""

import io
import subprocess
import tarfile
from functools import cache
from pathlib import Path

from benchmarks.measure import Job, process

RELEASE, RELEASE_COMMIT = "0.2.0", "e5de9a7ac2d109196f4e7ea3dc124d30fabc66a9"


@cache
def unpacked_release(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", RELEASE_COMMIT], cwd=Path(__file__).parent.parent, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This takes {RELEASE} from the project's history. Run it in a full git clone.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return folder


def command_job(command: str, benchmark: Path, release: Path | None = None, cores: int = 2) -> Job:
    """Of this checkout, or of the release that is unpacked in that folder."""
    if release is None:
        return process(["-m", "harness", command, benchmark, "--output", benchmark.with_suffix("")], cores)
    start = f"import runpy, sys; sys.path.insert(0, {str(release)!r}); runpy.run_module('harness', run_name='__main__')"
    return process(["-c", start, command, benchmark, "--output", release / "out"], cores)
