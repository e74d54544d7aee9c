"""Labels that a Python caller gives in place of a path."""

from typing import Any


class InMemory(str):
    """Stands where the path would. Its text names the labels in messages and in the record of a run."""

    labels: Any  # a mapping from video to labels, or a function (dataset, split, video) that returns them

    def __new__(cls, key: str, labels: Any) -> "InMemory":
        self = super().__new__(cls, f"{key} (in memory)")
        self.labels = labels
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy is only the text, so the labels reach neither a worker process nor run.json."""
        return str, (str(self),)
