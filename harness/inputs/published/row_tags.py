"""The tags that a row gets from elsewhere: from the benchmark's `tags`, and from the bundled rows."""

from dataclasses import replace
from typing import TypeVar

from harness.config.tables import Paper
from harness.inputs.published.csv_file import Citations
from harness.results.citation import Citation
from harness.results.tree import ModelResult

Row = TypeVar("Row", ModelResult, Citation)
_SAME_ON_EVERY_DATASET = ("venue", "year")


def with_tags(row: Row, paper: Paper) -> Row:
    if isinstance(row, Citation):
        return replace(row, tags={tag: value or "" for tag, value in paper.tags_of(row.method, row.tags).items()})
    return replace(row, tags=paper.tags_of(row.name, row.tags))


def with_bundled_tags(own: Citation, bundled: Citations) -> Citation:
    """A row from `cite_from`, with each tag that it leaves out or empty taken from the bundled rows of its method."""
    rows = [row for row in bundled.values() if row.method == own.method]
    tags = {tag: row.tags[tag] for row in rows for tag in _SAME_ON_EVERY_DATASET if row.tags.get(tag)}
    tags |= next((row.tags for row in rows if row.dataset == own.dataset), {})
    return replace(own, tags=tags | {tag: value or tags.get(tag, "") for tag, value in own.tags.items()})
