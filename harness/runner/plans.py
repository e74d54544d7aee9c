"""One model on one dataset: the tasks that it needs, and the result that their outcomes make.

A task is work that any process can do: one split of one seed and epoch, or all the splits that share a file.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from harness.config.model import Entry
from harness.config.source import InMemory, as_layout, fill
from harness.errors import SAID_ONCE, BadFile, Log
from harness.files import noting_reads
from harness.inputs.checks import Doubt, doubt_of_accuracy
from harness.inputs.dataset.mapping import read_mapping
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.label_files import ParseCache
from harness.inputs.locate.runs import Sweep, find_sweeps, missing_folder, tells_splits_apart, with_split_folders
from harness.inputs.predictions import ModelInput, Predictions, read_predictions
from harness.results.tree import Citation, EpochScores, ModelResult, SeedResult, SplitResult
from harness.scoring.scorer import BEST_RULES, BestEpoch, Scorer, mean, minus
from harness.wording import listed

_OTHER_DATASETS = "If it ran on other datasets only, narrow with --dataset, or list those in its `datasets`."
_ONE_SPLIT = "Here all videos are one split, `all`. To read them from several folders, write * for {split}."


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


@dataclass(frozen=True)
class Plan:
    entry: Entry
    truth: Truth
    scorer: Scorer
    sweeps: list[tuple[Sweep, list[Task]]]  # each seed's tasks, by epoch and then by split

    @property
    def tasks(self) -> list[Task]:
        return [task for _, tasks in self.sweeps for task in tasks]

    @property
    def is_in_memory(self) -> bool:
        """Tell whether its tasks must stay in this process: a function may hold a GPU, and a dict may be huge."""
        return isinstance(self.entry.model.path, InMemory)


def plan_model(entry: Entry, truth: Truth, scorer: Scorer, log: Log, *, keep_overlays: bool) -> Plan:
    """Find the model's seeds and epochs, and make their tasks. After a problem, the plan may have none."""
    videos = {name: split.videos for name, split in truth.splits.items() if name in entry.model.splits and split.videos}
    is_on_disk = bool(videos) and not isinstance(entry.model.path, InMemory)
    remedy = _ONE_SPLIT if scorer.protocol.has_clusters and "{split}" in entry.model.path else _OTHER_DATASETS
    if is_on_disk:
        entry = with_split_folders(entry, videos, log)
        if missing := missing_folder(entry):
            log.error("", f"{missing}. Correct the model's path, {entry.model.path}, or --root. {remedy}")
            return Plan(entry, truth, scorer, [])
    sweeps = find_sweeps(entry, videos, log) if videos else []
    if videos and not sweeps:
        shown = entry.folder / fill(entry.model.path, {"dataset": entry.dataset})
        log.error(str(shown), f"nothing on disk fits this path. Correct it, or --root. {remedy}")
    elif is_on_disk and len(videos) > 1 and not tells_splits_apart(entry, videos):
        log.warn(
            entry.model.path,
            f"this path has no {{split}}, but is scored on {len(videos)} splits. One checkpoint has usually trained on "
            "the other splits' videos, which inflates its scores. Add {split}, or list its own under `splits`.",
        )
    ids = None
    if entry.model.mapping:
        layout = as_layout(entry.model.mapping)
        file = entry.folder / fill(os.path.expanduser(layout.path), {"dataset": entry.dataset})
        try:
            ids = read_mapping(file, names_may_repeat=True, layout=layout)
        except BadFile as fault:
            log.bad_file(file, fault)
            return Plan(entry, truth, scorer, [])
    model_input = ModelInput.of(entry, truth, has_clusters=scorer.protocol.has_clusters, own_ids=ids)
    tasks = [(sweep, list(_tasks(sweep, model_input, truth, scorer, keep_overlays))) for sweep in sweeps]
    return Plan(entry, truth, scorer, tasks)


def _tasks(sweep: Sweep, model_input: ModelInput, truth: Truth, scorer: Scorer, keep_overlays: bool) -> Iterator[Task]:
    """Yield a task for each epoch and split. Splits that share a file go to one task, so that it is parsed once."""
    for epoch, splits in sweep.epochs.items():
        is_candidate = epoch in sweep.candidates
        by_files: dict[object, tuple[str, list[Part]]] = {}
        for name, written in splits.items():
            parts = [Part(truth.splits[name], keeps_overlay=keep_overlays and is_candidate)]
            if is_candidate and model_input.entry.model.select == "best-validation" and name in truth.validation:
                parts.append(Part(truth.validation[name], is_validation=True))
            files = model_input.locator(name, {"seed": sweep.seed or "", "epoch": written}).shared_files
            for part in parts:
                key = tuple(file.path for file in files) or (name, part.is_validation)
                by_files.setdefault(key, (written, []))[1].append(part)
        for written, parts in by_files.values():
            yield Task(model_input, scorer, tuple(parts), sweep.seed, epoch, written)


