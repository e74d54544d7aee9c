"""A benchmark's figures, drawn and as files. Only a benchmark that has some pays for importing matplotlib."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from harness.config.figure_spec import COMMON_KEYS, KINDS, FigureSpec, inches_of
from harness.errors import InputError, Log
from harness.outputs.figures.subject import FigureStyle, Record, Subject, distinct
from harness.outputs.tables.paper_rows import select
from harness.outputs.writers.data_files import csv
from harness.results.columns import Columns
from harness.results.tree import DatasetResult
from harness.wording import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from harness.outputs.figures.canvas import Canvas


class NotDrawn(InputError):
    """The figure has nothing to show, or no room for it. That costs a run this figure, and no more."""


def figure_files(
    datasets: Sequence[DatasetResult], specs: Mapping[str, FigureSpec], style: FigureStyle, log: Log
) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for name, spec in specs.items():
        from harness.outputs.figures.saving import saved

        try:
            figure, records = draw_figure(name, spec, datasets, style, log)
        except NotDrawn as fault:
            log.warn("", str(fault))
            continue
        files[f"figures/{name}.{spec.format}"] = saved(figure, spec.format, log, f"figure {name}")
        files[f"figures/{name}.csv"] = csv(Columns.of(records, []))
    return files


def draw_figure(
    name: str, spec: FigureSpec, datasets: Sequence[DatasetResult], style: FigureStyle, log: Log
) -> tuple[Figure, list[Record]]:
    """The figure, and the values in it."""
    from harness.outputs.figures.canvas import NoRoom, fitted

    kind = import_module(f"harness.outputs.figures.kinds.{spec.kind}")
    if KINDS[spec.kind].needs_labels:
        datasets = [replace(dataset, cited=()) for dataset in datasets]
    subject = Subject(name, spec, select(spec.table, datasets), style, log)
    if not (records := kind.values(subject) if subject.rows else []):
        raise NotDrawn(f"{subject.place}: none of its rows has a value on its datasets, so it was not drawn.")
    shown = [row for row in distinct(records, "model") if row is not None]
    if left_out := [row for row in spec.row_names or _models_on(subject, records) if row not in shown]:
        log.warn(subject.place, f"{listed(left_out)} has no value in it, and was left out.")

    def draw(canvas: Canvas) -> Sequence[Record]:
        drawn: Sequence[Record] = kind.draw(canvas, subject, records)
        canvas.notes += subject.notes(shown)
        return drawn

    inches = inches_of(spec.width, style.page)
    try:
        figure, drawn = fitted(draw, inches, style.page.height)
    except NoRoom:
        lists = [f"`{key}`" for key in ("datasets", "metrics") if key in (*COMMON_KEYS, *KINDS[spec.kind].keys)]
        wider = ", or set `width: page`" if inches < style.page.width else ""
        remedy = f"Name fewer {' or '.join(['`rows`', *lists])}{wider}."
        raise NotDrawn(f"{subject.place}: it does not fit on a page, so it was not drawn. {remedy}") from None
    return figure, list(drawn)


def _models_on(subject: Subject, records: Sequence[Record]) -> list[str]:
    """Those that a reader would look for in a figure without `rows`."""
    drawn = distinct(records, "dataset")
    return list(dict.fromkeys(model.name for each in subject.datasets if each.name in drawn for model in each.models))
