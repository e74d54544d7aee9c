"""A whole benchmark: read the truth, plan every model, run the tasks, and gather the results."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing

from harness.config.benchmark import Benchmark
from harness.inputs.citations import citations_for
from harness.inputs.dataset.truth import Truth, read_truth
from harness.problems import Log, listed
from harness.results.citation import Citation
from harness.results.dataframes import Results
from harness.results.tree import DatasetResult, ModelResult
from harness.runner.advice import advice_on_absences
from harness.runner.plans import collect_model, plan_model
from harness.runner.signature import signatures
from harness.runner.task import Outcome
from harness.runner.workers import outcomes_of
from harness.scoring.scorer import Scorer

Progress = Callable[[int, int], None]  # told how much is done, of how much


def evaluate(
    benchmark: Benchmark,
    log: Log,
    *,
    keep_overlays: bool = False,
    executor: Executor | None = None,
    progress: Progress = lambda done, total: None,
) -> Results:
    cited, reproduced = citations_for(benchmark, log)
    truths: dict[str, tuple[Truth, Scorer]] = {}
    for dataset in benchmark.datasets:
        if truth := read_truth(dataset, benchmark.labels_folder(dataset), log.about(f"dataset {dataset.name}")):
            truths[dataset.name] = truth, Scorer(benchmark.protocol, truth.roles, benchmark.settings.metrics)
    plans = [
        plan_model(entry, *truths[entry.dataset], log.about(entry.scope), keep_overlays=keep_overlays)
        for entry in benchmark.entries
        if entry.dataset in truths
    ]
    tasks = [task for plan in plans for task in plan.tasks]

    def reported(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        for done, outcome in enumerate(outcomes, 1):
            progress(done, len(tasks))
            yield outcome

    models: dict[str, list[ModelResult]] = {name: [] for name in truths}
    with closing(outcomes_of(tasks, benchmark.settings.jobs, executor)) as outcomes:
        in_order = reported(outcomes)
        for plan in plans:
            entry = plan.entry
            if model := collect_model(
                plan, in_order, reproduced.get((entry.name, entry.dataset)), log.about(entry.scope)
            ):
                models[entry.dataset].append(model)
        next(outcomes, None)  # lets the workers end, rather than be stopped
    log.raise_problems(advice_on_absences(benchmark, log))

    datasets = [_dataset_result(truth, scorer, models[name], cited) for name, (truth, scorer) in truths.items()]
    _warn_of_uneven_seeds(datasets, log)
    return Results(datasets, benchmark.metrics, benchmark.record(), log.warnings.lines())


def _dataset_result(truth: Truth, scorer: Scorer, models: list[ModelResult], cited: list[Citation]) -> DatasetResult:
    dataset = truth.dataset
    signature, data_signature = signatures(truth, scorer.protocol)
    return DatasetResult(
        name=dataset.name,
        title=dataset.title,
        fps=dataset.fps,
        classes=truth.classes,
        scorer=scorer,
        splits={name: len(split.videos) for name, split in truth.splits.items()},
        truth=[split.segments for split in truth.splits.values()],
        size=truth.size,
        signature=signature,
        data_signature=data_signature,
        models=models,
        cited=[citation for citation in cited if citation.dataset == dataset.name],
        adjustments=truth.adjustments,
    )


def _warn_of_uneven_seeds(datasets: list[DatasetResult], log: Log) -> None:
    seeds: dict[str, dict[str, int]] = {}
    for dataset in datasets:
        for model in dataset.models:
            seeds.setdefault(model.name, {})[dataset.name] = len(model.seeds)
    for name, counts in seeds.items():
        if len(set(counts.values())) > 1:
            uneven = listed(f"{count} on {where}" for where, count in counts.items())
            log.warn(f'model "{name}"', f"its number of seeds differs by dataset: {uneven}.")
