"""A dataset's side files, as text or JSON: its mapping, split lists and `video_info`."""

from harness.config.layout import Layout
from harness.files import read_text
from harness.inputs.formats.json_sheets import is_json, json_sheet, read_json
from harness.inputs.formats.sheets import Reader, Sheet
from harness.inputs.formats.text_sheets import text_sheet
from harness.problems import Line, Log, located


def reader_for(path: str, log: Log) -> Reader:
    def warn(kind: str, text: str, line: Line | None) -> None:
        log.warn(located(path, line), text, kind)

    return Reader(warn)


def read_sheet(path: str, layout: Layout, reader: Reader) -> Sheet:
    return json_sheet(read_json(path), layout, reader) if is_json(path) else text_sheet(read_text(path), layout, reader)
