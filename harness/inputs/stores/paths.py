"""Finding a video's file under a path with placeholders."""

import glob
import os
import re
from collections.abc import Sequence
from functools import cached_property

from harness.config.source import fill
from harness.inputs.formats import DECODERS, refusal
from harness.problems import BadFile, listed


class Locator:
    """The files of one split. Its paths are as the user would write them; `full` gives one that opens anywhere."""

    def __init__(self, start: os.PathLike[str], pattern: str, values: dict[str, str], working_folder: str = "") -> None:
        first, *rest = (fill(part, values) for part in os.path.expanduser(pattern).split("{video}"))
        self._parts = [os.path.join("" if os.fspath(start) == "." else start, first), *rest]
        self.names_files = bool(rest)
        self.folder = (os.path.dirname(self._parts[0]) if rest else self._parts[0].rstrip("/")) or "."
        self.shown = "{video}".join(self._parts) if rest else self.folder
        self._prefix = "" if self.folder == "." else os.path.join(self.folder, "")
        self._above = "" if os.path.isabs(self.folder) else os.path.join(working_folder, "")

    def full(self, path: str) -> str:
        return self._above + path

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.full(self.folder))

    def candidates(self, video: str) -> list[str]:
        if self.names_files:
            path = video.join(self._parts)
            return [path] if os.path.isfile(self.full(path)) else []
        files = self._files
        return [self._prefix + name for ending in DECODERS if (name := video + ending) in files]

    def find(self, video: str) -> str | None:
        found = self.candidates(video)
        if len(found) > 1:
            names = " and ".join(map(os.path.basename, found))
            example = os.path.join(self.folder, "{video}" + os.path.basename(found[-1]).removeprefix(video))
            raise BadFile("two files", f"{names} could each be meant. Remove one, or end the path as in {example}.")
        return found[0] if found else None

    def videos(self) -> list[str]:
        """Every video that has a file."""
        if self.names_files:
            first, *rest = [self.full(self._parts[0]), *self._parts[1:]]
            pattern = re.compile(f"{re.escape(first)}(?P<video>[^/]+)" + "(?P=video)".join(map(re.escape, rest)))
            paths = filter(os.path.isfile, glob.glob("*".join(map(glob.escape, [first, *rest]))))
            found = {match["video"] for path in paths if (match := pattern.fullmatch(path))}
        else:
            found = {stem for stem, ending in map(os.path.splitext, self._files) if ending in DECODERS}
        return sorted(video for video in found if not video.startswith((".", "~$")))

    def video_of(self, file_name: str) -> str:
        """The video that a file of this name would belong to."""
        before, after = os.path.basename(self._parts[0]), self._parts[-1]
        fits = self.names_files and file_name.startswith(before) and file_name.endswith(after)
        return file_name.removeprefix(before).removesuffix(after) if fits else file_name

    def advice(self, missing: Sequence[str]) -> str:
        """What lies there instead of the first missing video's file, if anything like it does."""
        video = missing[0]
        alike = sorted(name for name in self._files if re.match(rf"{re.escape(video)}[-_.]", name, re.IGNORECASE))
        for name in alike:
            if fault := refusal(name):
                return f"There is {name}, but {fault.text}"
        alike = [name for name in alike if os.path.splitext(name)[1].lower() in (*DECODERS, ".tsv")]
        if alike:
            example = os.path.join(self.folder, "{video}" + alike[0][len(video) :])
            return f"There is {listed(alike, 3)}: to read such files, end the path as in {example}."
        return ""

    @cached_property
    def _files(self) -> set[str]:
        try:
            with os.scandir(self.full(self.folder)) as entries:
                return {entry.name for entry in entries if entry.is_file()}
        except OSError:
            return set()
