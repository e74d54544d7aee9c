"""Hold the videos that an evaluator has been given, check their labels against its keywords, and number them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from harness import limits
from harness.config.dataset import Dataset
from harness.errors import BadFile, InputError, Log
from harness.inputs.labels import ClassMap, Labels, id_order
from harness.inputs.memory.batch import Video, VideoKey
from harness.inputs.memory.keywords import BATCH_PADDING, Keywords, LabelSet, drops_padding
from harness.inputs.memory.videos import Label, Runs, in_order
from harness.inputs.roles import (
    FAR_OFF,
    activities_of,
    bare_spelling,
    check_groups_fit,
    check_relaxation,
    roles_of,
    warn_of_ungrouped,
)
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch
from harness.wording import counted, listed, nearest, quoted

_DATASET_OF_PADDING: dict[Label, str] = {"SIL": "breakfast", "action_start": "50salads", "action_end": "50salads"}
_TOO_LONG_FOR_CHANCE = 50  # frames; shorter videos may be equal without being the same video
_TOY_VIDEO = 150  # frames; shorter videos say nothing of a frame rate


class Classes(NamedTuple):
    true: dict[Label, int]  # each label's class number
    predicted: dict[Label, int]
    names: list[str]  # of those numbers
    roles: ClassRoles


@dataclass
class GatheredSplit:
    """The videos so far, each once, and the labels that they hold."""

    videos: dict[VideoKey, Video] = field(default_factory=dict)
    true: LabelSet = frozenset()
    predicted: LabelSet = frozenset()
    frames: int = 0

    def add(self, offered: Iterable[tuple[VideoKey, Video]], keywords: Keywords, *, is_merge: bool) -> None:
        """Add the videos that are new. Raises InputError before anything is changed."""
        new = self._new_videos(offered, is_merge=is_merge)
        if not new:
            return
        new_true = frozenset(chain.from_iterable(video.truth.labels for video in new.values()))
        new_predicted = frozenset(chain.from_iterable(video.predicted.labels for video in new.values()))
        true, predicted = self.true | new_true, self.predicted | new_predicted
        frames = self.frames + sum(video.truth.ends.item(-1) for video in new.values())
        _check_rate(keywords, frames / (len(self.videos) + len(new)))
        if (true, predicted) != (self.true, self.predicted):
            keywords = keywords.for_labels(true)
            _check_same_kind("truths", new_true, self.true, keywords)
            _check_batch_labels(true, new_predicted, keywords)
            number_classes(true, predicted, keywords)  # refuses now what `compute` would
        self.videos |= new
        self.true, self.predicted, self.frames = true, predicted, frames

    def _new_videos(self, offered: Iterable[tuple[VideoKey, Video]], *, is_merge: bool) -> dict[VideoKey, Video]:
        """Leave out a name that comes again. In two processes, a model that samples may predict one video twice."""
        new: dict[VideoKey, Video] = {}
        for key, video in offered:
            first = self.videos.get(key) or new.setdefault(key, video)
            if first is not video and first.truth.key() != video.truth.key():
                remedy = "Give each video a name of its own, or its index in the dataset and not in the batch."
                raise InputError(f"videos: two different truths came under the name {quoted(key)}. {remedy}")
            if first is not video and not is_merge and first.predicted.key() != video.predicted.key():
                remedy = "Call `reset()` between epochs, and give each video once."
                raise InputError(f"videos: two different predictions came under the name {quoted(key)}. {remedy}")
        return new

    def check_unnamed_repeats(self, other: "GatheredSplit", log: Log) -> None:
        """Refuse a video without a name that both hold. A distributed sampler repeats some, to even the shares."""

        def contents(videos: Iterable[VideoKey], split: GatheredSplit) -> dict[object, Video]:
            unnamed = (split.videos[key] for key in videos if isinstance(key, tuple))
            long = (video for video in unnamed if video.truth.ends[-1] >= _TOO_LONG_FOR_CHANCE)
            return {(video.truth.key(), video.predicted.key()): video for video in long}

        ours, theirs = contents(self.videos, self), contents(other.videos.keys() - self.videos.keys(), other)
        # Several cameras may share one truth, and a perfect or a collapsed model then predicts them alike.
        repeats = [ours[key] for key in ours.keys() & theirs if ours[key].truth.key() != ours[key].predicted.key()]
        text = f"both evaluators hold {counted(len(repeats), 'video')} with the same truth and prediction."
        text += " Pass `videos=` to `update`, so that a video which a sampler repeats counts once."
        if any(len(video.predicted.labels) > 1 for video in repeats):
            raise InputError(text)
        if repeats:
            log.warn("", text, "repeats")

    def overlay(self, keywords: Keywords, log: Log) -> tuple[Overlay, Classes]:
        """Lay the predictions over the truths: those with a name in its order, then the others as they arrived."""
        keywords = keywords.for_labels(self.true)
        _check_split_labels(self.true, self.predicted, keywords, log)
        self._refuse_a_padding_id(keywords)
        classes = number_classes(self.true, self.predicted, keywords)
        _check_spellings(classes, keywords)
        names = in_order(key for key in self.videos if not isinstance(key, tuple))
        videos = [self.videos[key] for key in (*names, *(key for key in self.videos if isinstance(key, tuple)))]
        truth = _as_batch([video.truth for video in videos], classes.true)
        overlay = Overlay.of(truth, _as_batch([video.predicted for video in videos], classes.predicted))
        if not (keywords.protocol.has_clusters and keywords.protocol.match == "activity" and keywords.activity):
            return overlay, classes
        if len(names) < len(videos):
            raise InputError("a video's activity is found in its name. Give the names with `videos=`.")
        try:
            return replace(overlay, activity=activities_of(list(map(str, names)), keywords.activity)), classes
        except BadFile as fault:
            raise InputError(fault.text) from None

    def _refuse_a_padding_id(self, keywords: Keywords) -> None:
        """Refuse an id such as 255, far above the others, that only ever fills videos up to another one's length."""
        *others, highest = sorted([0, *(label for label in self.true if isinstance(label, int))])
        is_named = any(highest in labels for labels in keywords.named.values())
        if keywords.classes or is_named or highest <= 2 * max(others, default=0) + 10:
            return
        truths = [video.truth for video in self.videos.values()]
        filled = {truth.ends.item(-1) for truth in truths if highest in truth.labels}
        whole = {truth.ends.item(-1) for truth in truths if highest not in truth.labels}
        if filled <= whole and not any(highest in truth.labels[:-1] for truth in truths):
            remedy = f"If it pads a batch, pass `ignore=[{highest}]` or a `mask`; if it is a class, give `classes`."
            raise InputError(f"truths: the id {highest} stands only at the ends of videos. {remedy}")


