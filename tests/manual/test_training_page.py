"""The manual's training loops, run as they are printed."""

import ast
import os
import re
import socket
import subprocess
import sys

import pytest

import harness
from tests.support.helpers import SCORES, blocks, library, table, write, write_manual_files

PAGE = "docs/training.md"
PROGRAMS = {"python": "", "tas-harness": "-m harness", "torchrun": "-m torch.distributed.run"}
pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")


@pytest.fixture(autouse=True)
def files_of_the_page(in_empty_folder):
    write_manual_files(PAGE)
    for block in blocks(PAGE, "python"):
        write(re.match(r"# (\S+\.py)\n", block)[1], block)


def shell(word, **variables):
    """Runs the page's one block of commands that holds `word`."""
    (block,) = [block for block in blocks(PAGE, "bash") if word in block]
    programs = [f'{name}() {{ "{sys.executable}" {flags} "$@"; }}' for name, flags in PROGRAMS.items()]
    command = ["bash", "-ec", "\n".join([*programs, block])]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | variables)
    assert done.returncode == 0, done.stderr
    assert "InputWarning" not in done.stderr
    return done.stdout


def printed_epochs(output):
    epochs = [ast.literal_eval(scores) for scores in re.findall(r"^\d (\{.*\})$", output, re.MULTILINE)]
    assert len(epochs) == 5
    assert epochs[0]["edit"] + 20 < epochs[-1]["edit"]
    assert epochs[-1]["acc"] > 90
    return epochs


def test_the_loop_learns_and_its_saved_epochs_give_the_same_scores():
    library("torch")
    epochs = printed_epochs(shell("python train.py"))
    shell("trained.yaml")
    saved = table("epochs.csv", "results/trained").sort_values("epoch")
    assert saved[SCORES].to_dict("records") == [pytest.approx(scores, abs=1e-9) for scores in epochs]


def test_two_processes_give_the_score_of_the_whole_split(cli):
    library("torch")
    cli("demo", "--output", ".")
    # Five videos, so that the sampler repeats one.
    with open("data/synthetic/splits/test.split1.bundle") as split:
        write(split.name, "".join(split.readlines()[:5]))
    with open("train_parallel.py", "a") as script:
        script.write(
            "whole = {name: (labels, model(features.T).argmax(0)) for features, labels, name in test_videos}\n"
        )
        script.write("torch.save(whole, f'whole-{train_share.rank}.pt')\n")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    output = shell("torchrun", PET_MASTER_ADDR="127.0.0.1", PET_MASTER_PORT=port, GLOO_SOCKET_IFNAME=loopback)
    whole = library("torch").load("whole-1.pt", weights_only=True)
    assert len(whole) == 5
    expected = harness.score(*zip(*whole.values(), strict=True), background=[6])
    assert printed_epochs(output)[-1] == pytest.approx(expected)
