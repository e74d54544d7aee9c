"""The unit of work, which any process can do: one split of one model, seed and epoch."""

from dataclasses import dataclass

from harness.inputs.predictions import Context, read_predictions
from harness.inputs.truth import Split
from harness.problems import Log
from harness.results import Scored
from harness.scoring.scorer import Scorer


@dataclass(frozen=True)
class Task:
    context: Context
    scorer: Scorer
    truth: Split
    seed: str | None
    epoch: int | None
    written_epoch: str  # with any zeros in front
    is_validation: bool
    keeps_overlay: bool


@dataclass(frozen=True)
class Outcome:
    scored: Scored | None  # None after a problem
    log: Log


def perform(task: Task) -> Outcome:
    context = task.context
    log = Log(context.entry.scope + (", validation videos" if task.is_validation else ""))
    predictions = read_predictions(context, task.truth, {"seed": task.seed or "", "epoch": task.written_epoch}, log)
    if predictions is None:
        return Outcome(None, log)
    scored = Scored(
        split=task.truth.name,
        epoch=task.epoch,
        videos=task.truth.videos,
        counts=task.scorer.count(predictions.overlay),
        classes=context.classes + predictions.strangers,
        overlay=predictions.overlay if task.keeps_overlay else None,
        adjusted=predictions.adjusted,
    )
    return Outcome(scored, log)