def _as_batch(videos: Sequence[Runs], numbers: Mapping[Label, int]) -> Batch:
    labels = chain.from_iterable(video.labels for video in videos)
    return Batch(
        np.fromiter(map(numbers.__getitem__, labels), np.int64),
        np.concatenate([video.ends for video in videos]),
        np.array([len(video.labels) for video in videos], np.int64),
    )


def number_classes(true: LabelSet, predicted: LabelSet, keywords: Keywords) -> Classes:
    """Number the labels as `run` does, in sorted order so that the order of the batches makes no difference."""
    has_clusters = keywords.protocol.has_clusters
    if has_clusters:  # the classes' order breaks a matching's ties, so what is no class must have no say in it
        ignore = frozenset(label for label in keywords.ignore if not _is_negative(label))
        keywords = replace(keywords, background=frozenset(), padding=frozenset(), ignore=ignore)
    named = LabelSet().union(*keywords.named.values())
    limit = limits.CLUSTERS if has_clusters else limits.CLASSES - len(named) - len(keywords.merge)
    if (count := max(len(true), len(predicted)) if has_clusters else len(true | predicted)) > limit:
        raise InputError(f"{count:,} different labels pass the limit of {limit:,}. Are they frame numbers?")
    ids = ClassMap("`classes`", dict(enumerate(keywords.classes))) if keywords.classes else None
    if ids and ids.clash is not None:
        raise InputError(f"`classes` has {ids.clash} as one class's name and as another's id. Give names in words.")

    def numbers(argument: str, side: LabelSet, labels: Labels) -> dict[Label, int]:
        if ids and (unknown := [label for label in in_order(side - named) if not labels.is_known(str(label))]):
            text = f"`classes` lacks {listed(map(repr, unknown))}; its ids run from 0 to {len(ids.names) - 1}."
            raise InputError(f"{argument}: {text} List every class, and what pads a batch under `ignore`.")
        return {
            label: labels.class_named_by_key(str(label)) if label in named else labels.class_of_label(str(label))
            for label in in_order(side)
        }

    log = Log()
    try:
        true_labels = Labels(keywords.classes, ids, is_truth=True)
        true_numbers = numbers("truths", true, true_labels)
        predicted_labels = Labels(true_labels.classes, ids)
        predicted_numbers = {} if has_clusters else numbers("predictions", predicted, predicted_labels)
        labels = Labels(predicted_labels.classes, ids, is_truth=True)
        for name in _texts(named):  # unlike a dataset, the videos at hand may lack a class that a keyword names
            labels.class_named_by_key(name)
        roles = roles_of(_as_dataset(keywords, labels), labels, "", log)
    except BadFile as fault:
        raise InputError(fault.text) from None
    check_groups_fit(keywords.protocol.scores + keywords.metrics, roles, log)
    check_relaxation(keywords.protocol, roles, log)
    log.raise_problems()
    if has_clusters:
        clusters = sorted(predicted, key=lambda cluster: id_order(str(cluster)))
        predicted_numbers = {cluster: number for number, cluster in enumerate(clusters, roles.classes)}
    return Classes(true_numbers, predicted_numbers, labels.classes, roles)


