"""Names beside points, clear of each other and of all that is drawn. Lengths are in points, from the lower left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.outputs.figures.colours import MARKER_SIZE
from harness.outputs.figures.lettering import Block
from harness.scoring.segments import Flags, Floats

Point = tuple[float, float]

_CLEAR = MARKER_SIZE / 2 + 0.9  # from a marker's centre
_DISTANCES = (_CLEAR + 0.8, 9.0, 15.0, 23.0, 33.0, 46.0)
# In degrees, from the side at which a name reads best.
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_STEP = 1.0  # between the dots that stand for a line


class NamePlace(NamedTuple):
    middle: Point
    leader: tuple[Point, Point] | None  # a line from the point, where the name could be taken for another's


def place_names(
    names: Sequence[tuple[Block, Point]], markers: Sequence[Point], lines: Sequence[Sequence[Point]], size: Point
) -> list[NamePlace | None]:
    """None for a name that has no room. Those in a crowd choose first."""
    centres = np.array(markers, float).reshape(-1, 2)
    inked = np.concatenate([np.empty((0, 2)), *map(_dots, lines)])
    leaders, taken = np.empty((0, 2)), np.empty((0, 4))
    places: list[NamePlace | None] = [None] * len(names)
    crowds = [int((np.hypot(*(centres - point).T) < 25).sum()) for _, point in names]
    for index in sorted(range(len(names)), key=lambda index: -crowds[index]):
        block, point = names[index]
        others = centres[np.hypot(*(centres - point).T) > 0]
        shares_point = len(others) < len(centres) - 1
        boxes, anchors = _candidates(block, point)
        is_free = (boxes[:, :2] >= 1).all(axis=1) & (boxes[:, 2:] <= size).all(axis=1) & ~_overlap(boxes, taken)
        for dots, clear in ((centres, _CLEAR), (inked, 1.0), (leaders, 0.8)):
            is_free[is_free] = _distances(boxes[is_free], dots).min(axis=1, initial=np.inf) >= clear
        for choice in np.flatnonzero(is_free).tolist():
            box, anchor = boxes[choice], anchors[choice]
            if choice < len(_ANGLES):  # right beside its point, and so only if no other point is about as near
                if shares_point or _distances(box[None], others).min(initial=np.inf) < _DISTANCES[0] + 3:
                    continue
                leader = None
            else:
                start = point + (anchor - point) * (_CLEAR - 0.5) / np.hypot(*(anchor - point))
                dots = _dots([start, anchor])
                crossed = others[np.hypot(*(others - point).T) > _CLEAR]  # those that lie under it cannot be avoided
                if _distances(taken, dots).min(initial=np.inf) < 0.5 or _near(dots, crossed, _CLEAR - 0.5):
                    continue
                leader, leaders = ((start[0], start[1]), (anchor[0], anchor[1])), np.concatenate([leaders, dots])
            places[index] = NamePlace(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), leader)
            taken = np.concatenate([taken, box[None]])
            break
    return places


def _candidates(block: Block, point: Point) -> tuple[Floats, Floats]:
    """Boxes as left, bottom, right and top, from near to far; and where each is nearest to the point."""
    directions = np.tile(np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).round(9), (len(_DISTANCES), 1))
    anchors = point + directions * np.repeat(_DISTANCES, len(_ANGLES))[:, None]
    half = np.array([block.width / 2 + 0.7, block.height / 2])
    middles = anchors + np.sign(directions) * half
    return np.concatenate([middles - half, middles + half], axis=1), anchors


def _dots(line: Sequence[Point] | Sequence[Floats]) -> Floats:
    points = np.array(line, float)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    steps = np.append(np.arange(0, along[-1], _STEP), along[-1])
    return np.stack([np.interp(steps, along, own) for own in points.T], axis=1)


def _distances(boxes: Floats, dots: Floats) -> Floats:
    outside = np.maximum(np.maximum(boxes[:, None, :2] - dots, dots - boxes[:, None, 2:]), 0)
    distances: Floats = np.hypot(outside[..., 0], outside[..., 1])
    return distances


def _near(dots: Floats, others: Floats, distance: float) -> bool:
    return bool(_distances(np.tile(dots, 2), others).min(initial=np.inf) < distance)


def _overlap(boxes: Floats, others: Floats) -> Flags:
    crossing = (boxes[:, None, :2] < others[:, 2:]) & (others[:, :2] < boxes[:, None, 2:])
    return np.asarray((crossing[..., 0] & crossing[..., 1]).any(axis=1))
