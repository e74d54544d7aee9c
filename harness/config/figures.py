"""A benchmark's `figures`."""

import re
from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

from harness.config.figure_spec import COMMON_KEYS, IOU, KINDS, FigureSpec, inches_of
from harness.config.protocol import check_metrics
from harness.config.table_spec import check_datasets, check_repeats, read_rows
from harness.config.validation import Text, checked, converted
from harness.config.venues import CVPR
from harness.config.yaml_file import Section
from harness.errors import InputError, Log
from harness.scoring.metrics.segments import DETECTION
from harness.scoring.protocol import Protocol
from harness.wording import in_prose, quoted, suggestion

_THRESHOLDS = range(5, 100, 5)  # of a curve against `iou`, unless `metrics` names others


def read_figure(section: Section, datasets: Collection[str] | None, protocol: Protocol, log: Log) -> FigureSpec | None:
    """Read one figure, or return None if its kind is not known. `datasets` is None where some could not be read."""
    if (kind := _kind(section, log)) is None:
        return None
    spec = read_keys(kind, section, log)
    check_datasets(spec.datasets, datasets, section.place("datasets"), log)
    if kind == "errors" and protocol.has_clusters:
        text = "errors have no kinds under an unsupervised protocol: repairing one would change the matching."
        log.error(section.place("kind"), f"{text} Remove this figure.")
    return replace(spec, metrics=_metrics(spec, section.place("metrics"), protocol, log))


def read_keys(kind: str, section: Section, log: Log) -> FigureSpec:
    """Read a figure's keys, and check all that needs no benchmark."""
    section = _keys_of(kind, section, log)
    values = checked(section, FigureSpec, log=log, rows=Any)
    values["rows"] = read_rows(section, log)
    spec = FigureSpec(**values)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "video": spec.video}
    check_repeats(lists, section, log)
    try:
        inches_of(spec.width, CVPR)  # every page takes the same widths
    except InputError as fault:
        log.error(section.place("width"), str(fault))
    if kind == "curve" and not section.get("x"):
        log.error(section.start, "a curve needs `x`. Give a tag whose values are numbers, `epoch` or `iou`.")
    _check_video_keys(spec, section, log)
    return spec


def _check_video_keys(spec: FigureSpec, section: Section, log: Log) -> None:
    is_film = spec.format == "mp4"
    if is_film and spec.kind != "timeline":
        log.error(section.place("format"), "only a timeline can be a film. Give `pdf`, `svg` or `png`.")
    elif (is_film or spec.frames) and not section.get("video_file"):
        remedy = "Give its path as `video_file`, or with `plot` as --video-file."
        log.error(section.place("format" if is_film else "frames"), f"stills and films need the video. {remedy}")
    elif is_film and spec.frames:
        log.error(section.place("frames"), "a film has no stills. Remove `frames`, or choose another `format`.")
    if spec.video_file and "{video}" not in spec.video_file and len(spec.video) != 1:
        remedy = "Name that one video, or write {video} in the path."
        log.error(section.place("video_file"), f"{quoted(spec.video_file)} can show only one video. {remedy}")


def look_order(figures: Collection[FigureSpec], models: Collection[str]) -> tuple[str, ...]:
    """Order the rows that curves and bars show, which get the first styles since those differ most."""
    figures = [spec for spec in figures if KINDS[spec.kind].has_styles]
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
    """Return the section, without the keys that its kind does not take."""
    kept, allowed = Section(section.start), [*COMMON_KEYS, *KINDS[kind].keys]
    for key, value in section.items():
        if key in allowed:
            kept.put(key, value, section.place(key))
        elif key in (field.name for field in fields(FigureSpec)):
            owners = in_prose([f"`{name}`" for name, other in KINDS.items() if key in other.keys])
            log.error(section.place(key), f"`{key}` belongs to {owners}, not to `{kind}`. Remove it, or change `kind`.")
        else:
            log.error(section.place(key), f"unknown key `{key}`. {suggestion(key, allowed)}")
    return kept


def _metrics(spec: FigureSpec, place: str, protocol: Protocol, log: Log) -> tuple[str, ...]:
    """Check `metrics`, and return them with the kind's default filled in."""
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
