"""Several predictions for one truth, as from several cameras."""

from collections.abc import Sequence

from harness.errors import Log
from harness.inputs.cells import nfc
from harness.inputs.dataset.truth import Split
from harness.inputs.locate.patterns import utf8_names


def with_views(truth: Split, names: Sequence[str], place: str, log: Log) -> Split:
    """The split with each video once for each of its views, as `<video>/<view>`. One without a view keeps its name."""
    views: dict[str, list[str]] = {}
    for name in utf8_names(names, place, log):
        video, _, view = name.rpartition("/")
        views.setdefault(nfc(video), []).append(f"/{view}")
    places = enumerate(truth.videos)
    return truth.repeated({video + view: at for at, video in places for view in views.get(nfc(video), [""])})
