"""The same predictions under several protocols."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from harness.results.columns import Columns
from harness.results.dataframes import spread_columns
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.protocol import FAMILIES, Protocol
from harness.scoring.scorer import Scores, mean
from harness.scoring.selection import TIE

Rescore = Callable[[Protocol], Scores]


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

    def reversals(self) -> list[Reversal]:
        """The pairs of models whose order on a score depends on the protocol."""
        ranked = [each for each in self.models if self.dataset.is_ranked(each.model)]
        if len(ranked) < 2:
            return []
        protocols = list(ranked[0].scores)
        # By model, metric and protocol.
        scores = np.array([[[each.scores[own][name] for own in protocols] for name in self.metrics] for each in ranked])
        found = []
        for place, ours in enumerate(ranked):
            leads = scores[place] - scores[place + 1 :]
            ahead, behind = leads > TIE, leads < -TIE
            for later, metric in np.argwhere(ahead.any(axis=-1) & behind.any(axis=-1)).tolist():
                under = (list(compress(protocols, each[later, metric])) for each in (ahead, behind))
                found.append(Reversal(self.metrics[metric], ours.model, ranked[place + 1 + later].model, *under))
        return found


def audit(datasets: Sequence[DatasetResult], protocols: Sequence[Protocol]) -> list[Audit]:
    """Each dataset under those of the protocols that are of its own protocol's family."""
    audits = []
    for dataset in (dataset for dataset in datasets if dataset.models):
        scorer = dataset.scorer
        family = [protocol for protocol in protocols if protocol.family == scorer.protocol.family]
        usable = [protocol for protocol in family if protocol.relaxed == "none" or scorer.roles.can_be_relaxed()]
        # Where the family's protocols lead with different scores, that is one of their differences.
        disputed = [
            name for each in family for name in each.scores if any(name not in other.scores for other in family)
        ]
        metrics = tuple(dict.fromkeys([*scorer.protocol.scores, *disputed]))
        models = [_audit(model, usable, metrics) for model in dataset.models]
        audits.append(Audit(dataset, metrics, models, [each.name for each in family if each not in usable]))
    return audits


def audit_columns(audits: Sequence[Audit]) -> Columns:
    records = [
        {"dataset": own.dataset.name, "model": each.model.name, "protocol": protocol, **scores}
        | {"splits": len(each.model.split_names), "complete": each.model.complete}
        | {"chosen_on_test": each.model.chosen_on_test}
        | spread_columns(each.spreads[protocol])
        for own in audits
        for each in own.models
        for protocol, scores in each.scores.items()
    ]
    return Columns.of(records, ["dataset", "model", "protocol"])


def _audit(model: ModelResult, protocols: Sequence[Protocol], metrics: tuple[str, ...]) -> ModelAudit:
    overlays = [split.overlay for split in model.splits]

    @cache
    def rescored(protocol: Protocol) -> tuple[Scores, Scores]:
        return once(model.scorer.roles.effective(protocol))

    @cache
    def once(protocol: Protocol) -> tuple[Scores, Scores]:
        scorer = replace(model.scorer, protocol=replace(protocol, scores=metrics), further=())
        if any(scorer.metric(name).spread for name in metrics):
            counts = list(map(scorer.count, overlays))
            scores, spreads = list(map(scorer.split_scores, counts)), mean(list(map(scorer.split_spreads, counts)))
        else:
            scores, spreads = scorer.score_splits(map(scorer.scored_frames, overlays)), {}
        splits = len(model.split_names)
        return mean([mean(scores[first : first + splits]) for first in range(0, len(scores), splits)]), spreads

    return ModelAudit(
        model,
        scores={protocol.name: rescored(protocol)[0] for protocol in protocols},
        spreads={protocol.name: rescored(protocol)[1] for protocol in protocols},
        ranges=[_range(name, protocols, lambda protocol: rescored(protocol)[0]) for name in metrics],
    )


def _range(name: str, protocols: Sequence[Protocol], rescore: Rescore) -> Range:
    """Turns the lowest protocol into the highest, key after key, so that the causes add up to the range."""
    lowest = min(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    highest = max(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    effects, before = {}, lowest
    for choice in FAMILIES[lowest.family].keys:
        if getattr(lowest, choice) != getattr(highest, choice):
            after = replace(before, **{choice: getattr(highest, choice)})
            effects[choice] = rescore(after)[name] - rescore(before)[name]
            before = after
    causes = sorted((pair for pair in effects.items() if abs(pair[1]) > TIE), key=lambda pair: -abs(pair[1]))
    return Range(name, rescore(lowest)[name], lowest.name, rescore(highest)[name], highest.name, causes)
