"""Published scores: the bundled ones, and a user's own CSV file."""

import os
import re
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, bundled_dataset
from harness.config.protocol import DEFAULT, bundled_protocol
from harness.files import read_text
from harness.inputs.formats.rows import Row, lines_of, parse_number, rows_of
from harness.problems import BadFile, Log, listed, located, quoted, suggestion
from harness.results.citation import Citation
from harness.scoring.protocol import Protocol
from harness.scoring.selection import BEST_RULES

OPTIONAL = ("code_protocol", "code_selection", "note", "first_hand")
_NOT_REPORTED = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan"}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": None}

Citations = dict[tuple[str, str], Citation]  # by method and dataset


def bundled_citations() -> Citations:
    log = Log()
    citations = read_citations(bundled.FOLDER / "published.csv", bundled_protocol(DEFAULT), {}, log)
    log.raise_problems()
    return citations


def citations_for(benchmark: Benchmark, log: Log) -> tuple[list[Citation], Citations]:
    """The rows that the benchmark cites, and those that its models reproduce, by model and dataset."""
    settings, datasets = benchmark.settings, {dataset.name: dataset for dataset in benchmark.datasets}
    reproducing = [entry for entry in benchmark.entries if entry.model.reproduces]
    if not (settings.cite or settings.cite_from or reproducing):
        return [], {}
    own: Citations = {}
    if settings.cite_from:
        file = benchmark.folder / os.path.expanduser(settings.cite_from)
        names = {name.casefold(): name for name in [*bundled.names("dataset"), *benchmark.dataset_files]}
        names |= {dataset.title.casefold(): dataset.name for dataset in benchmark.datasets}
        own = read_citations(file, benchmark.protocol, names, log)
        if strange := sorted({dataset for _, dataset in own} - set(names.values())):
            log.warn(str(file), f"its rows on {listed(strange)} were left out: the benchmark has no such dataset.")
    known = bundled_citations() | own
    methods = list(dict.fromkeys(method for method, _ in known))

    def find(method: str, dataset: str, place: str) -> Citation | None:
        if method not in methods:
            remedy = f"{suggestion(method, methods, most=3)} Add others with `cite_from`."
            log.error(place, f"no published row is known for {quoted(method)}. {remedy}")
        elif (method, dataset) not in known:
            log.warn(place, f"{method} has no published row on {dataset}.")
        else:
            is_own = (method, dataset) in own
            return _in_context(known[method, dataset], datasets[dataset], benchmark, is_own)
        return None

    wanted = dict.fromkeys([*((method, name) for method in settings.cite for name in datasets), *own])
    cited = [find(method, name, benchmark.places.get("cite", "")) for method, name in wanted if name in datasets]
    targets = {
        (entry.name, entry.dataset): find(entry.model.reproduces or "", entry.dataset, f'model "{entry.name}"')
        for entry in reproducing
    }
    return [row for row in cited if row], {key: row for key, row in targets.items() if row}


def _in_context(citation: Citation, dataset: Dataset, benchmark: Benchmark, is_own: bool) -> Citation:
    if citation.code_protocol in bundled.names("protocol"):
        citation = replace(citation, same_protocol=bundled_protocol(citation.code_protocol) == benchmark.protocol)
    elif citation.code_protocol:
        citation = replace(citation, same_protocol=citation.code_protocol == benchmark.protocol.name)
    if is_own:
        return citation
    usual = bundled_dataset(citation.dataset)
    keys = ("background", "padding", "ignore", "merge", "score_every", "split_names")
    return replace(
        citation, same_dataset=all((getattr(dataset, key) or ()) == (getattr(usual, key) or ()) for key in keys)
    )


def read_citations(file: Path, protocol: Protocol, dataset_names: dict[str, str], log: Log) -> Citations:
    try:
        header, rows = _table(lines_of(read_text(file)), ("method", "dataset", *protocol.scores, "source"))
    except BadFile as fault:
        log.bad_file(file, fault)
        return {}
    if not rows:
        log.warn(str(file), "has no row below its header, so nothing was cited from it.")
    citations: Citations = {}
    for line, cells in rows:
        try:
            if len(cells) > len(header):
                raise BadFile("row", "has more cells than the header. Put quotes round a cell that holds a comma.")
            citation = _citation(dict(zip(header, cells, strict=False)), protocol.scores, dataset_names)
            if citations.setdefault((citation.method, citation.dataset), citation) is not citation:
                raise BadFile("twice", f"{citation.method} on {citation.dataset} is listed twice. Keep one row.")
        except BadFile as fault:
            log.error(located(file, line), fault.text, fault.kind)
    return citations


def _table(lines: list[str], required: tuple[str, ...]) -> tuple[list[str], list[Row]]:
    spellings = {re.sub("[^a-z0-9]", "", name): name for name in (*required, *OPTIONAL)} | {"accuracy": "acc"}
    closest: list[str] = []
    for separator in ",;\t":
        rows = [row for row in rows_of(lines, separator) if not row[1][0].startswith("# ")]
        for index, (line, cells) in enumerate(rows[:20]):
            header = [spellings.get(re.sub("[^a-z0-9]", "", cell.lower()), "") for cell in cells]
            if set(required) <= set(header):
                if twice := [name for name in spellings.values() if header.count(name) > 1]:
                    raise BadFile("header", f"has the column {twice[0]} twice. Keep one.", line)
                return header, rows[index + 1 :]
            closest = max(closest, header, key=lambda names: len(set(names) & set(required)))
    lacking = listed((name for name in required if name not in closest), 10)
    raise BadFile("header", f"lacks the column {lacking}. Its header must be: {','.join(required)}")


def _citation(cells: dict[str, str], metrics: tuple[str, ...], dataset_names: dict[str, str]) -> Citation:
    for name in ("method", "dataset", "source"):
        if not cells.get(name):
            raise BadFile("row", f"has no {name}. Give each row its method, dataset and source.")
    if not all(cell.replace("\N{NO-BREAK SPACE}", " ").isprintable() for cell in cells.values()):
        raise BadFile("row", "holds a control character. Remove it.")
    scores = {name: _score(name, cells[name]) for name in metrics if cells.get(name, "").lower() not in _NOT_REPORTED}
    if not any(score > 1 for score in scores.values()):
        raise BadFile("score", "has no score above 1. Give percentages, from 0 to 100.")
    first_hand, selection = cells.get("first_hand", "").lower(), cells.get("code_selection", "")
    if first_hand not in _ANSWERS:
        raise BadFile("row", f"first_hand is {quoted(first_hand)}. Write yes or no, or leave it empty.")
    if selection not in ("", "last", *BEST_RULES):
        raise BadFile("row", f"code_selection is {quoted(selection)}. {suggestion(selection, ['last', *BEST_RULES])}")
    dataset = dataset_names.get(cells["dataset"].casefold(), cells["dataset"])
    protocol, note = cells.get("code_protocol", ""), cells.get("note", "")
    return Citation(cells["method"], dataset, scores, cells["source"], _ANSWERS[first_hand], protocol, selection, note)


def _score(name: str, cell: str) -> float:
    value = parse_number(cell.removesuffix("%").strip())
    if value is None or not 0 <= value <= 100:
        raise BadFile("score", f"{name} is {quoted(cell)}. Give a number from 0 to 100, or leave it empty.")
    return value
