"""Each video's length, frame rate and scored region, from a dataset's `video_info`."""

import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.config.dataset import Dataset
from harness.config.source import Layout, fill
from harness.errors import BadFile, located
from harness.inputs.cells import casefolded, nfc, parse_number
from harness.inputs.formats import load, video_name
from harness.inputs.formats.content import Content, check_frames
from harness.inputs.headings import is_video_heading, words_of
from harness.inputs.label_files import ParseCache
from harness.inputs.locate.paths import Locator
from harness.inputs.table import read_table
from harness.inputs.table.header import find_header
from harness.inputs.table.rows import SEPARATORS, Row, Table
from harness.inputs.table.times import Clock, Timing, rounded, seconds_of_clock
from harness.wording import listed, quoted

_ROLES = {"num_frames": "frames", "n_frames": "frames"} | {role: role for role in ("frames", "seconds", "fps")}
_NAME_THEM = "Name them, as in `video_info: {path: ..., columns: {video: video_id, seconds: duration}}`."


class VideoInfo:
    """A row is read only when its video is needed, so a fault in a training video's row stops nothing.

    Each BadFile that it raises names its culprit.
    """

    def __init__(self, layout: Layout, dataset: Dataset, folder: Path, cache: ParseCache) -> None:
        self._layout, self._dataset = layout, dataset
        self._locator = Locator(folder, layout.path, {"dataset": dataset.name})
        self._rows: dict[str, list[Row]] = {}
        if not self._locator.names_files:
            self._path = path = str(folder / os.path.expanduser(layout.path))
            self._table = self._read(path, layout, cache)
            for row in self._table.rows:
                self._rows.setdefault(nfc(video_name(self._table.text(row, "video"))), []).append(row)

    def timing(self, video: str) -> Timing:
        if not self._locator.names_files:
            path, table = self._path, self._table
            rows = self._rows.get(nfc(video)) or self._rows.get(nfc(video_name(video)))
        else:
            path = self._locator.find(video) or fill(self._locator.shown, {"video": video})
            layout = replace(self._layout, rows=fill(self._layout.rows or "", {"video": video}) or None)
            table = self._read(path, layout, ParseCache())
            rows = table.rows
        if not rows:
            others = f", only for {listed(self._rows, 3)}" if self._rows else ""
            raise BadFile("video_info", f"has no row for {video}{others}. Add one.", culprit=path)
        timings: set[Timing] = set()
        for row in rows:
            try:
                timings.add(self._timing(row, table))
                if len(timings) > 1:
                    raise BadFile("video_info", f"gives {video} other values than an earlier row. Keep one.")
            except BadFile as fault:
                raise BadFile(fault.kind, fault.text, culprit=located(path, row.line)) from None
        return timings.pop()

    def _read(self, path: str, layout: Layout, cache: ParseCache) -> Table:
        try:
            content = cache.get_or_parse((path, layout.sheet), partial(load, path, layout))
            columns = layout.columns or _columns_by_header(content, layout)
            return read_table(content, replace(layout, columns=columns))
        except BadFile as fault:
            raise BadFile(fault.kind, fault.text, culprit=located(path, fault.line)) from None

    def _timing(self, row: Row, table: Table) -> Timing:
        source = self._dataset.ground_truth
        fps, seconds, length = (_number(row, table, role) for role in ("fps", "seconds", "frames"))
        fps = fps or self._dataset.fps
        if seconds is not None:
            if fps is None:
                raise BadFile("video_info", "seconds need the frame rate. Give the dataset's `fps`.")
            check_frames(seconds * fps - 1)
            length = rounded(seconds * fps, source.round, is_end=True)
        if length is not None and (length < 1 or length != int(length)):
            remedy = "Correct it." if seconds else "If it is a time, call its column `seconds`."
            raise BadFile("video_info", f"{length} is not a whole number of frames above 0. {remedy}")
        check_frames(length or 0)
        frames = None if length is None else int(length)
        if not table.positions.keys() & {"start", "end"}:
            return Timing(fps, frames)
        clock, stops = Clock(source, Timing(fps)), [] if frames is None else [frames]
        start = clock.frame(table.text(row, "start"), row.line) * source.stride if "start" in table.positions else 0
        if "end" in table.positions:
            stops.append(clock.frame(table.text(row, "end"), row.line, is_end=True) * source.stride)
        if not 0 <= start < min(stops):
            raise BadFile("video_info", "its `start` and `end` enclose no frame. Give them in the truth's `unit`.")
        return Timing(fps, min(stops), range(start, min(stops)))


def _number(row: Row, table: Table, role: str) -> float | None:
    if role not in table.positions:
        return None
    cell = table.text(row, role)
    value = (seconds_of_clock(cell) if role == "seconds" else None) or parse_number(cell)
    if value is None or not 0 < value < math.inf:
        raise BadFile("video_info", f"`{role}` is {quoted(cell)}. Give a number above 0.")
    return value


def _columns_by_header(content: Content, layout: Layout) -> dict[str, tuple[str, ...]]:
    def role_of(heading: str) -> str:
        return "video" if is_video_heading(heading) else _ROLES.get(casefolded(heading), "")

    if not isinstance(content, str):
        raise BadFile("video_info", f"nothing says where its values are. {_NAME_THEM} Give `rows` too.")
    _, header = find_header(content, ["video"], layout.separator or SEPARATORS, role_of)
    columns: dict[str, tuple[str, ...]] = {role: (heading,) for heading in header.cells if (role := role_of(heading))}
    if columns.keys() <= {"video"} and {"start", "end"} <= set(map(casefolded, header.cells)):
        columns |= {"start": ("start",), "end": ("end",)}
    lengths = columns.keys() & {"frames", "seconds"}
    unread = [cell for cell in header.cells if not role_of(cell) and words_of(cell) & {"duration", "length", "frames"}]
    lacks_video = "video" not in columns and "{video}" not in layout.path
    if lacks_video or not columns.keys() - {"video"} or len(lengths) > 1 or (unread and not lengths):
        raise BadFile("video_info", f"it is not plain what its columns hold. {_NAME_THEM}", header.line)
    return columns
