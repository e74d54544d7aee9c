"""The one table reader: for labels, mappings, split lists and `video_info`, from text or from JSON."""

from harness.config.layout import Layout
from harness.errors import BadFile
from harness.inputs.formats.content import Content, Document
from harness.inputs.labels import Labels
from harness.inputs.table.json_table import read_json_table
from harness.inputs.table.rows import Table
from harness.inputs.table.text_table import read_text_table


def read_table(content: Content, layout: Layout, labels: Labels | None = None) -> Table:
    """Read the rows that `layout` describes. The known `labels` help to tell a row from a header."""
    if isinstance(content, Document):
        return read_json_table(content, layout)
    if isinstance(content, str):
        return read_text_table(content, layout, labels or Labels([], is_truth=True))
    raise BadFile("array", "holds an array, not a table. Remove `columns`, or save the table as CSV.")
