"""Each video's length and frame rate, from a dataset's `video_info`."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.config.layout import Layout
from harness.files import read_text
from harness.inputs.cells import composed, parse_number
from harness.inputs.dataset.sheets import reader_for
from harness.inputs.decoding import Decoding, check_frames
from harness.inputs.formats import refusal, video_name
from harness.inputs.formats.json_sheets import is_json, json_sheet
from harness.inputs.formats.rows import SEPARATORS, Row, find_header
from harness.inputs.formats.sheets import Sheet
from harness.inputs.formats.text_sheets import text_sheet
from harness.inputs.formats.times import nearest_frame, seconds_of_clock
from harness.inputs.headings import folded, is_video_heading, words_of
from harness.inputs.stores.shared_files import Shelf
from harness.problems import BadFile, Log, listed, located, quoted
from harness.scoring.segments import Segments

_ROLES = {"frames": "frames", "num_frames": "frames", "n_frames": "frames", "seconds": "seconds", "fps": "fps"}
_NAME_THEM = "Name them, as in `video_info: {path: ..., columns: {video: video_id, seconds: duration}}`."


class Facts(NamedTuple):
    frames: int | None
    fps: float | None


@dataclass
class VideoInfo:
    """A row is read only when its video is needed, so a fault in a training video's row stops nothing."""

    path: str
    sheet: Sheet
    fps: float | None  # the dataset's
    rows: dict[str, list[Row]] = field(default_factory=dict)

    def of(self, video: str) -> Facts:
        rows = self.rows.get(composed(video)) or self.rows.get(composed(video_name(video)))
        if not rows:
            text = f"has no row for {video}, only for {listed(self.rows, 3) or 'nothing'}. Add one."
            raise BadFile("video_info", text, culprit=self.path)
        row = rows[0]
        try:
            facts = self._facts(row)
            for row in rows[1:]:
                if self._facts(row) != facts:
                    raise BadFile("video_info", f"gives {video} other values than an earlier row. Keep one.")
        except BadFile as fault:
            raise BadFile(fault.kind, fault.text, culprit=located(self.path, row.line)) from None
        return facts

    def _facts(self, row: Row) -> Facts:
        fps, seconds, frames = (self._number(row, role) for role in ("fps", "seconds", "frames"))
        if seconds is not None:
            rate = fps or self.fps
            if rate is None:
                raise BadFile("video_info", "seconds need the frame rate. Give the dataset's `fps`.")
            frames = nearest_frame(seconds, rate)
        elif frames is not None and not frames.is_integer():
            raise BadFile(
                "video_info", f"{frames} is not a whole number of frames. If it is a time, call it `seconds`."
            )
        if frames is not None and frames < 1:
            raise BadFile("video_info", "gives its video no frame. Correct the length.")
        check_frames(frames or 0)
        return Facts(None if frames is None else math.floor(frames), fps)

    def _number(self, row: Row, role: str) -> float | None:
        if role not in self.sheet.positions:
            return None
        cell = self.sheet.text(row, role)
        value = (seconds_of_clock(cell) if role == "seconds" else None) or parse_number(cell)
        if value is None or not 0 < value < math.inf:
            raise BadFile("video_info", f"`{role}` is {quoted(cell)}. Give a number above 0.")
        return value


def read_video_info(path: str, layout: Layout, fps: float | None, shelf: Shelf, log: Log) -> VideoInfo:
    if fault := refusal(path):
        raise fault
    if is_json(path):
        if not layout.columns:
            raise BadFile("video_info", f"nothing says where its values are. {_NAME_THEM} Give `rows` too.")
        sheet = json_sheet(shelf.json(path), layout, reader_for(path, log))
    else:
        text = read_text(path)
        layout = layout if layout.columns else replace(layout, columns=_columns_by_header(text, layout))
        sheet = text_sheet(text, layout, reader_for(path, log))
    info = VideoInfo(path, sheet, fps)
    for row in sheet.rows:
        info.rows.setdefault(composed(video_name(sheet.text(row, "video"))), []).append(row)
    return info


def _columns_by_header(text: str, layout: Layout) -> dict[str, tuple[str, ...]]:
    def role_of(heading: str) -> str:
        return "video" if is_video_heading(heading) else _ROLES.get(folded(heading), "")

    _, header = find_header(text, ["video"], layout.separator or SEPARATORS, role_of)
    columns: dict[str, tuple[str, ...]] = {role: (heading,) for heading in header.cells if (role := role_of(heading))}
    lengths = columns.keys() & {"frames", "seconds"}
    unread = [cell for cell in header.cells if not role_of(cell) and words_of(cell) & {"duration", "length", "frames"}]
    if "video" not in columns or len(columns) < 2 or len(lengths) > 1 or (unread and not lengths):
        raise BadFile("video_info", f"it is not plain what its columns hold. {_NAME_THEM}", header.line)
    return columns


def at_full_length(truth: Segments, frames: int, decoding: Decoding) -> Segments:
    """The truth, filled up to the video's length or cut there. An annotated span is only cut."""
    source, change = decoding.source, decoding.last_changes.get(decoding.video)
    if source.extent:
        frames -= decoding.annotated[decoding.video].start
    if change is not None and change < frames:
        if source.gaps is None or frames <= truth.frames:
            return _with_last_change(truth, change, frames, decoding)
        text = "its last row was taken to last as long as the one before it, and `gaps` filled the rest."
        decoding.warn("last row", f"{text} If it lasts to the video's end, remove `gaps`.")
    if source.extent:
        frames = min(frames, truth.frames)
    surplus = truth.frames - frames
    if surplus > 0 and (frames < 1 or surplus > max(16, frames // 10)):
        text = f"its labels run {surplus:,} frames past the length in `video_info`"
        if frames < 1:
            raise BadFile("length", f"{text}, and none lies within it. Correct one of them.")
        decoding.warn("beyond", f"{text}, and were cut. Are both in the right unit, and at the same `fps`?")
    if surplus >= 0:
        decoding.note("beyond", surplus)
        return truth.fitted(frames)
    if source.gaps is None:
        text = f"has {truth.frames:,} frames, but `video_info` says {frames:,}."
        raise BadFile("gap", f"{text} Name the class that fills the rest with `gaps`.")
    return decoding.with_tail(truth, frames, source.gaps)


def _with_last_change(truth: Segments, change: int, frames: int, decoding: Decoding) -> Segments:
    """Where rows say only when the label changes, the last lasts to the end. That must not hide a file cut short."""
    if change and 2 * (frames - change) > frames:
        text = f"its last row was taken to last for {frames - change:,} of the video's {frames:,} frames."
        decoding.warn("last row", f"{text} Check that it is whole, and its `unit` and `stride`.")
    return truth.fitted(frames)
