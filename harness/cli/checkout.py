"""The commands that need no benchmark file: `eval`, `init` and `fetch`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.atomic import Change, change_all, staging
from harness.cli.commands import DEFAULT_BENCHMARK, Invocation
from harness.config import bundled
from harness.config.benchmark import Benchmark, Request, Settings
from harness.config.model import Entry, Model
from harness.config.protocol import load_protocol
from harness.config.python_values import section_of
from harness.config.source import fill
from harness.errors import InputError, Log
from harness.files import relative_path
from harness.inputs.checkouts import Checkout, Keys, choose_protocol, datasets, recognise
from harness.inputs.checkouts.predictions import Run, runs_to_evaluate
from harness.inputs.checkouts.survey import survey
from harness.inputs.dataset.truth import Truth
from harness.results.tree import ModelResult, described
from harness.runner.evaluate import evaluate
from harness.runner.loading import load
from harness.scoring.protocol import Protocol
from harness.wording import command_line, counted, in_prose, listed, printable, quoted

# In the order and the spelling of MS-TCN's eval.py, whose lines scripts read.
_USUAL_FIVE = {"acc": "Acc", "edit": "Edit", "f1_10": "F1@0.10", "f1_25": "F1@0.25", "f1_50": "F1@0.50"}
_FURTHER_TITLES = {"f1_75": "F1@0.75", "f1_90": "F1@0.90", "acc_foreground": "Acc-bg"}
_ON_EVAL = "For others, give --split or --result_dir. To add keys, use `run` on a draft from `tas-harness init`."


def usual_eval(call: Invocation) -> str:
    """Print the scores that the evaluator of the checkout in this folder would."""
    options, checkout, log = call.options, recognise(Path()), call.log
    reference, reason = choose_protocol(call.request.protocol, checkout)
    protocol = load_protocol(reference, Path(), "--protocol", log)
    if "warning" in checkout.benchmark:
        log.warn("", checkout.benchmark["warning"])
    dataset = _dataset_to_evaluate(call, checkout)
    truth, given = dataset.truth, None if options.result_dir is None else Path(options.result_dir).expanduser()
    runs = _choose_runs(runs_to_evaluate(checkout, dataset, given), checkout, truth)
    entries = []
    for run in runs:
        model = replace(Model(run.path, **run.keys), splits=tuple(truth.splits), reproduces=None)
        entries.append(Entry(run.name, dataset.name, model, run.start))
    settings = Settings(metrics=tuple(_further_metrics(checkout, protocol)))
    benchmark = Benchmark([truth.dataset], entries, protocol, settings, data=dataset.folder.parent)
    try:
        results = evaluate(benchmark, log, progress=call.progress, already_read={dataset.name: truth})
    except InputError:
        log.raise_problems(f"{checkout.advice_on_predictions()} {_ON_EVAL}")  # in place of the advice for `run`
        raise

    first, *others = results.datasets[0].models
    call.tell(f"note: scored {_place(runs[0], truth)} under the protocol {protocol.name}, {reason}.")
    if protocol.has_background:
        dropped = [quoted(truth.classes[label]) for label in truth.roles.dropped(protocol)]
        call.tell(printable(f"note: Edit and F1 leave out {in_prose(dropped) or 'no class'}."))
    if adjusted := described(first.adjustments):
        call.tell(f"note: {adjusted}.")
    for run, other in zip(runs[1:], others, strict=True):
        call.tell(f"note: also scored {_place(run, truth)}: {', '.join(_score_lines(other))}.")
    if checkout.method.note:
        call.tell(f"note: {checkout.method.note}")
    return "\n".join(_score_lines(first))


def _dataset_to_evaluate(call: Invocation, checkout: Checkout) -> datasets.FoundDataset:
    options, log, dataset = call.options, call.log, None
    folder = datasets.labels_folder(options.dataset, call.request.data, checkout)
    if keys := datasets.dataset_keys(options.dataset, folder, checkout, log):
        if "mapping" in keys and keys.get("extends") in bundled.FETCHABLE:
            remedy = f"`tas-harness fetch {keys['extends']}` gets it."
            call.tell(f"note: {folder} has no mapping.txt, without which labels must be names. {remedy}")
        keys = datasets.with_background(keys, options.background)
        dataset = datasets.read_dataset(keys, folder, checkout, log, options.split)
    if dataset and not options.background:
        datasets.ask_about_background(dataset, log)
    usual = listed(checkout.benchmark["datasets"])
    advice = f"Name the dataset with --dataset ({usual} or your own), and its folder with --data."
    log.raise_problems(f"{advice} {checkout.method.on_labels}" if log.has_absences else "")
    assert dataset is not None
    return dataset


def _choose_runs(runs: Sequence[Run], checkout: Checkout, truth: Truth) -> Sequence[Run]:
    """Return the runs to score, the paper's first. Among several trainings, the user must choose."""
    if len(runs) == 1:
        return runs
    if checkout.method.models_are_one_run and len({run.name for run in runs}) == len(runs):
        return [run for run in runs if len(run.whole) == len(truth.splits)] or runs
    folders = [os.path.commonpath(run.places) for run in runs]
    raise InputError(
        f"{len(runs)} models have predictions of {truth.dataset.name} here: {listed(folders, 10)}. "
        f"Choose one, as with --result_dir {command_line(folders[:1])}, or score them all: "
        "`tas-harness init` writes their benchmark file."
    )


