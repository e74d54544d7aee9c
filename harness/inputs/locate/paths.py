"""Finding each video's file under a path with placeholders, and telling what lies beside those files."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from harness.config.source import fill
from harness.errors import BadFile, Log
from harness.inputs.cells import nfc
from harness.inputs.formats import FOLDER_ENDINGS, LABEL_ENDINGS, refusal
from harness.inputs.locate.patterns import (
    Match,
    Scan,
    any_of,
    exists_as_written,
    has_ending,
    has_wildcard,
    parts_of,
    regex_of,
)
from harness.wording import listed

_TRUTH_WORD = re.compile(r"(?<![a-z])(gts?|(ground)?truth)(?![a-z])", re.IGNORECASE)
_ABOUT_THE_DATASET = re.compile("readme|licen[cs]e|mapping|classes|notes|metadata|splits?|(video_)?info|lengths")


class Locator:
    """The files of one split. Its paths are as the user would write them; `full` gives one that opens anywhere.

    Where the path has {view}, each video is named `<video>/<view>`. `videos` are all those that the dataset has:
    they say where to cut a name such as `{video}_{view}`.
    """

    def __init__(
        self,
        start: os.PathLike[str],
        pattern: str,
        values: dict[str, str],
        working_folder: str = "",
        videos: Collection[str] = (),
    ) -> None:
        folder, self.wild_parts = _fixed_start(os.fspath(start), parts_of(pattern), values, working_folder)
        self.folder, self.values = folder or ".", values
        self.prefix = "" if self.folder == "." else os.path.join(self.folder, "")
        self._working_folder = "" if os.path.isabs(self.folder) else os.path.join(working_folder, "")
        self._rest = os.path.join("", *(fill(part, values) for part in self.wild_parts))
        self.shown = self.prefix + self._rest if self.wild_parts else self.folder
        self.names_files = "{video}" in pattern
        self.is_wild = any(has_wildcard(part, values | {"video": ""}) for part in self.wild_parts)
        self.scan = Scan({"video": any_of(videos)} if videos and self.is_wild else {}, self._working_folder)
        self.files_by_video: dict[str, list[str]] = {}  # of the videos that have been looked for

    def full(self, path: str) -> str:
        return self._working_folder + path

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.full(self.folder)) or bool(self.shared_files)

    @property
    def absence(self) -> str:
        """Say why `folder` does not exist."""
        path = self.full(self.folder)
        if os.path.isfile(path):
            return "is a file, but the path goes on below it. For a file of many videos, end the path here"
        if os.path.islink(path):
            return f"is a link to {os.readlink(path)}, which leads nowhere"
        return f"there is no such {'file' if not self.wild_parts and has_ending(self.folder) else 'folder'}"

    @cached_property
    def shared_files(self) -> list[Match]:
        """Return the files that hold many videos: those that a path without {video} names."""
        return [] if self.names_files else [file for file in self.matches if os.path.isfile(self.full(file.path))]

    def find(self, video: str) -> str | None:
        """Return the video's file, if it has one. Raise BadFile if another file may be meant."""
        found = self.candidates(video)
        if len(found) > 1:
            names = " and ".join(path.removeprefix(self.prefix) for path in found[:3])
            remedy = f"Remove one, or make the path more exact, as with {{video}}{os.path.splitext(found[-1])[1]}."
            raise BadFile("two files", f"{names} could each be meant. {remedy}")
        if found and self.is_wild:
            self._check_wildcards(video, found[0])
        return found[0] if found else None

    def candidates(self, video: str) -> list[str]:
        """Return every file that could be the video's."""
        if video not in self.files_by_video:
            self.files_by_video[video] = self._plain_files(video) or self.index.get(nfc(video), [])
        return self.files_by_video[video]

    def videos(self) -> list[str]:
        """Return every video that has a file."""
        if self.names_files:
            return sorted(self.index)
        return sorted({_with_view(name, values) for path, values in self.in_folders if (name := video_in_folder(path))})

    def video_of(self, file_name: str) -> str:
        """Return the video that a file of this name would belong to."""
        found = self.names_files and regex_of(self.wild_parts[-1], self.values, {}).fullmatch(nfc(file_name))
        return found.groupdict().get("video", file_name) if found else file_name

    @cached_property
    def matches(self) -> list[Match]:
        return list(self.scan.matches(self.prefix if self.wild_parts else self.folder, self.wild_parts, self.values))

    @cached_property
    def in_folders(self) -> list[Match]:
        """Return the files in the folders that a path without {video} names."""
        inside = [
            Match(os.path.join("" if path == "." else path, name), values)
            for path, values in self.matches
            if os.path.isdir(self.full(path))
            for name in self.scan.names_in(path)
        ]
        return self._without_folders(inside)

    @cached_property
    def index(self) -> dict[str, list[str]]:
        """Group the files by their video. In a folder, a file is found with its ending or without it."""
        index: dict[str, list[str]] = {}
        for path, values in self._without_folders(self.matches) if self.names_files else self.in_folders:
            names = [values["video"]] if self.names_files else [video_in_folder(path), os.path.basename(path)]
            for name in filter(None, names):
                if path not in (paths := index.setdefault(nfc(_with_view(name, values)), [])):
                    paths.append(path)
        return index

    def _plain_files(self, video: str) -> list[str]:
        """Look under the usual names, which is much faster than building the index."""
        if self.names_files:
            path = self.prefix + self._rest.replace("{video}", video)
            return [path] if os.path.isfile(self.full(path)) else []
        if self.wild_parts:
            return []
        files = self._files_in_folder
        return [self.prefix + name for ending in FOLDER_ENDINGS if (name := video + ending) in files]

    def _check_wildcards(self, video: str, path: str) -> None:
        """Refuse a file that a `*` or {view} took, but whose name suggests another video's labels, or the truth."""
        name = video.partition("/")[0]
        if any(_runs_on(part, parts_of(path), name, self.values) for part in self.wild_parts):
            text = f"was taken for the video {name}, but its name goes on, and may be another video's."
            raise BadFile("runs on", f"{text} Write in the path what stands beside {{video}}, as in {{video}}_*.")
        if (word := _truth_word(video, path)) and (other := self._file_without_truth_word):
            text = f"has `{word}` in its name, unlike {other}, so the path seems to take both truth and predictions."
            raise BadFile("mixed", f"{text} Make the path more exact, or move one kind elsewhere.")

    @cached_property
    def _file_without_truth_word(self) -> str | None:
        files = ((video, path) for video, paths in self.index.items() for path in paths)
        return next((path for video, path in files if not _truth_word(video, path)), None)

    def _without_folders(self, matches: list[Match]) -> list[Match]:
        return [match for match in matches if not os.path.isdir(self.full(match.path))]

    @cached_property
    def _files_in_folder(self) -> set[str]:
        try:
            with os.scandir(self.full(self.folder)) as entries:
                return {entry.name for entry in entries if entry.is_file()}
        except OSError:
            return set()


