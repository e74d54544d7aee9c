"""The unit of work, which any process can do: one split of one model, seed and epoch."""

from dataclasses import dataclass

from harness.inputs.dataset.truth import Split
from harness.inputs.model.predictions import ModelInput, read_predictions
from harness.problems import Log
from harness.results.tree import SplitResult
from harness.scoring.scorer import Scorer


@dataclass(frozen=True)
class Task:
    model: ModelInput
    scorer: Scorer
    truth: Split
    seed: str | None
    epoch: int | None
    written_epoch: str  # with any zeros in front
    is_validation: bool = False
    keeps_overlay: bool = False


@dataclass(frozen=True)
class Outcome:
    result: SplitResult | None  # None after a problem
    log: Log


def perform(task: Task) -> Outcome:
    log = Log(task.model.entry.scope + (", validation videos" if task.is_validation else ""))
    predictions = read_predictions(task.model, task.truth, {"seed": task.seed or "", "epoch": task.written_epoch}, log)
    if predictions is None:
        return Outcome(None, log)
    result = SplitResult(
        name=task.truth.name,
        epoch=task.epoch,
        videos=task.truth.videos,
        counts=task.scorer.count(predictions.overlay),
        classes=task.model.classes + predictions.strangers,
        kept_overlay=predictions.overlay if task.keeps_overlay else None,
        adjustments=predictions.adjustments,
    )
    return Outcome(result, log)
