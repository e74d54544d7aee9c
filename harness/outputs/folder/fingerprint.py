"""A short trace of a run's scores, by which a later command sees that an earlier file no longer agrees with it."""

import hashlib
import re
from collections.abc import Mapping

from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult


def fingerprint(results: BenchmarkResult) -> dict[str, str]:
    """It goes by split, so that a run of some datasets, models or splits agrees with a run of all."""
    traces: dict[str, list[object]] = {}
    for dataset in results.datasets:
        traces[f"the labels or settings of {dataset.name}"] = [_settings(dataset)]
        for model in dataset.models:
            scorer = model.scorer
            for split in model.splits:
                scores = scorer.split_scores(split.counts)
                trace = traces.setdefault(f"the scores of {model.name} on {dataset.name}, split {split.name}", [])
                trace += [f"{scores[name]:.8f}" for name in scorer.protocol.scores]
    digests = {key: hashlib.sha256(repr(trace).encode()).hexdigest()[:12] for key, trace in traces.items()}
    return {"protocol": results.configuration["protocol"]["name"], **digests}


def _settings(dataset: DatasetResult) -> str:
    """Return the signature without the version, and as it would be without --split."""
    signature = re.sub(
        r"; splits=.*?; truth=", lambda _: f"; splits={','.join(dataset.splits)}; truth=", dataset.signature
    )
    return signature.partition(";")[2]


def disagreement(earlier: Mapping[str, str], now: Mapping[str, str]) -> str:
    """The first difference, as the end of a sentence about an earlier file; empty if there is none."""
    key = next((key for key, value in earlier.items() if now.get(key, value) != value), None)
    if key == "protocol":
        return f"made under the protocol {earlier[key]}, not {now[key]}"
    return f"made before {key} changed" if key else ""
