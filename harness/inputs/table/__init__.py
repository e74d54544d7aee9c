"""Rows whose cells have roles, from text or JSON: for labels, mappings, split lists and `video_info` alike."""

from harness.config.layout import Layout
from harness.errors import BadFile
from harness.inputs.formats.content import Content, Document
from harness.inputs.table.json_rows import json_sheet
from harness.inputs.table.sheet import Sheet, SheetHints
from harness.inputs.table.text_rows import text_sheet


def read_sheet(content: Content, layout: Layout, hints: SheetHints) -> Sheet:
    if isinstance(content, Document):
        return json_sheet(content, layout, hints)
    if isinstance(content, str):
        return text_sheet(content, layout, hints)
    raise BadFile("array", "holds an array, not a table. Remove `columns`, or save the table as CSV.")
