"""The benchmark's `tags`, added to those that a model or a published row has."""

from dataclasses import replace
from typing import TypeVar

from harness.config.tables import Paper
from harness.results.citation import Citation
from harness.results.tree import ModelResult

Row = TypeVar("Row", ModelResult, Citation)


def with_tags(row: Row, paper: Paper) -> Row:
    if isinstance(row, Citation):
        return replace(row, tags={tag: value or "" for tag, value in paper.tags_of(row.method, row.tags).items()})
    return replace(row, tags=paper.tags_of(row.name, row.tags))
