"""A whole benchmark: read the truth, plan every model, run the tasks, and gather and sign the results."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace

from harness.config.benchmark import Benchmark
from harness.config.protocol import named_groups
from harness.errors import Log
from harness.inputs.dataset.truth import Truth
from harness.inputs.dataset.truth_files import read_truth
from harness.inputs.published import citations_for, difference_from_usual
from harness.inputs.roles import check_groups_fit, check_relaxation, warn_of_groups, warn_of_window
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import Citation, DatasetResult, ModelResult
from harness.runner.figure_checks import check_figures
from harness.runner.packs import PackScorer, is_pack
from harness.runner.plans import Outcome, collect_model, perform, plan_model
from harness.runner.workers import outcomes_of
from harness.scoring.protocol import FAMILIES, Protocol
from harness.scoring.scorer import Scorer
from harness.version import __version__

Progress = Callable[[int, int], None]  # told how much is done, of how much
_ON_ABSENCES = "Add what is missing, or correct its path. To score only the rest, narrow with --dataset or --split."


def no_progress(done: int, total: int) -> None:
    """Show nothing."""


def evaluate(
    benchmark: Benchmark,
    log: Log,
    *,
    keep_overlays: bool = False,
    executor: Executor | None = None,
    progress: Progress = no_progress,
    already_read: Mapping[str, Truth | None] | None = None,  # by dataset, with their problems in `log`
) -> BenchmarkResult:
    """Score a benchmark, or raise an InputError with all of its problems."""
    truths = {truth.dataset.name: truth for truth in _truths(benchmark, already_read or {}, log)}
    differences = {name: difference_from_usual(truth) for name, truth in truths.items()}
    cited, reproduced = citations_for(benchmark, differences, log)
    videos = {name: {split.name: split.videos for split in truth.splits.values()} for name, truth in truths.items()}
    check_figures(benchmark, cited, videos, log)
    scorers = {
        name: Scorer(benchmark.protocol, truth.roles, benchmark.counted_metrics) for name, truth in truths.items()
    }
    entries = [entry for entry in benchmark.entries if entry.dataset in truths]
    plans = {
        entry.scope: plan_model(
            entry, truths[entry.dataset], scorers[entry.dataset], log.about(entry.scope), keep_overlays=keep_overlays
        )
        for entry in entries
        if not is_pack(entry)
    }
    tasks = [task for plan in plans.values() if not plan.is_in_memory for task in plan.tasks]

    def reported(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        for done, outcome in enumerate(outcomes, 1):
            progress(done, len(tasks))
            yield outcome

    models: dict[str, list[ModelResult]] = {name: [] for name in truths}
    packs = PackScorer(log, keep_overlays=keep_overlays)
    with closing(outcomes_of(tasks, benchmark.settings.jobs, executor)) as outcomes:
        in_order = reported(outcomes)
        for entry in entries:
            published = reproduced.get((entry.name, entry.dataset))
            if plan := plans.get(entry.scope):
                of_plan = map(perform, plan.tasks) if plan.is_in_memory else in_order
                model = collect_model(plan, of_plan, published, log.about(entry.scope))
            else:
                model = packs.score(entry, truths[entry.dataset], scorers[entry.dataset], published)
            if model:
                models[entry.dataset].append(replace(model, tags=benchmark.paper.tags_of(model.name, model.tags)))
    packs.tell_of_unused(is_fatal=not any(models.values()))
    log.raise_problems(_ON_ABSENCES if log.has_absences else "")

    datasets = [
        _dataset_result(benchmark, truth, scorers[name], models[name], cited, differences[name])
        for name, truth in truths.items()
    ]
    return BenchmarkResult(benchmark, datasets, log.warnings.lines(), log.files_read)


def _truths(benchmark: Benchmark, already_read: Mapping[str, Truth | None], log: Log) -> Iterator[Truth]:
    """Read each dataset's truth, and yield those to which the protocol can be applied."""
    for dataset in benchmark.datasets:
        dataset_log, protocol = log.about(f"dataset {dataset.name}"), benchmark.protocol
        if dataset.name in already_read:
            truth = already_read[dataset.name]
        else:
            truth = read_truth(dataset, benchmark.labels_folder(dataset), dataset_log)
        if truth and check_relaxation(protocol, truth.roles, dataset_log):
            warn_of_window(
                protocol, truth.roles, (split.segments.lengths for split in truth.splits.values()), dataset_log
            )
            check_groups_fit(benchmark.counted_metrics, truth.roles, dataset_log)
            if not dataset_log.failed:
                segments = {name: split.segments for name, split in truth.splits.items()}
                warn_of_groups(benchmark.counted_metrics, dataset, truth.roles, truth.classes, segments, dataset_log)
            yield truth


