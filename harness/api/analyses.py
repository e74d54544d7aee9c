"""Each analysis of a benchmark as a DataFrame. The functions repeat their keywords, so that editors show them."""

from __future__ import annotations

from concurrent.futures import Executor

from harness.analysis import audit as auditing
from harness.analysis import diagnosis
from harness.analysis.classes import classes_columns
from harness.analysis.confusion import confusion_columns
from harness.analysis.lengths import lengths_columns
from harness.analysis.scope import compared, no_diagnosis
from harness.analysis.segments import segments_columns
from harness.analysis.significance import comparison_columns
from harness.api.call import Call, Datasets, Models, Splits, with_shared_arguments
from harness.api.arguments import PathLike, PathOrKeys, issue_warnings
from harness.config.protocol import bundled_protocols
from harness.results.columns import DataFrame


@with_shared_arguments
def compare(
    benchmark: PathOrKeys | None = None,
    baseline: str | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Test whether each model differs from a baseline by more than chance.

    Args:
        {shared arguments}
        baseline: the model to compare the others with. By default, the first.

    Returns:
        The table of comparison.csv: for each dataset, model and score, the difference, its interval, p and Holm's p.

    Raises:
        InputError: for bad input, or if no other model was scored on the baseline's videos.

    Example:
        >>> harness.compare("paper.yaml", baseline="base", models=["base", "ours"])
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    baseline = call.benchmark.baseline(baseline)
    table = comparison_columns(compared(call.results(keep_overlays=False).datasets, baseline, call.log))
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def audit(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Score the same predictions under every bundled protocol of the benchmark's family.

    Args:
        {shared arguments}

    Returns:
        The table of audit.csv: a row for each dataset, model and protocol.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> harness.audit("paper.yaml").pivot(index=["dataset", "model"], columns="protocol", values="f1_50")
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    table = auditing.audit_columns(auditing.audit(call.results().datasets, bundled_protocols()))
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def diagnose(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Find how many points each kind of error costs.

    Args:
        {shared arguments}

    Returns:
        The table of diagnosis.csv: a row for each dataset, model and kind of error. It is empty for clusters.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> harness.diagnose("paper.yaml")[["model", "kind", "f1_50"]]
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    results = call.results()
    if reason := no_diagnosis(call.benchmark.protocol):
        call.log.warn("", reason)
    table = diagnosis.diagnosis_columns([] if reason else diagnosis.diagnose(results.datasets))
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def classes(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Score each class, over all splits together.

    Args:
        {shared arguments}

    Returns:
        The table of classes.csv: a row for each dataset, model and class.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> harness.classes("paper.yaml").pivot(index=["dataset", "class"], columns="model", values="frame_recall")
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    table = classes_columns(call.results().datasets)
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def confusion(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Count the frames of each true class that were predicted as each class.

    Args:
        {shared arguments}

    Returns:
        The table of confusion.csv, with the columns dataset, model, class, predicted and frames.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> table = harness.confusion("paper.yaml", datasets=["gtea"], models=["ours"])
        >>> table.pivot(index="class", columns="predicted", values="frames")
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    table = confusion_columns(call.results().datasets)
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def lengths(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Find how well short and long segments are recognised.

    Args:
        {shared arguments}

    Returns:
        The table of lengths.csv: a row for each dataset, model and bin of the benchmark's `length_bins`.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> harness.lengths("paper.yaml")[["model", "shortest", "longest", "segment_recall"]]
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    table = lengths_columns(call.results().datasets)
    issue_warnings(call.log)
    return table.dataframe()


@with_shared_arguments
def segments(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """List every true and predicted segment, whatever format the files have.

    Predictions are aligned and post-processed, and classes are merged. Background and ignored classes are included.

    Args:
        {shared arguments}

    Returns:
        A table with the columns dataset, model, split, video, start, end and label; also seed and epoch where a path
        has them. Frames count from 0, and `end` is the first frame after the segment. The truth's rows have no model.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> table = harness.segments("paper.yaml")
        >>> truth = table[table["model"].isna()]
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    table = segments_columns(call.results(needs_models=False).datasets, call.benchmark.left_out.splits)
    issue_warnings(call.log)
    return table.dataframe()
