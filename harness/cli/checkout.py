"""The commands for a method's checkout: eval and init."""

from pathlib import Path

from harness.cli.invocation import Invocation
from harness.config.model import Entry
from harness.config.protocol import load_protocol
from harness.config.source import fill
from harness.errors import InputError, Log
from harness.inputs.checkouts.known import Checkout, choose_protocol, further_metrics, recognise
from harness.inputs.checkouts.scaffold import scaffold
from harness.inputs.checkouts.stand_in import stand_in
from harness.inputs.checkouts.survey import survey
from harness.outputs.tables.notes import model_adjustments
from harness.results.tree import ModelResult
from harness.runner.evaluate import evaluate
from harness.wording import command_line, listed, printable

_EVAL_TITLES = {"acc": "Acc", "edit": "Edit"} | {f"f1_{iou}": f"F1@0.{iou}" for iou in (10, 25, 50, 75, 90)}
_USUAL_FIVE = {"acc", "edit", "f1_10", "f1_25", "f1_50"}
# Kinds of problem whose remedy is a model's key, for which `eval` has no flag.
_MENDED_BY_KEYS = {"length", "numbers", "key", "shape", "header", "two files", "unknown"}


def usual_eval(call: Invocation) -> str:
    dataset, split, result_dir = call.options.dataset, call.options.split, call.options.result_dir
    checkout = recognise(Path(), call.log)
    protocol = choose_protocol(call.request.protocol, checkout)
    benchmark, truth = stand_in(checkout, dataset, split, call.request.data, result_dir, protocol.reference, call.log)
    first, *others = benchmark.entries
    try:
        results = evaluate(benchmark, call.log, progress=call.progress, already_read={first.dataset: truth})
    except InputError:
        call.log.raise_problems(_advice(checkout, first, call.log))  # a benchmark's advice names flags that eval lacks
        raise
    models = {model.name: model for _, model in results.models()}
    call.tell(f"note: scored {_place(first)} under the protocol {benchmark.protocol.name}, {protocol.reason}.")
    if adjusted := model_adjustments(models[first.name]):
        call.tell(f"note: {adjusted}.")
    for entry in others:
        call.tell(f"note: also scored {_place(entry)}: {', '.join(_score_lines(models[entry.name]))}.")
    _tell_note(call, checkout)
    return "\n".join(_score_lines(models[first.name]))


def _place(entry: Entry) -> str:
    splits = entry.model.splits
    values = {"dataset": entry.dataset} | ({"split": splits[0]} if len(splits) == 1 else {})
    return printable(str(entry.folder / fill(entry.model.path, values)))


def _score_lines(model: ModelResult) -> list[str]:
    if _USUAL_FIVE <= model.scores.keys() <= _EVAL_TITLES.keys():
        titles = {name: title for name, title in _EVAL_TITLES.items() if name in model.scores}
    else:
        titles = {name: model.scorer.title(name) for name in model.scores}
    return [f"{title}: {model.scores[name]:.4f}" for name, title in titles.items()]


def _tell_note(call: Invocation, checkout: Checkout | None) -> None:
    if checkout and checkout.method.note:
        call.tell(f"note: {checkout.method.note}")


def _advice(checkout: Checkout | None, entry: Entry, log: Log) -> str:
    lacking = {scope for scope, _ in log.absences}
    if entry.scope in lacking:
        where = checkout.advice_on_predictions(entry.dataset) if checkout else ""
        return f"{where} Predict what is missing, or give another --split or --result_dir.".strip()
    if lacking and checkout and entry.dataset not in (names := [each.name for each in checkout.benchmark.datasets]):
        return f"Choose one of {checkout.method.title}'s datasets with --dataset: {listed(names)}."
    if lacking:
        return f"Name the labels' folder with --data. {checkout.method.on_labels if checkout else ''}"
    if {kind for _, kind in log.problems.counts} & _MENDED_BY_KEYS:
        return "Keys in backquotes belong in a benchmark file: write one with `tas-harness init`, then use `run`."
    return ""


def init(call: Invocation) -> str:
    request, top = call.request, Path(call.options.folder).expanduser()
    file = Path(request.output or "benchmark.yaml").expanduser()
    if file.is_dir():
        file /= "benchmark.yaml"
    found = survey(top, None if request.data is None else Path(request.data).expanduser(), call.log)
    protocol = choose_protocol(request.protocol, found.checkout)
    chosen = load_protocol(protocol.reference, Path(), "--protocol", call.log)
    call.log.raise_problems()
    summary = scaffold(top, found, protocol, further_metrics(found.checkout, chosen), file, call.log)
    call.tell(f"note: the protocol is {chosen.name}, {protocol.reason}.")
    _tell_note(call, found.checkout)
    return f"{summary}\nScore it with:\n  {command_line(['tas-harness', 'run', file])}"
