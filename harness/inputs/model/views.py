"""Several predictions for one truth, as from several cameras."""

from harness.inputs.cells import composed
from harness.inputs.dataset.truth import Split
from harness.inputs.stores.on_disk import DiskStore, writable
from harness.problems import Log


def with_views(truth: Split, store: DiskStore, place: str, log: Log) -> Split:
    """The split with each video once for each of its views, as `<video>/<view>`. One without a view keeps its name."""
    views: dict[str, list[str]] = {}
    for name in writable(store.videos(), place, log):
        video, _, view = name.rpartition("/")
        views.setdefault(composed(video), []).append(f"/{view}")
    places = enumerate(truth.videos)
    return truth.repeated({video + view: at for at, video in places for view in views.get(composed(video), [""])})
