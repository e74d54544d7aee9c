"""From what was asked for to the benchmark that is scored, with the flags applied.

An entry with {model} or `vary` becomes a row for each value that its path finds on disk.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from harness.config import bundled
from harness.config.benchmark import Benchmark, Request, expanded
from harness.config.benchmark_file import load_benchmark
from harness.config.figures import FigureSpec, VariedEntry
from harness.config.model import Entry
from harness.config.source import PLACEHOLDER
from harness.config.table_spec import TableSpec
from harness.config.tables import Paper
from harness.errors import BadFile, Log
from harness.inputs.checkouts.datasets import with_checkout_lists
from harness.inputs.dataset.truth_files import read_truth
from harness.inputs.locate.runs import RowValues, find_rows, missing_folder, needs_video_names, row_order
from harness.runner.packs import is_pack_file, read_pack
from harness.wording import listed, quoted, suggestion

_ADDING = 'To add a model, write NAME=PATH with an existing path, as in --model "ours=results/{dataset}/split_{split}".'
Found = Mapping[str, Mapping[RowValues, Entry]]  # by each entry's scope, its rows


def load(request: Request, log: Log) -> Benchmark:
    """Return the benchmark that was asked for. Raise InputError with all of its faults."""
    request = _with_names_that_hold_equals(_with_pack_as_model(request, log))
    benchmark = with_checkout_lists(load_benchmark(request, log), log)
    if not request.only_models:
        return with_variants(_without_absent_models(benchmark), log)
    wanted = [*request.only_models, *(name for name, _ in request.models)]
    return _only(with_variants(benchmark, log, wanted), wanted, log)


def _with_pack_as_model(request: Request, log: Log) -> Request:
    """Turn a pack in the benchmark's place into a model, on the datasets that it holds."""
    file = request.benchmark
    if not (isinstance(file, str) and os.path.isfile(expanded(file)) and is_pack_file(expanded(file))):
        return request
    try:
        pack = read_pack(expanded(file))
    except BadFile as fault:
        log.bad_file(file, fault)
        log.raise_problems()
        raise
    if not request.datasets and (others := [name for name in pack.datasets if name not in bundled.names("dataset")]):
        log.error(file, f"is a pack of {listed(others)}, which is not bundled. Give its dataset file with --dataset.")
        log.raise_problems()
    datasets = request.datasets or list(pack.datasets)
    return replace(request, benchmark=None, datasets=datasets, models=[(pack.model, file), *request.models])


def _with_names_that_hold_equals(request: Request) -> Request:
    """Take `--model lr=0.1` for a row's name, as Hydra's folders give them, where 0.1 cannot be a path."""

    def is_name(path: object) -> bool:
        return isinstance(path, str) and not re.search(r"[/\\{*~]", path) and not os.path.lexists(path)

    if not isinstance(request.benchmark, str):
        return request
    names = [f"{name}={path}" for name, path in request.models if is_name(path)]
    added = [(name, path) for name, path in request.models if not is_name(path)]
    return replace(request, models=added, only_models=[*request.only_models, *names])


def _without_absent_models(benchmark: Benchmark) -> Benchmark:
    """Drop each `optional` model that has no folder. A dataset that would lose all keeps them, for the error's sake."""
    absent = {entry.scope for entry in benchmark.entries if entry.model.optional and missing_folder(entry)}
    scored = {entry.dataset for entry in benchmark.entries if entry.scope not in absent}
    entries = [entry for entry in benchmark.entries if entry.scope not in absent or entry.dataset not in scored]
    return replace(benchmark, entries=entries)


