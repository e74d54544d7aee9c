"""The tags that a model gets from the benchmark's `tags`."""

from dataclasses import replace

from harness.config.tables import Paper
from harness.results.tree import ModelResult


def with_tags(model: ModelResult, paper: Paper) -> ModelResult:
    return replace(model, tags=paper.tags_of(model.name, model.tags))