def _dataset_result(
    benchmark: Benchmark,
    truth: Truth,
    scorer: Scorer,
    models: list[ModelResult],
    cited: list[Citation],
    difference: str,
) -> DatasetResult:
    dataset = truth.dataset
    signature, data_signature = _signatures(truth, scorer, benchmark.left_out.splits)
    return DatasetResult(
        name=dataset.name,
        title=dataset.title,
        fps=dataset.fps,
        classes=truth.classes,
        scorer=scorer,
        metrics=benchmark.metrics,
        split_videos={name: split.videos for name, split in truth.splits.items()},
        truth=[split.segments for split in truth.splits.values()],
        size=truth.size,
        signature=signature,
        data_signature=data_signature,
        models=models,
        cited=[citation for citation in cited if citation.dataset == dataset.name],
        adjustments=truth.adjustments,
        digest=truth.digest,
        difference_from_usual=difference,
        split_digests=truth.digests,
        length_bins=benchmark.settings.length_bins,
        video_fps={video: rate for split in truth.splits.values() for video, rate in split.rates.items()},
        video_starts={video: start for split in truth.splits.values() for video, start in split.starts.items()},
    )


def _signatures(truth: Truth, scorer: Scorer, left_out_splits: Collection[str]) -> tuple[str, str]:
    """Return the line that names all that can move a score, and the part of it that holds under every protocol."""
    data = _data_fields(truth, scorer.metrics, left_out_splits)
    return _line(_protocol_fields(truth, scorer.protocol) | data), _line(data)


def _line(fields: dict[str, str]) -> str:
    return "; ".join([f"tas-harness {__version__}", *(f"{key}={value}" for key, value in fields.items())])


def _protocol_fields(truth: Truth, protocol: Protocol) -> dict[str, str]:
    roles, fields = truth.roles, {"protocol": protocol.name}
    if protocol.family != "supervised":
        fields["family"] = protocol.family
    for key in FAMILIES[protocol.family].keys:
        value = roles.step(protocol) if key == "score_every" else getattr(protocol, key)
        fields[key] = ("+".join(value) or "none") if isinstance(value, tuple) else str(value).lower()
    if protocol.relaxed != "none" and roles.boundaries:
        by_class = zip(truth.classes, *roles.boundaries, strict=False)
        lists = [(name, *(_names(truth, labels) for labels in allowed)) for name, *allowed in by_class]
        fields |= {"window": str(roles.window(protocol)), "boundaries": _digest(repr(sorted(lists)))}
    if protocol.has_clusters:
        fields["activity"] = truth.dataset.activity or "none"
    return fields


def _data_fields(truth: Truth, metrics: Iterable[str], left_out_splits: Collection[str]) -> dict[str, str]:
    roles = truth.roles
    members: dict[str, list[int]] = {}
    for label, coarse in enumerate(roles.merged):
        if label != coarse:
            members.setdefault(truth.classes[coarse], []).append(label)
    fields = {
        "dataset": truth.dataset.name,
        "background": _names(truth, roles.background),
        "padding": _names(truth, roles.padding),
        "ignore": _names(truth, roles.ignore),
        "merge": "+".join(f"{name}({_names(truth, members[name])})" for name in sorted(members)) or "none",
        "splits": ",".join(name for name in truth.splits if name not in left_out_splits) or "none",
        "truth": truth.digest,
    }
    if groups := sorted(named_groups(metrics).keys() & roles.groups.keys()):
        fields["groups"] = "+".join(f"{group}({_digest(_names(truth, roles.groups[group]))})" for group in groups)
    return fields


def _names(truth: Truth, labels: Iterable[int]) -> str:
    return ",".join(sorted({truth.classes[label] for label in labels})) or "none"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
