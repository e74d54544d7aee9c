"""Warnings where scores that will be compared rest on different amounts of training."""

from collections import Counter
from collections.abc import Mapping, Sequence

from harness.errors import Log
from harness.results.tree import DatasetResult, ModelResult
from harness.wording import listed


def warn_of_uneven_rows(datasets: Sequence[DatasetResult], log: Log) -> None:
    seeds: dict[str, dict[str, int]] = {}
    sweeps: dict[str, list[ModelResult]] = {}
    for dataset in datasets:
        for model in dataset.models:
            seeds.setdefault(model.name, {})[dataset.name] = len(model.seeds)
            if model.varied_from:
                sweeps.setdefault(f'model "{model.varied_from}" on {dataset.name}', []).append(model)
    for name, counts in seeds.items():
        if len(set(counts.values())) > 1:
            uneven = listed(f"{count} on {where}" for where, count in counts.items())
            log.warn(f'model "{name}"', f"its number of seeds differs by dataset: {uneven}.")
    for place, rows in sweeps.items():
        if uneven := _differences({row.name: len(row.seeds) for row in rows}):
            log.warn(place, f"its rows have different numbers of seeds: {uneven}. Run the missing ones.")
        _warn_of_ends(rows, place, log)


def _warn_of_ends(rows: Sequence[ModelResult], place: str, log: Log) -> None:
    """A row whose `select` is a number is scored where the user asked, wherever it ends."""
    epochs = {row.name: own for row in rows if not row.select.isdecimal() and (own := _whole_epochs(row))}
    if uneven := _differences({name: max(own) for name, own in epochs.items()}):
        shared = set.intersection(*epochs.values())
        instead = f", or set `select: {max(shared)}`, the last that every row has" if shared else ""
        log.warn(place, f"its rows end at different epochs: {uneven}. Finish them{instead}.")


def _whole_epochs(model: ModelResult) -> set[int]:
    """Those that every split and seed has."""
    counts = Counter(each.epoch for seed in model.seeds for each in seed.epochs)
    return {epoch for epoch, count in counts.items() if count == len(model.splits)}


def _differences(numbers: Mapping[str, int]) -> str:
    """As in "20 for a; 50 for b, c". Empty where all are the same."""
    distinct = sorted(set(numbers.values()))
    parts = [f"{number} for {listed(name for name in numbers if numbers[name] == number)}" for number in distinct]
    return "; ".join(parts) if len(parts) > 1 else ""
