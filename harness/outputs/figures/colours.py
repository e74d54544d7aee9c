"""A colour for each class. It depends on the dataset's truth alone, so it holds across videos and models."""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch, Floats

BACKGROUND, PADDING, IGNORED = "#dcdcdc", "#b4b4b4", "#f4f4f4"
_FIRST = ("#3b75af", "#ef8636", "#4a9e4a", "#c53a32", "#9272c4", "#85584e", "#e58fc8", "#e3cf4a", "#58c5d6")
_MOST = 64  # more colours than this cannot be told apart, so classes that never meet share one


class Colours:
    def __init__(self, classes: Sequence[str], roles: ClassRoles, truths: Sequence[Batch]) -> None:
        neutral = dict.fromkeys(roles.ignore, IGNORED) | dict.fromkeys(roles.padding, PADDING)
        neutral |= dict.fromkeys(roles.background, BACKGROUND)
        becomes = np.array(roles.becomes)
        videos = [
            video.tolist() for batch in truths for video in np.split(becomes[batch.labels], np.cumsum(batch.sizes)[:-1])
        ]
        actions = [label for label in dict.fromkeys(becomes.tolist()) if label not in neutral]
        chosen = _assign(actions, [[label for label in video if label not in neutral] for video in videos]) | neutral
        self._by_name = {classes[label]: colour for label, colour in chosen.items()}

    def of(self, name: str) -> str:
        """A label that only a model has takes its colour from its name."""
        return self._by_name.get(name) or _palette()[0][-1 - zlib.crc32(name.encode()) % 16]


def ink(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    return "#000000" if to_lab(np.array([_channels(colour)]))[0, 0] > 52 else "#ffffff"


def _assign(actions: list[int], videos: list[list[int]]) -> dict[int, str]:
    """The most crowded class first, each takes the free colour farthest from its neighbours' and its videos' others."""
    palette, distance = _palette()
    size = min(len(actions), _MOST)
    beside: dict[int, set[int]] = {label: set() for label in actions}
    together: dict[int, set[int]] = {label: set() for label in actions}
    for video in videos:
        for first, second in pairwise(video):
            beside[first].add(second)
            beside[second].add(first)
        for label in (present := set(video)):
            together[label] |= present
    chosen: dict[int, int] = {}
    uses = np.zeros(size)
    for label in sorted(actions, key=lambda label: -len(beside[label])):
        nearest = [
            distance[:size, [chosen[other] for other in others[label] if other in chosen]].min(axis=1, initial=enough)
            for others, enough in ((beside, 45.0), (together, 30.0))
        ]
        chosen[label] = int(np.argmax(np.where(uses == uses.min(), 2 * nearest[0] + nearest[1], -1)))
        uses[chosen[label]] += 1
    return {label: palette[index] for label, index in chosen.items()}


@cache
def _palette() -> tuple[list[str], Floats]:
    """Colours that are neither grey nor glaring, each as far as can be from those before it; and their distances."""
    levels = range(15, 256, 20)
    candidates = [*_FIRST, *(f"#{r:02x}{g:02x}{b:02x}" for r in levels for g in levels for b in levels)]
    lab = to_lab(np.array([_channels(colour) for colour in candidates]))
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    room = np.where((lab[:, 0] > 28) & (lab[:, 0] < 90) & (chroma > 20) & (chroma < 75), np.inf, 0.0)
    order: list[int] = []
    while len(order) < _MOST:
        order.append(len(order) if len(order) < len(_FIRST) else int(room.argmax()))
        room = np.minimum(room, np.linalg.norm(lab - lab[order[-1]], axis=1))
    return [candidates[index] for index in order], np.linalg.norm(lab[order, None] - lab[order], axis=2)


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def to_lab(rgb: Floats) -> Floats:
    """sRGB to CIELAB, in which distance is roughly the difference that one sees."""
    shares = rgb / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    to_xyz = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])  # white is 1
    xyz = linear @ to_xyz.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)
