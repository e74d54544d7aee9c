"""The commands for a method's checkout: eval and init."""

from pathlib import Path

from harness.checkouts.known import Checkout, choose_protocol, recognise
from harness.checkouts.scaffold import scaffold
from harness.checkouts.stand_in import stand_in
from harness.checkouts.survey import survey
from harness.commands.invocation import Invocation
from harness.config.model import Entry
from harness.config.protocol import load_protocol
from harness.config.source import fill
from harness.outputs.tables.notes import model_adjustments
from harness.problems import InputError, Log, command_line, printable

_EVAL_LINES = {"acc": "Acc", "edit": "Edit", "f1_10": "F1@0.10", "f1_25": "F1@0.25", "f1_50": "F1@0.50"}
# Kinds of problem whose remedy is a model's key, for which `eval` has no flag.
_MENDED_BY_KEYS = {"length", "numbers", "key", "shape", "header", "two files", "strangers"}


def usual_eval(call: Invocation, dataset: str, split: str, result_dir: str | None) -> str:
    checkout = recognise(Path(), call.log)
    protocol = choose_protocol(call.request.protocol, checkout)
    benchmark = stand_in(checkout, dataset, split, call.request.data, result_dir, protocol.reference, call.log)
    (entry,) = benchmark.entries
    try:
        ((_, model),) = call.evaluate(benchmark).models()
    except InputError:
        call.log.raise_problems(_advice(checkout, entry, call.log))  # a benchmark's advice names flags that eval lacks
        raise
    values = {"dataset": dataset} | ({"split": model.split_names[0]} if len(model.split_names) == 1 else {})
    place = printable(str(entry.folder / fill(entry.model.path, values)))
    call.tell(f"note: scored {place} under the protocol {benchmark.protocol.name}, {protocol.reason}.")
    if adjusted := model_adjustments(model):
        call.tell(f"note: {adjusted}.")
    titles = (
        _EVAL_LINES
        if model.scores.keys() == _EVAL_LINES.keys()
        else {name: model.scorer.title(name) for name in model.scores}
    )
    return "\n".join(f"{title}: {model.scores[name]:.4f}" for name, title in titles.items())


def _advice(checkout: Checkout | None, entry: Entry, log: Log) -> str:
    lacking = {scope for scope, _ in log.absences}
    if entry.scope in lacking:
        where = checkout.advice_on_predictions(entry.dataset) if checkout else ""
        return f"{where} Predict what is missing, or give another --split or --result_dir.".strip()
    if lacking:
        return f"Name the labels' folder with --data. {checkout.method.on_labels if checkout else ''}"
    if {kind for _, kind in log.problems.counts} & _MENDED_BY_KEYS:
        return "Keys in backquotes belong in a benchmark file: write one with `tas-harness init`, then use `run`."
    return ""


def init(call: Invocation, folder: str) -> str:
    request, top = call.request, Path(folder).expanduser()
    file = Path(request.output or "benchmark.yaml").expanduser()
    if file.is_dir():
        file /= "benchmark.yaml"
    found = survey(top, None if request.data is None else Path(request.data).expanduser(), call.log)
    protocol = choose_protocol(request.protocol, found.checkout)
    name = load_protocol(protocol.reference, Path(), "--protocol", call.log).name
    call.log.raise_problems()
    summary = scaffold(top, found, protocol, file, call.log)
    call.tell(f"note: the protocol is {name}, {protocol.reason}.")
    return f"{summary}\nScore it with:\n  {command_line(['tas-harness', 'run', file])}"
