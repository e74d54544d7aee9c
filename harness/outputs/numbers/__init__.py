"""numbers.tex: every score as a LaTeX macro, so that a paper's text cannot disagree with its tables.

The file lists each score once. macros.tex, which it begins with, works out a gain where the paper asks for one.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

from harness.outputs.table import ROUNDING_SLACK
from harness.outputs.tables.paper_rows import rows_by_name, videos_behind
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, Entrant

_PARTS = 10**9  # into which a score's last printed digit is divided; TeX's integers end at 2**31


def numbers_file(results: Sequence[DatasetResult], decimals: int) -> str:
    datasets = [dataset for dataset in results if dataset.has_rows]
    rows, metrics = rows_by_name(datasets, results), datasets[0].scorer.metrics
    lines = [
        (Path(__file__).parent / "macros.tex").read_text(encoding="utf-8"),
        rf"\tas@rounding{{{10**decimals}}}{{{round(ROUNDING_SLACK * 10**decimals * _PARTS)}}}",
        *_names("row", rows),
        *_names("dataset", (dataset.name for dataset in datasets)),
        *_names("metric", metrics),
    ]
    for dataset_number, dataset in enumerate(datasets, 1):
        sets_of_videos: dict[Hashable, int] = {}
        for row_number, row in enumerate(rows.values(), 1):
            if entrant := row.entrants.get(dataset.name):
                videos = sets_of_videos.setdefault(videos_behind(dataset, entrant), len(sets_of_videos))
                scores = ",".join(_in_parts(entrant.scores.get(name, math.nan), decimals) for name in metrics)
                fields = [f"{row_number}/{dataset_number}", videos, _doubt(dataset, entrant), scores]
                lines.append(r"\tas@scores" + "".join(f"{{{field}}}" for field in fields))
    return "\n".join([*lines, r"\endgroup"]) + "\n"


def _names(kind: str, names: Iterable[str]) -> list[str]:
    """Numbers the names from 1. A spelling that would fit two of them is left out, so that it stops LaTeX."""
    spellings = [(spelling, number) for number, name in enumerate(names, 1) for spelling in _spellings(name)]
    uses = Counter(spelling for spelling, _ in spellings)
    return [rf"\tas@name{{{kind}}}{{{spelling}}}{{{number}}}" for spelling, number in spellings if uses[spelling] == 1]


def _spellings(name: str) -> list[str]:
    """As it is, where LaTeX can read that, and with a backslash before each special character."""
    forms = [re.sub(" +", " ", form) for form in (name, unicodedata.normalize("NFC", name))]
    escaped = [re.sub(special, r"\\\g<0>", form) for form in forms for special in (r"[%#{}\\^]", r"[%#{}\\^_&$]")]
    plain = [form for form in forms if not re.search(r"[%#{}\\]|\^\^", form)]
    return list(dict.fromkeys([*plain, *escaped]))


def _in_parts(score: float, decimals: int) -> str:
    """With one decimal, 85.35 is "853+500000000". It is not rounded yet, since a table's gains are not either."""
    if math.isnan(score):
        return "-"
    whole, parts = divmod(round(score * 10**decimals * _PARTS), _PARTS)
    return f"{whole}+{parts}"


def _doubt(dataset: DatasetResult, entrant: Entrant) -> str:
    if isinstance(entrant, Citation) or dataset.is_ranked(entrant):
        return ""
    if entrant.complete:
        return "has other views"
    return f"lacks splits (it has {len(entrant.split_names)} of {len(dataset.splits)})"
