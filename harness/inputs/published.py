"""Published scores: their CSV files, the rows that a benchmark asks for, and whether those compare with its own."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import dropwhile, zip_longest
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, PooledDataset, bundled_dataset
from harness.config.figures import EPOCH, IOU
from harness.config.protocol import bundled_protocol, bundled_protocols
from harness.errors import BadFile, Log, located
from harness.files import read_text
from harness.inputs.cells import parse_number
from harness.inputs.dataset.truth import Truth
from harness.inputs.table.header import find_header
from harness.inputs.table.rows import Row, cut_rows
from harness.results.tree import Citation
from harness.scoring.protocol import FAMILIES, Protocol
from harness.scoring.scorer import BEST_RULES
from harness.wording import listed, quoted, suggestion

TAGS = ("venue", "year", "features")
_REQUIRED = ("method", "dataset", "source")
_OPTIONAL = ("code_protocol", "code_selection", "note", "first_hand", "scored_on")
_NOT_REPORTED = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan"}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": None}

Citations = dict[tuple[str, str], Citation]  # by method and dataset


def _read_citations(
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


@cache
def bundled_citations(family: str) -> Citations:
    log, file = Log(), bundled.FOLDER / "published" / f"{family}.csv"
    citations = _read_citations(file, bundled_protocols(family)[0], {}, log) if file.exists() else {}
    log.raise_problems()
    return citations


def citations_for(benchmark: Benchmark, differences: Mapping[str, str], log: Log) -> tuple[list[Citation], Citations]:
    """Return the rows that the benchmark cites, and those that its models reproduce, by model and dataset.

    `differences` holds, for each dataset that was read, what `difference_from_usual` says of it.
    """
    settings, paper = benchmark.settings, benchmark.paper
    reproducing = [entry for entry in benchmark.entries if entry.model.reproduces]
    if not (settings.cite or settings.cite_from or reproducing or paper.row_choices or paper.row_places):
        return [], {}
    ours, users = bundled_citations(benchmark.protocol.family), _users_citations(benchmark, log)
    known = ours | {key: _with_bundled_tags(citation, ours) for key, citation in users.items()}

    cited = [(method, dataset.name) for method in settings.cite for dataset in benchmark.datasets]
    cited = list(dict.fromkeys([*cited, *users, *_named_in_tables(benchmark, known)]))
    _check_row_names(benchmark, known, [method for method, _ in cited], log)

    usable: Citations = {}
    targets = {(entry.name, entry.dataset): (entry.model.reproduces or "", entry.dataset) for entry in reproducing}
    for key in dict.fromkeys([*cited, *targets.values()]):
        if key in known and key[1] in differences and _is_of_family(known[key], benchmark.protocol, log):
            usable[key] = _beside_benchmark(known[key], benchmark)
            if key not in users and not usable[key].dataset_difference and differences[key[1]]:
                usable[key] = replace(usable[key], dataset_difference=differences[key[1]])
    for method in settings.cite:
        _check_method(method, known, benchmark, benchmark.places["cite"], log)
    for entry in reproducing:
        _check_method(entry.model.reproduces or "", known, benchmark, f'model "{entry.name}"', log)
    if log.failed:
        log.raise_problems()  # a misspelt name should not cost a run
    reproduced = {row: usable[key] for row, key in targets.items() if key in usable}
    return [usable[key] for key in cited if key in usable], reproduced


def _users_citations(benchmark: Benchmark, log: Log) -> Citations:
    if not benchmark.settings.cite_from:
        return {}
    file = benchmark.folder / os.path.expanduser(benchmark.settings.cite_from)
    names = {name.casefold(): name for name in [*bundled.names("dataset"), *benchmark.dataset_files]}
    names |= {dataset.title.casefold(): dataset.name for dataset in benchmark.datasets}
    citations = _read_citations(file, benchmark.protocol, names, log, benchmark.counted_metrics)
    if unknown := sorted({dataset for _, dataset in citations} - set(names.values())):
        log.warn(str(file), f"its rows on {listed(unknown)} were left out: the benchmark has no such dataset.")
    return citations


def _with_bundled_tags(citation: Citation, ours: Citations) -> Citation:
    """Fill each tag that a user's row leaves out or empty from the bundled row that it replaces."""
    replaced = ours.get((citation.method, citation.dataset), citation)
    given = {tag: value or replaced.tags.get(tag, "") for tag, value in citation.tags.items()}
    return replace(citation, tags={**replaced.tags, **given})


def _named_in_tables(benchmark: Benchmark, known: Citations) -> list[tuple[str, str]]:
    """List the published rows that tables and figures name. A model takes the place of a method of its name."""
    return [
        (method, dataset)
        for spec, _ in benchmark.paper.row_choices
        for method in spec.row_names
        for dataset in spec.datasets or [scored.name for scored in benchmark.datasets]
        if (method, dataset) in known and method not in benchmark.model_names
    ]


def _check_method(method: str, known: Citations, benchmark: Benchmark, place: str, log: Log) -> None:
    """Tell of a method that gives no row at all. Few papers report on every dataset, so fewer rows are ordinary."""
    methods = list(dict.fromkeys(name for name, _ in known))
    datasets = [dataset.name for dataset in benchmark.datasets]
    if method in methods:
        if not any((method, dataset) in known for dataset in datasets):
            log.warn(place, f"{method} has no published row on {listed(datasets)}.")
    elif families := [family for family in FAMILIES if any(name == method for name, _ in bundled_citations(family))]:
        log.warn(place, f"{method}'s published rows are of the family {families[0]}, and were left out of this one.")
    else:
        remedy = f"{suggestion(method, methods, most=3)} Add others with `cite_from`."
        log.error(place, f"no published row is known for {quoted(method)}. {remedy}")


