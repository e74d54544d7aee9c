"""The commands for a method's checkout: eval and init."""

import shlex
from pathlib import Path

from harness.checkouts.scaffold import scaffold
from harness.checkouts.usual_layout import checkout_benchmark
from harness.commands.invocation import Invocation
from harness.outputs.tables.notes import model_adjustments
from harness.problems import InputError

_EVAL_LINES = {"acc": "Acc", "edit": "Edit", "f1_10": "F1@0.10", "f1_25": "F1@0.25", "f1_50": "F1@0.50"}


def usual_eval(call: Invocation, dataset: str, split: str, result_dir: str) -> str:
    request = call.request
    benchmark = checkout_benchmark(dataset, split, result_dir, request.data or "data", request.protocol, call.log)
    try:
        ((_, model),) = call.evaluate(benchmark).models()
    except InputError as error:
        advice = "Keys in backquotes belong in a benchmark file: write one with `tas-harness init`, then use `run`."
        raise InputError(f"{error}\n{advice}", error.problems, error.warnings) from None
    if adjusted := model_adjustments(model):
        call.tell(f"note: {adjusted}.")
    titles = (
        _EVAL_LINES
        if model.scores.keys() == _EVAL_LINES.keys()
        else {name: model.scorer.title(name) for name in model.scores}
    )
    return "\n".join(f"{title}: {model.scores[name]:.4f}" for name, title in titles.items())


def init(call: Invocation, folder: str) -> str:
    file = Path(call.request.output or "benchmark.yaml").expanduser()
    if file.is_dir():
        file /= "benchmark.yaml"
    summary = scaffold(Path(folder).expanduser(), file, call.log)
    return f"{summary}\nScore it with:\n  tas-harness run {shlex.quote(str(file))}"
