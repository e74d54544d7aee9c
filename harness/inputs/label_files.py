"""The files that a path names, for the truth and for models alike: a file a video, or files that hold many."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from harness.config.source import Source, fill
from harness.errors import SAID_ONCE, BadFile, located
from harness.inputs.cells import nfc
from harness.inputs.decoded import Context, Decoded, Timing
from harness.inputs.decoders import Decoder, Videos, decode_video, videos_in
from harness.inputs.formats import load, video_name
from harness.inputs.locate.near_misses import advice_on, check_listing
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import parts_of, runs_on
from harness.wording import listed

T = TypeVar("T")


class ParseCache:
    """What has been parsed, for the splits that share it. It lasts for one reading, so nothing is ever stale."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str | None, ...], Any] = {}

    def get_or_parse(self, key: tuple[str | None, ...], parse: Callable[[], T]) -> T:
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
        self, videos: Iterable[str], timings: Mapping[str, Timing], fps: float | None
    ) -> tuple[dict[str, Decoded], list[str]]:
        """The videos that could be decoded, and those that are missing. The log is told of the others."""
        decoded, missing, misshapen, usual = {}, [], [], Timing(fps)
        for video in videos:
            try:
                if found := self.decode(video, timings.get(video, usual)):
                    decoded[video] = found
                else:
                    missing.append(video)
            except BadFile as fault:
                place = self.file(video) if fault.line else self.place(video)
                if fault.kind == "shape":
                    misshapen.append((located(place, fault.line), fault.text))
                else:
                    self._context.log.bad_file(place, fault)
        is_one_cause = len(misshapen) > 1 and not decoded  # such as a wrong `class_axis`
        for place, text in misshapen:
            if is_one_cause:
                self._context.log.error(place, f"{text} No other video could be read either.", SAID_ONCE)
            else:
                self._context.log.error(place, text, "shape")
        return decoded, missing

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        """None for a video that has no file. Raises BadFile."""
        locator, (source, labels, log) = self.locator, self._context[:3]
        if (path := locator.find(video)) is None:
            return None
        if source.rows:
            source = _with_rows_filled(source, {"video": video.partition("/")[0]})
        if locator.is_wild:
            name = video.partition("/")[0]
            if any(runs_on(part, parts_of(path), name, locator.values) for part in locator.open_parts):
                text = f"was taken for the video {name}, but its name goes on, and may be another video's."
                log.warn(path, f"{text} Write in the path what stands beside {{video}}, as in {{video}}_*.", "runs on")
        return decode_video(load(locator.full(path), source), Context(source, labels, log, path, None, timing))

    def videos(self) -> list[str]:
        return self.locator.videos()

    def has(self, video: str) -> bool:
        return bool(self.locator.candidates(video))

    def file(self, video: str) -> str:
        found = self.locator.candidates(video)
        return found[0] if len(found) == 1 else self.locator.folder

    def place(self, video: str) -> str:
        """Where the video's labels are, as messages show it."""
        return self.file(video)

    def advice(self, missing: Sequence[str]) -> str:
        """What there is in place of these videos, if that helps."""
        return advice_on(missing, self.locator)

    def list_videos(self) -> tuple[list[str], list[str]]:
        """Where no split list names them: those with labels, and those that are named but have no row."""
        if videos := self.videos():
            check_listing(self.locator, self._context.log)
        return videos, []


class _Held(NamedTuple):
    path: str
    name: str
    decode: Decoder


class SharedFiles(LabelFiles):
    """Files that each hold many videos. Raises BadFile, with its culprit, for one that cannot be parsed."""

    def __init__(self, locator: Locator, context: Context, cache: ParseCache) -> None:
        super().__init__(locator, context)
        self._held: dict[str, list[_Held]] = {}
        self._empty: list[str] = []
        for path, values in locator.shared_files:
            full = locator.full(path)
            try:
                parse = partial(_videos_in_file, full, context._replace(path=path), cache)
                decoders, empty = cache.get_or_parse(("videos", full, context.source.rows), parse)
            except BadFile as fault:
                raise BadFile(fault.kind, fault.text, culprit=located(path, fault.line)) from None
            # A folder or an extension is left off, as in a split list, unless it tells two videos apart.
            plain = Counter(map(video_name, {*decoders, *empty}))
            names = {name: video_name(name) if plain[video_name(name)] == 1 else name for name in (*decoders, *empty)}
            self._empty += [nfc(names[name]) for name in empty]
            for name, decode in decoders.items():
                video = f"{names[name]}/{values['view']}" if "view" in values else names[name]
                self._held.setdefault(nfc(video), []).append(_Held(path, name, decode))

    def decode(self, video: str, timing: Timing) -> Decoded | None:
        found = self._find(video)
        if len(found) > 1:
            text = f"{found[0].path} and {found[1].path} both hold {video}. Remove one, or make the path more exact."
            raise BadFile("two files", text)
        if not found:
            return None
        path, name, decode = found[0]
        return decode(self._context._replace(path=path, part=name, timing=timing))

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

    def list_videos(self) -> tuple[list[str], list[str]]:
        return sorted(self._held.keys() - self._empty), self._empty

    def _find(self, video: str) -> list[_Held]:
        return self._held.get(nfc(video)) or self._held.get(nfc(video_name(video)), [])


def open_label_files(locator: Locator, context: Context, cache: ParseCache) -> LabelFiles | None:
    """None after a problem, of which the log has been told."""
    context = context._replace(source=_with_rows_filled(context.source, locator.values))
    try:
        return SharedFiles(locator, context, cache) if locator.shared_files else LabelFiles(locator, context)
    except BadFile as fault:
        context.log.bad_file(locator.shown, fault)
        return None


def _with_rows_filled(source: Source, values: dict[str, str]) -> Source:
    return replace(source, rows=fill(source.rows, values)) if source.rows else source


def _videos_in_file(path: str, context: Context, cache: ParseCache) -> Videos:
    source = context.source
    return videos_in(cache.get_or_parse(("content", path, source.sheet), partial(load, path, source)), context)
