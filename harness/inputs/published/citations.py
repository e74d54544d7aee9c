"""The published rows that a benchmark asks for, and whether each was scored as the benchmark's own rows are."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.protocol import bundled_protocol, bundled_protocols
from harness.errors import Log
from harness.inputs.published.csv_file import Citations, read_citations
from harness.inputs.published.row_names import check_row_names
from harness.results.citation import Citation
from harness.scoring.protocol import FAMILIES, Protocol
from harness.wording import listed, quoted, suggestion

_SAME_ON_EVERY_DATASET = ("venue", "year")


@cache
def bundled_citations(family: str) -> Citations:
    log, file = Log(), bundled.FOLDER / "published" / f"{family}.csv"
    citations = read_citations(file, bundled_protocols(family)[0], {}, log) if file.exists() else {}
    log.raise_problems()
    return citations


def citations_for(benchmark: Benchmark, differences: Mapping[str, str], log: Log) -> tuple[list[Citation], Citations]:
    """Return the rows that the benchmark cites, and those that its models reproduce, by model and dataset.

    `differences` holds, for each dataset that was read, what `difference_from_usual` says of it.
    """
    settings, paper = benchmark.settings, benchmark.paper
    reproducing = [entry for entry in benchmark.entries if entry.model.reproduces]
    names_rows = bool(paper.row_choices or paper.row_places)
    if not (settings.cite or settings.cite_from or reproducing or names_rows):
        return [], {}
    ours, users = bundled_citations(benchmark.protocol.family), _users_citations(benchmark, log)
    known = ours | {key: _with_bundled_tags(citation, ours) for key, citation in users.items()}

    cited = [(method, dataset.name) for method in settings.cite for dataset in benchmark.datasets]
    cited = list(dict.fromkeys([*cited, *users, *_named_in_tables(benchmark, known)]))
    check_row_names(benchmark, known, [method for method, _ in cited], log)
    if names_rows and log.failed:
        log.raise_problems()  # a misspelt name should not cost a run

    usable: Citations = {}
    targets = {(each.name, each.dataset): (each.model.reproduces or "", each.dataset) for each in reproducing}
    for key in dict.fromkeys([*cited, *targets.values()]):
        if key in known and key[1] in differences and _is_of_family(known[key], benchmark.protocol, log):
            usable[key] = _beside_benchmark(known[key], benchmark)
            if key not in users and not usable[key].dataset_difference and differences[key[1]]:
                usable[key] = replace(usable[key], dataset_difference=differences[key[1]])
    for method in settings.cite:
        _check_method(method, known, benchmark, benchmark.places["cite"], log)
    for entry in reproducing:
        _check_method(entry.model.reproduces or "", known, benchmark, f'model "{entry.name}"', log)
    reproduced = {row: usable[key] for row, key in targets.items() if key in usable}
    return [usable[key] for key in cited if key in usable], reproduced


def _users_citations(benchmark: Benchmark, log: Log) -> Citations:
    if not benchmark.settings.cite_from:
        return {}
    file = benchmark.folder / os.path.expanduser(benchmark.settings.cite_from)
    names = {name.casefold(): name for name in [*bundled.names("dataset"), *benchmark.dataset_files]}
    names |= {dataset.title.casefold(): dataset.name for dataset in benchmark.datasets}
    citations = read_citations(file, benchmark.protocol, names, log, benchmark.counted_metrics)
    if unknown := sorted({dataset for _, dataset in citations} - set(names.values())):
        log.warn(str(file), f"its rows on {listed(unknown)} were left out: the benchmark has no such dataset.")
    return citations


def _with_bundled_tags(citation: Citation, ours: Citations) -> Citation:
    """Fill each tag that a user's row leaves out or empty from the bundled rows of its method."""
    rows = [row for row in ours.values() if row.method == citation.method]
    tags = {tag: row.tags[tag] for row in rows for tag in _SAME_ON_EVERY_DATASET if row.tags.get(tag)}
    tags |= next((row.tags for row in rows if row.dataset == citation.dataset), {})
    return replace(citation, tags=tags | {tag: value or tags.get(tag, "") for tag, value in citation.tags.items()})


def _named_in_tables(benchmark: Benchmark, known: Citations) -> list[tuple[str, str]]:
    """List the published rows that tables and figures name. A model takes the place of a method of its name."""
    return [
        (method, dataset)
        for spec, _ in benchmark.paper.row_choices
        for method in spec.row_names
        for dataset in spec.datasets or [each.name for each in benchmark.datasets]
        if (method, dataset) in known and method not in benchmark.model_names
    ]


def _check_method(method: str, known: Citations, benchmark: Benchmark, place: str, log: Log) -> None:
    """Tell of a method that gives no row at all. Few papers report on every dataset, so fewer rows are ordinary."""
    methods = list(dict.fromkeys(name for name, _ in known))
    datasets = [dataset.name for dataset in benchmark.datasets]
    if method in methods:
        if not any((method, dataset) in known for dataset in datasets):
            log.warn(place, f"{method} has no published row on {listed(datasets)}.")
    elif families := [each for each in FAMILIES if any(name == method for name, _ in bundled_citations(each))]:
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