def _as_dataset(keywords: Keywords, labels: Labels) -> Dataset:
    def is_at_hand(member: Label) -> bool:
        return bool(keywords.classes) or member in keywords.merge or labels.is_known(str(member))

    return Dataset(
        keywords.dataset,
        background=_texts(keywords.background),
        padding=_texts(keywords.padding),
        ignore=_texts(keywords.ignore),
        merge={str(coarse): _texts(members) for coarse, members in keywords.merge.items()},
        groups={group: _texts(filter(is_at_hand, members)) for group, members in keywords.groups.items()},
        fps=keywords.fps,
        boundaries=keywords.boundaries,
    )


def _check_rate(keywords: Keywords, frames_a_video: float) -> None:
    expected = keywords.bundled.expect.seconds_a_video if keywords.bundled else None
    if not (expected and keywords.fps) or frames_a_video < _TOY_VIDEO:
        return
    seconds = frames_a_video / keywords.fps
    if not expected / FAR_OFF <= seconds <= expected * FAR_OFF:
        text = f"at `fps={keywords.fps:g}` these videos last {seconds:,.0f} s on average, but those of"
        remedy = "Give the rate of your labels: `fps=1` for a label a second. For other videos, leave `dataset` out."
        raise InputError(f"fps: {text} {keywords.dataset} about {expected:,} s. {remedy}")


def _check_batch_labels(true: LabelSet, predicted: LabelSet, keywords: Keywords) -> None:
    """Refuse what no later batch can put right: a label that the keywords do not account for."""
    protocol, left_out = keywords.protocol, keywords.left_out
    for label in filter(_is_negative, in_order(true)):
        if label == BATCH_PADDING or label not in keywords.background | keywords.members:
            remedy = f"If it pads a batch, pass `ignore=[{label}]` or a `mask`; `padding` is for classes of a dataset."
            remedy += "" if label == BATCH_PADDING else " If it means no action, list it as `background`."
            raise InputError(f"truths: the id {label} would be scored as a class. {remedy}")
    if BATCH_PADDING in predicted:
        raise InputError(f"predictions: {BATCH_PADDING} stands where the truth has a label. Predict every frame.")
    if not protocol.has_clusters:
        _check_same_kind("predictions", frozenset(each for each in predicted if not _is_negative(each)), true, keywords)

    names = [*keywords.classes, *(label for label in in_order(true) if isinstance(label, str))]
    if protocol.has_background and "background" in left_out:
        if not names and "background" in keywords.background:
            text = "with ids, say which are background, such as `background=[10]`, or `[]` for none."
            raise InputError(f"background: {text} Ids have no names unless `classes` gives them.")
        for name in names:
            is_settled = name in keywords.background | keywords.ignored | keywords.members
            if name.casefold() in ("background", "bg") and not is_settled and "background" in keywords.background:
                remedy = f"To drop it, give `background=[{name!r}]`; to score it as an action, `background=[]`."
                raise InputError(f'background: the default is "background", but the class is {quoted(name)}. {remedy}')
    if drops_padding(protocol) and "padding" in left_out and keywords.padding and not names:
        text = f"{protocol.name} drops {listed(in_order(keywords.padding))} on {keywords.dataset}, but these are ids."
        raise InputError(f"padding: {text} Give those classes' ids as `padding=`, or all names as `classes=`.")

    known_by = next((name for name in names if name in _DATASET_OF_PADDING), None)
    if known_by and drops_padding(protocol) and "padding" in left_out and not keywords.bundled:
        remedy = f'Give `dataset="{_DATASET_OF_PADDING[known_by]}"`, or `padding=[]` to score it.'
        raise InputError(f"padding: {protocol.name} drops padding, and the labels have {known_by}. {remedy}")
    may_be_thinned = not names or _DATASET_OF_PADDING.get(known_by or "") in protocol.score_every
    if protocol.score_every and may_be_thinned and not keywords.dataset:
        text = f"{protocol.name} scores fewer frames on {listed(protocol.score_every)}."
        raise InputError(f"dataset: {text} Say which dataset this is with `dataset=`.")
    _check_coarse_ids(true if protocol.has_clusters else true | predicted, keywords, is_whole_split=False)


