"""The unit of work, which any process can do: one split of one model, seed and epoch, or all that share a file."""

from dataclasses import dataclass
from typing import NamedTuple

from harness.errors import SAID_ONCE, Log
from harness.files import noting_reads
from harness.inputs.checks import Doubt
from harness.inputs.dataset.truth import Split
from harness.inputs.label_files import ParseCache
from harness.inputs.predictions import ModelInput, Predictions, read_predictions
from harness.results.tree import SplitResult
from harness.scoring.scorer import Scorer


@dataclass(frozen=True)
class Part:
    truth: Split
    is_validation: bool = False
    keeps_overlay: bool = False


@dataclass(frozen=True)
class Task:
    model: ModelInput
    scorer: Scorer
    parts: tuple[Part, ...]
    seed: str | None
    epoch: int | None
    written_epoch: str  # with any zeros in front


class PartOutcome(NamedTuple):
    result: SplitResult | None  # None after a problem
    log: Log
    doubt: Doubt | None = None  # which counts only if this epoch is chosen

    def tell_doubt(self, log: Log) -> None:
        if self.doubt and self.result:
            tell = log.error if self.doubt.is_refused else log.warn
            tell(f"split {self.result.name}", self.doubt.text, f"{SAID_ONCE}: order")


Outcome = list[PartOutcome]


def perform(task: Task) -> Outcome:
    cache = ParseCache()
    return [_perform_part(task, part, cache) for part in task.parts]


def _perform_part(task: Task, part: Part, cache: ParseCache) -> PartOutcome:
    log = Log(task.model.entry.scope + (", validation videos" if part.is_validation else ""))
    values = {"seed": task.seed or "", "epoch": task.written_epoch}
    with noting_reads(log):
        predictions = read_predictions(task.model, part.truth, values, cache, log)
    return scored_part(predictions, part, task.model, task.scorer, task.epoch, log)


def scored_part(
    predictions: Predictions | None, part: Part, model: ModelInput, scorer: Scorer, epoch: int | None, log: Log
) -> PartOutcome:
    if predictions is None:
        return PartOutcome(None, log)
    result = SplitResult(
        name=part.truth.name,
        epoch=epoch,
        videos=predictions.videos,
        counts=scorer.count(predictions.overlay),
        classes=model.classes + predictions.unknown_labels,
        kept_overlay=predictions.overlay.compact() if part.keeps_overlay else None,
        adjustments=predictions.adjustments,
    )
    doubt = None if model.has_clusters else predictions.doubt(scorer.roles, result.classes)
    return PartOutcome(result, log, doubt)
