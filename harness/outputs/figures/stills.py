"""Stills of a video in a row above its bars, each tied to its moment by a thin line."""

import math
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes

from harness.errors import InputError
from harness.outputs.figures.data import FigureData, Video
from harness.outputs.figures.sheet import INCH
from harness.outputs.figures.tracks import Timeline

_USUAL_COUNT = 6
_TALLEST, _LINES_HEIGHT = 80.0, 8.0
_SHARE_OF_ROOM = 0.97  # the rest parts a still from its neighbours
_DPI, _MOST_PIXELS = 300, 300_000  # of all of a video's stills: a PDF then stays under 1 MB, even if they are noise


@dataclass(frozen=True)
class Stills:
    video: Video
    times: list[float]  # in the unit of the axis
    timeline: Timeline
    squeeze: float

    def height(self, width: float) -> float:
        """Return the room that they and their lines take above bars of this width."""
        return self._size(width)[1] + _LINES_HEIGHT

    def draw(self, axes: Axes, width: float, bars_top: float) -> None:
        """Draw them in a panel of this width, whose y counts points downwards."""
        count, duration = len(self.times), axes.get_xlim()[1]
        still_width, still_height = self._size(width)
        scale = min(_DPI / INCH, math.sqrt(_MOST_PIXELS / count / still_width / still_height))
        pixels = math.ceil(still_width * scale), math.ceil(still_height * scale)
        labels = [
            min(math.floor(time * (self.timeline.fps or 1) + 1e-6), self.timeline.frames - 1) for time in self.times
        ]

        span, bottom = still_width / width * duration, bars_top - _LINES_HEIGHT
        # They reach from one end of the bars to the other, unless they are too few or too narrow for that.
        fills_row = count > 1 and count * span > 0.9 * duration
        pitch = (duration - span) / (count - 1) if fills_row else duration / count
        first = (duration - span - (count - 1) * pitch) / 2
        for index, (time, picture) in enumerate(zip(self.times, self.video.pictures(labels, pixels), strict=True)):
            left = first + index * pitch
            extent = (left, left + span, bottom, bottom - still_height)
            axes.imshow(picture, extent=extent, aspect="auto", interpolation="none", clip_on=False, in_layout=False)
            line: dict[str, Any] = {
                "color": "black",
                "linewidth": 0.4,
                "marker": "o",
                "markersize": 1.2,
                "markevery": [1],
            }
            start = min(max(time, left + 0.1 * span), left + 0.9 * span)  # upright, if the moment is under its still
            axes.plot([start, time], [bottom, bars_top], clip_on=False, in_layout=False, zorder=3, **line)

    def _size(self, width: float) -> tuple[float, float]:
        shape = self.video.size[0] / self.video.size[1]
        height = min(_TALLEST * self.squeeze, _SHARE_OF_ROOM * width / len(self.times) / shape)
        return height * shape, height


def stills_of(data: FigureData, timeline: Timeline, squeeze: float) -> Stills:
    """Choose the moments: the middles of equal parts, or the times that `frames` lists."""
    frames, fps = data.spec.frames or _USUAL_COUNT, timeline.fps or 1
    end = timeline.frames / fps
    times = [(part + 0.5) * end / frames for part in range(frames)] if isinstance(frames, int) else sorted(frames)
    if times[-1] > end:
        unit = "s" if timeline.fps else "frames"
        text = f"`frames` has the time {times[-1]:g}, but {timeline.video} ends after {end:g} {unit}."
        raise InputError(f"{data.place}: {text} Give times in the unit of the axis.")
    return Stills(data.open_video(timeline), times, timeline, squeeze)
