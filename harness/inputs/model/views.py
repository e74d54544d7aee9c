"""Several predictions for one truth, as from several cameras."""

import numpy as np

from harness.inputs.cells import composed
from harness.inputs.dataset.truth import Split
from harness.inputs.stores.on_disk import DiskStore, writable
from harness.problems import Log
from harness.scoring.segments import Batch, Segments


def with_views(truth: Split, store: DiskStore, place: str, log: Log) -> Split:
    """The split with each video once for each of its views, as `<video>/<view>`. One without a view keeps its name."""
    views: dict[str, list[str]] = {}
    for name in writable(store.videos(), place, log):
        video, _, view = name.rpartition("/")
        views.setdefault(composed(video), []).append(f"/{view}")
    batch, cuts = truth.segments, np.cumsum(truth.segments.sizes)[:-1]
    segments = list(map(Segments, np.split(batch.labels, cuts), np.split(batch.ends, cuts)))
    owners = {video + view: at for at, video in enumerate(truth.videos) for view in views.get(composed(video), [""])}
    videos = {name: truth.videos[at] for name, at in owners.items()}
    return Split(
        truth.name,
        tuple(owners),
        tuple(truth.files[at] for at in owners.values()),
        Batch.of([segments[at] for at in owners.values()]),
        truth.rates,
        {name: truth.annotated[video] for name, video in videos.items() if video in truth.annotated},
    )
