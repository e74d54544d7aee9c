"""Drawing a figure of any kind: one function takes its values from the results, and another draws them."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure
from matplotlib.text import Text

from harness.config.figures import inches_of
from harness.outputs.figures import charts, curve, timeline
from harness.outputs.figures.data import FigureData, Record, grouped
from harness.outputs.figures.labels import missing_characters
from harness.outputs.figures.sheet import NotDrawn, Sheet, draw_to_fit, file_content
from harness.outputs.folder import Content
from harness.wording import listed

TakeValues = Callable[[FigureData], list[Record]]
Draw = Callable[[Sheet, FigureData, list[Record]], list[Record]]  # returns the records that it had room for

_FUNCTIONS: dict[str, tuple[TakeValues, Draw]] = {
    "timeline": (timeline.segment_values, timeline.draw_timelines),
    "curve": (curve.curve_values, curve.draw_curves),
    "classes": (charts.class_values, charts.draw_classes),
    "confusion": (charts.confusion_values, charts.draw_matrices),
    "lengths": (charts.length_values, charts.draw_lengths),
    "errors": (charts.error_values, charts.draw_errors),
}
_SHARE_OF_PAGE = 0.9  # the rest of its height is for the caption
_TALLEST_FILE = 150  # in inches; a PNG or a PDF cannot be much taller


def draw_figure(data: FigureData) -> tuple[Figure, list[Record]]:
    """Return the figure, and the values that it shows."""
    data, records = _values(data)
    _, draw_kind = _FUNCTIONS[data.spec.kind]

    def draw(sheet: Sheet) -> list[Record]:
        drawn = draw_kind(sheet, data, records)
        sheet.notes += data.notes_of_marks()
        return drawn

    inches = inches_of(data.spec.width, data.paper.page)
    # `plot` shows every model, so it may outgrow the page.
    tallest = _SHARE_OF_PAGE * data.paper.page.height if data.name else _TALLEST_FILE
    return draw_to_fit(draw, inches, tallest, data.place)


def figure_file(data: FigureData, progress: Callable[[int, int], None]) -> tuple[Content, list[Record]]:
    """Return the content of the figure's file, and the values that it shows."""
    content: Content
    if data.spec.format == "mp4":
        data, records = _values(data)
        film = timeline.Film(data, records)
        figure, content = film.figure, partial(film.write, progress=progress)
    else:
        figure, records = draw_figure(data)
        content = file_content(figure, data.spec.format)
    missing = missing_characters("".join(text.get_text() for text in figure.findobj(Text)))
    if missing and data.spec.format != "svg":
        data.log.warn("", f"the figures' font lacks {listed(missing)}, which show as boxes. The format svg has them.")
    return content, records


def _values(data: FigureData) -> tuple[FigureData, list[Record]]:
    """Take a figure's values from the results. Return the figure without the rows that have none, and the values."""
    take_values, _ = _FUNCTIONS[data.spec.kind]
    if not (records := take_values(data) if data.datasets else []):
        raise NotDrawn(f"{data.place}: none of its rows has a value on its datasets, so it was not drawn.")
    shown = data.narrowed_to(records)
    left_out = [name for name in data.spec.row_names if name not in shown.rows]
    left_out += [video for video in data.spec.video if video not in grouped(records, "video")]
    if left_out:
        data.log.warn(data.place, f"it has no value for {listed(left_out)}, which was left out.")
    return shown, records
