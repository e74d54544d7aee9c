"""A benchmark's `figures`."""

import re
from collections.abc import Collection
from dataclasses import fields, replace

from harness.config.figure_spec import COMMON_KEYS, IOU, KINDS, FigureSpec, check_width
from harness.config.protocol import check_metrics
from harness.config.table_spec import check_datasets, check_repeats, read_rows
from harness.config.validation import Nested, Text, Texts, checked, converted
from harness.config.yaml_file import Section
from harness.errors import InputError, Log
from harness.scoring.metrics.segments import DETECTION
from harness.scoring.protocol import Protocol
from harness.wording import in_prose, quoted, suggestion

_THRESHOLDS = range(5, 100, 5)  # of a curve against `iou`, unless `metrics` names others


def read_figure(section: Section, datasets: Collection[str] | None, protocol: Protocol, log: Log) -> FigureSpec | None:
    """None where its kind is not known. `datasets` is None where some could not be read."""
    if (kind := _kind(section, log)) is None:
        return None
    own = _keys_of(kind, section, log)
    texts, lists = ("kind", "width", "split", "x", "x_title"), ("datasets", "metrics")
    values = checked(
        own, FigureSpec, log=log, rows=Nested, video=Nested, **dict.fromkeys(texts, Text), **dict.fromkeys(lists, Texts)
    )
    values |= {"rows": read_rows(own, log), "video": _videos(own, log)}
    spec = FigureSpec(**values)

    named = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "video": spec.video}
    check_repeats(named, own, log)
    check_datasets(spec.datasets, datasets, own.place("datasets"), log)
    try:
        check_width(spec.width)
    except InputError as fault:
        log.error(own.place("width"), str(fault))
    if "x" in KINDS[kind].keys and not own.get("x"):
        log.error(section.start, f"a {kind} needs `x`. Give a tag whose values are numbers, `epoch` or `iou`.")
    if kind == "errors" and protocol.has_clusters:
        text = "errors have no kinds under an unsupervised protocol: repairing one would change the matching."
        log.error(own.place("kind"), f"{text} Remove this figure.")
    return replace(spec, metrics=_metrics(spec, own.place("metrics"), protocol, log))


def look_order(figures: Collection[FigureSpec], models: Collection[str]) -> tuple[str, ...]:
    """The first looks differ most, so they go to the models that figures show. No flag changes this order."""
    figures = [spec for spec in figures if KINDS[spec.kind].has_looks]
    named = [name for spec in figures for name in spec.row_names]
    unnamed = models if any(not spec.rows for spec in figures) else ()
    return tuple(dict.fromkeys([*(name for name in models if name in named), *unnamed, *named]))


def _kind(section: Section, log: Log) -> str | None:
    if section.get("kind") is None:
        log.error(section.start, f"a figure needs a `kind`. {suggestion('', KINDS)}")
        return None
    kind: str | None = converted(section, "kind", Text, log)
    if kind is not None and kind not in KINDS:
        log.error(section.place("kind"), f"there is no kind of figure {quoted(kind)}. {suggestion(kind, KINDS)}")
    return kind if kind in KINDS else None


def _keys_of(kind: str, section: Section, log: Log) -> Section:
    """The section, without the keys that its kind does not take."""
    own, allowed = Section(section.start), [*COMMON_KEYS, *KINDS[kind].keys]
    for key, value in section.items():
        if key in allowed:
            own.put(key, value, section.place(key))
        elif key in (field.name for field in fields(FigureSpec)):
            owners = in_prose([f"`{name}`" for name, other in KINDS.items() if key in other.keys])
            log.error(section.place(key), f"`{key}` belongs to {owners}, not to `{kind}`. Remove it, or change `kind`.")
        else:
            log.error(section.place(key), f"unknown key `{key}`. {suggestion(key, allowed)}")
    return own


def _videos(section: Section, log: Log) -> tuple[str, ...]:
    """One video is short for a list of it."""
    if section.get("video") is None:
        return ()
    if isinstance(section["video"], list):
        return converted(section, "video", Texts, log) or ()
    return tuple(filter(None, [converted(section, "video", Text, log)]))


def _metrics(spec: FigureSpec, place: str, protocol: Protocol, log: Log) -> tuple[str, ...]:
    """Checked, and with the kind's default."""
    if columns := KINDS[spec.kind].columns:
        for name in spec.metrics:
            if name not in columns:
                log.error(place, f"{quoted(name)} is not a score of {spec.kind}.csv. {suggestion(name, columns)}")
        return spec.metrics or columns[:1]
    if spec.x != IOU:
        check_metrics(spec.metrics, place, log, protocol)
        return spec.metrics
    metrics = []
    for name in spec.metrics or ["f1"]:
        if name in DETECTION:
            metrics += [f"{name}_{threshold}" for threshold in _THRESHOLDS]
        elif re.fullmatch(rf"({'|'.join(DETECTION)})_[0-9]+", name):
            check_metrics([name], place, log, protocol)
            metrics.append(name)
        else:
            log.error(place, f"{quoted(name)} cannot be drawn against `iou`. {suggestion(name, DETECTION)}")
    return tuple(dict.fromkeys(metrics))
