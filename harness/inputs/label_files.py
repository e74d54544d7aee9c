"""Each video's labels, wherever a path keeps them: in a file a video, in files that hold many, or in memory."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from harness.config.source import InMemory, Source, fill
from harness.errors import SAID_ONCE, BadFile, Log
from harness.inputs.cells import nfc
from harness.inputs.decoders import Decoder, Videos, decode_video, videos_in
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.formats import load, video_name
from harness.inputs.locate.paths import Locator, advice_on, check_listing
from harness.inputs.memory.videos import decode_value
from harness.inputs.table.times import Timing
from harness.wording import listed

T = TypeVar("T")


class ParseCache:
    """What has been parsed, for the splits that share it. It lasts for one reading, so nothing is ever stale."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def get_or_parse(self, key: Hashable, parse: Callable[[], T]) -> T:
        if key not in self._kept:
            try:
                self._kept[key] = parse()
            except BadFile as fault:
                self._kept[key] = fault
        if isinstance(self._kept[key], BadFile):
            raise self._kept[key]
        kept: T = self._kept[key]
        return kept


class LabelFiles:
    """A file for each video."""

    def __init__(self, locator: Locator, context: Context) -> None:
        self.locator, self._context = locator, context

    def decode_all(
        self, videos: Iterable[str], timings: Mapping[str, Timing], fps: float | None, log: Log
    ) -> tuple[dict[str, Decoded], list[str]]:
        """Return the videos that could be decoded, and those that are missing. The log is told of the others."""
        decoded, missing, usual = {}, [], Timing(fps)
        for video in videos:
            try:
                if found := self.decode(video, timings.get(video, usual)):
                    decoded[video] = found
                else:
                    missing.append(video)
            except BadFile as fault:
                self.report(video, fault, log)
        return decoded, missing

    def report(self, video: str, fault: BadFile, log: Log) -> None:
        if fault.kind == "shape":  # its cause, such as a wrong `class_axis`, is the same in every file
            fault.kind = f"{SAID_ONCE}: shape"
        log.bad_file(self.file(video) if fault.line else self.place(video), fault)

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        """Return None for a video that has no file. Raises BadFile."""
        if (path := self.locator.find(video)) is None:
            return None
        source = self._context.source
        if source.rows:
            source = _with_rows_filled(source, {"video": video.partition("/")[0]})
        return decode_video(load(self.locator.full(path), source), Context(source, self._context.labels, timing))

    def videos(self) -> list[str]:
        return self.locator.videos()

    def has(self, video: str) -> bool:
        return bool(self.locator.candidates(video))

    def file(self, video: str) -> str:
        found = self.locator.candidates(video)
        return found[0] if len(found) == 1 else self.locator.folder

    def place(self, video: str) -> str:
        """Return where the video's labels are, as messages show it."""
        return self.file(video)

    def advice(self, missing: Sequence[str]) -> str:
        """Say what there is in place of these videos, if that helps."""
        return advice_on(missing, self.locator)

    def check_none_left_out(self, other_files: Sequence[str], log: Log) -> None:
        """Refuse what would drop out unseen, where no split list names the videos. `other_files` hold no labels."""
        check_listing(self.locator, log, other_files)


class _Held(NamedTuple):
    path: str
    decode: Decoder


