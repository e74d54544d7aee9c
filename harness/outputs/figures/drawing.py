"""Drawing a figure of any kind: one function takes its values from the results, and another draws them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from matplotlib.figure import Figure
from matplotlib.text import Text

from harness.config.figure_spec import KINDS, inches_of
from harness.errors import InputError
from harness.outputs.figures import bars, confusion, curve, timeline
from harness.outputs.figures.data import FigureData, Record
from harness.outputs.figures.film import Film
from harness.outputs.figures.labels import missing_characters
from harness.outputs.figures.sheet import NoRoom, Sheet, draw_to_fit, file_content
from harness.outputs.folder import Content
from harness.wording import listed

TakeValues = Callable[[FigureData], list[Record]]
Draw = Callable[[Sheet, FigureData, list[Record]], list[Record]]  # returns the records that it had room for

_FUNCTIONS: dict[str, tuple[TakeValues, Draw]] = {
    "timeline": (timeline.segment_values, timeline.draw_timelines),
    "curve": (curve.curve_values, curve.draw_curves),
    "classes": (bars.class_values, bars.draw_classes),
    "confusion": (confusion.confusion_values, confusion.draw_matrices),
    "lengths": (bars.length_values, bars.draw_lengths),
    "errors": (bars.error_values, bars.draw_errors),
}
_SHARE_OF_PAGE = 0.9  # the rest of its height is for the caption
_TALLEST_FILE = 150  # in inches; a PNG or a PDF cannot be much taller


class NotDrawn(InputError):
    """The figure has nothing to show, or no room for it. That costs a run this figure, and no more."""


def values_of(data: FigureData) -> tuple[FigureData, list[Record]]:
    """Take a figure's values from the results. Return them, and the figure without the rows that have none."""
    take_values, _ = _FUNCTIONS[data.spec.kind]
    if not (records := take_values(data) if data.datasets else []):
        raise NotDrawn(f"{data.place}: none of its rows has a value on its datasets, so it was not drawn.")
    shown = data.narrowed_to(records)
    models = [model.name for dataset in data.datasets if shown.rows_on(dataset.name) for model in dataset.models]
    left_out = [name for name in dict.fromkeys(data.spec.row_names or models) if name not in shown.rows]
    if left_out and data.name:
        data.log.warn(data.place, f"{listed(left_out)} has no value in it, and was left out.")
    return shown, records


def draw_figure(data: FigureData) -> tuple[Figure, list[Record]]:
    """Return the figure, and the values that it shows."""
    data, records = values_of(data)
    spec, page = data.spec, data.paper.page
    _, draw_kind = _FUNCTIONS[spec.kind]

    def draw(sheet: Sheet) -> list[Record]:
        drawn = draw_kind(sheet, data, records)
        sheet.notes += data.notes_of_marks()
        return drawn

    inches = inches_of(spec.width, page)
    with suppress(NoRoom):
        return draw_to_fit(draw, inches, _SHARE_OF_PAGE * page.height)
    if data.name:
        lists = "`rows` or `datasets`" + (" or `metrics`" if "metrics" in KINDS[spec.kind].keys else "")
        wider = ", or set `width: page`" if inches < page.width else ""
        raise NotDrawn(f"{data.place}: it does not fit on a page, so it was not drawn. Name fewer {lists}{wider}.")
    with suppress(NoRoom):  # `plot` shows every model, so it outgrows the page where it must
        return draw_to_fit(draw, inches, _TALLEST_FILE)
    remedy = "Draw fewer models, leave out the legend, or choose a greater width."
    raise NotDrawn(f"{data.place} would be over {_TALLEST_FILE} inches tall. {remedy}")


def figure_file(data: FigureData, progress: Callable[[int, int], None]) -> tuple[Content, list[Record]]:
    """Return the content of the figure's file, and the values that it shows."""
    if data.spec.format == "mp4":
        return _film_file(*values_of(data), progress)
    figure, records = draw_figure(data)
    if data.spec.format != "svg":
        _warn_of_missing_characters(figure, data, "Set `format: svg`." if data.name else "Use --format svg.")
    return file_content(figure, data.spec.format), records


def _film_file(
    data: FigureData, records: list[Record], progress: Callable[[int, int], None]
) -> tuple[Content, list[Record]]:
    if len(videos := data.panels(records, "video")) > 1:
        shown = listed(f"{video} of {dataset.name}" for dataset, video, _ in videos)
        raise InputError(f"{data.place}: a film shows one video, not {shown}. Name one `video`, or one of `datasets`.")
    try:
        film = Film(data, records)
    except NoRoom:
        raise NotDrawn(
            f"{data.place}: it is too tall for a film. Draw fewer models, or leave out the legend."
        ) from None
    _warn_of_missing_characters(film.figure, data, "Spell them in other letters.")
    return partial(film.write, progress=progress), records


def _warn_of_missing_characters(figure: Figure, data: FigureData, remedy: str) -> None:
    if missing := missing_characters("".join(text.get_text() for text in figure.findobj(Text))):
        text = f"the font lacks characters of some names, which show as boxes: {listed(missing)}."
        data.log.warn(data.place if data.name else "", f"{text} {remedy}")
