"""However a split is divided, padded and merged, an evaluator gives `run`'s scores."""

import pickle
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import harness
from tests.support import drawn
from tests.support.drawn import CLASSES, PROTOCOLS
from tests.support.helpers import SCORES, write, write_yaml

FAMILIES = ("supervised", "weak")
FURTHER = ["f1_75", "acc_class", "jaccard"]
DATASET = {"name": "50salads", "background": [3], "padding": [4]}  # a name that some protocols thin
ROLES = [
    {},
    {"ignore": [2]},
    {"merge": {"coarse": [0, 1]}},
    {"ignore": [1], "merge": {"0": [1, 2]}},
    {"ignore": ["coarse"], "merge": {"coarse": [1, 2]}},
    {"background": ["quiet"], "padding": [], "merge": {"quiet": [3, 4]}},
]
pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")


def padded(videos, filler, further=2):
    batch = np.full((len(videos), max(map(len, videos)) + further, *np.shape(videos[0])[1:]), filler)
    for row, video in zip(batch, videos, strict=True):
        row[: len(video)] = video
    return batch


def real_frames(videos):
    return padded([np.ones(len(video), bool) for video in videos], False)


def logits(videos):
    return [np.eye(11)[video] for video in videos]  # as many classes as GTEA has


FORMS = {
    "lists": lambda true, guess: (true, guess, {}),
    "truth padded": lambda true, guess: (padded(true, -100), padded(guess, 1), {}),
    "both padded": lambda true, guess: (padded(true, -100, 0), padded(guess, -100, 0), {}),
    "only the truth is a batch": lambda true, guess: (padded(true, -100), guess, {}),
    "mask": lambda true, guess: (padded(true, 0), padded(guess, 77), {"mask": real_frames(true)}),
    "only the prediction is a batch": lambda true, guess: (true, padded(guess, 0), {"mask": real_frames(true)}),
    "masked arrays": lambda true, guess: (np.ma.array(padded(true, 0), mask=~real_frames(true)), padded(guess, 2), {}),
    "logits": lambda true, guess: (padded(true, -100), padded(logits(guess), np.nan), {"class_axis": -1}),
    "lists of logits": lambda true, guess: (true, [each.T for each in logits(guess)], {"class_axis": 1}),
}


def scores_of_run(videos, protocol, roles):
    with tempfile.TemporaryDirectory(dir=".") as folder:
        top = Path(folder)
        write(top / "data/50salads/mapping.txt", "".join(f"{number} {number}\n" for number in range(len(CLASSES))))
        for index, pair in enumerate(videos):
            for side, labels in zip(("data/50salads/groundTruth", "ours"), pair, strict=True):
                write(top / side / f"v{index}.txt", "".join(f"{label}\n" for label in labels))
        truth = {"path": "groundTruth/{video}.txt", "header": False}
        write_yaml(top / "mine.yaml", ground_truth=truth, mapping="mapping.txt", **DATASET | roles)
        # Random ids may look permuted, and their first line like a header.
        ours = {"path": "ours", "mapping": "data/50salads/mapping.txt", "header": False}
        file = write_yaml(top / "bench.yaml", datasets=["mine.yaml"], models={"ours": ours}, metrics=FURTHER)
        (row,) = harness.run(file, root=top, protocol=protocol).splits.to_dict("records")
    return {name: row[name] for name in [*PROTOCOLS[protocol].scores, *FURTHER]}


def keywords(protocol, roles):
    keys = DATASET | roles
    keys["dataset"], keys["ignore"] = keys.pop("name"), [-100, *keys.get("ignore", [])]
    keys["merge"] = {int(key) if key.isdigit() else key: fine for key, fine in keys.get("merge", {}).items()}
    return keys | {"protocol": protocol, "metrics": FURTHER}


@pytest.mark.parametrize("protocol", [name for name, rules in PROTOCOLS.items() if rules.family in FAMILIES])
@settings(max_examples=25)
@given(pairs=st.lists(drawn.videos(), min_size=1, max_size=6), roles=st.sampled_from(ROLES), data=st.data())
def test_any_division_gives_runs_scores(protocol, pairs, roles, data):
    videos = [[[CLASSES.index(label) for label in side] for side in pair] for pair in pairs]
    ignored = {label for name in roles.get("ignore", []) for label in roles.get("merge", {}).get(name, [name])}
    assume(not any(ignored.issuperset(truth) for truth, _ in videos))  # both refuse such a video
    indices = list(range(len(videos)))
    is_named = data.draw(st.booleans())
    repeated = data.draw(st.lists(st.sampled_from(indices), max_size=3)) if is_named else []
    waiting = data.draw(st.permutations(indices + repeated))
    evaluators = [harness.Evaluator(**keywords(protocol, roles)) for _ in range(data.draw(st.integers(1, 4)))]
    while waiting:
        size = data.draw(st.integers(1, len(waiting)))
        batch, waiting = waiting[:size], waiting[size:]
        form = FORMS[data.draw(st.sampled_from(list(FORMS)))]
        truths, predictions, options = form(*([videos[index][side] for index in batch] for side in (0, 1)))
        evaluator = evaluators[data.draw(st.integers(0, len(evaluators) - 1))]
        evaluator.update(truths, predictions, videos=[f"v{index}" for index in batch] if is_named else None, **options)
    merged = reduce(harness.Evaluator.merge, pickle.loads(pickle.dumps(evaluators)))
    assert merged.compute() == pytest.approx(scores_of_run(videos, protocol, roles), abs=1e-9, nan_ok=True)


def real_split(real, dataset):
    ids = {name: int(number) for number, name in np.loadtxt(real / f"data/{dataset}/mapping.txt", str)}
    files = sorted((real / f"Self-Action/results/{dataset}/split_1").iterdir())
    truths = [(real / f"data/{dataset}/groundTruth/{file.name}.txt").read_text().split() for file in files]
    guesses = [file.read_text().splitlines()[1].split() for file in files]
    return ([[ids[name] for name in video] for video in side] for side in (truths, guesses))


def real_scores(real, dataset):
    models = {"mstcn": real / "Self-Action/results/{dataset}/split_{split}"}
    return harness.run(root=real, datasets=[dataset], models=models).splits[SCORES].iloc[0].to_dict()


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize("form", FORMS)
def test_a_real_split_in_four_processes(real, form):
    truths, guesses = real_split(real, "gtea")
    evaluators = [harness.Evaluator(background=[10], ignore=[-100]) for _ in range(4)]
    for rank, evaluator in enumerate(evaluators):
        batch = [rank, (rank + 4) % len(truths)]  # as a distributed sampler deals seven videos
        true, guess, options = FORMS[form]([truths[index] for index in batch], [guesses[index] for index in batch])
        evaluator.update(true, guess, videos=batch, **options)
    scores = reduce(harness.Evaluator.merge, evaluators).compute()
    assert scores == pytest.approx(real_scores(real, "gtea"), abs=1e-9)
    assert scores["acc"] == pytest.approx(75.9056, abs=5e-5)


def test_real_half_rate_output_is_taken_as_run_takes_it(real):
    truths, guesses = real_split(real, "50salads")
    assert any(len(guess) > len(truth) for truth, guess in zip(truths, guesses, strict=True))
    assert harness.score(truths, guesses, background=[]) == pytest.approx(real_scores(real, "50salads"), abs=1e-9)