def _further_metrics(checkout: Checkout, protocol: Protocol) -> list[str]:
    """Return what the checkout's evaluator prints besides the usual five."""
    return list(checkout.benchmark.get("metrics", ())) if protocol.family == "supervised" else []


def _place(run: Run, truth: Truth) -> str:
    split = {"split": next(iter(truth.splits))} if len(truth.splits) == 1 else {}
    return printable(fill(run.full_path, {"dataset": truth.dataset.name} | split))


def _score_lines(model: ModelResult) -> list[str]:
    titles = {name: model.scorer.title(name) for name in model.scores}
    if _USUAL_FIVE.keys() <= titles.keys():
        further = {name: _FURTHER_TITLES.get(name, title) for name, title in titles.items() if name not in _USUAL_FIVE}
        titles = _USUAL_FIVE | further
    return [f"{title}: {model.scores[name]:.4f}" for name, title in titles.items()]


def init(call: Invocation) -> str:
    """Write a benchmark file for what a folder holds. It is scored first, so that `run` will take it."""
    request, top, log = call.request, Path(call.options.folder).expanduser(), call.log
    if not top.is_dir():
        raise InputError(f"{top}: there is no such folder. Give the one that holds the labels and the predictions.")
    file = Path(request.output or DEFAULT_BENCHMARK).expanduser()
    if file.is_dir():
        file /= DEFAULT_BENCHMARK
    checkout = recognise(top)
    reference, reason = choose_protocol(request.protocol, checkout)
    protocol = load_protocol(reference, Path(), "--protocol", log)
    draft = survey(checkout, request.data, call.options.background, log)
    scoring: Keys = {"protocol": reference}
    if metrics := _further_metrics(checkout, protocol):
        scoring["metrics"] = metrics
    trial = Log()
    refused = _refused_models(draft.keys() | scoring, call, trial)
    if reference not in bundled.names("protocol"):  # in a benchmark, a file's path starts at the benchmark's folder
        scoring["protocol"] = relative_path(os.path.expanduser(reference), file.parent)
    draft = replace(draft, settings=draft.settings | scoring)
    models = {row: keys for row, keys in draft.models.items() if row not in refused}
    if not models:
        texts = (f"# {name}\n{text}" for name, text in draft.files(file.name).items())
        trial.raise_problems("\n".join(["Nothing was written. To add keys, start from this draft:\n", *texts]))
    for row, problem in refused.items():
        log.warn(f"{draft.models[row]['path']} was left out on {row[1]}", problem, "refused")

    files = replace(draft, models=models).files(file.name)
    if taken := [file.with_name(name) for name in files if os.path.lexists(file.with_name(name))]:
        raise InputError(f"{listed(taken)} is already there, and is never overwritten. Move it, or give --output.")
    with staging(file.parent) as stage:
        for name, text in files.items():
            (stage / name).write_bytes(text.encode())
        change_all(stage, [Change(file.with_name(name), stage / name) for name in files])
    call.tell(f"note: the protocol is {protocol.name}, {reason}.")
    if checkout.method.note:
        call.tell(f"note: {checkout.method.note}")
    rows, names = (dict.fromkeys(column) for column in zip(*models, strict=True))
    summary = printable(f"Wrote {file}: {counted(len(rows), 'model')} ({listed(rows)}) on {listed(names)}.")
    return f"{summary}\nScore it with:\n  {command_line(['tas-harness', 'run', file])}"


def _refused_models(keys: Keys, call: Invocation, log: Log) -> dict[tuple[str, str], str]:
    """Score a benchmark, and return the first problem of each model and dataset that has one."""
    benchmark = load(Request(section_of(keys, "the draft")), log)
    rows = {entry.scope: (entry.name, entry.dataset) for entry in benchmark.entries}
    try:
        evaluate(benchmark, log, progress=call.progress)
    except InputError:
        if not log.problems.by_scope().keys() <= rows.keys():
            raise
    return {rows[scope]: problems[0] for scope, problems in log.problems.by_scope().items()}


def fetch(call: Invocation) -> str:
    from harness.inputs import download  # requests is slow to import

    data = Path(call.request.data or "data").expanduser()
    return download.fetch(call.options.names, call.options.source, data, call.progress, call.tell)


COMMANDS = {"eval": usual_eval, "init": init, "fetch": fetch}
