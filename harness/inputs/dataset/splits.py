"""Split lists: which videos a split holds."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.config.dataset import ListFiles, Listing
from harness.config.source import Layout, fill
from harness.errors import BadFile, Log, located
from harness.inputs.cells import nfc, parse_number, unquoted
from harness.inputs.formats import load_list, video_name
from harness.inputs.headings import is_video_heading
from harness.inputs.label_files import LabelFiles
from harness.inputs.table import read_table
from harness.inputs.table.rows import check_table_text
from harness.wording import listed


class ListEntry(NamedTuple):
    place: str
    written: str
    cells: Sequence[str] = ()  # all that stands on its line, unless a header says what that is
    is_optional: bool = False  # it may be a header or a comment, and counts only if a video has that name


class SplitList(NamedTuple):
    name: str
    place: str  # as messages show it
    entries: list[ListEntry]

    def names(self) -> tuple[str, ...]:
        """Return the likeliest video of each entry, before any truth is looked at."""
        return tuple(video_name(entry.written) for entry in self.entries if not entry.is_optional)


def read_split_list(split: str, given: Listing, folder: Path, log: Log) -> SplitList:
    if isinstance(given, tuple):
        return SplitList(split, f"split {split}", [ListEntry(f"split {split}", video) for video in given])
    layouts = given.files if isinstance(given, ListFiles) else (Layout(given),)
    paths = [str(folder / os.path.expanduser(layout.path)) for layout in layouts]
    entries = []
    for path, layout in zip(paths, layouts, strict=True):
        try:
            found = _read_file(path, replace(layout, rows=layout.rows and fill(layout.rows, {"split": split})))
        except BadFile as fault:
            log.bad_file(path, fault)
            continue
        if not found:
            log.error(path, "lists no video. Write a video's name on each line.")
        entries += found
    return SplitList(split, ", ".join(paths), entries)


def _read_file(path: str, layout: Layout) -> list[ListEntry]:
    content = load_list(path, layout)
    if isinstance(content, str) and layout == Layout(layout.path, sheet=layout.sheet):
        check_table_text(content)
        lines = (unquoted(re.split(r"\s#|^#(?![^\s#])", line)[0]) for line in content.split("\n"))
        numbered = [(number, line) for number, line in enumerate(lines, 1) if line]
        header = numbered[0][1] if len(numbered) > 1 and is_video_heading(numbered[0][1]) else None
        return [
            ListEntry(located(path, number), line, re.split(r"[\s,;]+", line), line == header or line[0] == "#")
            for number, line in numbered
        ]
    if not layout.columns and "video" not in layout.roles:
        layout = replace(layout, columns=("video",))
    table = read_table(content, layout)
    # A table of annotations names a video in many rows. Only a row that is there twice is a fault.
    first_rows: dict[str, list[str]] = {}
    entries = []
    for row in table.rows:
        video = table.text(row, "video")
        is_plain = len(row.cells) == 1 and not isinstance(layout.columns, dict) and "video" in layout.columns
        if video not in first_rows or is_plain or (table.separator and first_rows[video] == row.cells):
            has_unnamed_cells = table.separator and not table.header.cells
            entries.append(
                ListEntry(located(path, row.line), video, row.cells if has_unnamed_cells else (), video[:1] == "#")
            )
        first_rows.setdefault(video, row.cells)
    return entries + [ListEntry(path, video) for video in table.empty_videos if video not in first_rows]


def listed_videos(split: SplitList, files: LabelFiles, log: Log) -> list[str]:
    """Return the listed videos that have a truth, sorted, so that no result depends on the order of a list."""
    videos: dict[str, str] = {}
    missing, on_lines = [], {}
    for place, written, cells, is_optional in split.entries:
        video = _video_of(written, files)
        if is_optional and not (video and written.startswith(video)):
            continue
        if video is None:
            missing.append(video_name(written))
        elif nfc(video) in videos:
            text = f"{video} is listed twice in split {split.name}, and would count twice. Remove one."
            log.error(place, text, "twice")
        else:
            videos[nfc(video)] = video
        words = [cell for cell in cells if cell and parse_number(cell) is None]
        if len(words) > 1 and (video is None or written in cells):
            on_lines[place] = {other for word in words if (other := _video_of(unquoted(word), files))}
    for place, on_line in on_lines.items():
        if len(on_line) > 1 and not set(map(nfc, on_line)) <= videos.keys():
            text = f"several videos stand on one line: {listed(sorted(on_line), 3)}. Write a video's name on each line."
            log.error(place, text, "one line")
            return sorted(videos.values())
    if missing or (split.entries and not videos):
        remedy = files.advice(missing) or "Correct the list, or the dataset's `ground_truth`."
        if not videos and all(re.search(r"[\t,; ]", entry.written) for entry in split.entries):
            remedy = "If the list is a table, name its columns: `{path: ..., columns: [video, _]}`."
        share = f"{len(missing) or len(split.entries):,} of {len(split.entries):,} videos"
        log.error(split.place, f"{share} have no truth at {files.locator.shown}: {listed(missing)}. {remedy}")
    return sorted(videos.values())


def _video_of(entry: str, files: LabelFiles) -> str | None:
    """Find the video that an entry means: its plain name, its file's name, or the video that such a file is of."""
    if files.has(plain := video_name(entry)):
        return plain
    name = re.split(r"[/\\]", entry.rstrip("/\\"))[-1]
    return next(filter(files.has, [name, files.locator.video_of(name) if files.locator.names_files else entry]), None)