def collect_model(plan: Plan, outcomes: Iterator[Outcome], reproduces: Citation | None, log: Log) -> ModelResult | None:
    """Take the plan's outcomes from `outcomes`, and make its result. Return None after a logged problem."""
    seeds = [_collect_seed(plan, sweep, tasks, outcomes, log) for sweep, tasks in plan.sweeps]
    if log.problems.counts or not seeds:
        return None
    model = plan.entry.model
    return model_result(
        plan.entry,
        plan.truth,
        plan.scorer,
        seeds,
        log,
        reproduces=reproduces,
        select=model.select,
        validated_on_test=model.select == "best-validation" and _validates_on_test(plan.truth, model.splits),
        has_views=model.has_views,
    )


def model_result(
    entry: Entry, truth: Truth, scorer: Scorer, seeds: list[SeedResult], log: Log, **fields: Any
) -> ModelResult:
    """Make a model's result, with its further `fields`, and run the checks that need all of its splits."""
    result = ModelResult(
        name=entry.name,
        title=entry.model.title,
        scorer=scorer,
        seeds=seeds,
        complete=len(seeds[0].splits) == len(truth.splits),
        latex=entry.model.latex,
        tags=entry.model.tags,
        varied_from=entry.varied_from,
        **fields,
    )
    _check_views(result, truth, log)
    if doubt := doubt_of_accuracy(result.scores, truth.size.classes, truth.size.frames):
        log.warn("", doubt)
    return result


def _collect_seed(plan: Plan, sweep: Sweep, tasks: list[Task], outcomes: Iterator[Outcome], log: Log) -> SeedResult:
    rule, scorer = plan.entry.model.select, plan.scorer
    best = BestEpoch(rule)
    chosen: dict[str, SplitResult] = {}
    history: list[EpochScores] = []
    doubtful: dict[tuple[str, int | None], PartOutcome] = {}
    videos: dict[str, tuple[str, ...]] = {}
    for epoch, group in groupby(tasks, lambda task: task.epoch):
        tested: dict[str, SplitResult] = {}
        validated: dict[str, float] = {}
        for part, outcome in (pair for task in group for pair in zip(task.parts, next(outcomes), strict=True)):
            log.absorb(outcome.log)
            name, result = part.truth.name, outcome.result
            if result and part.is_validation:
                validated[name] = scorer.headline_mean(scorer.split_scores(result.counts))
            elif result:
                tested[name] = result
                if outcome.doubt:
                    doubtful[name, epoch] = outcome
                _check_same_views(result.videos, videos.setdefault(name, result.videos), f"epoch {epoch}", log)
        scores = {split: scorer.split_scores(result.counts) for split, result in tested.items()}
        if epoch is not None:
            history += [EpochScores(epoch, split, scores[split], validated.get(split)) for split in scores]
        if epoch in sweep.candidates and not (log.failed or plan.truth.failed):
            values = validated or {split: scorer.headline_mean(scores[split]) for split in scores}
            chosen |= {split: tested[split] for split in best.offer(values)}

    for split, result in chosen.items():
        if (split, result.epoch) in doubtful:
            doubtful[split, result.epoch].tell_doubt(log)
    gain = None
    if rule in BEST_RULES and not log.problems.counts:
        last = [record.scores for record in history if record.epoch == sweep.candidates[-1]]
        gain = minus(scorer.dataset_scores(split.counts for split in chosen.values()), mean(last))
        gain = {name: gain[name] for name in scorer.protocol.scores}
    return SeedResult(sweep.seed, list(chosen.values()), history, gain)


def _check_views(result: ModelResult, truth: Truth, log: Log) -> None:
    for seed in result.seeds[1:]:
        for split, first in zip(seed.splits, result.seeds[0].splits, strict=True):
            _check_same_views(split.videos, first.videos, f"seed {seed.name}", log)
    expected, views = truth.dataset.expect.views, sum(map(len, result.videos))
    if expected is not None and result.complete and views != expected:
        remedy = "" if result.has_views else " To score every view, write {view} in its path."
        text = f"it has {views:,} predictions, but the dataset's `expect` says {expected:,} views."
        log.warn("", f"{text} Its scores may not compare with published ones.{remedy}")


def _check_same_views(videos: tuple[str, ...], usual: tuple[str, ...], place: str, log: Log) -> None:
    if videos != usual:
        odd = listed(sorted(set(videos) ^ set(usual)))
        log.error(place, f"its views differ from the first one's, in {odd}. Predict the same views in each.", "views")


def _validates_on_test(truth: Truth, splits: Iterable[str]) -> bool:
    return any(set(truth.validation[name].videos) & set(truth.splits[name].videos) for name in splits)
