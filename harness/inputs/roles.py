"""What a dataset says of its classes, from names to numbers: `background`, `merge`, `groups` and the like.

The checks here hold for labels in files and in memory alike.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from harness.config import bundled
from harness.config.dataset import Dataset, bundled_dataset
from harness.config.protocol import named_groups
from harness.errors import BadFile, Log
from harness.inputs.cells import parse_number, parse_whole_number
from harness.inputs.labels import Labels
from harness.scoring.protocol import RELAXED_SECONDS, Boundaries, ClassRoles, Protocol
from harness.scoring.segments import Batch, Ints
from harness.wording import in_prose, listed, quoted, suggestion

FAR_OFF = 4  # times the expected length
_WIDE_WINDOW = 50  # scored frames; a narrower one cannot come of taking a label a second for video frames
_MOST_FORGIVEN = 0.3  # of the frames; on Cholec80 the windows cover a twentieth


def roles_of(dataset: Dataset, labels: Labels, place: str, log: Log) -> ClassRoles:
    """Number the classes that the dataset's keys name. Coarse classes that are new are added to `labels`."""
    keys = _ClassKeys(dataset, labels, place, log)
    ignored = set(keys.find("ignore", dataset.ignore, log))
    ids = keys.ids()
    groups, unfit_groups = keys.groups()
    return ClassRoles(
        dataset=dataset.name,
        classes=len(labels.classes),
        background=keys.after_merge("background", dataset.background or (), log),
        padding=keys.after_merge("padding", dataset.padding, log),
        ignore=tuple(label for label, target in enumerate(keys.merged) if label in ignored or target in ignored),
        merged=keys.merged if dataset.merge else (),
        score_every=dataset.score_every,
        ids=ids,
        fps=dataset.fps,
        boundaries=keys.boundaries(ids),
        groups=groups,
        unfit_groups=unfit_groups,
    )


class _ClassKeys:
    """Reads the keys that name classes. `merged` holds the class that each one becomes."""

    def __init__(self, dataset: Dataset, labels: Labels, place: str, log: Log) -> None:
        self.dataset, self.labels, self.place, self.log = dataset, labels, place, log
        self.fine_classes = len(labels.classes)
        members = [self.find("merge", names, log) for names in dataset.merge.values()]
        self.coarse = [labels.class_of_name(name, may_add=True) for name in dataset.merge]
        becomes: dict[int, int] = {}
        for target, fine in zip(self.coarse, members, strict=True):
            for member in (*fine, target):
                if becomes.setdefault(member, target) != target:
                    log.error(place, f"`merge` has {quoted(labels.classes[member])} in two groups. Keep it in one.")
        self.merged = tuple(becomes.get(label, label) for label in range(len(labels.classes)))

    def find(self, key: str, names: Sequence[str], log: Log) -> list[int]:
        """Return the classes that a key names, by name or by id."""
        labels, found = self.labels, []
        for name in map(labels.canonical_spelling, names):
            as_id = parse_whole_number(name)
            is_id = as_id is not None and (as_id in labels.ids.names if labels.ids else str(as_id) in labels.classes)
            if name in labels.classes or is_id:
                found.append(labels.class_named_by_key(name))
            elif name not in self.dataset.optional_classes:
                source = labels.ids.file if labels.ids else "the truth"
                remedy = suggestion(name, labels.classes)
                log.error(self.place, f"`{key}` names {quoted(name)}, which {source} lacks. {remedy}")
        return found

    def after_merge(self, key: str, names: Sequence[str], log: Log) -> tuple[int, ...]:
        """Return the classes that a key names, as `merge` leaves them. It must not name a part of a merged class."""
        named, merged, classes = set(self.find(key, names, log)), self.merged, self.labels.classes
        named_in_part = {merged[label] for label in range(self.fine_classes) if label not in named} - named
        for label in sorted(named):
            if merged[label] in named_in_part:
                part, whole = quoted(classes[label]), quoted(classes[merged[label]])
                text = f"`{key}` names {part}, which `merge` makes part of {whole}."
                log.error(self.place, f"{text} Name {whole}, or keep it apart.")
        return tuple(sorted({merged[label] for label in named}))

    def groups(self) -> tuple[dict[str, tuple[int, ...]], dict[str, str]]:
        """Return the groups; and for each bundled group that does not fit these classes, the reason."""
        groups, unfit = {}, {}
        for group, names in self.dataset.groups.items():
            faults = Log(self.log.scope)
            classes = self.after_merge(f"groups: {group}", names, faults)
            if not faults.failed:
                groups[group] = classes
            elif _is_bundled(self.dataset, group):
                unfit[group] = faults.problems.by_scope()[faults.scope][0].partition(". ")[0]
            else:
                self.log.absorb(faults)
        return groups, unfit

    def ids(self) -> tuple[int, ...]:
        """Return an id for each class. Their order breaks a matching's ties, and says which phases are neighbours."""
        labels, merged = self.labels, self.merged
        if self.coarse and set(merged) <= set(self.coarse):
            return tuple(self.coarse.index(target) for target in merged)
        if labels.ids:
            ids = {name: number for number, name in labels.ids.names.items()}
        else:
            ids = {name: number for name in labels.classes if (number := parse_whole_number(name)) is not None}
        others = sorted(name for name in labels.classes if name not in ids)
        ids |= {name: number for number, name in enumerate(others, max(ids.values(), default=-1) + 1)}
        lowest: dict[int, int] = {}  # a merged class stands where its first member did
        for name, target in zip(labels.classes, merged, strict=True):
            lowest[target] = min(lowest.get(target, ids[name]), ids[name])
        return tuple(lowest[target] for target in merged)

    def boundaries(self, ids: Sequence[int]) -> Boundaries | None:
        """Return what each phase forgives: the one before it and the one after it, unless `boundaries` differs."""
        labels, merged = self.labels, self.merged
        in_mapping = set(labels.ids.names.values()) if labels.ids else set()
        listed_phases = {merged[label] for label, name in enumerate(labels.classes) if name in in_mapping}
        phases = sorted(listed_phases, key=ids.__getitem__)
        late = {phase: tuple(phases[max(at - 1, 0) : at]) for at, phase in enumerate(phases)}
        early = {phase: tuple(phases[at + 1 : at + 2]) for at, phase in enumerate(phases)}
        for name, given in self.dataset.boundaries.items():
            for phase in self.find("boundaries", [name], self.log):
                for forgiven, names in ((late, given.late), (early, given.early)):
                    if names is not None:
                        others = self.find("boundaries", names, self.log)
                        forgiven[merged[phase]] = tuple(merged[other] for other in others)
        if not in_mapping and not set(merged) <= late.keys() & early.keys():
            return None
        return Boundaries(*(tuple(side.get(label, ()) for label in range(len(merged))) for side in (late, early)))