def _is_of_family(citation: Citation, protocol: Protocol, log: Log) -> bool:
    theirs = citation.code_protocol
    if theirs in bundled.names("protocol") and bundled_protocol(theirs).family != protocol.family:
        log.warn("cite_from", f"{citation.method} was left out: its protocol, {theirs}, is of another family.")
        return False
    return True


def _beside_benchmark(citation: Citation, benchmark: Benchmark) -> Citation:
    """Add the tags that the benchmark gives to the row, and whether their protocols are the same."""
    theirs, same_protocol = citation.code_protocol, None
    if theirs in bundled.names("protocol"):
        same_protocol = bundled_protocol(theirs) == benchmark.protocol
    elif theirs:
        same_protocol = theirs == benchmark.protocol.name
    tags = {tag: value or "" for tag, value in benchmark.paper.tags_of(citation.method, citation.tags).items()}
    return replace(citation, tags=tags, same_protocol=same_protocol)


def difference_from_usual(truth: Truth) -> str:
    """Return a sentence that says how the dataset differs from the bundled one of its name. Empty if it does not."""
    dataset = truth.dataset
    if dataset.name not in bundled.names("dataset"):
        return ""
    usual = bundled_dataset(dataset.name)
    knows_folds = bool(usual.usual_folds) and not isinstance(dataset, PooledDataset)
    if _scoring_keys(dataset) != _scoring_keys(usual) or not (knows_folds or _splits(dataset) == _splits(usual)):
        return f"Published on the usual {usual.title}; this dataset file has other classes, splits or frames."
    # The folds may be numbered in any order, since a mean over them stays the same.
    folds = sorted(fold_digest(split.videos) for split in truth.splits.values())
    if knows_folds and folds != sorted(usual.usual_folds):
        return f"Published on the usual folds of {usual.title}; these test lists deal the videos in another way."
    return ""


def fold_digest(videos: Iterable[str]) -> str:
    """Return what `usual_folds` holds for a split of these videos."""
    return hashlib.sha256("\n".join(sorted(videos)).encode()).hexdigest()[:10]


def _scoring_keys(dataset: Dataset) -> tuple[object, ...]:
    roles = [set(names) for names in (dataset.background or (), dataset.padding, dataset.ignore)]
    return roles, dataset.merge, dataset.score_every, dataset.activity, dataset.boundaries


def _splits(dataset: Dataset) -> dict[str, list[str] | None]:
    """Return each split's videos, where the dataset file itself lists them."""
    return {name: sorted(videos) if isinstance(videos, tuple) else None for name, videos in dataset.splits.items()}


def _check_row_names(benchmark: Benchmark, known: Citations, cited: Collection[str], log: Log) -> None:
    """Refuse a row or a tag that does not exist. `cited` holds the methods that a table without `rows` shows."""
    paper, models = benchmark.paper, list(benchmark.model_names)
    methods = [method for method, _ in known]
    named = [([name], place) for (_, name), place in paper.row_places.items()]
    named += [(list(spec.row_names), place) for spec, place in paper.row_choices]
    if benchmark.may_lack_variants:  # the flags may hide a row of any name
        models += [name for names, _ in named for name in names if name not in methods]
    everyone = list(dict.fromkeys([*models, *benchmark.variants, *methods]))
    unknown = "is neither a model nor a published method"
    for names, place in named:
        _check(names, everyone, place, unknown, log)

    for table, spec in paper.tables.items():
        shown, fault = spec.row_names or [*models, *cited], "is not a row of this table"
        if not set(spec.row_names) <= set(everyone):  # until `rows` is corrected, anyone may be meant to be in it
            shown, fault = everyone, unknown
        if spec.row_names or not benchmark.may_lack_variants:
            for key, chosen in spec.singled_out.items():
                _check(chosen, shown, paper.places.get((table, key), ""), fault, log)
        for name in spec.singled_out["baseline"]:
            if name in shown and name in everyone and name not in models:
                text = f"{quoted(name)} has no predictions to test against. Name a model, or use `difference_from`."
                log.error(paper.places[table, "baseline"], text)
    if not benchmark.may_lack_variants:
        _check_tags(benchmark, known, log)


def _check_tags(benchmark: Benchmark, known: Citations, log: Log) -> None:
    paper, fault = benchmark.paper, "is not a tag of any model or published row"
    holders = [*(entry.model.tags for entry in benchmark.entries), *paper.tags.values(), TAGS]
    tags = list(dict.fromkeys(tag for holder in [*holders, *(row.tags for row in known.values())] for tag in holder))
    # The tags of a model that the flags leave out were not kept, so nothing that shows it can be checked.
    left_out = set(benchmark.model_names) - {entry.name for entry in benchmark.entries}
    for name, figure in paper.figures.items():
        if figure.x and left_out.isdisjoint(figure.row_names or benchmark.model_names):
            _check([figure.x], [*tags, EPOCH, IOU], paper.figure_places.get((name, "x"), ""), fault, log)
    for name, table in paper.tables.items():
        if left_out.isdisjoint(table.row_names or benchmark.model_names):
            _check(table.tags, tags, paper.places.get((name, "tags"), ""), fault, log)


def _check(names: Iterable[str], choices: Collection[str], place: str, fault: str, log: Log) -> None:
    for name in names:
        if name not in choices:
            log.error(place, f"{quoted(name)} {fault}. {suggestion(name, choices, most=3)}")
