"""The points that each kind of mistake costs, as Shapley values over repairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import factorial

import numpy as np

from harness.analysis.classes import per_seed
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.mistakes import CORRECT, KINDS, kinds_of
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import Scores, mean, minus
from harness.scoring.segments import Ints
from harness.scoring.selection import TIE

Repair = frozenset[str]  # the kinds whose frames are given their true label
_REPAIRS = [
    frozenset(kind for kind, is_repaired in zip(reversed(KINDS), choice, strict=True) if is_repaired)
    for choice in product((False, True), repeat=len(KINDS))
]
_IS_REPAIRED = [np.array([kind in repair for kind in KINDS]) for repair in _REPAIRS]


@dataclass(frozen=True)
class Cost:
    kind: str
    lost: Scores
    stretches: float = 0  # of wrong frames
    frames: float = 0


@dataclass(frozen=True)
class Diagnosis:
    """A model's costs add up to 100 minus its scores on the leaderboard."""

    dataset: DatasetResult
    costs: list[tuple[ModelResult, list[Cost]]]


def no_diagnosis(protocol: Protocol) -> str:
    """Return the reason why this protocol has no diagnosis, or nothing if it has one."""
    if protocol.has_clusters:
        return "The diagnosis has no meaning under an unsupervised protocol: a repair would change the matching."
    return ""


def diagnose(datasets: Sequence[DatasetResult]) -> list[Diagnosis]:
    return [Diagnosis(each, [(model, _costs(model)) for model in each.models]) for each in datasets if each.models]


def diagnosis_columns(diagnoses: Sequence[Diagnosis]) -> Columns:
    records = [
        {"dataset": each.dataset.name, "model": model.name, "kind": cost.kind}
        | {"runs": cost.stretches, "frames": cost.frames, **cost.lost}
        | {"complete": model.complete, "chosen_on_test": model.chosen_on_test}
        for each in diagnoses
        for model, costs in each.costs
        for cost in costs
    ]
    return Columns.of(records, ["dataset", "model", "kind", "runs", "frames"])


def _costs(model: ModelResult) -> list[Cost]:
    scorer = replace(model.scorer, further=())
    stretches, frames = np.zeros((2, len(KINDS)))

    def every_repair() -> Iterator[Overlay]:
        for split in model.splits:
            overlay = scorer.scored_frames(split.overlay).without_surplus().coalesced()
            kinds = kinds_of(overlay)
            wrong = kinds != CORRECT
            stretches[:] += np.bincount(kinds[wrong], minlength=len(KINDS))
            frames[:] += np.bincount(kinds[wrong], overlay.length[wrong], len(KINDS))
            yield from _repaired(overlay, kinds)

    scores = scorer.score_splits(every_repair())
    # Every seed has the same splits, so this is the mean over splits and then over seeds.
    after = {repair: mean(scores[place :: len(_REPAIRS)]) for place, repair in enumerate(_REPAIRS)}

    costs = [
        Cost(
            kind, _shapley(after, kind), per_seed(stretches[index].item(), model), per_seed(frames[index].item(), model)
        )
        for index, kind in enumerate(KINDS)
    ]
    others = [
        Cost("rest", {name: 100 - score for name, score in after[frozenset(KINDS)].items()}),
        Cost("surplus", minus(after[frozenset()], model.scores)),
    ]
    return costs + [cost for cost in others if any(abs(lost) > TIE for lost in cost.lost.values())]


def _repaired(overlay: Overlay, kinds: Ints) -> Iterator[Overlay]:
    """Make each repair in turn. A correct piece, whose kind is -1, is the same either way."""
    for is_repaired in _IS_REPAIRED:
        yield overlay.with_predicted(np.where(is_repaired[kinds], overlay.truth, overlay.predicted))


def _shapley(after: dict[Repair, Scores], kind: str) -> Scores:
    """Average the gain from repairing one kind over every order of the repairs."""
    total = dict.fromkeys(after[frozenset()], 0.0)
    for before in (repair for repair in _REPAIRS if kind not in repair):
        orders = factorial(len(before)) * factorial(len(KINDS) - 1 - len(before))
        for name, gain in minus(after[before | {kind}], after[before]).items():
            total[name] += orders * gain
    return {name: gain / factorial(len(KINDS)) for name, gain in total.items()}
