"""Where a video's labels are. The truth and a model's predictions both come through a `Store`."""

from collections.abc import Callable, Iterable
from typing import Protocol

from harness.problems import BadFile, Log
from harness.scoring.segments import Segments


class Store(Protocol):
    def videos(self) -> list[str]:
        """Every video that it holds."""

    def read(self, video: str) -> Segments | None:
        """None for a video that it lacks. Raises BadFile."""

    def place(self, video: str) -> str:
        """Where the video's labels are, as messages show it."""


def read_videos(
    store: Store, videos: Iterable[str], log: Log, adjust: Callable[[str, Segments], Segments]
) -> tuple[dict[str, Segments], list[str]]:
    """The videos that could be read and adjusted, and those that are missing. `log` is told of the others."""
    found, missing = {}, []
    for video in videos:
        try:
            if (segments := store.read(video)) is None:
                missing.append(video)
            else:
                found[video] = adjust(video, segments)
        except BadFile as fault:
            log.bad_file(store.place(video), fault)
    return found, missing
