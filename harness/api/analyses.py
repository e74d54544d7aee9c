"""The questions to a Results whose answer is a DataFrame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.analysis import audit as auditing
from harness.analysis import diagnosis
from harness.analysis.diagnosis import classes_columns, confusion_columns, lengths_columns, no_diagnosis
from harness.analysis.significance import compared, comparison_columns
from harness.api.arguments import ResultsOrBenchmark, RunOptions, issuing_warnings, results_of, with_shared_arguments
from harness.config.protocol import bundled_protocols
from harness.results.benchmark_result import DataFrame, segments_columns

if TYPE_CHECKING:
    from typing_extensions import Unpack


@with_shared_arguments
def compare(
    benchmark: ResultsOrBenchmark = None, baseline: str | None = None, **options: Unpack[RunOptions]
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
        >>> harness.compare(harness.run("paper.yaml"), baseline="base")
    """
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log)
        return comparison_columns(compared(results.datasets, results.benchmark.baseline(baseline), log)).dataframe()


@with_shared_arguments
def audit(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log)
        return auditing.audit_columns(auditing.audit(results.datasets, bundled_protocols())).dataframe()


@with_shared_arguments
def diagnose(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log)
        if reason := no_diagnosis(results.benchmark.protocol):
            log.warn("", reason)
        return diagnosis.diagnosis_columns([] if reason else diagnosis.diagnose(results.datasets)).dataframe()


@with_shared_arguments
def classes(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        return classes_columns(results_of(benchmark, options, log).datasets).dataframe()


@with_shared_arguments
def confusion(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        return confusion_columns(results_of(benchmark, options, log).datasets).dataframe()


@with_shared_arguments
def lengths(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        return lengths_columns(results_of(benchmark, options, log).datasets).dataframe()


@with_shared_arguments
def segments(benchmark: ResultsOrBenchmark = None, **options: Unpack[RunOptions]) -> DataFrame:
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
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log, needs_models=False)
        return segments_columns(results.datasets, results.benchmark.left_out.splits).dataframe()