def _check_split_labels(true: LabelSet, predicted: LabelSet, keywords: Keywords, log: Log) -> None:
    """Refuse what shows only once every batch is in: a keyword that misses the class it was meant for."""
    protocol = keywords.protocol
    _check_coarse_ids(true, keywords, is_whole_split=True)
    named = keywords.named | {"groups": LabelSet().union(*keywords.groups.values()).difference(keywords.merge)}
    if not protocol.has_background:
        del named["background"]
    names = {label for label in true if isinstance(label, str)}.union(keywords.classes)
    unnamed = sorted(names.difference(keywords.merge, *named.values()))
    for key, labels in (named | {"predictions": LabelSet() if protocol.has_clusters else predicted}).items():
        for label in in_order(labels - true - set(keywords.classes)):
            if not _is_negative(label):
                _check_same_kind(key, frozenset([label]), true, keywords)
            is_checked = isinstance(label, str) and key != "predictions" and not (key == "groups" and keywords.bundled)
            if is_checked and (close := nearest(str(label), unnamed, cutoff=0.85)):
                remedy = "Correct it, or if both are classes, list all classes as `classes=`."
                raise InputError(f"{key}: no true frame is {label!r}, but some are {close[0]!r}. {remedy}")

    if not protocol.has_clusters and (stray := in_order(filter(_is_negative, predicted - true - keywords.ignore))):
        log.warn("predictions", f"the id {listed(stray)} counts as wrong. If it pads a batch, give a `mask`.")
    bundled = keywords.bundled if keywords.groups and "groups" in keywords.left_out else None
    if bundled and (outside := names.difference(keywords.ignored, *bundled.groups.values())):
        warn_of_ungrouped(sorted(outside), log)
    if protocol.has_clusters and protocol.cluster_scores == "tw-finch" and unnamed and not keywords.classes:
        text = f"under {protocol.name}, the classes' ids break ties, and the names were taken in alphabetical order."
        log.warn("classes", f"{text} Give them in the order of the dataset's mapping as `classes=`.")


def _check_spellings(classes: Classes, keywords: Keywords) -> None:
    """Refuse one class that is spelt in two ways, as `run` does."""
    numbers = {*classes.true.values(), *(() if keywords.protocol.has_clusters else classes.predicted.values())}
    becomes = classes.roles.becomes
    first_spelt: dict[str, int] = {}
    for number in () if keywords.classes else sorted({becomes[number] for number in numbers}):
        if (other := first_spelt.setdefault(bare_spelling(classes.names[number]), number)) != number:
            text = f"{classes.names[other]!r} and {classes.names[number]!r} differ only in letter case or punctuation."
            raise InputError(f"{text} Spell them alike, or if they are two classes, list all classes as `classes=`.")


def _check_same_kind(place: str, labels: LabelSet, true: LabelSet, keywords: Keywords) -> None:
    """Refuse names where the truths have only ids, and ids where they have only names, unless `classes` joins them."""
    if labels and true and not keywords.classes and set(map(type, labels)).isdisjoint(map(type, true)):
        given, held = (listed(map(repr, in_order(side)), 3) for side in (labels, true))
        text = f"names and ids are mixed: it has {given}, but the truths so far have {held}."
        raise InputError(f"{place}: {text} Use one kind, or give all names as `classes=`, in the order of their ids.")


def _check_coarse_ids(labels: LabelSet, keywords: Keywords, *, is_whole_split: bool) -> None:
    """Refuse ids that are not those of a bundled dataset's coarse classes, since it merges by name."""
    coarse = len(keywords.bundled.merge) if keywords.bundled and "merge" in keywords.left_out else 0
    if coarse and not keywords.merge:
        highest = max(label for label in labels if isinstance(label, int))
        if highest >= coarse or (is_whole_split and highest < coarse - 1):
            text = f"{keywords.dataset} merges classes into {coarse} by their names, but the ids run to {highest}."
            remedy = "Give all names as `classes=`, or `merge={}` if the labels are merged already."
            raise InputError(f"dataset: {text} {remedy}")


def _is_negative(label: Label) -> bool:
    return isinstance(label, int) and label < 0


def _texts(labels: Iterable[Label]) -> tuple[str, ...]:
    return tuple(map(str, in_order(labels)))
