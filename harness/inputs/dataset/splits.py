"""Split lists: which videos a split holds."""

import os
import re
from dataclasses import replace
from pathlib import Path

from harness.config.dataset import ListFiles, Listing
from harness.config.layout import Layout
from harness.config.source import fill
from harness.errors import BadFile, Log, located
from harness.inputs.cells import nfc, parse_number, unquoted
from harness.inputs.formats import load_list, video_name
from harness.inputs.headings import is_video_heading
from harness.inputs.label_files import LabelFiles
from harness.inputs.locate.paths import Locator
from harness.inputs.table import read_sheet
from harness.inputs.table.rows import check_text
from harness.inputs.table.sheet import hints_for
from harness.wording import listed

ListedVideo = tuple[str, str]  # where it stands, and what it says


def listed_entries(split: str, given: Listing, folder: Path, log: Log) -> tuple[str, list[ListedVideo]]:
    """The split's place in messages, and its entries as they are written."""
    if isinstance(given, tuple):
        return f"split {split}", [(f"split {split}", entry) for entry in given]
    layouts = given.files if isinstance(given, ListFiles) else (Layout(given),)
    paths = [str(folder / os.path.expanduser(layout.path)) for layout in layouts]
    entries = []
    for path, layout in zip(paths, layouts, strict=True):
        try:
            found = _read_list(path, replace(layout, rows=layout.rows and fill(layout.rows, {"split": split})), log)
        except BadFile as fault:
            log.bad_file(path, fault)
            continue
        if not found:
            log.error(path, "lists no video. Write a video's name on each line.")
        entries += found
    return ", ".join(paths), entries


def _read_list(path: str, layout: Layout, log: Log) -> list[ListedVideo]:
    content = load_list(path, layout)
    if isinstance(content, str) and layout == Layout(layout.path, sheet=layout.sheet):
        check_text(content)
        lines = enumerate((unquoted(re.split(r"(?:^|\s)#", line)[0]) for line in content.split("\n")), 1)
        return [(located(path, number), entry) for number, entry in lines if entry]
    if not layout.columns and "video" not in layout.roles:
        layout = replace(layout, columns=("video",))
    sheet = read_sheet(content, layout, hints_for(path, log))
    # A table of annotations names a video in many rows. Only a row that is there twice is a fault.
    first_rows: dict[str, list[str]] = {}
    entries = []
    for row in sheet.rows:
        video = sheet.text(row, "video")
        is_plain = len(row.cells) == 1 and not isinstance(layout.columns, dict) and "video" in layout.columns
        if video not in first_rows or is_plain or (sheet.separator and first_rows[video] == row.cells):
            entries.append((located(path, row.line), video))
        first_rows.setdefault(video, row.cells)
    if sheet.separator and not sheet.header.cells:
        _warn_of_unread_videos(first_rows, path, log)
    return entries + [(path, video) for video in sheet.empty_videos if video not in first_rows]


def _warn_of_unread_videos(rows: dict[str, list[str]], path: str, log: Log) -> None:
    """A table of one row, or one whose other cells are named like its videos, may be several videos a line."""
    videos = set(map(video_name, rows))
    forms = {re.sub("[0-9]+", "0", video) for video in videos}
    others = dict.fromkeys(video_name(cell) for cells in rows.values() for cell in cells if cell)
    words = [cell for cell in others if cell not in videos and parse_number(cell) is None]
    if unread := [word for word in words if len(rows) == 1 or re.sub("[0-9]+", "0", word) in forms]:
        text = f"only one column was read, and not {listed(unread, 3)}."
        log.warn(path, f"{text} If the others hold videos too, write a video's name on each line.", "unread")


def readings(entry: str, truth: Locator) -> list[str]:
    """The videos that an entry may mean, the likeliest first."""
    name = re.split(r"[/\\]", entry.rstrip("/\\"))[-1]
    return [video_name(name), name, *([truth.video_of(name)] if truth.names_files else [entry])]


def videos_of(split: str, place: str, entries: list[ListedVideo], files: LabelFiles, log: Log) -> list[str]:
    """The listed videos that have a truth, sorted, so that no result depends on the order of a list."""
    videos: dict[str, str] = {}
    missing, truth = [], files.locator
    for index, (where, entry) in enumerate(entries):
        video = _video_of(entry, files)
        if video is None:
            if index or not is_video_heading(entry) or len(entries) == 1:
                missing.append(readings(entry, truth)[0])
        elif nfc(video) in videos:
            log.error(where, f"{video} is listed twice in split {split}, and would count twice. Remove one.", "twice")
        else:
            videos[nfc(video)] = video
    if missing:
        remedy = files.advice(missing) or "Correct the list, or the dataset's `ground_truth`."
        if not videos and all(re.search(r"[\t,; ]", entry) for _, entry in entries):
            remedy = "If the list is a table, name its columns: `{path: ..., columns: [video, _]}`."
        cut = (set(re.split(r"[\s,;]+", entry)) - {""} for _, entry in entries if not _video_of(entry, files))
        if any(sum(bool(_video_of(unquoted(cell), files)) for cell in cells) > 1 for cells in cut):
            remedy = "Several videos stand on one line. Write a video's name on each line."
        share = f"{len(missing):,} of {len(entries):,} videos"
        log.error(place, f"{share} have no truth at {truth.shown}: {listed(missing)}. {remedy}")
    return sorted(videos.values())


def _video_of(entry: str, files: LabelFiles) -> str | None:
    plain = video_name(entry)
    return plain if files.has(plain) else next(filter(files.has, readings(entry, files.locator)), None)
