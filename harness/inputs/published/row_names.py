"""The names in a benchmark's tables and figures, checked against its models and the published rows."""

from collections.abc import Collection, Iterable

from harness.config.benchmark import Benchmark
from harness.config.figure_spec import EPOCH, IOU
from harness.errors import Log
from harness.inputs.published.csv_file import TAGS, Citations
from harness.wording import quoted, suggestion

_UNKNOWN_ROW = "is neither a model nor a published method"
_NOT_IN_TABLE = "is not a row of this table"
_UNKNOWN_TAG = "is not a tag of any model or published row"


def check_row_names(benchmark: Benchmark, known: Citations, cited: Collection[str], log: Log) -> None:
    """`cited` holds the methods that a table without `rows` shows."""
    paper, models = benchmark.paper, list(benchmark.model_names)
    if benchmark.may_lack_variants:  # then no name can be ruled out; a row that is not found is left out with a warning
        named = [
            *(name for _, name in paper.row_places),
            *(name for spec, _ in paper.row_choices for name in spec.row_names),
        ]
        models += [name for name in named if name not in {method for method, _ in known}]
    everyone = list(dict.fromkeys([*models, *benchmark.variants, *(method for method, _ in known)]))
    tag_holders = [*(entry.model.tags for entry in benchmark.entries), *paper.tags.values(), TAGS]
    tags = list(dict.fromkeys(tag for own in [*tag_holders, *(row.tags for row in known.values())] for tag in own))
    left_out = set(models) - {entry.name for entry in benchmark.entries}

    def check(names: Iterable[str | None], choices: Collection[str], place: str, fault: str) -> None:
        for name in names:
            if name and name not in choices:
                log.error(place, f"{quoted(name)} {fault}. {suggestion(name, choices, most=3)}")

    def are_tags_known(rows: Collection[str]) -> bool:
        """The tags of a model that the flags leave out were not kept."""
        return not (benchmark.may_lack_variants or left_out & set(rows or models))

    for (key, name), place in paper.row_places.items():
        check([name], everyone, place, f"is in `{key}`, but {_UNKNOWN_ROW}")
    for spec, place in paper.row_choices:
        check(spec.row_names, everyone, place, _UNKNOWN_ROW)
    for name, figure in paper.figures.items():
        if are_tags_known(figure.row_names):
            check([figure.x], [*tags, EPOCH, IOU], paper.figure_places.get((name, "x"), ""), _UNKNOWN_TAG)
    for table, spec in paper.tables.items():
        places = {key: place for (owner, key), place in paper.places.items() if owner == table}
        shown = spec.row_names or [*models, *cited]
        if not set(spec.row_names) <= set(everyone):  # until `rows` is corrected, anyone may be meant to be in it
            shown = everyone
        one_row = {"difference_from": [spec.difference_from], "baseline": [spec.baseline]}
        for key, names in ({"highlight": spec.highlight} | one_row).items():
            if spec.row_names or not benchmark.may_lack_variants:
                check(names, shown, places.get(key, ""), _UNKNOWN_ROW if shown is everyone else _NOT_IN_TABLE)
        if spec.baseline in shown and spec.baseline in everyone and spec.baseline not in models:
            reason = "A test needs each video's predictions, and a published row has only its scores."
            remedy = "Name one of your models, or show the gain with `difference_from`."
            log.error(places["baseline"], f"{quoted(spec.baseline)} cannot be the baseline. {reason} {remedy}")
        if are_tags_known(spec.row_names):
            check(spec.tags, tags, places.get("tags", ""), _UNKNOWN_TAG)
