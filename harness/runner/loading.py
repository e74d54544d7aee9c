"""From what was asked for to the benchmark that is scored, with every row found on disk and the flags applied."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from harness.config import bundled
from harness.config.benchmark import Benchmark, Request, expanded
from harness.config.benchmark_file import load_benchmark
from harness.config.table_spec import TableSpec
from harness.errors import BadFile, Log
from harness.inputs.checkouts.datasets import with_checkout_lists
from harness.inputs.locate.runs import missing_folder
from harness.runner.packs import is_pack_file, read_pack
from harness.runner.variants import with_variants
from harness.wording import listed, quoted, suggestion

_ADDING = 'To add a model, write NAME=PATH with an existing path, as in --model "ours=results/{dataset}/split_{split}".'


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
