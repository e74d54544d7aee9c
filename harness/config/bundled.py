"""Finding the files that ship in `configs/`."""

import os
from pathlib import Path

from harness.errors import Log
from harness.wording import quoted, suggestion

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds `configs` inside the package; a checkout holds it beside.
FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
FETCHABLE = ("gtea", "50salads", "breakfast")  # the folders of the data.zip that comes with MS-TCN


def names(kind: str) -> list[str]:
    """Return the bundled names of a kind: benchmark, dataset or protocol."""
    return sorted(file.stem for file in (FOLDER / f"{kind}s").glob("*.yaml"))


def path(kind: str, name: str) -> Path:
    return FOLDER / f"{kind}s" / f"{name}.yaml"


def find(kind: str, reference: str, folder: Path, place: str, log: Log) -> Path | None:
    """Return the file that a bundled name, or a path that starts at `folder`, stands for."""
    if reference in names(kind):
        return path(kind, reference)
    file = folder / os.path.expanduser(reference)
    if os.path.isfile(file):
        return file
    remedy = suggestion(Path(reference).stem, names(kind))
    if os.path.isfile(f"{file}.yaml"):
        remedy = f"Did you mean `{reference}.yaml`?"
    elif kind == "dataset":
        remedy += " A dataset of your own needs a dataset file, which `tas-harness init` writes."
    log.error(place, f"{quoted(reference, 200)} is not a bundled {kind}, and there is no file {file}. {remedy}")
    return None