def _fixed_start(
    start: str, parts: tuple[str, ...], values: dict[str, str], working_folder: str
) -> tuple[str, tuple[str, ...]]:
    """Return the path as far as it can mean only one file or folder, and the parts after that."""
    path = "" if start == "." else start
    for at, part in enumerate(parts):
        name, folder = fill(part, values), os.path.join(working_folder, path)
        if has_wildcard(part, values) and not exists_as_written(folder, part, values):
            return path, parts[at:]
        if at == len(parts) - 1 and has_ending(part):  # all.csv may be all.CSV
            name = next((os.path.basename(file.path) for file in Scan({}).matches(folder, [part], values)), name)
        path = os.path.join(path, name)
    return path, ()


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def video_in_folder(path: str) -> str | None:
    """Return the video of a file in a folder, if its ending is one that is looked for."""
    return stem_of(path) if os.path.splitext(path)[1].lower() in FOLDER_ENDINGS else None


def _with_view(video: str, values: dict[str, str]) -> str:
    return f"{video}/{values['view']}" if "view" in values else video


def _runs_on(part: str, names: Collection[str], video: str, values: dict[str, str]) -> bool:
    """Tell whether a `*` or {view} beside {video} fits only by taking letters or digits that touch the video's name."""
    before = r"(?<![^\W_])" if "*{video}" in part or "{view}{video}" in part else ""
    after = r"(?![^\W_])" if "{video}*" in part or "{video}{view}" in part else ""
    if not (before or after):
        return False
    apart = regex_of(part, values, {"video": before + any_of([video]) + after})
    return not any(apart.fullmatch(nfc(name)) for name in names)


