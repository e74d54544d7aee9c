"""The record of what we wrote in an output folder. It tells our own files from a user's work."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

RECORD = ".tas-harness.json"
NO_DIGEST = ""  # of a file from before 0.3.0, when none was kept

_EARLIER_RUN_FILE = re.compile(
    r"leaderboard\.(csv|md|tex)|(splits|videos|epochs|comparison)\.csv|tables/\w[\w .-]*\.(tex|md|csv)"
)
_EARLIER_FILES = {
    "compare": ["comparison.csv"],
    "audit": ["audit.csv"],
    "diagnose": ["diagnosis.csv", "classes.csv"],
    "report": ["report.html"],
}


class Written(msgspec.Struct):
    """Files that one command wrote together."""

    command: str
    files: dict[str, str]  # each one's digest, by its path in the folder
    fingerprint: dict[str, str] = {}  # of the scores that they were made from
    parts: list[str] = []  # the datasets, models and splits that were scored


class _Record(msgspec.Struct):
    format: int
    written: list[Written]


def read_record(folder: Path) -> list[Written]:
    """Without a readable record no file counts as ours, which loses nothing."""
    try:
        record = msgspec.json.decode((folder / RECORD).read_bytes(), type=_Record).written
    except (FileNotFoundError, msgspec.DecodeError):
        return _from_earlier_release(folder)
    return [each for each in record if all(map(_is_inside, each.files))]


def record_text(record: Iterable[Written]) -> bytes:
    kept = sorted((each for each in record if each.files), key=lambda each: min(each.files))
    return msgspec.json.format(msgspec.json.encode(_Record(1, kept))) + b"\n"


def digest_of(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def named_parts(datasets: Iterable[str], models: Iterable[str], splits: Iterable[str]) -> list[str]:
    names = {"dataset": datasets, "model": models, "split": splits}
    return [f"{kind} {name}" for kind, own in names.items() for name in dict.fromkeys(own)]


def parts_of(configuration: Mapping[str, Any]) -> list[str]:
    """What a run scored, from its configuration as run.json has it."""
    models = configuration["models"]
    splits = [split for model in models.values() for own in model["datasets"].values() for split in own["splits"]]
    return named_parts((dataset["name"] for dataset in configuration["datasets"]), models, splits)


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # it knows both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def _from_earlier_release(folder: Path) -> list[Written]:
    """Their run.json lists the files of `run`. Those of other commands are known only by their names."""
    try:
        run = json.loads((folder / "run.json").read_bytes())
        names = [*filter(_EARLIER_RUN_FILE.fullmatch, run["files"]), "run.json"]
        parts = parts_of(run["configuration"])
        fingerprint = {"protocol": str(run["configuration"]["protocol"]["name"])}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
    others = [
        Written(command, {name: NO_DIGEST for name in own if name not in names}, fingerprint)
        for command, own in _EARLIER_FILES.items()
    ]
    return [Written("run", dict.fromkeys(names, NO_DIGEST), fingerprint, parts), *others]