def _only(benchmark: Benchmark, wanted: Sequence[str], log: Log) -> Benchmark:
    """Keep only these models, and drop the tables and figures that need others."""
    known = [*benchmark.model_names, *benchmark.variants]
    for name in wanted:
        if name not in known:
            remedy = f"{suggestion(name, known)} {_ADDING}" if known else _ADDING
            log.error("--model", f"the benchmark has no model {quoted(name, 200)}. {remedy}")
    log.raise_problems()
    kept = dict.fromkeys(row for name in wanted for row in benchmark.variants.get(name, [name]))
    entries = [entry for entry in benchmark.entries if entry.name in kept]
    if entries and (idle := sorted(kept.keys() - {entry.name for entry in entries})):
        log.warn("--model", f"{listed(idle)} did not run on these datasets and splits, and has no row.")

    others = [name for name in benchmark.model_names if name not in kept]
    paper = benchmark.paper
    specs = {f"table {name}": table for name, table in paper.tables.items()}
    specs |= {f"figure {name}": figure.table for name, figure in paper.figures.items()}
    skipped = {name: lost for name, spec in specs.items() if (lost := _lost_rows(spec, others, benchmark))}
    tables = {name: table for name, table in paper.tables.items() if f"table {name}" not in skipped}
    figures = {name: figure for name, figure in paper.figures.items() if f"figure {name}" not in skipped}
    paper = replace(paper, tables=tables, figures=figures)
    left_out = benchmark.left_out._replace(models=others)
    return replace(benchmark, entries=entries, paper=paper, asked_models=list(kept), left_out=left_out, skipped=skipped)


def _lost_rows(spec: TableSpec, others: Collection[str], benchmark: Benchmark) -> list[str]:
    """Return those of `others` that a table shows. Without `rows`, it shows every model on its datasets."""
    everyone = (entry.name for entry in benchmark.entries if entry.dataset in spec.datasets or not spec.datasets)
    return [name for name in dict.fromkeys(spec.row_names or everyone) if name in others]


def with_variants(benchmark: Benchmark, log: Log, wanted: Sequence[str] = ()) -> Benchmark:
    """Replace each such entry by its rows. Where only some models are `wanted`, the others need not be on disk."""
    patterns = [entry for entry in benchmark.entries if entry.model.row_placeholders]
    if not patterns:
        return benchmark
    found = {entry.scope: find_rows(entry, _video_names(entry, benchmark)) for entry in patterns}
    variants: dict[str, list[str]] = {}
    for name in dict.fromkeys(entry.name for entry in patterns):
        on_datasets = [entry for entry in patterns if entry.name == name]
        rows = {values: row.name for entry in on_datasets for values, row in found[entry.scope].items()}
        if not wanted or {name, *rows.values()} & set(wanted):
            _check_found(on_datasets, found, log)
        if rows:
            variants[name] = [rows[values] for values in sorted(rows, key=row_order)]
        else:
            benchmark = replace(benchmark, may_lack_variants=True)
    entries = _expanded(benchmark.entries, found, log)
    log.raise_problems()

    names = list(dict.fromkeys(row for name in benchmark.model_names for row in variants.get(name, [name])))
    variants = {name: rows for name, rows in variants.items() if name not in names}  # a row's name comes first
    benchmark = replace(benchmark, entries=entries, model_names=names, variants=variants)
    varied = {
        row.varied_from: _varied_entry(entry, row.varied_from)
        for entry in patterns
        for row in found[entry.scope].values()
        if row.varied_from
    }
    return replace(benchmark, paper=replace(_with_rows_named(benchmark), varied=varied))


def _video_names(entry: Entry, benchmark: Benchmark) -> list[str]:
    """Read the dataset's videos, if they are needed to cut a row's value from a file's name."""
    if not needs_video_names(entry):
        return []
    dataset = next(dataset for dataset in benchmark.datasets if dataset.name == entry.dataset)
    log = Log()
    truth = read_truth(dataset, benchmark.labels_folder(dataset), log)
    if truth is None:
        log.raise_problems()
    return [video for split in truth.splits.values() for video in split.videos] if truth else []


def _check_found(entries: Sequence[Entry], found: Found, log: Log) -> None:
    """Check the rows of one model, whose `entries` are those on each of its datasets."""
    path = entries[0].model.path
    words = sorted({word for entry in entries for values in found[entry.scope] for word in values})
    if not words:
        remedy = "Correct the model's `path`, or --root."
        log.error(str(entries[0].folder / path), f"nothing on disk fits this path. {remedy}")
        return
    if any(entry.model.latex for entry in entries):
        log.error(path, "`latex` would give all of its rows one name. Remove it, or list those models one by one.")
    if odd := [word for word in words if re.search(r"[{}*]", word) or not word.isprintable()]:
        log.error(path, f"{listed(map(quoted, odd))} holds a brace, a star or a control character. Rename it.")
    if empty := [entry.dataset for entry in entries if not found[entry.scope]]:
        log.warn(path, f"nothing on disk fits this path on {listed(empty)}.")


