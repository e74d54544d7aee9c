"""A model's scores on each of its dataset's groups of classes, whether or not `metrics` names them."""

from dataclasses import replace

from harness.results.tree import ModelResult
from harness.scoring.scorer import Scores, mean

GROUP_METRICS = ("acc_class", "f1_class_50")


def group_scores(model: ModelResult) -> dict[str, Scores]:
    """For each group, GROUP_METRICS as the leaderboard would have them: NaN where no split has a class of it."""
    groups = model.scorer.roles.groups
    if not groups:
        return {}
    names = tuple(f"{name}_{group}" for group in groups for name in GROUP_METRICS)
    scorer = replace(model.scorer, protocol=replace(model.scorer.protocol, scores=names), further=())
    # Every seed has the same splits, so this is the mean over splits and then over seeds.
    scores = mean(scorer.score_splits(scorer.scored_frames(split.overlay) for split in model.splits))
    return {group: {name: scores[f"{name}_{group}"] for name in GROUP_METRICS} for group in groups}
