"""A dataset's `background`, `padding`, `ignore`, `merge` and `groups`, from names to class numbers."""

from collections.abc import Sequence
from functools import partial

from harness.config.dataset import Dataset
from harness.errors import Log
from harness.inputs.cells import parse_whole_number
from harness.inputs.dataset.class_order import boundaries_of, ids_of
from harness.inputs.dataset.groups import named_in_part, number_groups
from harness.inputs.labels import Labels
from harness.scoring.protocol import ClassRoles
from harness.wording import quoted, suggestion


def roles_of(dataset: Dataset, labels: Labels, place: str, log: Log) -> ClassRoles:
    """Coarse classes that are new are added to `labels`."""

    def numbers(key: str, names: Sequence[str], log: Log = log) -> list[int]:
        found = []
        for name in map(labels.spelt, names):
            as_id = parse_whole_number(name)
            is_id = as_id is not None and (as_id in labels.ids.names if labels.ids else str(as_id) in labels.classes)
            if name in labels.classes or is_id:
                found.append(labels.named(name))
            elif name not in dataset.optional_classes:
                source = labels.ids.file if labels.ids else "the truth"
                log.error(
                    place, f"`{key}` names {quoted(name)}, which {source} lacks. {suggestion(name, labels.classes)}"
                )
        return found

    fine_classes = len(labels.classes)
    merges = {coarse: numbers("merge", fine) for coarse, fine in dataset.merge.items()}
    becomes: dict[int, int] = {}
    for coarse, members in merges.items():
        target = labels.of_name(coarse, may_add=True)
        for member in (*members, target):
            if becomes.setdefault(member, target) != target:
                log.error(place, f"`merge` has {quoted(labels.classes[member])} in two groups. Keep it in one.")
    merged = tuple(becomes.get(label, label) for label in range(len(labels.classes)))

    def role(key: str, names: tuple[str, ...]) -> tuple[int, ...]:
        named = set(numbers(key, names))
        members = (label for label, target in becomes.items() if label != target)
        for part, whole in named_in_part(named, members, merged, labels.classes):
            log.error(
                place, f"`{key}` names {part}, which `merge` makes part of {whole}. Name {whole}, or keep it apart."
            )
        return tuple(sorted({merged[label] for label in named}))

    ignored = set(numbers("ignore", dataset.ignore))
    ids = ids_of(labels, merged, [labels.of_name(coarse) for coarse in merges])
    groups, unfit = number_groups(dataset, partial(numbers, "groups"), labels.classes, merged, fine_classes, log)
    return ClassRoles(
        dataset=dataset.name,
        classes=len(labels.classes),
        background=role("background", dataset.background or ()),
        padding=role("padding", dataset.padding),
        ignore=tuple(label for label, target in enumerate(merged) if label in ignored or target in ignored),
        merged=merged if becomes else (),
        score_every=dataset.score_every,
        ids=ids,
        fps=dataset.fps,
        boundaries=boundaries_of(dataset, labels, merged, ids, partial(numbers, "boundaries")),
        groups=groups,
        unfit_groups=unfit,
    )
