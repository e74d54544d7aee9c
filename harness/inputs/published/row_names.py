"""The names in a benchmark's tables and figures, checked against its models and the published rows."""

from collections.abc import Collection, Iterable

from harness.config.benchmark import Benchmark
from harness.config.figures import EPOCH, IOU
from harness.errors import Log
from harness.inputs.published.csv_file import TAGS, Citations
from harness.wording import quoted, suggestion

_UNKNOWN_ROW = "is neither a model nor a published method"


def check_row_names(benchmark: Benchmark, known: Citations, cited: Collection[str], log: Log) -> None:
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
