"""Scoring labels that are in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.api.loading import PathLike, issue_warnings
from harness.config.protocol import DEFAULT, load_protocol
from harness.inputs.arguments import Label, read_arguments
from harness.problems import Log
from harness.scoring.scorer import Scorer

if TYPE_CHECKING:
    pass


def score(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None = None,
    padding: Iterable[Label] = (),
    protocol: PathLike = DEFAULT,
    *,
    dataset: str | None = None,
) -> dict[str, float]:
    """The protocol's scores of one split, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc.

    `truths` and `predictions` hold the same videos in the same order, each a list or array of names or of ids.
    `background` is ["background"] for names, and must be given for ids. `protocol` is a bundled name or a file;
    `dataset` matters only to one that thins some datasets' frames. Raises InputError for bad input.
    """
    log = Log()
    rules = load_protocol(os.fspath(protocol), Path(), "protocol", log)
    if rules.score_every and dataset is None:
        thinned = ", ".join(rules.score_every)
        log.warn(f"protocol {rules.name}", f"it thins the frames of {thinned} only. Say which this is with `dataset=`.")
    overlay, roles = read_arguments(truths, predictions, background, padding, (dataset or "").casefold(), log)
    scorer = Scorer(replace(rules, score_every={name.casefold(): n for name, n in rules.score_every.items()}), roles)
    issue_warnings(log)
    return scorer.split_scores(scorer.count(overlay))
