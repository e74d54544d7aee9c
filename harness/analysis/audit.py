"""The same predictions under several protocols."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from harness.results.benchmark_result import Columns, spread_columns
from harness.results.rows import model_rows
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.protocol import FAMILIES, Protocol
from harness.scoring.scorer import TIE, Scorer, Scores, in_batches, mean


@dataclass(frozen=True)
class Range:
    """How far the protocol moves one score of one model."""

    metric: str
    low: float
    lowest: str
    high: float
    highest: str
    causes: list[tuple[str, float]]  # a protocol's keys, and the effect of each


@dataclass(frozen=True)
class ModelAudit:
    model: ModelResult
    scores: dict[str, Scores]  # by protocol
    spreads: dict[str, Scores]
    ranges: list[Range]


@dataclass(frozen=True)
class Reversal:
    metric: str
    model: ModelResult
    rival: ModelResult
    ahead_under: list[str]
    behind_under: list[str]


@dataclass(frozen=True)
class Audit:
    dataset: DatasetResult
    metrics: tuple[str, ...]
    models: list[ModelAudit]
    left_out: list[str]  # the protocols of its family for which the dataset lacks a key

    @property
    def ranked(self) -> list[ModelAudit]:
        """The models that were scored on the same videos."""
        rows = model_rows(self.dataset)
        return [audited for audited in self.models if rows[audited.model.name].has_usual_videos]

    def reversals(self) -> Iterator[Reversal]:
        """Find the pairs of models whose order on a score depends on the protocol."""
        ranked = self.ranked
        scores = np.array([[[row[name] for row in one.scores.values()] for name in self.metrics] for one in ranked])
        for place, ours in enumerate(ranked):
            leads = scores[place] - scores[place + 1 :]  # by later model, metric and protocol
            ahead, behind = leads > TIE, leads < -TIE
            for later, metric in np.argwhere(ahead.any(axis=-1) & behind.any(axis=-1)).tolist():
                under = (list(compress(ours.scores, flags[later, metric])) for flags in (ahead, behind))
                yield Reversal(self.metrics[metric], ours.model, ranked[place + 1 + later].model, *under)


def audit(datasets: Sequence[DatasetResult], protocols: Sequence[Protocol]) -> list[Audit]:
    """Score each dataset again, under those of the protocols that are of its protocol's family."""
    audits = []
    for dataset in (dataset for dataset in datasets if dataset.models):
        scorer = dataset.scorer
        family = [protocol for protocol in protocols if protocol.family == scorer.protocol.family]
        usable = [protocol for protocol in family if protocol.relaxed == "none" or scorer.roles.can_be_relaxed()]
        # Where the family's protocols lead with different scores, that is one of their differences.
        leading = [protocol.scores for protocol in family]
        disputed = [name for scores in leading for name in scores if any(name not in other for other in leading)]
        metrics = tuple(dict.fromkeys([*scorer.protocol.scores, *disputed]))
        batches = in_batches(dataset.models, lambda model: sum(len(split.overlay.length) for split in model.splits))
        models = [audited for batch in batches for audited in _audit(batch, usable, metrics)]
        left_out = [protocol.name for protocol in family if protocol not in usable]
        audits.append(Audit(dataset, metrics, models, left_out))
    return audits


def audit_columns(audits: Sequence[Audit]) -> Columns:
    records = [
        {"dataset": found.dataset.name, "model": audited.model.name, "protocol": protocol, **scores}
        | {"splits": len(audited.model.split_names), "complete": audited.model.complete}
        | {"chosen_on_test": audited.model.chosen_on_test}
        | spread_columns(audited.spreads[protocol])
        for found in audits
        for audited in found.models
        for protocol, scores in audited.scores.items()
    ]
    return Columns.of(records, ["dataset", "model", "protocol"])


def _audit(models: Sequence[ModelResult], protocols: Sequence[Protocol], metrics: tuple[str, ...]) -> list[ModelAudit]:
    """Score these models together, which saves time where each is small."""
    roles = models[0].scorer.roles
    overlays = [split.overlay for model in models for split in model.splits]
    effective = cache(roles.effective)  # so that protocols which score alike are scored once

    @cache
    def rescored(protocol: Protocol) -> list[tuple[Scores, Scores]]:
        """Return each model's scores and spreads."""
        scorer = Scorer(replace(protocol, scores=metrics), roles)
        if any(scorer.metric(name).spread for name in metrics):
            counted = map(scorer.count, overlays)
            by_split = [(scorer.split_scores(counts), scorer.split_spreads(counts)) for counts in counted]
        else:
            by_split = [(scores, {}) for scores in scorer.score_splits(map(scorer.scored_frames, overlays))]
        in_order = iter(by_split)
        return [_means([[next(in_order) for _ in seed.splits] for seed in model.seeds]) for model in models]

    def model_audit(place: int, model: ModelResult) -> ModelAudit:
        def scores_under(protocol: Protocol) -> Scores:
            return rescored(effective(protocol))[place][0]

        scores = {protocol.name: scores_under(protocol) for protocol in protocols}
        spreads = {protocol.name: rescored(effective(protocol))[place][1] for protocol in protocols}
        return ModelAudit(model, scores, spreads, [_range(name, protocols, scores_under) for name in metrics])

    return [model_audit(place, model) for place, model in enumerate(models)]


def _means(seeds: list[list[tuple[Scores, Scores]]]) -> tuple[Scores, Scores]:
    """Average each seed's and split's scores and spreads, as the leaderboard does."""
    by_seed = [mean([scores for scores, _ in splits]) for splits in seeds]
    return mean(by_seed), mean([spreads for splits in seeds for _, spreads in splits])


def _range(name: str, protocols: Sequence[Protocol], rescore: Callable[[Protocol], Scores]) -> Range:
    """Turn the lowest protocol into the highest, key after key, so that the causes add up to the range."""
    lowest = min(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    highest = max(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    effects, before = {}, lowest
    for key in FAMILIES[lowest.family].keys:
        if getattr(lowest, key) != getattr(highest, key):
            after = replace(before, **{key: getattr(highest, key)})
            effects[key] = rescore(after)[name] - rescore(before)[name]
            before = after
    causes = sorted((pair for pair in effects.items() if abs(pair[1]) > TIE), key=lambda pair: -abs(pair[1]))
    return Range(name, rescore(lowest)[name], lowest.name, rescore(highest)[name], highest.name, causes)