def check_class_names(dataset: Dataset, roles: ClassRoles, classes: Sequence[str], place: str, log: Log) -> None:
    """Refuse a truth that would score its background or its filler as an action, or one class as two."""
    scored = [label for label in dict.fromkeys(roles.becomes) if label not in roles.ignore]
    actions = [classes[label] for label in scored if label not in (*roles.background, *roles.padding)]
    for name in actions if dataset.background is None else ():
        remedy = f"To leave it out of Edit and F1, set `background: [{name}]`; to keep it, `background: []`."
        if bare_spelling(name) in ("background", "bg"):
            log.error(place, f"the dataset does not say whether {quoted(name)} is an action. {remedy}")
        elif bare_spelling(name) == "null" or name == dataset.ground_truth.gaps:
            log.warn(place, f"{quoted(name)} is scored as an action. {remedy}")
    if dataset.has_classes:
        return
    if negative := [name for name in actions if (parse_number(name) or 0) < 0]:
        remedy = "If it is filler, list it under `ignore`; else under `background`, or in a `mapping`."
        log.error(place, f"the truth has the negative id {listed(negative)}. {remedy}")
    spellings = Counter(bare_spelling(classes[label]) for label in scored)
    if twins := [quoted(classes[label]) for label in scored if spellings[bare_spelling(classes[label])] > 1]:
        remedy = "If they are one class, correct the files or `merge` them; if not, list the dataset's `classes`."
        log.error(place, f"the classes {listed(twins)} differ only in letter case or punctuation. {remedy}")


def bare_spelling(name: str) -> str:
    """Return a name without its letter case and punctuation."""
    if parse_number(name) is not None:
        return name
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def check_rate(dataset: Dataset, frames_a_video: float, place: str, log: Log) -> None:
    """Refuse labels at one a second that are read as one a frame, or the other way round."""
    expected, fps = dataset.expect.seconds_a_video, dataset.fps
    if not (expected and fps):
        return
    seconds = frames_a_video / fps
    text = f"at `fps: {fps:g}` its videos last {seconds:,.0f} s on average, but `expect` says about {expected:,}."
    otherwise = "If these are other videos, give the dataset another `expect`."
    if seconds < expected / FAR_OFF:
        remedy = f"For a label a second, set `stride: {fps:.0f}` on the `ground_truth` and on the models."
        log.error(place, f"{text} {remedy} {otherwise}")
    elif seconds > expected * FAR_OFF:
        log.error(place, f"{text} Check `fps`; rows that are numbered by their frame need no `stride`. {otherwise}")
    elif dataset.score_every > FAR_OFF * fps:
        text = f"at `fps: {fps:g}`, `score_every: {dataset.score_every}` scores one label"
        log.error(place, f"{text} in {dataset.score_every / fps:,.0f} s. For a label a second, set `score_every: 1`.")


