"""Files that hold many videos: a table, a JSON file or an .npz file."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, TypeVar

from harness.inputs.cells import composed, loosely
from harness.inputs.decoding import Decoding
from harness.inputs.formats import arrays, finished, refusal, tables, video_name
from harness.inputs.formats.json_labels import segments_of_list, with_filled_rows
from harness.inputs.formats.json_sheets import described, follow, is_json, json_sheet, read_json
from harness.inputs.formats.sheets import Reader, Sheet
from harness.inputs.locate.paths import Locator
from harness.problems import BadFile, Log, listed, located, quoted
from harness.scoring.segments import Segments

T = TypeVar("T")
Decode = Callable[[Decoding], Segments]
_NO_VIDEOS = "is one file, but nothing says which video each label is of."


class Shelf(ExitStack):
    """What has been parsed, for the splits that share it. It lasts for one reading, so nothing is ever stale."""

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[tuple[str | None, ...], Any] = {}

    def once(self, key: tuple[str | None, ...], make: Callable[[], T]) -> T:
        if key not in self._kept:
            try:
                self._kept[key] = make()
            except BadFile as fault:
                self._kept[key] = fault
        if isinstance(self._kept[key], BadFile):
            raise self._kept[key]
        kept: T = self._kept[key]
        return kept

    def json(self, path: str) -> Any:
        return self.once(("json", path), partial(read_json, path))


class Contents(NamedTuple):
    videos: dict[str, Decode]  # by their names in the file
    empty: Sequence[str] = ()  # named, but without a row


class _Held(NamedTuple):
    path: str
    name: str
    decode: Decode


class SharedFileStore:
    """Raises BadFile, with its culprit, for a file that cannot be parsed."""

    def __init__(self, locator: Locator, decoding: Decoding, shelf: Shelf) -> None:
        self._locator, self._decoding = locator, decoding
        self._held: dict[str, list[_Held]] = {}
        self._empty: list[str] = []
        for path, values in locator.shared_files:
            decoding.path, decoding.part, full = path, None, locator.full(path)
            try:
                key = ("videos", full, with_filled_rows(decoding).rows)
                videos, empty = shelf.once(key, partial(_contents, full, decoding, shelf))
            except BadFile as fault:
                raise BadFile(fault.kind, fault.text, culprit=located(path, fault.line)) from None
            self._empty += [name for name in empty if name not in videos]
            # A folder or an extension is left off, as in a split list, unless it tells two videos apart.
            plain = Counter(map(video_name, videos))
            for name, decode in videos.items():
                video = video_name(name) if plain[video_name(name)] == 1 else name
                video += f"/{values['view']}" if "view" in values else ""
                self._held.setdefault(composed(video), []).append(_Held(path, name, decode))

    def videos(self) -> list[str]:
        return sorted(self._held)

    def has(self, video: str) -> bool:
        return bool(self._find(video))

    def read(self, video: str) -> Segments | None:
        found = self._find(video)
        if not found:
            return None
        if len(found) > 1:
            text = f"{found[0].path} and {found[1].path} both hold {video}. Remove one, or make the path more exact."
            raise BadFile("two files", text)
        path, name, decode = found[0]
        decoding = self._decoding
        decoding.path, decoding.video, decoding.part = path, video, name
        try:
            return finished(decode(decoding), decoding)
        except BadFile as fault:
            fault.culprit = fault.culprit or located(path, fault.line or name)
            raise

    def file(self, video: str) -> str:
        found = self._find(video)
        return found[0].path if found else self._locator.shown

    def place(self, video: str) -> str:
        return f"{self.file(video)}:{video}"

    def advice(self, missing: Sequence[str]) -> str:
        if not self._held:
            return "It has no video with a row. Write it again: the job that made it may have been cut short."
        return f"It has labels for {listed(self._held, 3)}. Add the missing videos, or correct their names."

    def check_listing(self, log: Log) -> None:
        if self._empty:
            text = f"there is no row for {listed(self._empty)}, which is left out of the scores."
            log.warn(self._locator.shown, f"{text} To settle which videos count, list them under `splits`.")

    def _find(self, video: str) -> list[_Held]:
        return self._held.get(composed(video)) or self._held.get(composed(video_name(video)), [])


def _contents(path: str, decoding: Decoding, shelf: Shelf) -> Contents:
    source = with_filled_rows(decoding)
    if fault := refusal(path):
        raise fault
    if path.lower().endswith(".npz"):
        if source.key is not None:
            raise BadFile("key", "has an array for each video, under the video's name. Remove `key`.")
        archive = shelf.enter_context(arrays.open_npz(path))
        members = arrays.members_of(archive)
        return Contents({name: partial(arrays.read_member, archive, member) for name, member in members.items()})
    if is_json(path) and not source.columns:
        return _label_lists(shelf.json(path), source.rows or "")
    if "video" not in source.roles or path.lower().endswith(".npy"):
        how = "Write {video} in `rows`, or name" if is_json(path) else "For a table of many videos, name"
        remedy = f"{how} the `video` column, as in `columns: [video, start, end, label]`."
        raise BadFile("videos", f"{_NO_VIDEOS} {remedy} For a file a video, write {{video}} in the path.")
    if is_json(path):
        return _table(json_sheet(shelf.json(path), source, Reader(decoding.warn)), decoding)
    return _table(tables.read_sheet(path, decoding), decoding)


def _table(sheet: Sheet, decoding: Decoding) -> Contents:
    videos = tables.rows_by_video(sheet)
    first_spellings: dict[str, str] = {}
    for name, rows in videos.items():
        if (other := first_spellings.setdefault(loosely(video_name(name)) + os.path.dirname(name), name)) != name:
            text = f"{quoted(name)} and {quoted(other)} were taken for two videos. If they are one, spell them alike."
            decoding.warn("twins", text, rows[0].line)
    return Contents(
        {name: partial(tables.segments_of_rows, videos[name], sheet) for name in videos}, sheet.empty_videos
    )


def _label_lists(document: Any, way: str) -> Contents:
    if not way and not isinstance(document, dict):
        remedy = "Name the ways within a row, as in `columns: {video: id, start: start, end: end, label: label}`."
        raise BadFile("videos", f"is {described(document)}, not an object with a list for each video. {remedy}")
    nodes, lost = follow(document, way if "{video}" in way else f"{way}/{{video}}")
    if not any(isinstance(node.value, list) for node in nodes):
        remedy = "Give the way to the rows, such as `rows: database/{video}/annotations`, and their `columns`."
        raise BadFile("rows", f"is {described(nodes[0].value)}, not a video's labels. {remedy}", nodes[0].way)
    videos: dict[str, Decode] = {}
    for node in nodes:
        if node.value in ([], None):
            lost.append(node.video or "")
        elif videos.setdefault(node.video or "", decode := partial(segments_of_list, node)) is not decode:
            raise BadFile("twice", "is a second list for its video. Make `rows` more exact.", node.way)
    return Contents(videos, lost)
