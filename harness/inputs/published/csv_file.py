"""A CSV file of published scores: a bundled one, or the user's own."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import dropwhile, zip_longest
from pathlib import Path

from harness.errors import BadFile, Log, located
from harness.files import read_text
from harness.inputs.cells import parse_number
from harness.inputs.table.header import find_header
from harness.inputs.table.rows import Row, cut_rows
from harness.results.citation import Citation
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import BEST_RULES
from harness.wording import listed, quoted, suggestion

TAGS = ("venue", "year", "features")
_REQUIRED = ("method", "dataset", "source")
_OPTIONAL = ("code_protocol", "code_selection", "note", "first_hand", "scored_on")
_NOT_REPORTED = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan"}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": None}

Citations = dict[tuple[str, str], Citation]  # by method and dataset


def read_citations(
    file: Path, protocol: Protocol, dataset_names: Mapping[str, str], log: Log, extra_metrics: Sequence[str] = ()
) -> Citations:
    """Read a file that has a column for each headline score of the protocol, and perhaps for `extra_metrics`.

    `dataset_names` gives a dataset's name for each way of writing it, in lower case.
    """
    metrics = list(dict.fromkeys([*protocol.scores, *extra_metrics]))
    try:
        header, rows = _cut(read_text(file).replace("\N{NO-BREAK SPACE}", " "), protocol.scores, metrics)
    except BadFile as fault:
        log.bad_file(file, fault)
        return {}
    citations: Citations = {}
    for row in rows:
        try:
            if len(row.cells) > len(header):
                raise BadFile("row", "has more cells than the header. Put quotes round a cell that holds a comma.")
            citation = _citation(dict(zip_longest(header, row.cells, fillvalue="")), metrics, dataset_names)
            if (citation.method, citation.dataset) in citations:
                raise BadFile("twice", f"{citation.method} on {citation.dataset} is listed twice. Keep one row.")
            citations[citation.method, citation.dataset] = citation
        except BadFile as fault:
            log.error(located(file, row.line), fault.text, fault.kind)
    return citations


def _cut(text: str, headline: Sequence[str], metrics: Sequence[str]) -> tuple[list[str], list[Row]]:
    """Return the header, with our own spelling of each column that we know, and the rows below it."""
    required = ("method", "dataset", *headline, "source")
    known = (*_REQUIRED, *_OPTIONAL, *TAGS, *_number_columns(metrics))
    spellings = {"accuracy": "acc", "mof": "acc"} | {_letters_and_digits(name): name for name in known}

    def our_spelling(heading: str) -> str:
        return spellings.get(_letters_and_digits(heading), heading)

    separator, header_row = find_header(text, required, ",;\t", our_spelling)
    header = [our_spelling(cell) for cell in header_row.cells]
    if lacking := [name for name in required if name not in header]:
        raise BadFile("header", f"lacks the column {listed(lacking, 10)}. Its header must be: {','.join(required)}")
    if twice := [name for name in known if header.count(name) > 1]:
        raise BadFile("header", f"has the column {twice[0]} twice. Keep one.", header_row.line)
    _, *rows = dropwhile(lambda row: row.line != header_row.line, cut_rows(text, separator))
    return header, [row for row in rows if not row.cells[0].startswith("# ")]


def _letters_and_digits(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", heading.lower())


def _number_columns(metrics: Sequence[str]) -> list[str]:
    return [*metrics, *(f"{name}_spread" for name in metrics)]


def _citation(cells: dict[str, str], metrics: Sequence[str], dataset_names: Mapping[str, str]) -> Citation:
    for name in _REQUIRED:
        if not cells[name]:
            raise BadFile("row", f"has no {name}. Give each row its method, dataset and source.")
    if not all(cell.isprintable() for cell in cells.values()):
        raise BadFile("row", "holds a control character. Remove it.")
    columns = _number_columns(metrics)
    numbers = {name: _number(name, cells[name]) for name in columns if cells.get(name, "").lower() not in _NOT_REPORTED}
    scores = {name: float(numbers[name]) for name in metrics if name in numbers}
    if not any(score > 1 for score in scores.values()):
        raise BadFile("score", "has no score above 1. Give percentages, from 0 to 100.")
    first_hand, selection = cells.get("first_hand", "").lower(), cells.get("code_selection", "")
    if first_hand not in _ANSWERS:
        raise BadFile("row", f"first_hand is {quoted(first_hand)}. Write yes or no, or leave it empty.")
    if selection not in ("", "last", *BEST_RULES):
        raise BadFile("row", f"code_selection is {quoted(selection)}. {suggestion(selection, ['last', *BEST_RULES])}")
    other_data = cells.get("scored_on", "")
    return Citation(
        method=cells["method"],
        dataset=dataset_names.get(cells["dataset"].casefold(), cells["dataset"]),
        scores=scores,
        source=cells["source"],
        first_hand=_ANSWERS[first_hand],
        code_protocol=cells.get("code_protocol", ""),
        code_selection=selection,
        note=cells.get("note", ""),
        tags={name: cell for name, cell in cells.items() if name not in ("", *_REQUIRED, *_OPTIONAL, *columns)},
        spreads={name: float(numbers[f"{name}_spread"]) for name in scores if f"{name}_spread" in numbers},
        decimals={name: max(0, -int(number.as_tuple().exponent)) for name, number in numbers.items()},
        dataset_difference=other_data and f"Scored on {other_data}.",
    )


def _number(column: str, cell: str) -> Decimal:
    """Read a percentage, keeping the digits with which it was published."""
    written = cell.removesuffix("%").strip()
    value = parse_number(written)
    if value is None or not 0 <= value <= 100:
        raise BadFile("score", f"{column} is {quoted(cell)}. Give a number from 0 to 100, or leave it empty.")
    return Decimal(written.replace(",", "."))
