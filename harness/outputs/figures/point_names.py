"""Names beside points, clear of each other and of all that is drawn. Places count from a panel's lower left corner."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import Affine2D

from harness.outputs.figures.colours import MARKER_SIZE
from harness.outputs.figures.labels import CLASS_SIZE, text_height, text_width, wrap
from harness.scoring.segments import Flags, Floats

Point = tuple[float, float]

_CLEAR = MARKER_SIZE / 2 + 0.9  # from a marker's centre
_DISTANCES = (_CLEAR + 0.8, 9.0, 15.0, 23.0, 33.0, 46.0)
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])  # the best first


def name_points(axes: Axes, names: Sequence[tuple[str, Point]], size: Point) -> list[bool]:
    """Write each name near its point, in a panel of this size. Return whether each had room."""
    from_points = Affine2D().scale(1 / size[0], 1 / size[1]) + axes.transAxes
    to_points = (axes.transData + from_points.inverted()).transform
    lines = [to_points(line.get_xydata()) for line in axes.get_lines()]
    error_bars = [each for each in axes.collections if isinstance(each, LineCollection)]
    whiskers = [to_points(ends) for each in error_bars for ends in each.get_segments()]
    markers = np.concatenate(lines)
    room = _Room(size, markers, np.concatenate([_dots(line) for line in (*lines, *whiskers)]))

    points = to_points([point for _, point in names])
    neighbours = [(np.hypot(*(markers - point).T) < 25).sum() for point in points]
    is_named = [False] * len(names)
    for index in sorted(range(len(names)), key=lambda index: -neighbours[index]):  # those in a crowd choose first
        text = wrap(names[index][0], CLASS_SIZE, 0.45 * size[0])
        if (middle := room.take(text, points[index])) is not None:
            x, y = middle
            axes.text(x, y, text, transform=from_points, ha="center", va="center", size=CLASS_SIZE, in_layout=False)
            is_named[index] = True
    if room.leaders:
        axes.add_collection(LineCollection(room.leaders, transform=from_points, color="#666666", linewidth=0.35), False)
    return is_named


class _Room:
    """What is still free in a panel. A box is its left, bottom, right and top."""

    def __init__(self, size: Point, markers: Floats, dots: Floats) -> None:
        self._size, self._markers, self._dots = size, markers, dots
        self._boxes = np.empty((0, 4))
        self.leaders: list[Floats] = []  # lines from points to the names that could be taken for another's

    def take(self, text: str, point: Floats) -> Floats | None:
        """Reserve the nearest free place for a point's name, and return its middle."""
        distances = np.hypot(*(self._markers - point).T)
        others, is_shared = self._markers[distances > 1e-6], (distances <= 1e-6).sum() > 1
        boxes, anchors = _candidates(text, point)
        is_free = (boxes[:, :2] >= 1).all(axis=1) & (boxes[:, 2:] <= self._size).all(axis=1)
        is_free &= ~_overlap(boxes, self._boxes)
        for dots, clearance in ((self._markers, _CLEAR), (self._dots, 1.0)):
            is_free[is_free] = _distances(boxes[is_free], dots).min(axis=1) >= clearance
        for choice in np.flatnonzero(is_free).tolist():
            box, anchor = boxes[choice : choice + 1], anchors[choice]
            if choice < len(_ANGLES):  # right beside its point, so no other point may be about as near
                if is_shared or _is_near(box, others, _DISTANCES[0] + 3):
                    continue
            else:
                leader = np.array([point + (anchor - point) * (_CLEAR - 0.5) / np.hypot(*(anchor - point)), anchor])
                dots = _dots(leader)
                avoidable = self._markers[distances > _CLEAR]
                if _is_near(self._boxes, dots, 0.5) or _is_near(np.tile(dots, 2), avoidable, _CLEAR - 0.5):
                    continue
                self.leaders.append(leader)
                self._dots = np.concatenate([self._dots, dots])
            self._boxes = np.concatenate([self._boxes, box])
            middle: Floats = (box[0, :2] + box[0, 2:]) / 2
            return middle
        return None


def _candidates(text: str, point: Floats) -> tuple[Floats, Floats]:
    """Return the boxes that a name could take, from near to far, and where each is nearest to the point."""
    directions = np.tile(np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).round(9), (len(_DISTANCES), 1))
    anchors = point + directions * np.repeat(_DISTANCES, len(_ANGLES))[:, None]
    half = np.array([text_width(text, CLASS_SIZE) / 2 + 0.7, text_height(text, CLASS_SIZE) / 2])
    middles = anchors + np.sign(directions) * half
    return np.concatenate([middles - half, middles + half], axis=1), anchors


def _dots(line: Floats) -> Floats:
    """Return dots along a line, one point apart."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    steps = np.append(np.arange(0, along[-1]), along[-1])
    return np.stack([np.interp(steps, along, coordinates) for coordinates in line.T], axis=1)


def _distances(boxes: Floats, dots: Floats) -> Floats:
    outside = np.maximum(np.maximum(boxes[:, None, :2] - dots, dots - boxes[:, None, 2:]), 0)
    distances: Floats = np.hypot(outside[..., 0], outside[..., 1])
    return distances


def _is_near(boxes: Floats, dots: Floats, distance: float) -> bool:
    return bool(_distances(boxes, dots).min(initial=np.inf) < distance)


def _overlap(boxes: Floats, others: Floats) -> Flags:
    crossing = (boxes[:, None, :2] < others[:, 2:]) & (others[:, :2] < boxes[:, None, 2:])
    return np.asarray((crossing[..., 0] & crossing[..., 1]).any(axis=1))
