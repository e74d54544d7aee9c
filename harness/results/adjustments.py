"""What was done to labels as they were read: frames cut, padded, filled, resampled or post-processed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from harness.wording import counted

Kind = Literal[
    "stride",
    "skipped",
    "gaps",
    "tail",
    "beyond",
    "overlap",
    "half-rate",
    "kept",
    "cut",
    "padded",
    "resampled",
    "postprocess",
]
GAP_KINDS = ("gaps", "tail")  # their setting is the class that filled the frames


class Adjustment(NamedTuple):
    kind: Kind
    frames: int  # for "skipped", rows
    setting: str = ""  # the value of the key that asked for it
    videos: int = 1


def totals(adjustments: Iterable[Adjustment]) -> list[Adjustment]:
    """One for each kind, in the order in which they are told."""
    sums: dict[tuple[Kind, str], Adjustment] = {}
    for kind, frames, setting, videos in adjustments:
        before = sums.get((kind, setting), Adjustment(kind, 0, setting, 0))
        sums[kind, setting] = Adjustment(kind, before.frames + frames, setting, before.videos + videos)
    return sorted(sums.values(), key=lambda total: get_args(Kind).index(total.kind))


def described(adjustments: Iterable[Adjustment]) -> str:
    return "; ".join(map(_clause, totals(adjustments)))


def _clause(total: Adjustment) -> str:
    frames, videos, setting = counted(total.frames, "frame"), counted(total.videos, "video"), total.setting
    were = "was" if total.frames == 1 else "were"
    clauses: dict[Kind, str] = {
        "stride": f"each label stands for {setting} frames in {videos} (stride: {setting})",
        "skipped": f"{counted(total.frames, 'row')} that covered no frame {were} skipped in {videos}",
        "gaps": f"{frames} that no interval covers {were} taken as {setting} in {videos}",
        "tail": f"{frames} after the last interval {were} taken as {setting} in {videos}",
        "beyond": f"{frames} past the length in video_info {were} cut in {videos}",
        "overlap": f"the {setting} interval won {frames} of overlap in {videos}",
        "half-rate": f"the one surplus frame of half-rate output was kept for Edit and F1 in {videos} (align: auto)",
        "kept": f"{frames} past the truth's end {were} kept for Edit and F1 in {videos} (align: keep)",
        "cut": f"{frames} past the truth's end {were} cut in {videos}",
        "padded": f"the last label was repeated for {frames} in {videos} (align: fit)",
        "resampled": f"labels were resampled to the truth's length in {videos}, a difference of {frames} "
        "(align: resample)",
        "postprocess": f"post-processing changed {frames} in {videos} ({setting})",
    }
    return clauses[total.kind]
