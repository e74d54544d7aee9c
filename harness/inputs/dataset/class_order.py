"""The order of a dataset's classes, which breaks a matching's ties and says which phases are neighbours."""

from collections.abc import Callable, Sequence

from harness.config.dataset import Dataset
from harness.inputs.cells import parse_whole_number
from harness.inputs.labels import Labels
from harness.scoring.protocol import Boundaries


def ids_of(labels: Labels, merged: Sequence[int], coarse: Sequence[int]) -> tuple[int, ...]:
    """An id for each class. `coarse` holds the classes that `merge` makes, in its order."""
    if coarse and set(merged) <= set(coarse):
        return tuple(coarse.index(target) for target in merged)
    if labels.ids:
        given = {name: number for number, name in labels.ids.names.items()}
    else:
        given = {name: number for name in labels.classes if (number := parse_whole_number(name)) is not None}
    others = sorted(name for name in labels.classes if name not in given)
    given |= {name: number for number, name in enumerate(others, max(given.values(), default=-1) + 1)}
    lowest: dict[int, int] = {}  # a merged class stands where its first member did
    for name, target in zip(labels.classes, merged, strict=True):
        lowest[target] = min(lowest.get(target, given[name]), given[name])
    return tuple(lowest[target] for target in merged)


def boundaries_of(
    dataset: Dataset,
    labels: Labels,
    merged: Sequence[int],
    ids: Sequence[int],
    numbers: Callable[[Sequence[str]], list[int]],
) -> Boundaries | None:
    """A phase forgives the one before it and the one after it, unless `boundaries` says otherwise."""
    listed = set(labels.ids.names.values()) if labels.ids else set()
    phases = sorted({merged[at] for at, name in enumerate(labels.classes) if name in listed}, key=ids.__getitem__)
    late = {phase: tuple(phases[max(at - 1, 0) : at]) for at, phase in enumerate(phases)}
    early = {phase: tuple(phases[at + 1 : at + 2]) for at, phase in enumerate(phases)}
    for name, own in dataset.boundaries.items():
        for phase in numbers([name]):
            for forgiven, names in ((late, own.late), (early, own.early)):
                if names is not None:
                    forgiven[merged[phase]] = tuple(merged[other] for other in numbers(names))
    if not listed and not set(merged) <= late.keys() & early.keys():
        return None
    return Boundaries(*(tuple(own.get(label, ()) for label in range(len(merged))) for own in (late, early)))