def _truth_word(video: str, path: str) -> str | None:
    """Return a word such as `gt` from a file's name or its view, but not from the video's own name."""
    name, _, view = video.partition("/")
    found = _TRUTH_WORD.search(f"{view} {nfc(os.path.basename(path)).replace(nfc(name), ' ', 1)}")
    return found[0] if found else None


def check_listing(locator: Locator, log: Log, dataset_files: Collection[str] = ()) -> None:
    """Refuse whatever could drop a video unseen, where the truth's files alone say which videos there are.

    `dataset_files` are the paths that the dataset's other keys name, such as its mapping.
    """
    videos = locator.videos()
    for path, fault in locator.scan.faults.items():
        log.bad_file(path, fault)
    _check_cuts(locator, log)
    known = {os.path.basename(path) for path in dataset_files}
    unmatched = [path for path in _unmatched(locator, videos) if os.path.basename(path) not in known]
    left_out = [path for path in unmatched if _may_hold_labels(locator.full(path))]
    for video in videos:  # v.TXT beside v.txt
        left_out += [path for path in locator.index[nfc(video)] if path not in locator.candidates(video)]
    if left_out:
        names = listed(path.removeprefix(locator.prefix) for path in left_out)
        text = f"these files look like labels, but do not fit the path, and would be left out: {names}."
        remedy = "Rename them like the others. If they are not labels, move them, or list the videos in `splits`."
        log.error(locator.shown, f"{text} {remedy}")


def _unmatched(locator: Locator, videos: Sequence[str]) -> list[str]:
    """Return the files that would be a further video's, but for their ending or their letter case."""
    taken = {video.casefold() for video in videos}
    if not locator.names_files:
        others = [path for path, _ in locator.in_folders if not video_in_folder(path)]
        return [path for path in others if stem_of(path).casefold() not in taken]
    last = locator.wild_parts[-1]
    stems = regex_of((os.path.splitext(last)[0] if has_ending(last) else last).casefold(), locator.values, {})
    unmatched = []
    for path in locator.scan.passed_over:
        if found := stems.fullmatch(nfc(stem_of(path)).casefold()):
            # In `{video}/labels.txt`, the folder names the video.
            video = found.groupdict().get("video") or os.path.basename(os.path.dirname(path)).casefold()
            unmatched += [] if video in taken else [path]
    return unmatched


def _may_hold_labels(path: str) -> bool:
    name, ending = os.path.splitext(os.path.basename(path).strip().lower())
    if _ABOUT_THE_DATASET.fullmatch(name) or ending in (".yaml", ".yml") or os.path.isdir(path):
        return False
    return ending in LABEL_ENDINGS or not ending[1:].isalpha()


def _check_cuts(locator: Locator, log: Log) -> None:
    """Refuse a name that `{video}_*` can cut in several ways."""
    for part in [part for part in locator.wild_parts if "{video}" in part and "*" in part]:
        lazy, greedy = (regex_of(part, locator.values, {"video": shape}) for shape in (".+?", ".+"))
        paths = [nfc(match.path.removeprefix(locator.prefix)) for match in locator.matches]
        for name in (name for path in paths for name in parts_of(path)):
            short, long = lazy.fullmatch(name), greedy.fullmatch(name)
            if short and long and short["video"] != long["video"]:
                text = f"{name} may be of the video {short['video']} or {long['video']}."
                log.error(locator.shown, f"{text} List the videos under `splits`.", "cut")


def advice_on(missing: Sequence[str], locator: Locator) -> str:
    """List the files that no video took, starting with those that are named after the first missing video."""
    taken = {os.path.basename(path) for paths in locator.files_by_video.values() for path in paths}
    others = [name for name in locator.scan.names_in(locator.folder) if name not in taken]
    for path, fault in locator.scan.faults.items():
        return f"{path} {fault.text}"
    if not others:
        return ""
    video = missing[0].casefold() if missing else ""
    others.sort(key=lambda name: not name.casefold().startswith(video))
    if others[0].casefold().startswith(video) and (refused := refusal(others[0])):
        return f"There is {others[0]}, but {refused.text}"
    ending = others[0][len(video) :] if video and others[0].casefold().startswith(video) else "_out.json"
    example = os.path.join(locator.folder, "{video}" + ending)
    remedy = f"If those are the files, end the path as in {example}, or with the file that holds all videos."
    return f"{locator.folder} holds {listed(others)}. {remedy}"
