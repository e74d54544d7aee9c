"""The names in a benchmark's tables, held against its models and the published rows."""

from collections.abc import Collection, Iterable

from harness.config.benchmark import Benchmark
from harness.problems import Log, quoted, suggestion
from harness.published.csv_file import TAGS, Citations


def check_table_names(benchmark: Benchmark, known: Citations, cited: Collection[str], log: Log) -> None:
    """`cited` holds the methods that a table without `rows` shows."""
    paper, models = benchmark.paper, benchmark.model_names
    everyone = list(dict.fromkeys([*models, *(method for method, _ in known)]))
    tags = [tag for entry in benchmark.entries for tag in entry.model.tags]
    tags += [tag for own in paper.tags.values() for tag in own]
    tags = list(dict.fromkeys([*tags, *TAGS, *(tag for citation in known.values() for tag in citation.tags)]))
    if benchmark.may_lack_variants:  # so no name can be ruled out; a row that is not found is left out with a warning
        everyone += [*paper.bibkeys, *paper.tags, *(name for spec in paper.tables.values() for name in spec.row_names)]
    left_out = set(models) - {entry.name for entry in benchmark.entries}

    def check(table: str, key: str, names: Iterable[str], choices: Collection[str], lack: str) -> None:
        for name in names:
            if name not in choices:
                remedy = suggestion(name, choices, most=3)
                log.error(paper.places[table, key], f"{quoted(name)} {lack}. {remedy}")

    for (key, name), place in paper.row_places.items():
        if name not in everyone:
            given = "a bibkey" if key == "bibkeys" else key
            text = f"{quoted(name)} has {given}, but is neither a model nor a published method"
            log.error(place, f"{text}. {suggestion(name, everyone, most=3)}")
    for table, spec in paper.tables.items():
        check(table, "rows", spec.row_names, everyone, "is neither a model nor a published method")
        shown = spec.row_names or [*models, *cited]
        check(table, "highlight", spec.highlight, shown, "is not a row of this table")
        check(table, "difference_from", filter(None, [spec.difference_from]), shown, "is not a row of this table")
        if not (
            left_out & set(shown) or benchmark.may_lack_variants
        ):  # the tags of a model that the flags leave out were not kept
            check(table, "tags", spec.tags, tags, "is not a tag of any model or published row")
