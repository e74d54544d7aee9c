"""The same predictions under several protocols."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import combinations

from harness.results.dataframes import DataFrame, dataframe
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import Scores, mean
from harness.scoring.selection import TIE

CHOICES = [field.name for field in fields(Protocol) if field.compare]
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
    models: list[ModelAudit]

    def reversals(self) -> list[Reversal]:
        """The pairs of models whose order on a score depends on the protocol."""
        found = []
        for ours, theirs in combinations([each for each in self.models if self.dataset.is_ranked(each.model)], 2):
            for name in self.dataset.scorer.protocol.scores:
                leads = {protocol: own[name] - theirs.scores[protocol][name] for protocol, own in ours.scores.items()}
                ahead = [protocol for protocol, lead in leads.items() if lead > TIE]
                behind = [protocol for protocol, lead in leads.items() if lead < -TIE]
                if ahead and behind:
                    found.append(Reversal(name, ours.model, theirs.model, ahead, behind))
        return found


def audit(datasets: Sequence[DatasetResult], protocols: Sequence[Protocol]) -> list[Audit]:
    return [Audit(each, [_audit(model, protocols) for model in each.models]) for each in datasets if each.models]


def audit_dataframe(audits: Sequence[Audit]) -> DataFrame:
    records = [
        {"dataset": own.dataset.name, "model": each.model.name, "protocol": protocol, **scores}
        | {"splits": len(each.model.split_names), "complete": each.model.complete}
        | {"chosen_on_test": each.model.chosen_on_test}
        for own in audits
        for each in own.models
        for protocol, scores in each.scores.items()
    ]
    return dataframe(records, ["dataset", "model", "protocol"])


def _audit(model: ModelResult, protocols: Sequence[Protocol]) -> ModelAudit:
    headline = model.scorer.protocol.scores

    @cache
    def rescore(protocol: Protocol) -> Scores:
        scorer = replace(model.scorer, protocol=replace(protocol, scores=headline), further=())
        return mean([scorer.dataset_scores(scorer.count(each.overlay) for each in seed.splits) for seed in model.seeds])

    scores = {protocol.name: rescore(protocol) for protocol in protocols}
    return ModelAudit(model, scores, [_range(name, protocols, rescore) for name in headline])


def _range(name: str, protocols: Sequence[Protocol], rescore: Rescore) -> Range:
    """Turns the lowest protocol into the highest, key after key, so that the causes add up to the range."""
    lowest = min(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    highest = max(protocols, key=lambda protocol: round(rescore(protocol)[name], 9))
    effects, before = {}, lowest
    for choice in CHOICES:
        after = replace(before, **{choice: getattr(highest, choice)})
        effects[choice] = rescore(after)[name] - rescore(before)[name]
        before = after
    causes = sorted((pair for pair in effects.items() if abs(pair[1]) > TIE), key=lambda pair: -abs(pair[1]))
    return Range(name, rescore(lowest)[name], lowest.name, rescore(highest)[name], highest.name, causes)
