"""What a drawn figure says, and whether it can be printed, judged by the boxes of matplotlib's own artists."""

import numpy as np
from matplotlib.text import Text


def texts_of(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def said(figure):
    return [text.get_text() for text in texts_of(figure)]


def prose(figure):
    """All that it says, with broken lines joined."""
    return " ".join(" ".join(said(figure)).split())


def assert_legible(figure, inches, tallest=None):
    """At that width, with all text of 6 pt or more, inside the figure, and clear of all other text."""
    figure.draw_without_rendering()
    assert figure.get_figwidth() == inches
    assert tallest is None or figure.get_figheight() < tallest
    texts = texts_of(figure)
    assert min(text.get_fontsize() for text in texts) >= 6
    assert not any(text.get_parse_math() for text in texts)  # so there are no small exponents either
    boxes = [text.get_window_extent().padded(-0.5) for text in texts]
    names = said(figure)
    outside = [name for name, box in zip(names, boxes, strict=True) if figure.bbox.count_contains(box.corners()) < 4]
    assert not outside, outside
    extents = np.array([box.extents for box in boxes])
    meet = ((extents[:, None, :2] < extents[:, 2:]) & (extents[:, :2] < extents[:, None, 2:])).all(axis=2)
    overlapping = [(names[first], names[second]) for first, second in np.argwhere(np.triu(meet, 1))]
    assert not overlapping, overlapping
