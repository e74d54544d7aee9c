"""What a benchmark's figures ask of its rows and videos, checked before any scoring."""

from collections.abc import Mapping, Sequence

from harness.config.benchmark import Benchmark
from harness.config.figures import EPOCH, KINDS, MULTIPLIERS, FigureSpec, number_in
from harness.config.model import Entry
from harness.errors import Log
from harness.results.tree import Citation
from harness.runner.packs import is_pack
from harness.wording import quoted, suggestion

Places = Mapping[str, str]  # by key
Splits = Mapping[str, Sequence[str]]  # the videos of each


def check_figures(benchmark: Benchmark, cited: Sequence[Citation], splits: Mapping[str, Splits], log: Log) -> None:
    """Raise at once, so that a slip in a figure costs no run. `splits` has those of each dataset that could be read."""
    faults, in_run = Log(), [dataset.name for dataset in benchmark.datasets]
    for name, spec in benchmark.paper.figures.items():
        places = {key: place for (figure, key), place in benchmark.paper.figure_places.items() if figure == name}
        datasets = [dataset for dataset in in_run if dataset in spec.datasets or not spec.datasets]
        rows = set(spec.row_names)
        entries = [row for row in benchmark.entries if row.dataset in datasets and (row.name in rows or not rows)]
        published = [
            row
            for row in cited
            if row.dataset in datasets and row.method not in benchmark.model_names and (row.method in rows or not rows)
        ]
        if rows and (KINDS[spec.kind].needs_labels or spec.x == EPOCH):
            for method in dict.fromkeys(row.method for row in published):
                text = f"{quoted(method)} is a published row, which has only its final scores. This figure needs more."
                faults.error(places["rows"], f"{text} Remove it from `rows`.")
        if spec.x == EPOCH:
            _check_epochs(spec, entries, places["x"], faults)
        elif spec.x_tag:
            tags = [(entry.name, benchmark.paper.tags_of(entry.name, entry.model.tags)) for entry in entries]
            tags += [(row.method, dict(row.tags)) for row in published]
            _check_numbers(spec, [(row, values.get(spec.x)) for row, values in tags], places, faults)
        # A video may be of a dataset that the flags leave out, or that could not be read.
        if all(dataset in splits for dataset in spec.datasets or [*datasets, *benchmark.left_out.datasets]):
            _check_videos(spec, [splits[dataset] for dataset in datasets], entries, places, faults)
    log.absorb(faults)
    if faults.failed:
        log.raise_problems()


def _check_epochs(spec: FigureSpec, entries: Sequence[Entry], place: str, log: Log) -> None:
    """Refuse a row without epochs. Without `rows`, the figure shows the models that have them, so one is enough."""
    lacking = [entry.name for entry in entries if "{epoch}" not in entry.model.path]
    if spec.row_names or len(lacking) == len(entries):
        for name in dict.fromkeys(lacking):
            remedy = "Add {epoch} to its path" + (", or remove it from `rows`." if spec.row_names else ".")
            log.error(place, f"`x` is `epoch`, but {quoted(name)} has no epochs. {remedy}", "epochs")


def _check_numbers(spec: FigureSpec, tags: Sequence[tuple[str, str | None]], places: Places, log: Log) -> None:
    """Refuse a value of `x` that cannot be drawn. `tags` holds each row's name and its value."""
    numbers = {}
    for row, tag in dict.fromkeys(tags):
        if tag is None:
            if spec.row_names:
                remedy = f"Add `{row}: {{{spec.x}: ...}}` under the benchmark's `tags`, or remove it from `rows`."
                log.error(places["x"], f"{quoted(row)} has no tag {spec.x}. {remedy}", "no tag")
        elif (found := number_in(tag)) is None:
            text = f"{quoted(row)} has {spec.x} {quoted(tag)}, which is not a number."
            log.error(places["x"], f"{text} Write it as 12, 1e-3, 0.8M or 10%, or name other `rows`.", "no number")
        elif spec.log and found[0] <= 0:
            text = f"{quoted(row)} has {spec.x} {tag}, which has no place on a log axis."
            log.error(places["log"], f"{text} Remove `log`, or name the other rows in `rows`.", "log")
        else:
            numbers[f"{quoted(row)} has {spec.x} {tag}"] = found
    if other_units := _in_other_units(numbers):
        log.error(places["x"], f"{other_units}, so they may be in different units. Write both in the same way.")


def _in_other_units(numbers: Mapping[str, tuple[float, str]]) -> str:
    """Find a number that may lack its unit: 1.2 beside 0.8M, or 0.5 beside 10%. But 500 beside 1k is plain."""
    bare = [(abs(value), text) for text, (value, sign) in numbers.items() if value and not sign]
    signed = [(abs(value), sign, text) for text, (value, sign) in numbers.items() if sign]
    if not (bare and signed):
        return ""
    (value, text), (least, sign, other) = min(bare), min(signed)
    return f"{text}, and {other}" if sign not in MULTIPLIERS or 1000 * value < least else ""


def _check_videos(
    spec: FigureSpec, datasets: Sequence[Splits], entries: Sequence[Entry], places: Places, log: Log
) -> None:
    splits = [split for dataset in datasets for split in dataset.items()]
    if spec.split and spec.split not in (names := dict(splits)):
        log.error(places["split"], f"its datasets have no split {quoted(spec.split)}. {suggestion(spec.split, names)}")
        return
    known = dict.fromkeys(video for name, videos in splits if spec.split in ("", name) for video in videos)
    has_views = any(entry.model.has_views or is_pack(entry) for entry in entries)
    for video in spec.video:
        if video not in known and not (has_views and video.rpartition("/")[0] in known):
            where = f"split {spec.split} has" if spec.split else "its datasets have"
            log.error(places["video"], f"{where} no video {quoted(video)}. {suggestion(video, known, most=3)}")
