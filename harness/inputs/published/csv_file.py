"""A CSV file of published scores: a bundled one, or the user's own."""

import re
from itertools import dropwhile, zip_longest
from pathlib import Path

from harness.errors import BadFile, Log, located
from harness.files import read_text
from harness.inputs.cells import parse_number
from harness.inputs.table.header import header_by_name
from harness.inputs.table.rows import Row
from harness.results.citation import Citation
from harness.scoring.protocol import Protocol
from harness.scoring.selection import BEST_RULES
from harness.wording import listed, quoted, suggestion

OPTIONAL = ("code_protocol", "code_selection", "note", "first_hand")
TAGS = ("venue", "year", "features")
_NOT_REPORTED = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan"}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": None}

Citations = dict[tuple[str, str], Citation]  # by method and dataset


def read_citations(
    file: Path, protocol: Protocol, dataset_names: dict[str, str], log: Log, further: tuple[str, ...] = ()
) -> Citations:
    """The protocol's headline scores must have columns, and `further` metrics may."""
    metrics = (*protocol.scores, *further)
    try:
        header, rows = _table(read_text(file), ("method", "dataset", *protocol.scores, "source"), further)
    except BadFile as fault:
        log.bad_file(file, fault)
        return {}
    if not rows:
        log.warn(str(file), "has no row below its header, so nothing was cited from it.")
    citations: Citations = {}
    for line, cells, *_ in rows:
        try:
            if len(cells) > len(header):
                raise BadFile("row", "has more cells than the header. Put quotes round a cell that holds a comma.")
            citation = _citation(dict(zip_longest(header, cells, fillvalue="")), metrics, dataset_names)
            if citations.setdefault((citation.method, citation.dataset), citation) is not citation:
                raise BadFile("twice", f"{citation.method} on {citation.dataset} is listed twice. Keep one row.")
        except BadFile as fault:
            log.error(located(file, line), fault.text, fault.kind)
    return citations


def _table(text: str, required: tuple[str, ...], further: tuple[str, ...]) -> tuple[list[str], list[Row]]:
    """The header, with our own spelling for each name that we know, and the rows below it."""
    known = (*required, *further, *OPTIONAL, *TAGS, *(f"{name}_spread" for name in required))
    spellings = {re.sub("[^a-z0-9]", "", name): name for name in known} | {"accuracy": "acc"}
    if "mof" not in spellings:
        spellings["mof"] = "acc"

    def spelt(cell: str) -> str:
        return spellings.get(re.sub("[^a-z0-9]", "", cell.lower()), cell)

    cutter, found = header_by_name(text, required, ",;\t", spelt)
    header = [spelt(cell) for cell in found.cells]
    if lacking := [name for name in required if name not in header]:
        raise BadFile("header", f"lacks the column {listed(lacking, 10)}. Its header must be: {','.join(required)}")
    if twice := [name for name in spellings.values() if header.count(name) > 1]:
        raise BadFile("header", f"has the column {twice[0]} twice. Keep one.", found.line)
    rows = dropwhile(lambda row: row.line != found.line, cutter.rows(text))
    return header, [row for row in list(rows)[1:] if not row.cells[0].startswith("# ")]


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
    reported = {name: cell for name, cell in cells.items() if cell.lower() not in _NOT_REPORTED}
    spreads = {name: _score(column, cells[column]) for name in scores if (column := f"{name}_spread") in reported}
    own = {"", "method", "dataset", "source", *OPTIONAL, *metrics, *(f"{name}_spread" for name in metrics)}
    return Citation(
        method=cells["method"],
        dataset=dataset,
        scores=scores,
        source=cells["source"],
        first_hand=_ANSWERS[first_hand],
        code_protocol=protocol,
        code_selection=selection,
        note=note,
        tags={name: cell for name, cell in cells.items() if name not in own},
        spreads=spreads,
    )


def _score(name: str, cell: str) -> float:
    value = parse_number(cell.removesuffix("%").strip())
    if value is None or not 0 <= value <= 100:
        raise BadFile("score", f"{name} is {quoted(cell)}. Give a number from 0 to 100, or leave it empty.")
    return value
