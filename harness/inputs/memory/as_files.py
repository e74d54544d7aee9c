"""A model's `predictions` or a dataset's `ground_truth` in memory, read as if they were files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from harness.config.in_memory import InMemory
from harness.inputs.cells import nfc
from harness.inputs.decoded import Context, Decoded, Timing
from harness.inputs.formats import video_name
from harness.inputs.label_files import LabelFiles
from harness.inputs.locate.paths import Locator
from harness.inputs.memory.videos import decode_value
from harness.wording import listed


class LabelsInMemory(LabelFiles):
    def __init__(self, given: InMemory, dataset: str, split: str, context: Context) -> None:
        super().__init__(Locator(Path(), given, {}), context)
        self._given, self._dataset, self._split = given.labels, dataset, split
        self._is_function = not hasattr(self._given, "keys")
        self._keys = {} if self._is_function else {nfc(str(key)): key for key in self._given.keys()}  # noqa: SIM118
        # As in a file of many videos, a folder or an ending is left off, unless it tells two videos apart.
        stems = {video_name(video): key for video, key in self._keys.items()}
        self._keys_by_stem = self._keys | stems if len(stems) == len(self._keys) else self._keys

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        try:
            if self._is_function:
                labels = self._given(self._dataset, self._split, video)
            else:
                labels = self._given[self._keys_by_stem[nfc(video)]] if self.has(video) else None
        except Exception as error:
            note = (
                f"This was raised while getting the labels of the video {video} ({self._dataset}, split {self._split})."
            )
            if sys.version_info >= (3, 11):
                error.add_note(note)
            else:
                error.args += (note,)
            raise
        return None if labels is None else decode_value(labels, self._context._replace(path=self.place(video)))

    def videos(self) -> list[str]:
        return sorted(self._keys)

    def has(self, video: str) -> bool:
        return nfc(video) in self._keys_by_stem

    def file(self, video: str) -> str:
        return ""

    def place(self, video: str) -> str:
        return f"{self.locator.shown}:{video}"

    def advice(self, missing: Sequence[str]) -> str:
        if self._is_function:
            return "The function returned None for them."
        return f"It has labels for {listed(self._keys, 3) or 'no video'}. Add the missing videos, or correct the keys."

    def list_videos(self) -> tuple[list[str], list[str]]:
        return self.videos(), []
