"""A whole benchmark: read the truth, plan every row, run the tasks, and gather the boards."""

import os
import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing

from harness.citation import Citation
from harness.config.benchmark import Benchmark
from harness.inputs.published import citations_for
from harness.inputs.truth import Truth, read_truth
from harness.problems import Log, listed
from harness.results import Board, Results, Row
from harness.runner.rows import collect_row, plan_row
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
            truths[dataset.name] = truth, Scorer(benchmark.protocol, truth.scheme, benchmark.metrics)
    plans = [
        plan_row(entry, *truths[entry.dataset], keep_overlays, log.about(entry.scope))
        for entry in benchmark.entries
        if entry.dataset in truths
    ]
    tasks = [task for plan in plans for task in plan.tasks]

    def reported(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        for done, outcome in enumerate(outcomes, 1):
            progress(done, len(tasks))
            yield outcome

    rows: dict[str, list[Row]] = {name: [] for name in truths}
    with closing(outcomes_of(tasks, benchmark.settings.jobs, executor)) as outcomes:
        in_order = reported(outcomes)
        for plan in plans:
            entry = plan.entry
            if row := collect_row(plan, in_order, reproduced.get((entry.name, entry.dataset)), log.about(entry.scope)):
                rows[entry.dataset].append(row)
        next(outcomes, None)  # lets the workers end, rather than be stopped
    log.raise_problems(_advice(benchmark, log))

    boards = [_board(truth, scorer, rows[name], cited) for name, (truth, scorer) in truths.items()]
    _warn_of_uneven_seeds(boards, log)
    return Results(boards, benchmark.metrics, benchmark.record(), log.warnings.lines())


def _board(truth: Truth, scorer: Scorer, rows: list[Row], cited: list[Citation]) -> Board:
    dataset = truth.dataset
    signature, data_signature = signatures(truth, scorer.protocol)
    return Board(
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
        rows=rows,
        cited=[citation for citation in cited if citation.dataset == dataset.name],
        settings=vars(dataset.ground_truth),
        adjusted=truth.adjusted,
    )


def _warn_of_uneven_seeds(boards: list[Board], log: Log) -> None:
    seeds: dict[str, dict[str, int]] = {}
    for board in boards:
        for row in board.rows:
            seeds.setdefault(row.model, {})[board.name] = len(row.runs)
    for model, counts in seeds.items():
        if len(set(counts.values())) > 1:
            uneven = listed(f"{count} on {dataset}" for dataset, count in counts.items())
            log.warn(f'model "{model}"', f"its number of seeds differs by dataset: {uneven}.")


def _advice(benchmark: Benchmark, log: Log) -> str:
    """Flags that would get round data that is not there at all."""
    absent = {scope for scope, kind in log.problems.counts if kind == "absent"}
    if not absent:
        return ""
    scopes = {dataset.name: {f"dataset {dataset.name}"} for dataset in benchmark.datasets}
    for entry in benchmark.entries:
        scopes[entry.dataset].add(entry.scope)
    present = [name for name, own in scopes.items() if not own & absent and len(own) > 1]
    if present:
        flags = " ".join(f"--dataset {shlex.quote(name)}" for name in present)
        return f"To score only the datasets that have predictions, add: {flags}"
    beside = benchmark.folder / benchmark.settings.data
    if not os.path.isdir(benchmark.data) and os.path.isdir(beside):
        return (
            f"There is {beside}, beside the benchmark file. To use it, add: --root {shlex.quote(str(benchmark.folder))}"
        )
    return ""
