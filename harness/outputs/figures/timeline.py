"""Timelines: a video's truth and under it each prediction, with stills above them, or under the video in a film.

A panel's y counts points down from its first bar.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, tee
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.text import Text

from harness.errors import InputError
from harness.outputs.figures import labels
from harness.outputs.figures.colours import ClassColours, colours_of, ink
from harness.outputs.figures.data import FigureData, Picture, Record
from harness.outputs.figures.labels import CLASS_SIZE, TEXT_SIZE, TITLE_SIZE, text_height, text_width, wrap
from harness.outputs.figures.sheet import GAP, INCH, Sheet, draw_to_fit, paper_style
from harness.outputs.figures.tracks import Timeline, timeline_of, typical_videos, videos_of
from harness.outputs.table import fixed
from harness.wording import listed, printable

_BAR, _BETWEEN_BARS = 10.5, 3.0  # their heights, unless the figure is squeezed
_BESIDE_BARS = 5.5  # the gap to a name or a score
_NAMES_SHARE, _BARS_SHARE = 0.24, 0.55  # of the width: the most for names beside the bars, and the least for the bars
_SWATCH_EDGE: dict[str, Any] = {"edgecolor": "#777777", "linewidth": 0.25}
_HALF_A_NUMBER = 14.0  # of the widest on the time axis
_USUAL_STILLS = 6
_TALLEST_STILL, _LINES_HEIGHT = 80.0, 8.0
_TIE: dict[str, Any] = {"color": "black", "linewidth": 0.4, "marker": "o", "markersize": 1.2, "markevery": [1]}
_SHARE_OF_ROOM = 0.97  # the rest parts a still from its neighbours
_DPI, _MOST_PIXELS = 300, 300_000  # of all of a video's stills: a PDF then stays under 1 MB, even if they are noise

# Of a film:
ENCODER_OPTIONS = {"preset": "veryfast", "crf": "21", "colorspace": "smpte170m"}  # the last says how RGB was converted
_NARROWEST, _WIDEST, _TALLEST_PICTURE, _MARGIN = 960, 1280, 720, 12  # in pixels
_INCHES, _MOST_INCHES_HIGH = 5.2, 12.0  # of the timeline, whose names are then at least 20 pixels high
_FASTEST = 60  # frames a second
_WRONG, _WRONG_COLOUR = "\N{BALLOT X} ", "#b3261e"


class _Stills:
    """Pictures of the video in a row above its bars, each tied to its moment by a thin line."""

    def __init__(self, data: FigureData, timeline: Timeline, squeeze: float) -> None:
        """Choose the moments: the middles of equal parts, or the times that `frames` lists."""
        frames, fps = data.spec.frames or _USUAL_STILLS, timeline.fps or 1
        end = timeline.frames / fps
        times = [(part + 0.5) * end / frames for part in range(frames)] if isinstance(frames, int) else sorted(frames)
        if times[-1] > end:
            text = f"{timeline.video} ends after {end:g} {timeline.dataset.length_unit}"
            raise InputError(f"{data.place}: {text}, but `frames` has {times[-1]:g}. Give times as on the axis.")
        self.times, self.video, self.squeeze = times, data.open_video(timeline), squeeze
        self.labels = [min(math.floor(time * fps + 1e-6), timeline.frames - 1) for time in times]

    def height(self, width: float) -> float:
        """Return the room that they and their lines take above bars of this width."""
        return self._size(width)[1] + _LINES_HEIGHT

    def draw(self, axes: Axes, width: float, bars_top: float) -> None:
        """Draw them in a panel of this width, whose y counts points downwards."""
        count, duration = len(self.times), axes.get_xlim()[1]
        still_width, still_height = self._size(width)
        scale = min(_DPI / INCH, math.sqrt(_MOST_PIXELS / count / still_width / still_height))
        pixels = math.ceil(still_width * scale), math.ceil(still_height * scale)

        span, bottom = still_width / width * duration, bars_top - _LINES_HEIGHT
        for index, (time, picture) in enumerate(zip(self.times, self.video.pictures(self.labels, pixels), strict=True)):
            left = (index + 0.5) * duration / count - span / 2
            extent = (left, left + span, bottom, bottom - still_height)
            axes.imshow(picture, extent=extent, aspect="auto", interpolation="none", clip_on=False, in_layout=False)
            start = min(max(time, left + 0.1 * span), left + 0.9 * span)  # upright, if the moment is under its still
            axes.plot([start, time], [bottom, bars_top], clip_on=False, in_layout=False, zorder=3, **_TIE)

    def _size(self, width: float) -> tuple[float, float]:
        shape = self.video.size[0] / self.video.size[1]
        height = min(_TALLEST_STILL * self.squeeze, _SHARE_OF_ROOM * width / len(self.times) / shape)
        return height * shape, height


@dataclass
class _Panel:
    """One video's part of a figure."""

    axes: Axes
    timeline: Timeline
    names: list[str]  # of each bar
    cells: list[list[str]]  # each bar's scores; the truth has their headings
    stills: _Stills | None = None
    tops: list[float] = field(default_factory=list)  # the y of each bar, once it is named


