"""Finding a video's file under a path with placeholders."""

import os
from collections.abc import Collection
from functools import cached_property

from harness.config.source import fill
from harness.errors import BadFile
from harness.files import broken_link
from harness.inputs.cells import nfc
from harness.inputs.formats import FOLDER_ENDINGS
from harness.inputs.locate.patterns import (
    Match,
    Walk,
    any_of,
    exists_as_written,
    has_ending,
    is_open,
    parts_of,
    regex_of,
)


class Locator:
    """The files of one split. Its paths are as the user would write them; `full` gives one that opens anywhere.

    Where the path has {view}, what is looked for is `<video>/<view>`. `videos` are all those that the dataset has,
    by which a name such as `{video}_{view}` is cut in two.
    """

    def __init__(
        self,
        start: os.PathLike[str],
        pattern: str,
        values: dict[str, str],
        working_folder: str = "",
        videos: Collection[str] = (),
    ) -> None:
        folder, self.open_parts = _fixed_start(os.fspath(start), parts_of(pattern), values, working_folder)
        self.folder, self.values = folder or ".", values
        self.prefix = "" if self.folder == "." else os.path.join(self.folder, "")
        self._above = "" if os.path.isabs(self.folder) else os.path.join(working_folder, "")
        self._rest = os.path.join("", *(fill(part, values) for part in self.open_parts))
        self.shown = self.prefix + self._rest if self.open_parts else self.folder
        self.names_files = "{video}" in pattern
        self.is_wild = any(is_open(part, values | {"video": ""}) for part in self.open_parts)
        self.walk = Walk({"video": any_of(videos)} if videos and self.is_wild else {}, self._above)
        self._found: dict[str, list[str]] = {}

    def full(self, path: str) -> str:
        return self._above + path

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.full(self.folder)) or bool(self.shared_files)

    @property
    def absence(self) -> str:
        """Why it does not exist."""
        path = self.full(self.folder)
        if os.path.isfile(path):
            return "is a file, but the path goes on below it. For a file of many videos, end the path here"
        if os.path.islink(path):
            return broken_link(path).text.partition(". ")[0]
        return f"there is no such {'file' if not self.open_parts and has_ending(self.folder) else 'folder'}"

    @cached_property
    def shared_files(self) -> list[Match]:
        """The files that hold many videos: those that a path without {video} names."""
        return [] if self.names_files else [each for each in self.matches if os.path.isfile(self.full(each.path))]

    def candidates(self, video: str) -> list[str]:
        if video not in self._found:
            self._found[video] = self._look_for(video)
        return self._found[video]

    def _look_for(self, video: str) -> list[str]:
        if self.names_files:
            path = self.prefix + self._rest.replace("{video}", video)
            if os.path.isfile(self.full(path)):
                return [path]
        elif not self.open_parts:
            files = self._files
            if found := [self.prefix + name for ending in FOLDER_ENDINGS if (name := video + ending) in files]:
                return found
        return self.index.get(nfc(video), [])

    def find(self, video: str) -> str | None:
        found = self.candidates(video)
        if len(found) > 1:
            names = " and ".join(path.removeprefix(self.prefix) for path in found[:3])
            example = os.path.join(self.folder, "{video}" + os.path.splitext(found[-1])[1])
            remedy = "make the path more exact" if self.open_parts else f"end the path as in {example}"
            raise BadFile("two files", f"{names} could each be meant. Remove one, or {remedy}.")
        return found[0] if found else None

    def videos(self) -> list[str]:
        """Every video that has a file."""
        if self.names_files:
            return sorted(self.index)
        return sorted({_with_view(name, values) for path, values in self.in_folders if (name := video_in_folder(path))})

    def video_of(self, file_name: str) -> str:
        """The video that a file of this name would belong to."""
        found = self.names_files and regex_of(self.open_parts[-1], self.values, {}).fullmatch(nfc(file_name))
        return found.groupdict().get("video", file_name) if found else file_name

    @cached_property
    def matches(self) -> list[Match]:
        if not self.open_parts:
            return [Match(self.folder, self.values)]
        return list(self.walk.matches(self.prefix, self.open_parts, self.values))

    @cached_property
    def in_folders(self) -> list[Match]:
        """The files in the folders that a path without {video} names."""
        inside = [
            Match(os.path.join("" if path == "." else path, name), values)
            for path, values in self.matches
            if os.path.isdir(self.full(path))
            for name in self.walk.names_in(path)
        ]
        return self._without_folders(inside)

    @cached_property
    def index(self) -> dict[str, list[str]]:
        """Each video's files. In a folder, a file is found with its ending or without it."""
        index: dict[str, list[str]] = {}
        for path, values in self._without_folders(self.matches) if self.names_files else self.in_folders:
            names = [values["video"]] if self.names_files else [video_in_folder(path), os.path.basename(path)]
            for name in filter(None, names):
                if path not in (paths := index.setdefault(nfc(_with_view(name, values)), [])):
                    paths.append(path)
        return index

    def _without_folders(self, matches: list[Match]) -> list[Match]:
        return [match for match in matches if not os.path.isdir(self.full(match.path))]

    @cached_property
    def _files(self) -> set[str]:
        try:
            with os.scandir(self.full(self.folder)) as entries:
                return {entry.name for entry in entries if entry.is_file()}
        except OSError:
            return set()


def _fixed_start(
    start: str, parts: tuple[str, ...], values: dict[str, str], working_folder: str
) -> tuple[str, tuple[str, ...]]:
    """The path as far as it can mean only one file or folder, and the parts after that."""
    path = "" if start == "." else start
    for at, part in enumerate(parts):
        name, folder = fill(part, values), os.path.join(working_folder, path)
        if is_open(part, values) and not exists_as_written(folder, part, values):
            return path, parts[at:]
        if at == len(parts) - 1 and has_ending(part):  # all.csv may be all.CSV
            name = next((os.path.basename(each.path) for each in Walk({}).matches(folder, [part], values)), name)
        path = os.path.join(path, name)
    return path, ()


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def video_in_folder(path: str) -> str | None:
    """The video of a file in a folder, if its ending is one that is looked for."""
    return stem_of(path) if os.path.splitext(path)[1].lower() in FOLDER_ENDINGS else None


def _with_view(video: str, values: dict[str, str]) -> str:
    return f"{video}/{values['view']}" if "view" in values else video
