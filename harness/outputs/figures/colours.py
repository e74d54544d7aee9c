"""The colour of each class, and the style of each row's lines and bars."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from harness.results.tree import DatasetResult
from harness.scoring.segments import Floats

BACKGROUND, PADDING, IGNORED = "#dcdcdc", "#b4b4b4", "#f4f4f4"
_FIRST_COLOURS = ("#3b75af", "#ef8636", "#4a9e4a", "#c53a32", "#9272c4", "#85584e", "#e58fc8", "#e3cf4a", "#58c5d6")
_PALETTE_SIZE = 64  # more colours than this cannot be told apart, so classes that never meet share one
_FAR_FROM_NEIGHBOUR, _FAR_WITHIN_VIDEO = 45.0, 30.0  # distances in CIELAB past which two colours are different enough

# Dark and light take turns, and the hues stay apart for readers who confuse red with green, or blue with yellow.
_SERIES_COLOURS = ("#1b4a86", "#ec9a1e", "#c2412d", "#86cdf0", "#1fa088", "#7d4bb5", "#1c1c1c", "#d9a6b8")
# The lengths of these lists share no factor, so rows past their ends get new combinations.
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*", "d", "h")
_DASHES = ((), (4, 1.5), (1, 1.2), (4.5, 1.2, 1, 1.2), (7, 1.8), (3.5, 1.2, 1, 1.2, 1, 1.2), (2, 2.2))
_HATCHES = ("", "/" * 7, "\\" * 7, "." * 6, "x" * 7, "-" * 7, "+" * 6, "|" * 8, "o" * 5, "/" * 3, "\\" * 3)
MARKER_SIZE = 3.7  # in points


@dataclass(frozen=True)
class SeriesStyle:
    """How a row is drawn. It is the same in all of a paper's figures, and differs from the others even in grey."""

    number: int

    @property
    def colour(self) -> str:
        return _SERIES_COLOURS[self.number % len(_SERIES_COLOURS)]

    @property
    def point(self) -> dict[str, Any]:
        """Return the keywords of a matplotlib Line2D that has only markers."""
        marker = _MARKERS[self.number % len(_MARKERS)]
        size = MARKER_SIZE * {"*": 1.5, "s": 0.88, "D": 0.82}.get(marker, 1.1)  # so that all look equally large
        edge = {"markeredgecolor": "#222222", "markeredgewidth": 0.3}
        return {"color": self.colour, "marker": marker, "markersize": size, "linestyle": "none"} | edge

    @property
    def line(self) -> dict[str, Any]:
        """Return the keywords of a matplotlib Line2D."""
        dashes = _DASHES[self.number % len(_DASHES)]
        return self.point | {"linestyle": (0, dashes) if dashes else "-", "linewidth": 1.0}

    @property
    def bar(self) -> dict[str, Any]:
        """Return the keywords of a matplotlib Patch, whose hatching takes the edge's colour."""
        hatch = _HATCHES[self.number % len(_HATCHES)]
        return {"facecolor": self.colour, "hatch": hatch, "edgecolor": ink(self.colour), "linewidth": 0}


@dataclass(frozen=True)
class ClassColours:
    by_name: dict[str, str]

    def of(self, name: str) -> str:
        """Return a class's colour. A label that only a model has gets one of the last colours, by its name."""
        palette, _ = _palette()
        return self.by_name.get(name) or palette[-1 - zlib.crc32(name.encode()) % 16]


def colours_of(dataset: DatasetResult) -> ClassColours:
    """Colour the classes from the truth alone, so that each keeps its colour across videos and models."""
    roles = dataset.scorer.roles
    greys = dict.fromkeys(roles.ignore, IGNORED) | dict.fromkeys(roles.padding, PADDING)
    greys |= dict.fromkeys(roles.background, BACKGROUND)
    merged = np.array(roles.becomes)
    videos = [
        [label for label in merged[video.labels].tolist() if label not in greys]
        for split in dataset.truth
        for video in split.each_video()
    ]
    actions = [label for label in dict.fromkeys(merged.tolist()) if label not in greys]
    colours = _colour_actions(actions, videos) | greys
    return ClassColours({dataset.classes[label]: colour for label, colour in colours.items()})


def ink(colour: str) -> str:
    """Return black or white, whichever reads better on a colour."""
    return "#000000" if to_lab(np.array([_channels(colour)]))[0, 0] > 52 else "#ffffff"


def _colour_actions(actions: Sequence[int], videos: Sequence[Sequence[int]]) -> dict[int, str]:
    """Give each class the least used colour that differs most from its neighbours' and from others in its videos."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    videos_with: dict[int, list[int]] = defaultdict(list)
    for number, video in enumerate(videos):
        for first, second in pairwise(video):
            neighbours[first].add(second)
            neighbours[second].add(first)
        for label in set(video):
            videos_with[label].append(number)

    size = min(len(actions), _PALETTE_SIZE)
    palette, distances = _palette()
    distances = distances[:size, :size]
    chosen: dict[int, int] = {}
    uses = np.zeros(size)
    is_in_video = np.zeros((len(videos), size), bool)  # whether a video shows a colour
    for label in sorted(actions, key=lambda label: -len(neighbours[label])):
        beside = [chosen[other] for other in neighbours[label] if other in chosen]
        to_neighbours = distances[:, beside].min(axis=1, initial=_FAR_FROM_NEIGHBOUR)
        to_others = distances[:, is_in_video[videos_with[label]].any(axis=0)].min(axis=1, initial=_FAR_WITHIN_VIDEO)
        colour = chosen[label] = int(np.argmax(np.where(uses == uses.min(), 2 * to_neighbours + to_others, -1)))
        uses[colour] += 1
        is_in_video[videos_with[label], colour] = True
    return {label: palette[colour] for label, colour in chosen.items()}


@cache
def _palette() -> tuple[list[str], Floats]:
    """Return colours that are neither grey nor glaring, each far from those before it, and their distances."""
    levels = range(15, 256, 20)
    candidates = [*_FIRST_COLOURS, *(f"#{r:02x}{g:02x}{b:02x}" for r in levels for g in levels for b in levels)]
    lab = to_lab(np.array([_channels(colour) for colour in candidates]))
    lightness, chroma = lab[:, 0], np.hypot(lab[:, 1], lab[:, 2])
    to_nearest = np.where((lightness > 28) & (lightness < 90) & (chroma > 20) & (chroma < 75), np.inf, 0.0)
    order: list[int] = []
    while len(order) < _PALETTE_SIZE:
        order.append(len(order) if len(order) < len(_FIRST_COLOURS) else int(to_nearest.argmax()))
        to_nearest = np.minimum(to_nearest, np.linalg.norm(lab - lab[order[-1]], axis=1))
    return [candidates[index] for index in order], np.linalg.norm(lab[order, None] - lab[order], axis=2)


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def to_lab(rgb: Floats) -> Floats:
    """Convert sRGB to CIELAB, in which distance is roughly the difference that one sees."""
    shares = rgb / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    to_xyz = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])  # white is 1
    xyz = linear @ to_xyz.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)
