"""`{model}` and `vary`: one entry of a benchmark becomes a row for each value that its path finds on disk."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from harness.config.benchmark import Benchmark
from harness.config.figure_spec import FigureSpec, VariedEntry
from harness.config.model import Entry
from harness.config.source import PLACEHOLDER, fill
from harness.config.tables import Paper
from harness.errors import Log
from harness.inputs.dataset.truth_files import read_truth
from harness.inputs.locate.patterns import NUMBER, Walk, any_of, natural_order, parts_of
from harness.wording import listed, quoted

VARIANT = "{model}"
# In `{lr}-{decay}`, 0.5-1e-3 is 0.5 and 1e-3: a number is tried first, and no value ends at the sign of another.
_VALUE = rf"(?:{NUMBER}|.+)(?!(?<=[0-9][eE]|.-)-[0-9])"

Values = tuple[str, ...]  # of a model's `row_placeholders`


def with_variants(benchmark: Benchmark, log: Log, wanted: Sequence[str] = ()) -> Benchmark:
    """Where only some models are `wanted`, the others need not be on disk."""
    patterns = [entry for entry in benchmark.entries if entry.model.row_placeholders]
    if not patterns:
        return benchmark
    found = {entry.scope: _values_on_disk(entry, _telling_parts(entry), benchmark) for entry in patterns}
    rows: dict[str, list[str]] = {}
    for name in dict.fromkeys(entry.name for entry in patterns):
        own = [entry for entry in patterns if entry.name == name]
        names = {values: _row(entry, values).name for entry in own for values in found[entry.scope]}
        if not wanted or {name, *names.values()} & set(wanted):
            _check_found(own, found, benchmark, log)
        if names:
            rows[name] = [names[values] for values in _in_order(names)]
        else:
            benchmark = replace(benchmark, may_lack_variants=True)

    entries = {(entry.name, entry.dataset): entry for entry in benchmark.entries if entry.scope not in found}
    listed_too, order = set(entries), []
    for entry in benchmark.entries:
        if entry.scope not in found:
            order.append((entry.name, entry.dataset))
        for row in (_row(entry, values) for values in found.get(entry.scope, ())):
            other = entries.setdefault((row.name, row.dataset), row)
            if other is row:
                order.append((row.name, row.dataset))
            elif other.model.path != row.model.path:
                text = f"this path finds {quoted(row.name)}, but there is already a model of that name"
                log.error(entry.model.path, f"{text}, with another path. Rename one.")
            elif (row.name, row.dataset) not in listed_too:
                if replace(other.model, title=row.model.title, tags=row.model.tags) != row.model:
                    text = f"an earlier entry finds {quoted(row.name)} too, so the row has only that entry's keys."
                    log.warn(entry.model.path, f"{text} For both rows, list one of them under another name.")
            elif row.varied_from:  # it is listed too, and has the entry's other keys already
                title = row.model.title if other.model.title == other.name else other.model.title
                model = replace(other.model, title=title, tags=row.model.tags | other.model.tags)
                entries[row.name, row.dataset] = replace(other, model=model, varied_from=row.varied_from)
    log.raise_problems()
    everyone = list(dict.fromkeys(row for name in benchmark.model_names for row in rows.get(name, [name])))
    rows = {name: own for name, own in rows.items() if name not in everyone}  # a row's own name comes first
    benchmark = replace(benchmark, entries=[entries[key] for key in order], model_names=everyone, variants=rows)
    varied = {
        stem: _varied_entry(entry, stem)
        for entry in patterns
        for values in found[entry.scope]
        if (stem := _row(entry, values).varied_from)
    }
    return replace(benchmark, paper=replace(_with_rows_named(benchmark), varied=varied))


def _varied_entry(entry: Entry, stem: str) -> VariedEntry:
    """A title that holds a row's values cannot stand for all the rows."""
    title = entry.model.title
    return VariedEntry(stem if stem != entry.name or PLACEHOLDER.search(title) else title, entry.model.vary)


def with_figure_rows(spec: FigureSpec, variants: Mapping[str, Sequence[str]]) -> FigureSpec:
    """With each entry's name replaced by the names of its rows."""
    return replace(spec, rows={title: _rows_for(names, variants, spec.row_names) for title, names in spec.rows.items()})


def _with_rows_named(benchmark: Benchmark) -> Paper:
    """The paper's keys, with each entry's name replaced by the names of its rows."""
    paper, variants, settings = benchmark.paper, benchmark.variants, benchmark.settings
    # A table without `rows` is ranked, unless all that it can show is sweeps.
    only_sweeps = all(entry.varied_from for entry in benchmark.entries) and not (settings.cite or settings.cite_from)
    tables = {}
    for name, spec in paper.tables.items():
        groups = spec.rows or ({"": tuple(variants)} if only_sweeps else {})
        rows = {title: _rows_for(names, variants, spec.row_names) for title, names in groups.items()}
        tables[name] = replace(spec, rows=rows, highlight=_rows_for(spec.highlight, variants))
    tags = {row: paper.tags[name] for name in variants if name in paper.tags for row in variants[name]}
    tags |= {row: tags.get(row, {}) | own for row, own in paper.tags.items() if row not in variants}
    bibkeys = {row: paper.bibkeys[name] for name in variants if name in paper.bibkeys for row in variants[name]}
    places = {key: place for key, place in paper.row_places.items() if key[1] not in variants}
    figures = {name: with_figure_rows(spec, variants) for name, spec in paper.figures.items()}
    bibkeys |= paper.bibkeys
    return replace(paper, tables=tables, figures=figures, tags=tags, bibkeys=bibkeys, row_places=places)


