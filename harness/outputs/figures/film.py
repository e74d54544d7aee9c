"""A film: the video, with its timeline and a moving cursor under it, and each row's class at that moment in words."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.text import Text

from harness.errors import InputError
from harness.outputs.figures.data import FigureData, Picture, Record
from harness.outputs.figures.labels import TITLE_SIZE, shorten, text_width
from harness.outputs.figures.sheet import Sheet, draw_to_fit, paper_style
from harness.outputs.figures.timeline import BESIDE_BARS, Panel, draw_panels, name_bars_beside, panels_of, write_at_edge
from harness.wording import listed

ENCODER_OPTIONS = {"preset": "veryfast", "crf": "21", "colorspace": "smpte170m"}  # the last says how RGB was converted
_NARROWEST, _WIDEST, _TALLEST_PICTURE, _MARGIN = 960, 1280, 720, 12  # in pixels
_INCHES, _MOST_INCHES_HIGH = 5.2, 12.0  # of the timeline, whose names are then at least 20 pixels high
_FASTEST = 60  # frames a second
_WRONG, _WRONG_COLOUR = "\N{BALLOT X} ", "#b3261e"


class Film:
    def __init__(self, data: FigureData, records: list[Record]) -> None:
        self._data, self._records = data, records
        self.figure, drawn = draw_to_fit(self._draw, _INCHES, _MOST_INCHES_HIGH, data.place)
        self._panel, self._texts, self._words = drawn
        self._video = data.open_video(self._panel.timeline)
        dataset = self._panel.timeline.dataset
        self._ignored = {dataset.classes[label] for label in dataset.scorer.roles.ignore}

    def _draw(self, sheet: Sheet) -> tuple[Panel, list[Text], dict[str, str]]:
        """Draw the bars, with room at their right for the longest class name. Return each bar's text there."""
        panel, *others = panels_of(sheet, self._data, self._records)
        if others:
            videos = listed(f"{part.timeline.video} of {part.timeline.dataset.name}" for part in (panel, *others))
            raise InputError(f"{self._data.place}: a film shows one video, not {videos}. Narrow `video` or `datasets`.")
        classes = list(dict.fromkeys(name for bar in panel.timeline.bars for name in bar.classes))
        words = dict(zip(classes, shorten(classes, TITLE_SIZE, 0.33 * sheet.width), strict=True))
        longest = _WRONG + max(words.values(), key=lambda text: text_width(text, TITLE_SIZE))
        middles = name_bars_beside(sheet, panel, [])
        texts = [write_at_edge(panel.axes, longest, 1, BESIDE_BARS, y, size=TITLE_SIZE, ha="left") for y in middles]
        draw_panels(sheet, self._data, [panel], BESIDE_BARS + text_width(longest, TITLE_SIZE))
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
