"""One model on one dataset: the tasks that it needs, and the result that their outcomes make."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from harness.config.model import Entry
from harness.config.source import fill
from harness.inputs.dataset.mapping import read_mapping
from harness.inputs.dataset.truth import Truth
from harness.inputs.model.predictions import ModelInput
from harness.inputs.model.sweeps import Sweep, find_sweeps
from harness.problems import BadFile, Log, listed
from harness.results.citation import Citation
from harness.results.tree import EpochScores, ModelResult, SeedResult, SplitResult
from harness.runner.task import Outcome, Task
from harness.scoring.scorer import Scorer, mean, minus
from harness.scoring.selection import BEST_RULES, BestEpoch


@dataclass(frozen=True)
class Plan:
    entry: Entry
    truth: Truth
    scorer: Scorer
    sweeps: list[tuple[Sweep, list[Task]]]  # each seed's tasks, by epoch and then by split

    @property
    def tasks(self) -> list[Task]:
        return [task for _, tasks in self.sweeps for task in tasks]


def plan_model(entry: Entry, truth: Truth, scorer: Scorer, log: Log, *, keep_overlays: bool) -> Plan:
    model, dataset = entry.model, truth.dataset
    ids = truth.mapping
    if model.mapping:
        file = entry.folder / fill(os.path.expanduser(model.mapping), {"dataset": dataset.name})
        try:
            ids = read_mapping(file, names_may_repeat=True)
        except BadFile as fault:
            log.bad_file(file, fault)
            return Plan(entry, truth, scorer, [])
    given = ModelInput(entry, truth.classes, ids, truth.mapping is None, dataset.fps, dataset.ground_truth, os.getcwd())
    videos = {name: split.videos for name, split in truth.splits.items() if name in model.splits and split.videos}
    if len(videos) > 1 and "{split}" not in model.path:
        log.warn(
            model.path,
            f"this path has no {{split}}, but is scored on {len(videos)} splits. One checkpoint has usually trained on "
            "the other splits' videos, which inflates its scores. Add {split}, or list its own under `splits`.",
        )

    def tasks_of(sweep: Sweep) -> Iterator[Task]:
        for epoch, splits in sweep.epochs.items():
            is_candidate = epoch in sweep.candidates
            for name, written in splits.items():
                keeps = keep_overlays and is_candidate
                yield Task(given, scorer, truth.splits[name], sweep.seed, epoch, written, keeps_overlay=keeps)
                if is_candidate and model.select == "best-validation" and name in truth.validation:
                    yield Task(given, scorer, truth.validation[name], sweep.seed, epoch, written, is_validation=True)

    sweeps = find_sweeps(entry, videos, log) if videos else []
    return Plan(entry, truth, scorer, [(sweep, list(tasks_of(sweep))) for sweep in sweeps])


def collect_model(plan: Plan, outcomes: Iterator[Outcome], reproduces: Citation | None, log: Log) -> ModelResult | None:
    """Takes the plan's outcomes from `outcomes`. None after a problem, of which `log` has been told."""
    seeds = [_collect_seed(plan, sweep, tasks, outcomes, log) for sweep, tasks in plan.sweeps]
    if log.problems.counts:
        return None
    model, truth = plan.entry.model, plan.truth
    result = ModelResult(
        name=plan.entry.name,
        title=model.title,
        scorer=plan.scorer,
        seeds=seeds,
        complete=set(model.splits) == set(truth.splits),
        select=model.select,
        validated_on_test=model.select == "best-validation" and _validates_on_test(plan, log),
        reproduces=reproduces,
        latex=model.latex,
        tags=model.tags,
    )
    accuracy, chance = result.scores.get("acc", 100), 100 / truth.size.classes
    if accuracy < chance and truth.size.frames >= 1000:
        log.warn(
            "", f"Acc is {accuracy:.1f}, below chance. If its ids are not the dataset's, give it its own `mapping`."
        )
    return result


def _collect_seed(plan: Plan, sweep: Sweep, tasks: list[Task], outcomes: Iterator[Outcome], log: Log) -> SeedResult:
    rule, scorer = plan.entry.model.select, plan.scorer
    best = BestEpoch(rule)
    chosen: dict[str, SplitResult] = {}
    history: list[EpochScores] = []
    for epoch, group in groupby(tasks, lambda task: task.epoch):
        tested: dict[str, SplitResult] = {}
        validated: dict[str, float] = {}
        for task in group:
            outcome = next(outcomes)
            log.absorb(outcome.log)
            if outcome.result and task.is_validation:
                validated[task.truth.name] = scorer.merit(scorer.split_scores(outcome.result.counts))
            elif outcome.result:
                tested[task.truth.name] = outcome.result
        scores = {split: scorer.split_scores(result.counts) for split, result in tested.items()}
        if epoch is not None:
            history += [EpochScores(epoch, split, scores[split], validated.get(split)) for split in scores]
        if epoch in sweep.candidates and not log.problems.counts:
            merits = validated or {split: scorer.merit(each) for split, each in scores.items()}
            chosen |= {split: tested[split] for split in best.offer(merits)}

    gain = None
    if rule in BEST_RULES and not log.problems.counts:
        last = [each.scores for each in history if each.epoch == sweep.candidates[-1]]
        gain = minus(scorer.dataset_scores(split.counts for split in chosen.values()), mean(last))
    return SeedResult(sweep.seed, list(chosen.values()), history, gain)


def _validates_on_test(plan: Plan, log: Log) -> bool:
    truth, splits = plan.truth, plan.entry.model.splits
    both = [video for name in splits for video in set(truth.validation[name].videos) & set(truth.splits[name].videos)]
    if both:
        log.warn("", f"its validation videos include test videos ({listed(sorted(both))}), and its row is marked so.")
    return bool(both)