def _rows_for(
    names: Iterable[str], variants: Mapping[str, Sequence[str]], placed: Sequence[str] = ()
) -> tuple[str, ...]:
    """`placed` are rows that are named one by one, and so stand where they are named."""
    rows = (row for name in names for row in variants.get(name, [name]) if row == name or row not in placed)
    return tuple(dict.fromkeys(rows))


def _row(entry: Entry, values: Values) -> Entry:
    model = entry.model
    filled = dict(zip(model.row_placeholders, values, strict=True))
    stem, tags = filled.get("model", entry.name), {name: filled[name] for name in model.vary}
    name, title = "-".join([stem, *tags.values()]), fill(model.title, filled)
    if model.title == entry.name:
        title = name
    elif untold := [value for key, value in filled.items() if f"{{{key}}}" not in model.title]:
        title += f": {', '.join(untold)}"
    model = replace(model, path=fill(model.path, filled), title=title, tags=model.tags | tags, vary=())
    return replace(entry, name=name, model=model, varied_from=stem if tags else "")


def _check_found(entries: Sequence[Entry], found: Mapping[str, list[Values]], benchmark: Benchmark, log: Log) -> None:
    """`entries` are one model's, on each of its datasets."""
    path = entries[0].model.path
    anywhere = {values for entry in entries for values in found[entry.scope]}
    if not anywhere:
        remedy = "Correct the model's `path`, or --root."
        log.error(str(entries[0].folder / path), f"nothing on disk fits this path. {remedy}")
        return
    if any(entry.model.latex for entry in entries):
        log.error(path, "`latex` would give all of its rows one name. Remove it, or list those models one by one.")
    words = sorted({word for values in anywhere for word in values})
    if odd := [word for word in words if re.search(r"[{}*]", word) or not word.isprintable()]:
        log.error(path, f"{listed(map(quoted, odd))} holds a brace, a star or a control character. Rename it.")
    if empty := [entry.dataset for entry in entries if not found[entry.scope]]:
        log.warn(path, f"nothing on disk fits this path on {listed(empty)}.")
    begun = set()
    for entry in entries:
        parts = _telling_parts(entry)
        while not _tells_rows_apart(parts[-1], entry):
            parts = parts[:-1]
        begun.update(_values_on_disk(entry, parts, benchmark))
    if idle := ["-".join(values) for values in _in_order(begun - anywhere)]:
        log.warn(path, f"{listed(idle)} has no predictions on these datasets and splits, and has no row.")


def _tells_rows_apart(part: str, entry: Entry) -> bool:
    return any(name in entry.model.row_placeholders for name in PLACEHOLDER.findall(part))


def _telling_parts(entry: Entry) -> tuple[str, ...]:
    """The path without the names of the videos' files, where those do not tell its rows apart."""
    parts = parts_of(entry.model.path)
    while "{video}" in parts[-1] and not _tells_rows_apart(parts[-1], entry):
        parts = parts[:-1]
    return parts


def _values_on_disk(entry: Entry, parts: Sequence[str], benchmark: Benchmark) -> list[Values]:
    names = entry.model.row_placeholders
    shapes = dict.fromkeys(["model", "view", "video"], ".+") | dict.fromkeys(["seed", *entry.model.vary], _VALUE)
    shapes |= {"*": ".*", "split": any_of(entry.model.splits), "epoch": "[0-9]+"}
    if any(_tells_rows_apart(part, entry) and "{video}" in part for part in parts):
        shapes["video"] = any_of(_videos(entry, benchmark))
    # `runs/{model}` names folders, and would also fit runs/README.
    names_folders = parts[-1].endswith(tuple(f"{{{name}}}" for name in names)) and "{video}" not in parts[-1]
    matches = Walk(shapes).matches(os.fspath(entry.folder), parts, {"dataset": entry.dataset})
    kept = (values for path, values in matches if not (names_folders and os.path.isfile(path)))
    return _in_order({tuple(values[name] for name in names) for values in kept})


def _in_order(found: Iterable[Values]) -> list[Values]:
    return sorted(found, key=lambda values: [natural_order(value) for value in values])


def _videos(entry: Entry, benchmark: Benchmark) -> list[str]:
    dataset = next(dataset for dataset in benchmark.datasets if dataset.name == entry.dataset)
    log = Log()
    truth = read_truth(dataset, benchmark.labels_folder(dataset), log)
    if truth is None:
        log.raise_problems()
    return [video for split in truth.splits.values() for video in split.videos] if truth else []
