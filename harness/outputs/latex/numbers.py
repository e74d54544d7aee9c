"""numbers.tex: every score as a LaTeX macro, so that a paper's text and tables cannot disagree with the results.

The file lists each score once. macros.tex, which it begins with, works out a gain where the paper asks for one.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from harness.config import bundled
from harness.config.protocol import bundled_protocol
from harness.outputs.table import ROUNDING_SLACK
from harness.results.benchmark_result import BenchmarkResult, spread_columns
from harness.results.caveats import Caveat
from harness.results.rows import AVERAGE, Method, Row, Videos
from harness.results.tree import Citation, DatasetResult
from harness.scoring.protocol import FAMILIES, Protocol

_PARTS = 10**9  # into which a score's last printed digit is divided; TeX's integers end at 2**31

# The metrics that a protocol's key cannot move. Any other key is taken to move every metric.
_NOT_MOVED_BY = {
    "drop": "acc.*|jaccard.*",
    "last_segment": "edit|acc.*|jaccard.*",
    "accuracy": "(?!acc$).*",
    "average": "edit|segment_io[ud]|acc_class.*|jaccard.*|f1_class.*|boundary.*",
    "edit_merges_neighbours": "(?!edit$).*",
    "cluster_scores": "mof",
    "order": "acc",
    "absent": "acc",
    "undefined": "acc",
    "spread": ".*",
}


def numbers_file(results: BenchmarkResult, methods: Sequence[Method]) -> str:
    """`methods` have distinct names."""
    datasets, decimals = [dataset for dataset in results.datasets if dataset.has_rows], results.decimals
    scorer, name = datasets[0].scorer, results.benchmark.name
    spreads = [metric for method in methods for row in method.rows.values() for metric in spread_columns(row.spreads)]
    columns = list(dict.fromkeys([*scorer.metrics, AVERAGE, *spreads]))
    prefixes = ["", *(f"{spelling}/" for spelling in _spellings(name))]
    lines = [
        (Path(__file__).parent / "macros.tex").read_text(encoding="utf-8"),
        _command("about", "name", _spellings(name)[0]),
        _command("about", "protocol", _spellings(scorer.protocol.name)[0]),
        _command("about", "unit", 10**decimals),
        _command("about", "slack", round(ROUNDING_SLACK * 10**decimals * _PARTS)),
        rf"\def\tas@prefixes{{{''.join(_command('prefix', prefix) for prefix in prefixes)}}}",
        *(_command("row", *pair) for pair in _numbered(method.name for method in methods)),
        *(_command("name", "dataset", *pair) for pair in _numbered(dataset.name for dataset in datasets)),
        *(_command("name", "metric", *pair) for pair in _numbered(columns)),
        _command("name", "metric", "avg", columns.index(AVERAGE) + 1),
    ]
    for dataset_number, dataset in enumerate(datasets, 1):
        lines += _dataset_lines(dataset, dataset_number, methods, columns, decimals)
    return "\n".join([*lines, r"\endgroup"]) + "\n"


def _dataset_lines(
    dataset: DatasetResult, dataset_number: int, methods: Sequence[Method], columns: Sequence[str], decimals: int
) -> Iterator[str]:
    """Write each row's scores, and only those other facts that differ from an ordinary row's."""
    other_videos: list[Videos] = []
    ways = {way_of_scoring(dataset.scorer.protocol, column, dataset): 0 for column in columns}
    for row_number, method in enumerate(methods, 1):
        if dataset.name not in method.rows:
            continue
        row = method.rows[dataset.name].with_average(dataset.scorer.protocol.scores)
        place, scores = f"{row_number}/{dataset_number}", row.scores | spread_columns(row.spreads)
        lists = {"score": [_in_parts(scores.get(column, math.nan), decimals) for column in columns]}
        facts: dict[str, object] = {}
        if row.deviations:
            lists["sd"] = [_in_parts(row.deviations.get(column, math.nan), decimals) for column in columns]
        if not row.has_usual_videos:
            other_videos.append(row.videos)
            facts |= {"videos": other_videos.index(row.videos) + 1, "doubt": _why_unranked(row)}
        if row.citation:
            lists["cut"] = [str(10 ** (decimals - row.decimals(column, decimals)) - 1) for column in columns]
            theirs = [way_of_scoring(_protocol_of(row.citation, dataset), column, dataset) for column in columns]
            lists["way"] = [str(ways.setdefault(way, len(ways))) for way in theirs]
            facts["protocol"] = _spellings(row.citation.code_protocol or "unknown")[0]
            facts["data"] = int(Caveat.OTHER_DATASET in row.caveats)
        yield from (_command("list", kind, place, ",".join(values)) for kind, values in lists.items())
        yield from (_command("fact", kind, place, value) for kind, value in facts.items())


def _command(name: str, *arguments: object) -> str:
    return rf"\tas@{name}" + "".join(f"{{{argument}}}" for argument in arguments)


def _numbered(names: Iterable[str]) -> list[tuple[str, int]]:
    """Number the names from 1, in each of their spellings."""
    return [(spelling, number) for number, name in enumerate(names, 1) for spelling in _spellings(name)]


def _spellings(name: str) -> list[str]:
    """Spell a name as it is, where LaTeX can read that, and with a backslash before each special character."""
    forms = [re.sub(r"\s+", " ", form, flags=re.ASCII) for form in (name, unicodedata.normalize("NFC", name))]
    escaped = [re.sub(special, r"\\\g<0>", form) for form in forms for special in (r"[%#{}\\^]", r"[%#{}\\^_&$]")]
    plain = [form for form in forms if not re.search(r"[%#{}\\]|\^\^", form)]
    return list(dict.fromkeys([*plain, *escaped]))


def _in_parts(score: float, decimals: int) -> str:
    """Write 85.35, for one decimal, as "853+500000000". It is not rounded yet, since gains are taken first."""
    if math.isnan(score):
        return "-"
    whole, parts = divmod(round(score * 10**decimals * _PARTS), _PARTS)
    return f"{whole}+{parts}"


def _why_unranked(row: Row) -> str:
    if Caveat.LACKS_SPLITS in row.caveats:
        return f"{Caveat.LACKS_SPLITS.text} (it has {len(row.videos)} of {len(row.usual_videos)})"
    return Caveat.OTHER_VIEWS.text


def _protocol_of(citation: Citation, dataset: DatasetResult) -> Protocol | str:
    """Return the protocol of a published row's code, or only its name. Unless known to differ, it is the run's."""
    if citation.same_protocol is not False:
        return dataset.scorer.protocol
    name = citation.code_protocol
    return bundled_protocol(name) if name in bundled.names("protocol") else name


def way_of_scoring(protocol: Protocol | str, column: str, dataset: DatasetResult) -> str:
    """Describe all that bears on one score, so that two protocols which compute it alike get the same text."""
    if isinstance(protocol, str):
        return protocol
    metrics = dataset.scorer.protocol.scores if column == AVERAGE else [column]
    effective = dataset.scorer.roles.effective(protocol)
    choices = {
        key: sorted(effective.drop) if key == "drop" else getattr(effective, key)
        for key in FAMILIES[protocol.family].keys
        if not all(re.fullmatch(_NOT_MOVED_BY.get(key, ""), metric) for metric in metrics)
    }
    return f"{column}: {choices}"
