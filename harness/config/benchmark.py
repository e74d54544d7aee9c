"""What is to be scored: datasets, models and a protocol."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from harness import limits
from harness.config.dataset import Dataset
from harness.config.model import Entry
from harness.config.protocol import DEFAULT
from harness.config.source import fill
from harness.config.table_spec import Decimals
from harness.config.tables import Paper
from harness.config.validation import Fault, Text, Texts, Written
from harness.config.yaml_file import Section
from harness.errors import InputError
from harness.scoring.protocol import Protocol
from harness.wording import listed, quoted, suggestion


@dataclass(frozen=True)
class Request:
    """What was asked for on the command line or in a call. Its relative paths start at the working directory."""

    benchmark: str | Section | None = None  # a file or a bundled name, or the keys themselves
    root: str | None = None
    data: str | None = None
    datasets: Sequence[str | Section] = ()
    models: Sequence[tuple[str, str | Section]] = ()
    protocol: str | None = None
    output: str | None = None
    jobs: int | None = None
    splits: Sequence[str] = ()
    only_models: Sequence[str] = ()  # those of the benchmark to keep; by default all
    cite: Sequence[str] = ()


class LeftOut(NamedTuple):
    """What the flags took from a benchmark."""

    datasets: Sequence[str] = ()
    models: Sequence[str] = ()
    splits: Sequence[str] = ()


def _read_edges(edges: tuple[float, ...]) -> tuple[float, ...]:
    if not 0 < len(edges) <= 1000 or not all(0 < edge <= limits.FRAMES for edge in edges):
        raise ValueError
    for before, after in pairwise(edges):
        if after <= before:
            raise Fault(f"must rise, but {after:.10g} follows {before:.10g}. List each edge once, from short to long.")
    return edges


Edges = Annotated[
    tuple[float, ...],
    Written(tuple[float, ...], _read_edges, "a list of 1 to 1,000 lengths above 0, such as [1, 2, 5]"),
]


@dataclass(frozen=True)
class Settings:
    """The keys of a benchmark file, but for its datasets, its models and its paper."""

    note: Text = ""
    warning: Text = ""
    data: Text = "data"
    protocol: Text = DEFAULT
    output: Text | None = None
    cite: Texts = ()
    cite_from: Text | None = None
    metrics: Texts = ()
    length_bins: Edges | None = None
    decimals: Decimals = 2
    jobs: Annotated[int, Meta(ge=1, description="a whole number, 1 or more")] | None = None


@dataclass(frozen=True)
class Benchmark:
    """All that a run needs to know before it opens a file of labels."""

    datasets: Sequence[Dataset]
    entries: Sequence[Entry]
    protocol: Protocol
    settings: Settings = field(default_factory=Settings)
    name: str = "latest"
    file: Path | None = None
    folder: Path = field(default_factory=Path)  # of its file
    root: Path = field(default_factory=Path)
    data: Path = Path("data")
    dataset_files: dict[str, Path] = field(default_factory=dict)  # with those that --dataset leaves out
    places: dict[str, str] = field(default_factory=dict)  # where each key stands
    paper: Paper = field(default_factory=Paper)
    model_names: Sequence[str] = ()  # with those that --dataset or --split leaves out
    may_lack_variants: bool = False  # those flags may hide values of {model} or `vary`
    variants: dict[str, list[str]] = field(default_factory=dict)  # the rows that such an entry's name stands for
    asked_models: Sequence[str] = ()  # the rows that --model names, in its order
    left_out: LeftOut = field(default_factory=LeftOut)
    skipped: dict[str, list[str]] = field(default_factory=dict)  # the rows that each table or figure would lack

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.protocol.scores, *self.settings.metrics]))

    @property
    def counted_metrics(self) -> tuple[str, ...]:
        """The leaderboard's, and those that only a table or a figure names."""
        return tuple(dict.fromkeys([*self.metrics, *self.paper.metrics]))

    @property
    def output(self) -> Path:
        return expanded(self.settings.output or f"results/{self.name}")

    def labels_folder(self, dataset: Dataset) -> Path:
        """Return a dataset's folder. `data` should hold it, but may also be that folder, or another dataset's."""
        if dataset.root:
            return self.root / expanded(dataset.root)
        usual = self.data / _folder_of(dataset)
        if os.path.isdir(usual):
            return usual
        folders = set(map(_folder_of, self.datasets))
        if (given := Path(os.path.abspath(self.data))).name in folders:
            return self.data if given.name == _folder_of(dataset) else given.with_name(_folder_of(dataset))
        top = fill(dataset.ground_truth.path, {"dataset": dataset.name}).partition("/")[0]
        return self.data if len(folders) == 1 and top.strip(".") and os.path.exists(self.data / top) else usual

    def require_models(self) -> None:
        if not self.entries:
            names = listed(dataset.name for dataset in self.datasets)
            remedy = "Give --model NAME=PATH, or a benchmark file that has `models`."
            raise InputError(f"no model is named for {names}. {remedy}")

    def baseline(self, given: str | None) -> str:
        """Return the model to compare with: by default the first."""
        self.require_models()
        models = list(dict.fromkeys(entry.name for entry in self.entries))
        if given is not None and given not in models:
            text = f"{quoted(given)} is not a scored model. It cannot be a cited row, or one that --model leaves out."
            raise InputError(f"--baseline: {text} {suggestion(given, models)}")
        return given or models[0]

    def record(self) -> dict[str, Any]:
        """Return every setting with its default filled in, but for those that cannot change a result."""
        settings = {key: value for key, value in asdict(self.settings).items() if key not in ("output", "jobs")}
        models: dict[str, Any] = {}
        for entry in self.entries:
            models.setdefault(entry.name, {"datasets": {}})["datasets"][entry.dataset] = asdict(entry.model)
        datasets = [asdict(dataset) | {"background": dataset.background or ()} for dataset in self.datasets]
        paper = self.paper.record()
        return settings | {"protocol": asdict(self.protocol), "datasets": datasets, "models": models} | paper


def _folder_of(dataset: Dataset) -> str:
    return dataset.folder or dataset.name


def expanded(path: str) -> Path:
    return Path(os.path.expanduser(path))
