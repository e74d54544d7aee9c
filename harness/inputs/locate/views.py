"""Several predictions for one truth, as from several cameras."""

from collections.abc import Collection, Sequence

from harness.inputs.cells import composed
from harness.inputs.dataset.truth import Split
from harness.inputs.locate.on_disk import DiskStore, writable
from harness.problems import Log, listed, quoted


def with_views(truth: Split, store: DiskStore, place: str, log: Log) -> Split:
    """The split with each video once for each of its views, as `<video>/<view>`. One without a view keeps its name."""
    views: dict[str, list[str]] = {}
    for name in writable(store.videos(), place, log):
        video, _, view = name.rpartition("/")
        views.setdefault(composed(video), []).append(f"/{view}")
    places = enumerate(truth.videos)
    return truth.repeated({video + view: at for at, video in places for view in views.get(composed(video), [""])})


def warn_of_copied_views(videos: Sequence[str], perfect: Collection[int], place: str, log: Log) -> None:
    """`perfect` are the places among `videos` of the predictions that equal their truth."""
    views = [video.rpartition("/")[2] for video in videos]
    if copies := set(views) - {view for at, view in enumerate(views) if at not in perfect}:
        text = f"every prediction of the view {listed(map(quoted, sorted(copies)))} equals the truth."
        log.warn(place, f"{text} If these are copies of the labels, move them or make the path more exact.", "perfect")