def check_groups_fit(metrics: Iterable[str], roles: ClassRoles, log: Log) -> None:
    for group, name in named_groups(metrics).items():
        if group in roles.unfit_groups:
            text = f"the metric {name} is for the bundled group {quoted(group)}, which does not fit these classes"
            log.error("", f"{text}: {roles.unfit_groups[group]}. Give the dataset its own `groups`.")


def warn_of_groups(
    metrics: Iterable[str],
    dataset: Dataset,
    roles: ClassRoles,
    names: Sequence[str],
    splits: Mapping[str, Batch],
    log: Log,
) -> None:
    """Warn of what would make a named group's score mean less than it seems to."""
    groups = [group for group in named_groups(metrics) if group in roles.groups]
    if not groups:
        return
    becomes = np.array(roles.becomes)
    present = {name: set(becomes[np.setdiff1d(truth.labels, roles.ignore)].tolist()) for name, truth in splits.items()}
    for group in groups:
        if empty := [name for name, classes in present.items() if classes.isdisjoint(roles.groups[group])]:
            where = "the truth" if len(empty) == len(splits) else f"the truth of split {in_prose(empty)}"
            result = "empty" if len(empty) == len(splits) else "empty there, and the means are over the other splits"
            log.warn("", f"{where} has no class of the group {quoted(group)}, so its scores are {result}.")
    # The bundled groups hold every class between them, so that `tail` is all but `head`.
    outside = set().union(*present.values()).difference(*roles.groups.values())
    if outside and not roles.unfit_groups and all(_is_bundled(dataset, group) for group in dataset.groups):
        warn_of_ungrouped([names[label] for label in sorted(outside)], log)


def warn_of_ungrouped(classes: Sequence[object], log: Log) -> None:
    text = f"the bundled groups have no place for {listed(classes)}, which no group's score therefore counts."
    log.warn("", f"{text} To count every class, give your own `groups`.", "ungrouped")


def _is_bundled(dataset: Dataset, group: str) -> bool:
    """Tell by the group's classes, since a dataset that extends a bundled one may have another name."""
    return (group, dataset.groups[group]) in _bundled_groups()


@cache
def _bundled_groups() -> list[tuple[str, tuple[str, ...]]]:
    return [pair for name in bundled.names("dataset") for pair in bundled_dataset(name).groups.items()]


def activities_of(videos: Sequence[str], pattern: str | None) -> Ints | None:
    """Return a number for each video's activity, within which clusters are matched."""
    if pattern is None:
        return None
    found = [re.search(pattern, video) for video in videos]
    names = [match[1] if match else None for match in found]
    if misfits := [video for video, name in zip(videos, names, strict=True) if not name]:
        text = f"`activity` finds no activity in {len(misfits):,} of {len(videos):,} videos' names: {listed(misfits)}."
        raise BadFile("activity", f"{text} Correct it; without the key, all videos are one activity.")
    return np.unique(np.array(names, str), return_inverse=True)[1]


def check_relaxation(protocol: Protocol, roles: ClassRoles, log: Log) -> bool:
    """Tell whether a protocol that forgives neighbouring phases has what it needs."""
    if protocol.relaxed == "none":
        return True
    place = f"protocol {protocol.name}"
    if roles.fps is None:
        log.error(place, f"it forgives {RELAXED_SECONDS} seconds, so it needs the labels' frame rate. Give `fps`.")
    if roles.boundaries is None:
        remedy = (
            "Give `classes` in their order, and any `boundaries`; for Cholec80, use the bundled dataset `cholec80`."
        )
        log.error(place, f"it forgives neighbouring phases, so it needs their order. {remedy}")
    return roles.can_be_relaxed()


def warn_of_window(protocol: Protocol, roles: ClassRoles, true_lengths: Iterable[Ints], log: Log) -> None:
    """Warn of a relaxed window that forgives nothing, or much of every video."""
    window = roles.window(protocol)
    if protocol.relaxed != "none" and window == 0:
        text = f"its {RELAXED_SECONDS} seconds are less than one scored frame, so nothing is forgiven."
        log.warn(f"protocol {protocol.name}", f"{text} Check `fps` and `score_every`.")
    if protocol.relaxed == "none" or window < _WIDE_WINDOW:
        return
    lengths = np.concatenate([[], *true_lengths]) / roles.step(protocol)
    share = np.minimum(lengths, 2 * window).sum() / max(lengths.sum(), 1)
    if share > _MOST_FORGIVEN:
        text = f"at `fps: {roles.fps:g}`, its {RELAXED_SECONDS} seconds are {window:,} frames, and reach {share:.0%} of"
        remedy = "If there is a label a second, set `fps: 1`, and in a dataset file `score_every: 1`."
        log.warn(f"protocol {protocol.name}", f"{text} the truth, which inflates the scores. {remedy}")
