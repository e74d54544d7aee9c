"""A file for each video."""

from collections.abc import Sequence

from harness.inputs.decoding import Decoding
from harness.inputs.formats import read_segments
from harness.inputs.locate.near_misses import advice_on, check_listing
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import parts_of, runs_on
from harness.problems import Log
from harness.scoring.segments import Segments


class FileStore:
    def __init__(self, locator: Locator, decoding: Decoding) -> None:
        self._locator, self._decoding = locator, decoding

    def videos(self) -> list[str]:
        return self._locator.videos()

    def has(self, video: str) -> bool:
        return bool(self._locator.candidates(video))

    def read(self, video: str) -> Segments | None:
        path = self._locator.find(video)
        if path is None:
            return None
        decoding = self._decoding
        decoding.path, decoding.video, decoding.part = path, video, None
        locator, name = self._locator, video.partition("/")[0]
        if locator.is_wild and any(runs_on(part, parts_of(path), name, locator.values) for part in locator.open_parts):
            text = f"was taken for the video {name}, but its name goes on, and may be another video's."
            decoding.warn("runs on", f"{text} Write in the path what stands beside {{video}}, as in {{video}}_*.")
        return read_segments(self._locator.full(path), decoding)

    def file(self, video: str) -> str:
        found = self._locator.candidates(video)
        return found[0] if len(found) == 1 else self._locator.folder

    def place(self, video: str) -> str:
        return self.file(video)

    def advice(self, missing: Sequence[str]) -> str:
        return advice_on(missing, self._locator)

    def check_listing(self, log: Log) -> None:
        check_listing(self._locator, log)
