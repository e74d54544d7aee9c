"""The published rows that a benchmark asks for, and whether each was scored as the benchmark's own rows are."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, PooledDataset, bundled_dataset
from harness.config.figures import EPOCH, IOU
from harness.config.protocol import bundled_protocol, bundled_protocols
from harness.errors import Log
from harness.inputs.dataset.truth import Truth
from harness.inputs.published.csv_file import TAGS, Citations, read_citations
from harness.results.citation import Citation
from harness.scoring.protocol import FAMILIES, Protocol
from harness.wording import listed, quoted, suggestion

_SAME_ON_EVERY_DATASET = ("venue", "year")
_UNKNOWN_ROW = "is neither a model nor a published method"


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
    if not (settings.cite or settings.cite_from or reproducing or paper.row_choices or paper.row_places):
        return [], {}
    ours, users = bundled_citations(benchmark.protocol.family), _users_citations(benchmark, log)
    known = ours | {key: _with_bundled_tags(citation, ours) for key, citation in users.items()}

    cited = [(method, dataset.name) for method in settings.cite for dataset in benchmark.datasets]
    cited = list(dict.fromkeys([*cited, *users, *_named_in_tables(benchmark, known)]))
    _check_row_names(benchmark, known, [method for method, _ in cited], log)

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
    named = [([name], place, f"is in `{key}`, but {_UNKNOWN_ROW}") for (key, name), place in paper.row_places.items()]
    named += [(list(spec.row_names), place, _UNKNOWN_ROW) for spec, place in paper.row_choices]
    if benchmark.may_lack_variants:  # the flags may hide a row of any name
        models += [name for names, _, _ in named for name in names if name not in methods]
    everyone = list(dict.fromkeys([*models, *benchmark.variants, *methods]))
    for names, place, fault in named:
        _check(names, everyone, place, fault, log)

    for table, spec in paper.tables.items():
        shown, fault = spec.row_names or [*models, *cited], "is not a row of this table"
        if not set(spec.row_names) <= set(everyone):  # until `rows` is corrected, anyone may be meant to be in it
            shown, fault = everyone, _UNKNOWN_ROW
        if spec.row_names or not benchmark.may_lack_variants:
            for key, chosen in spec.singled_out.items():
                _check(chosen, shown, paper.places.get((table, key), ""), fault, log)
        for name in spec.singled_out["baseline"]:
            if name in shown and name in everyone and name not in models:
                reason = "A test needs each video's predictions, and a published row has only its scores."
                remedy = "Name one of your models, or show the gain with `difference_from`."
                log.error(paper.places[table, "baseline"], f"{quoted(name)} cannot be the baseline. {reason} {remedy}")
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