def _expanded(entries: Sequence[Entry], found: Found, log: Log) -> list[Entry]:
    """Put each entry's rows in its place. A row that is also listed as a model stands where it is listed."""
    listed_models = {entry.scope: entry for entry in entries if entry.scope not in found}
    rows: dict[str, Entry] = {}
    order = []
    for entry in entries:
        if entry.scope not in found:
            order.append(entry.scope)
        for row in found.get(entry.scope, {}).values():
            first = rows.setdefault(row.scope, row)
            has_other_keys = replace(first.model, title=row.model.title, tags=row.model.tags) != row.model
            if has_other_keys or listed_models.get(row.scope, first).model.path != row.model.path:
                text = f"it finds {quoted(row.name)}, but there is already a model of that name, with other keys."
                remedy = "Rename one, or write another placeholder for {model} and name it in `vary`."
                log.error(entry.model.path, f"{text} {remedy}", "found twice")
            elif first is row and row.scope not in listed_models:
                order.append(row.scope)
    rows |= {scope: _as_row(entry, rows[scope]) if scope in rows else entry for scope, entry in listed_models.items()}
    return [rows[scope] for scope in order]


def _as_row(entry: Entry, row: Entry) -> Entry:
    """Give a listed row the title and tags that come from its values on disk. It has inherited the other keys."""
    title = row.model.title if entry.model.title == entry.name else entry.model.title
    model = replace(entry.model, title=title, tags=row.model.tags | entry.model.tags)
    return replace(entry, model=model, varied_from=row.varied_from)


def _varied_entry(entry: Entry, stem: str) -> VariedEntry:
    """Describe an entry for a legend. A title that holds a row's values cannot stand for all its rows."""
    title = entry.model.title
    return VariedEntry(stem if stem != entry.name or PLACEHOLDER.search(title) else title, entry.model.vary)


def with_figure_rows(spec: FigureSpec, variants: Mapping[str, Sequence[str]]) -> FigureSpec:
    """Replace each entry's name by the names of its rows."""
    return replace(spec, rows={title: _rows_for(names, variants, spec.row_names) for title, names in spec.rows.items()})


def _with_rows_named(benchmark: Benchmark) -> Paper:
    """Return the paper's keys, with each entry's name replaced by the names of its rows."""
    paper, variants, settings = benchmark.paper, benchmark.variants, benchmark.settings
    # A table without `rows` is ranked, unless all that it can show is sweeps.
    only_sweeps = all(entry.varied_from for entry in benchmark.entries) and not (settings.cite or settings.cite_from)
    tables = {}
    for name, spec in paper.tables.items():
        groups = spec.rows or ({"": tuple(variants)} if only_sweeps else {})
        rows = {title: _rows_for(names, variants, spec.row_names) for title, names in groups.items()}
        tables[name] = replace(spec, rows=rows, highlight=_rows_for(spec.highlight, variants))
    tags = {row: paper.tags[name] for name in variants if name in paper.tags for row in variants[name]}
    tags |= {row: tags.get(row, {}) | row_tags for row, row_tags in paper.tags.items() if row not in variants}
    bibkeys = {row: paper.bibkeys[name] for name in variants if name in paper.bibkeys for row in variants[name]}
    places = {key: place for key, place in paper.row_places.items() if key[1] not in variants}
    figures = {name: with_figure_rows(spec, variants) for name, spec in paper.figures.items()}
    bibkeys |= paper.bibkeys
    return replace(paper, tables=tables, figures=figures, tags=tags, bibkeys=bibkeys, row_places=places)


def _rows_for(
    names: Iterable[str], variants: Mapping[str, Sequence[str]], placed: Sequence[str] = ()
) -> tuple[str, ...]:
    """Replace entries by their rows, except for the `placed` ones, which stand where they are named."""
    rows = (row for name in names for row in variants.get(name, [name]) if row == name or row not in placed)
    return tuple(dict.fromkeys(rows))