def segment_values(data: FigureData) -> list[Record]:
    """Return a record for each segment, in frames, with an exclusive end. The truth's have no model."""
    spec, records = data.spec, []
    for dataset in data.datasets:
        scored = videos_of(dataset, spec.split)
        for video in spec.video or typical_videos(dataset, spec.split)[1:2]:
            for bar in timeline_of(dataset, video, spec.split).bars if video in scored else ():
                ends = bar.ends.tolist()
                records += [
                    {"dataset": dataset.name, "model": bar.model, "video": video}
                    | {"start": start, "end": end, "label": name}
                    | ({"view": bar.view} if bar.view else {})
                    for start, end, name in zip([0, *ends], ends, bar.classes, strict=False)
                ]
    return records


def draw_timelines(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    """Put names and scores beside the bars if that leaves those most of the width, and else above them."""
    panels = _panels_of(sheet, data, records)
    scores = zip(*(line for panel in panels for line in panel.cells), strict=True)
    columns = [_BESIDE_BARS + max(text_width(cell, TEXT_SIZE) for cell in column) for column in scores]
    names = [wrap(name, TITLE_SIZE, _NAMES_SHARE * sheet.width) for panel in panels for name in panel.names]
    bars_width = sheet.width - max(text_width(name, TITLE_SIZE) for name in names) - _BESIDE_BARS - sum(columns)
    least_width = _BARS_SHARE * sheet.width * max(sheet.squeeze, 0.5)  # beside takes less height
    is_beside = bars_width >= least_width and all(name.count("\n") < 2 for name in names)
    for panel in panels:
        if data.spec.video_file:
            panel.stills = _Stills(data, panel.timeline, sheet.squeeze)
        if is_beside:
            _name_bars_beside(sheet, panel, columns)
        else:
            _name_bars_above(sheet, panel, columns)
    _draw_panels(sheet, data, panels, sum(columns) if is_beside else 0)
    return records


def _panels_of(sheet: Sheet, data: FigureData, records: list[Record]) -> list[_Panel]:
    """Add an empty panel for each video."""
    timelines = [timeline_of(dataset, video, data.spec.split) for dataset, video, _ in data.panels(records, "video")]
    least_height = _BAR * sheet.squeeze * min(len(timeline.bars) for timeline in timelines)
    panels = []
    for axes, timeline in zip(sheet.add_panels(len(timelines), 1, least_height), timelines, strict=True):
        scorer, (truth, *predictions) = timeline.dataset.scorer, timeline.bars
        metrics = scorer.protocol.scores if data.spec.scores else ()
        headings = [wrap(scorer.title(name), TEXT_SIZE, sheet.width - _BESIDE_BARS) for name in metrics]
        names, cells = [truth.title], [headings]
        for bar in predictions:
            names.append(bar.title + data.marks([bar.model or ""]) + (f" ({bar.view})" if bar.view else ""))
            cells.append([fixed(bar.scores[name], data.results.decimals) for name in metrics])
        panels.append(_Panel(axes, timeline, names, cells))
    return panels


def _draw_panels(sheet: Sheet, data: FigureData, panels: list[_Panel], right: float) -> None:
    """Draw the bars, stills, titles and legends of panels that have their names. `right` is the room at their right."""
    width = sheet.measure()
    for dataset in data.datasets:
        colours, of_dataset = colours_of(dataset), [panel for panel in panels if panel.timeline.dataset is dataset]
        for panel in of_dataset:
            axes, timeline = panel.axes, panel.timeline
            _draw_bars(panel, _BAR * sheet.squeeze, colours, width)
            _draw_time_axis(sheet, axes, timeline, width)
            if panel.stills:
                panel.stills.draw(axes, width, panel.tops[0])
                axes.set_ylim(top=min(0, panel.tops[0] - panel.stills.height(width)))
            if data.spec.title:
                where = f"{dataset.title}, split {timeline.split}, protocol {dataset.scorer.protocol.name}"
                axes.set_title(wrap(f"{timeline.video} ({where})", TITLE_SIZE, width + right), loc="left")
        if data.spec.legend:
            classes = dict.fromkeys(name for part in of_dataset for bar in part.timeline.bars for name in bar.classes)
            swatches = [(name, Patch(facecolor=colours.of(name), **_SWATCH_EDGE)) for name in classes]
            sheet.add_legend(swatches, 5.5, under=of_dataset[-1].axes)
    sheet.heights = [panel.axes.get_ylim()[0] - panel.axes.get_ylim()[1] for panel in panels]


def _name_bars_beside(sheet: Sheet, panel: _Panel, columns: list[float]) -> list[float]:
    """Write names at the left of the bars, and scores in these columns at their right. Return each bar's middle."""
    names = [wrap(name, TITLE_SIZE, _NAMES_SHARE * sheet.width) for name in panel.names]
    pitch = max((_BAR + _BETWEEN_BARS) * sheet.squeeze, *(text_height(name, TITLE_SIZE) + 1 for name in names))
    middles = [(index + 0.5) * pitch for index in range(len(names))]
    for name, scores, middle in zip(names, panel.cells, middles, strict=True):
        _write_at_edge(panel.axes, name, 0, -_BESIDE_BARS, middle, size=TITLE_SIZE)
        for cell, end in zip(scores, accumulate(columns), strict=False):
            _write_at_edge(panel.axes, cell, 1, end, middle)
        panel.tops.append(middle - _BAR * sheet.squeeze / 2)
    panel.axes.set_ylim(len(names) * pitch, 0)
    return middles


def _name_bars_above(sheet: Sheet, panel: _Panel, columns: list[float]) -> None:
    """Write each name and its scores above the bar, on one line if they fit."""
    shares_line = sum(columns) <= 0.7 * sheet.width
    across = max(1, len(columns) if sum(columns) <= sheet.width else int(sheet.width / max(columns)))
    widths = [max(columns[first::across], default=0) for first in range(across)]
    offsets = [end - sum(widths) for end in accumulate(widths)]  # of each column, from the right edge

    def write_scores(scores: list[str], y: float, *, below: bool) -> float:
        """Write them on the line that ends at y, or below it. Return where they end."""
        for first in range(0, len(scores), across):
            line = scores[first : first + across]
            y += max(text_height(cell, TEXT_SIZE) for cell in line) if below else 0
            for cell, offset in zip(line, offsets, strict=False):
                _write_at_edge(panel.axes, cell, 1, offset, y, va="bottom", in_layout=False)
        return y

    y, bar = 0.0, (_BAR + _BETWEEN_BARS) * sheet.squeeze
    for index, (name, scores) in enumerate(zip(panel.names, panel.cells, strict=True)):
        name = wrap(name, TITLE_SIZE, sheet.width - (sum(columns) if shares_line else 0))
        y += text_height(name, TITLE_SIZE)
        _write_at_edge(panel.axes, name, 0, 0, y, size=TITLE_SIZE, ha="left", va="bottom", in_layout=False)
        if panel.stills and index == 0:  # their lines would cross the headings, so those follow the truth's bar
            panel.tops.append(y + 0.5 + panel.stills.height(sheet.width))
            y = write_scores(scores, panel.tops[-1] + bar, below=True)
        else:
            panel.tops.append(write_scores(scores, y, below=not shares_line) + 0.5)
            y = panel.tops[-1] + bar
    panel.axes.set_ylim(y - _BETWEEN_BARS * sheet.squeeze / 2, 0)


def _write_at_edge(axes: Axes, text: str, edge: int, offset: float, y: float, **style: Any) -> Text:
    """Write `offset` points to the right of the panel's left edge (0) or its right edge (1)."""
    style = {"ha": "right", "va": "center"} | style
    return axes.annotate(text, (edge, y), (offset, 0), axes.get_yaxis_transform(), "offset points", **style)


def _draw_bars(panel: _Panel, height: float, colours: ClassColours, width: float) -> None:
    axes, timeline = panel.axes, panel.timeline
    fps = timeline.fps or 1
    duration = max(bar.ends[-1] for bar in timeline.bars) / fps
    axes.set_xlim(0, duration)
    for bar, top in zip(timeline.bars, panel.tops, strict=True):
        edges = np.append(0, bar.ends) / fps
        starts, lengths = edges[:-1], np.diff(edges)
        fills = [colours.of(name) for name in bar.classes]
        axes.broken_barh(list(zip(starts, lengths, strict=True)), (top, height), facecolors=fills, linewidth=0)
        rooms = lengths / duration * width
        # A seam parts neighbours whatever their colours, but must not hide a sliver.
        seams = starts[1:][(rooms[:-1] > 1.5) & (rooms[1:] > 1.5)]
        axes.vlines(seams, top, top + height, color="white", linewidth=0.3)
        for index in np.flatnonzero(rooms > GAP).tolist() if height > CLASS_SIZE + 1 else ():
            name, middle = printable(bar.classes[index]), starts[index] + lengths[index] / 2
            if text_width(name, CLASS_SIZE) + GAP < rooms[index]:
                style: dict[str, Any] = {"color": ink(fills[index]), "size": CLASS_SIZE, "in_layout": False}
                axes.text(middle, top + height / 2, name, ha="center", va="center", **style)


def _draw_time_axis(sheet: Sheet, axes: Axes, timeline: Timeline, width: float) -> None:
    """Number the axis. Its unit takes the place of the last numbers, which saves a line."""
    unit = "Time (s)" if timeline.fps else "Frame"
    labels.set_number_ticks(axes.xaxis, width, whole=True)
    last = axes.get_xlim()[1] * (1 - (text_width(unit, TEXT_SIZE) + _HALF_A_NUMBER) / width)
    axes.set_xticks([tick for tick in axes.get_xticks() if tick < last])
    for first in axes.get_xticklabels()[:1]:
        first.set_horizontalalignment("left")  # or it would push the bars in from the figure's edge
    axes.set_xlabel(unit, ha="right", va="top")
    axes.xaxis.set_label_coords(1, 0, sheet.under(axes, 3.5))
    axes.spines["left"].set_visible(False)


class Film:
    def __init__(self, data: FigureData, records: list[Record]) -> None:
        self._data, self._records = data, records
        self.figure, drawn = draw_to_fit(self._draw, _INCHES, _MOST_INCHES_HIGH, data.place)
        self._panel, self._texts, self._words = drawn
        self._video = data.open_video(self._panel.timeline)
        dataset = self._panel.timeline.dataset
        self._ignored = {dataset.classes[label] for label in dataset.scorer.roles.ignore}

    def _draw(self, sheet: Sheet) -> tuple[_Panel, list[Text], dict[str, str]]:
        """Draw the bars, with room at their right for the longest class name. Return each bar's text there."""
        panel, *others = _panels_of(sheet, self._data, self._records)
        if others:
            videos = listed(f"{part.timeline.video} of {part.timeline.dataset.name}" for part in (panel, *others))
            raise InputError(f"{self._data.place}: a film shows one video, not {videos}. Narrow `video` or `datasets`.")
        classes = list(dict.fromkeys(name for bar in panel.timeline.bars for name in bar.classes))
        words = dict(zip(classes, labels.shorten(classes, TITLE_SIZE, 0.33 * sheet.width), strict=True))
        longest = _WRONG + max(words.values(), key=lambda text: text_width(text, TITLE_SIZE))
        middles = _name_bars_beside(sheet, panel, [])
        texts = [_write_at_edge(panel.axes, longest, 1, _BESIDE_BARS, y, size=TITLE_SIZE, ha="left") for y in middles]
        _draw_panels(sheet, self._data, [panel], _BESIDE_BARS + text_width(longest, TITLE_SIZE))
        sheet.notes += [f"{_WRONG}Not the true class.", *self._data.notes_of_marks()]
        return panel, texts, words

    def write(self, path: Path, progress: Callable[[int, int], None]) -> None:
        """Write the film. Its rate is near the video's, and a multiple of the labels', so that each label is shown."""
        label_rate = Fraction(self._video.label_rate).limit_denominator(1001)
        if label_rate > _FASTEST:
            step = Fraction(math.ceil(label_rate / _FASTEST))  # in labels, from one frame to the next
        else:
            step = Fraction(1, max(1, min(round(self._video.rate / label_rate), _FASTEST // label_rate)))
        count = math.ceil(self._panel.timeline.frames / step)

        def positions() -> Iterator[float]:
            for number in range(count):
                yield number * step.numerator / step.denominator
                progress(number + 1, count)

        with paper_style():
            write_mp4(path, self._frames(positions()), label_rate / step)

    def _frames(self, positions: Iterable[float]) -> Iterator[Picture]:
        """Yield the frame at each position, which counts labels. All are drawn into one array."""
        video_width, video_height = self._video.size
        width = _WIDEST if video_width * min(1, _TALLEST_PICTURE / video_height) > _NARROWEST else _NARROWEST
        scale = min(width / video_width, _TALLEST_PICTURE / video_height)
        size = max(1, round(video_width * scale)), max(1, round(video_height * scale))
        self.figure.set_dpi((width - 2 * _MARGIN) / _INCHES)
        timeline_at = self._timeline_painter()
        rows, columns, _ = timeline_at(0).shape

        top, left = size[1] + _MARGIN, (width - size[0]) // 2
        frame = np.zeros(((top + rows + _MARGIN + 1) // 2 * 2, width, 3), np.uint8)  # H.264 needs an even height
        frame[size[1] :] = 255
        axes, fps = self._panel.axes, self._panel.timeline.fps or 1
        cursor_rows = slice(top + rows - round(axes.bbox.y1), top + rows - round(axes.bbox.y0))
        positions, again = tee(positions)
        for position, picture in zip(positions, self._video.pictures(again, size), strict=True):
            frame[: size[1], left : left + size[0]] = picture
            frame[top : top + rows, _MARGIN : _MARGIN + columns] = timeline_at(int(position))
            x = _MARGIN + round(axes.bbox.x0 + axes.bbox.width * position / fps / axes.get_xlim()[1])
            frame[cursor_rows, x - 2 : x + 2] = 255
            frame[cursor_rows, x - 1 : x + 1] = 0
            yield frame

    def _timeline_painter(self) -> Callable[[int], Picture]:
        """Return a function that gives the timeline's picture, with the words for a label. Only those are redrawn."""
        canvas: Any = self.figure.canvas
        for text in self._texts:
            text.set_text("")
        canvas.draw()
        blank, bars = canvas.copy_from_bbox(self.figure.bbox), self._panel.timeline.bars

        @lru_cache(maxsize=8)
        def painted(classes: tuple[str, ...]) -> Picture:
            canvas.restore_region(blank)
            for text, name in zip(self._texts, classes, strict=True):
                is_wrong = name != classes[0] and classes[0] not in self._ignored
                text.set(text=_WRONG * is_wrong + self._words[name], color=_WRONG_COLOUR if is_wrong else "black")
                self.figure.draw_artist(text)
            return np.asarray(canvas.buffer_rgba())[..., :3].copy()

        return lambda label: painted(tuple(bar.classes[bisect_right(bar.ends, label)] for bar in bars))


def write_mp4(path: Path, frames: Iterable[Picture], rate: Fraction) -> None:
    """Write H.264 in yuv420p, which browsers and slides play, with the index first so that it plays while it loads."""
    import av

    with av.open(str(path.absolute()), "w", "mp4", container_options={"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", rate=rate, options=ENCODER_OPTIONS)
        stream.pix_fmt, stream.thread_type = "yuv420p", "AUTO"
        for number, picture in enumerate(frames):
            if number == 0:
                stream.height, stream.width, _ = picture.shape
            frame = av.VideoFrame.from_numpy_buffer(picture, "rgb24")
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
