"""Finding a video's file under a path with placeholders."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import takewhile

from harness.files import broken_link
from harness.inputs.cells import composed
from harness.inputs.formats import DECODERS, LABEL_ENDINGS, refusal
from harness.inputs.stores.patterns import Match, Walk, any_of, filled, has_ending, is_open, parts_of, regex_of
from harness.problems import BadFile, Log, listed, nearest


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
        parts = parts_of(pattern)
        fixed = [filled(part, values) for part in takewhile(lambda part: not is_open(part, values), parts)]
        self._open, self._values, self._videos = parts[len(fixed) :], values, videos
        self.folder = os.path.join("" if os.fspath(start) == "." else start, *fixed) or "."
        self._prefix = "" if self.folder == "." else os.path.join(self.folder, "")
        self._above = "" if os.path.isabs(self.folder) else os.path.join(working_folder, "")
        self._rest = os.path.join("", *(filled(part, values) for part in self._open))
        self.shown = self._prefix + self._rest if self._open else self.folder
        self.names_files = "{video}" in pattern
        self._is_wild = any(is_open(part, values | {"video": ""}) for part in self._open)
        self._walk = Walk({"video": any_of(videos)} if videos and self._is_wild else {}, self._above)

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
        return f"there is no such {'file' if not self._open and has_ending(self.folder) else 'folder'}"

    @cached_property
    def shared_files(self) -> list[Match]:
        """The files that hold many videos: those that a path without {video} names."""
        return [] if self.names_files else [each for each in self._matches if os.path.isfile(self.full(each.path))]

    def candidates(self, video: str) -> list[str]:
        if self.names_files and not self._is_wild:
            path = self._prefix + self._rest.replace("{video}", video)
            if os.path.isfile(self.full(path)):
                return [path]
        elif not self._open:
            files = self._files
            if found := [self._prefix + name for ending in DECODERS if (name := video + ending) in files]:
                return found
        return self._index.get(composed(video), [])

    def find(self, video: str) -> str | None:
        found = self.candidates(video)
        if len(found) > 1:
            names = " and ".join(path.removeprefix(self._prefix) for path in found[:3])
            example = os.path.join(self.folder, "{video}" + os.path.splitext(found[-1])[1])
            remedy = "make the path more exact" if self._open else f"end the path as in {example}"
            raise BadFile("two files", f"{names} could each be meant. Remove one, or {remedy}.")
        return found[0] if found else None

    def videos(self) -> list[str]:
        """Every video that has a file."""
        if self.names_files:
            return sorted(self._index)
        return sorted({_with_view(_stem(path) or "", values) for path, values in self._in_folders if _stem(path)})

    def check_listing(self, log: Log) -> None:
        """Where the files alone say which videos there are, none may drop out unseen."""
        videos = set(self.videos())
        for path, fault in self._walk.faults.items():
            log.bad_file(path, fault)
        if self.names_files:
            self._check_cuts(log)
            last = self._open[-1]
            stems = regex_of((re.sub(r"\.\w+$", "", last) if has_ending(last) else last).casefold(), self._values, {})
            others = [
                path
                for path in self._walk.passed_over
                if (found := stems.fullmatch(composed(os.path.splitext(os.path.basename(path))[0]).casefold()))
                and "video" in found.groupdict()
                and found["video"] not in {video.casefold() for video in videos}
            ]
        else:
            others = [path for path, _ in self._in_folders if not _stem(path) and _name(path) not in videos]
        if left := [path for path in others if self._may_hold_labels(path)]:
            names = listed(path.removeprefix(self._prefix) for path in left)
            remedy = (
                "If they hold videos' labels, rename them or correct the path; `splits` settles which videos count."
            )
            log.warn(self.shown, f"these files do not fit the path, and were left out: {names}. {remedy}")

    def video_of(self, file_name: str) -> str:
        """The video that a file of this name would belong to."""
        found = self.names_files and regex_of(self._open[-1], self._values, {}).fullmatch(composed(file_name))
        return found.groupdict().get("video", file_name) if found else file_name

    def advice(self, missing: Sequence[str]) -> str:
        """What lies there instead of the first missing video's file, if anything like it does."""
        video = missing[0] if missing else ""
        names = self._walk.names_in(self.folder)
        for path, fault in self._walk.faults.items():
            return f"{path} {fault.text}"
        start = rf"{re.escape(video)}(?=[-_.])" if video else r".+(?=\.)"
        alike = {name: found.end() for name in names if (found := re.match(start, name, re.IGNORECASE))}
        for name in alike:
            if refused := refusal(name):
                return f"There is {name}, but {refused.text}"
        alike = {
            name: end
            for name, end in alike.items()
            if name.lower().endswith((*filter(None, DECODERS), ".tsv", ".json"))
        }
        for name, end in alike.items():
            if name.startswith(video) and not self._is_wild:
                example = os.path.join(self.folder, "{video}" + name[end:])
                views = " For several views of a video, write {view} in it." if video and len(alike) > 1 else ""
                return f"There is {listed(alike, 3)}: to read such files, end the path as in {example}.{views}"
        others = [name for name in names if _name(name) not in self._videos] if video else []
        close = nearest(video, [_name(name) for name in others[:2000]], cutoff=0.9)
        return f"There is a file for {close[0]}: if that is {video}, rename it." if close and close != [video] else ""

    def _check_cuts(self, log: Log) -> None:
        for part in [part for part in self._open if "{video}" in part and "*" in part]:
            lazy, greedy = (regex_of(part, self._values, {"video": shape}) for shape in (".+?", ".+"))
            for name in (
                name for match in self._matches for name in parts_of(composed(match.path))[-len(self._open) :]
            ):
                if (short := lazy.fullmatch(name)) and (long := greedy.fullmatch(name)) and short[1] != long[1]:
                    text = f"{name} may be of the video {short[1]} or {long[1]}. List the videos under `splits`."
                    log.error(self.shown, text, "cut")

    def _may_hold_labels(self, path: str) -> bool:
        name, ending = os.path.splitext(os.path.basename(path).strip().lower())
        is_other = name in ("readme", "license", "licence", "mapping") or os.path.isdir(self.full(path))
        return not is_other and (ending in LABEL_ENDINGS or not ending[1:].isalpha())

    @cached_property
    def _matches(self) -> list[Match]:
        if not self._open:
            return [Match(self.folder, self._values)]
        return list(self._walk.matches(self._prefix, self._open, self._values))

    @cached_property
    def _in_folders(self) -> list[Match]:
        """The files in the folders that a path without {video} names."""
        folders = [match for match in self._matches if os.path.isdir(self.full(match.path))]
        inside = [
            match
            for path, values in folders
            for match in self._walk.matches("" if path == "." else path, ["*"], values)
        ]
        return [match for match in inside if not os.path.isdir(self.full(match.path))]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        if self.names_files:
            named = [
                (match.values["video"], match) for match in self._matches if not os.path.isdir(self.full(match.path))
            ]
        else:
            names = [({_stem(match.path), os.path.basename(match.path)}, match) for match in self._in_folders]
            named = [(name, match) for each, match in names for name in each if name]
        index: dict[str, list[str]] = {}
        for video, (path, values) in named:
            paths = index.setdefault(composed(_with_view(video, values)), [])
            paths += [] if path in paths else [path]
        return index

    @cached_property
    def _files(self) -> set[str]:
        try:
            with os.scandir(self.full(self.folder)) as entries:
                return {entry.name for entry in entries if entry.is_file()}
        except OSError:
            return set()


def _name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _stem(path: str) -> str | None:
    """The video of a file in a folder, if its ending is one that is looked for."""
    return _name(path) if os.path.splitext(path)[1].lower() in DECODERS else None


def _with_view(video: str, values: dict[str, str]) -> str:
    return f"{video}/{values['view']}" if "view" in values else video
