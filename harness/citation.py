"""A row of scores that someone else published."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Citation:
    method: str
    dataset: str
    scores: tuple[float, ...]  # the five, in their usual order; NaN for one that was not reported
    source: str
    first_hand: bool | None = None
    code_protocol: str = ""  # what the method's released code does, where that is known
    code_selection: str = ""
    note: str = ""
    same_protocol: bool | None = None  # as the table in which it stands
    same_dataset: bool = True  # False under a dataset file that changes the usual classes, splits or rate
