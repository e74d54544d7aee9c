"""A file for each video."""

from harness.inputs.decoding import Decoding
from harness.inputs.formats import read_segments
from harness.inputs.stores.paths import Locator
from harness.scoring.segments import Segments


class FileStore:
    def __init__(self, locator: Locator, decoding: Decoding, known: dict[str, Segments] | None = None) -> None:
        """`known` holds the files that were read before, by path, where several stores may meet the same one."""
        self.locator, self._decoding = locator, decoding
        self._known = {} if known is None else known

    def videos(self) -> list[str]:
        return self.locator.videos()

    def read(self, video: str) -> Segments | None:
        path = self.locator.find(video)
        if path is None:
            return None
        if path not in self._known:
            self._decoding.path = path
            self._known[path] = read_segments(self.locator.full(path), self._decoding)
        return self._known[path]

    def place(self, video: str) -> str:
        found = self.locator.candidates(video)
        return found[0] if len(found) == 1 else self.locator.folder