class NamedVideos(LabelFiles):
    """Videos that are held under their names: in files of many, or in a Python mapping."""

    def __init__(self, locator: Locator, context: Context) -> None:
        super().__init__(locator, context)
        self._held: dict[str, list[_Held]] = {}
        self._empty: list[str] = []

    def add(self, path: str, videos: Videos, view: str | None = None) -> None:
        """Leave off a name's folder or extension, as in a split list, unless it tells two videos apart."""
        written = {*videos.decoders, *videos.empty}
        plain = Counter(map(video_name, written))
        names = {name: nfc(video_name(name) if plain[video_name(name)] == 1 else name) for name in written}
        self._empty += [names[name] for name in videos.empty]
        for name, decode in videos.decoders.items():
            self._held.setdefault(f"{names[name]}/{view}" if view else names[name], []).append(_Held(path, decode))

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        found = self._find(video)
        if len(found) > 1:
            text = f"{found[0].path} and {found[1].path} both hold {video}. Remove one, or make the path more exact."
            raise BadFile("two files", text)
        return found[0].decode(self._context._replace(timing=timing)) if found else None

    def videos(self) -> list[str]:
        return sorted(self._held)

    def has(self, video: str) -> bool:
        return bool(self._find(video))

    def file(self, video: str) -> str:
        found = self._find(video)
        return found[0].path if found else self.locator.shown

    def place(self, video: str) -> str:
        return f"{self.file(video)}:{video}"

    def advice(self, missing: Sequence[str]) -> str:
        if empty := sorted(set(map(nfc, missing)).intersection(self._empty)):
            return f"It has no row for {listed(empty, 3)}. An empty list of intervals needs `gaps`."
        if not self._held:
            return "It has no video with a row. Write it again: the job that made it may have been cut short."
        return f"It has labels for {listed(self._held, 3)}. Add the missing videos, or correct their names."

    def check_none_left_out(self, other_files: Sequence[str], log: Log) -> None:
        if self._empty:
            log.error(self.locator.shown, has_no_rows(self._empty))

    def _find(self, video: str) -> list[_Held]:
        return self._held.get(nfc(video)) or self._held.get(nfc(video_name(video)), [])


class _GivenByFunction(NamedVideos):
    """A function (dataset, split, video) that returns a video's labels, or None."""

    def __init__(self, locator: Locator, context: Context, function: Callable[[str, str, str], Any]) -> None:
        super().__init__(locator, context)
        self._labels_of = partial(function, locator.values["dataset"], locator.values["split"])

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        return _decode_given(partial(self._labels_of, video), video, self.locator, self._context)

    def advice(self, missing: Sequence[str]) -> str:
        return "The function returned None for them."


def _decode_given(get: Callable[[], Any], video: str, locator: Locator, context: Context) -> Decoded | None:
    """Decode labels that a Python caller gives. An error of the caller's own is passed on, with the video's name."""
    try:
        value = get()
    except Exception as error:
        note = "This was raised while getting the labels of the video {} ({dataset}, split {split})."
        note = note.format(video, **locator.values)
        if sys.version_info >= (3, 11):
            error.add_note(note)
        else:
            error.args += (note,)
        raise
    return None if value is None else decode_value(value, context)


def open_label_files(
    locator: Locator, context: Context, cache: ParseCache, in_order: tuple[str, ...], log: Log
) -> LabelFiles | None:
    """Open one split's files. `in_order` is its list of videos, if the path is that split's alone.

    Return None after a problem, of which the log has been told.
    """
    source = _with_rows_filled(context.source, locator.values)
    files = NamedVideos(locator, context := context._replace(source=source))
    if isinstance(source.path, InMemory):
        given = source.path.labels
        if not hasattr(given, "keys"):
            return _GivenByFunction(locator, context, given)
        getters = {str(key): partial(given.__getitem__, key) for key in given.keys()}  # noqa: SIM118
        decoders: dict[str, Decoder] = {
            name: partial(_decode_given, get, name, locator) for name, get in getters.items()
        }
        files.add(source.path, Videos(decoders, []))
        return files
    for path, values in locator.shared_files:
        full = locator.full(path)
        try:
            content = cache.get_or_parse((full, source.sheet), partial(load, full, source))
            key = (full, source.rows, source.key and in_order)
            files.add(path, cache.get_or_parse(key, partial(videos_in, content, context, in_order)), values.get("view"))
        except BadFile as fault:
            log.bad_file(path, fault)
            return None
    return files if locator.shared_files else LabelFiles(locator, context)


def has_no_rows(videos: Sequence[str]) -> str:
    text = f"there is no row for {listed(videos)}. Either nothing happens there, or the labels are withheld."
    return f"{text} Say which videos count: list them under `splits`, or choose them with `where`."


def _with_rows_filled(source: Source, values: dict[str, str]) -> Source:
    return replace(source, rows=fill(source.rows, values)) if source.rows else source
