import warnings
from itertools import accumulate, groupby
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from tests.inputs.test_readers import INTERVALS, saved
from tests.support.helpers import NAMES, decoded, ids, lines, names, one_video, write


def spans(drawn):
    runs = [(NAMES[label], len(list(run))) for label, run in groupby(drawn)]
    return [
        (end - size, end, name) for (name, size), end in zip(runs, accumulate(size for _, size in runs), strict=True)
    ]


def rows(template, drawn, scale=1.0):
    return "".join(
        template.format(start=start, end=end, after=start + 1, name=name, begin=start * scale, stop=end * scale)
        for start, end, name in spans(drawn)
    )


FORMATS = {
    "names": ("txt", {}, lines),
    "one line": ("txt", {}, lambda drawn: "### Frame level recognition: ###\n" + " ".join(names(drawn))),
    "ids": ("txt", {}, lambda drawn: "".join(f"{number:.18e}\n" for number in ids(drawn))),
    "column": ("csv", {"columns": ["label"]}, lambda drawn: "label,p\n" + lines(drawn).replace("\n", ",0.5\n")),
    "frames": (
        "txt",
        {"columns": ["frame", "label"]},
        lambda drawn: "".join(f"{at}\t{number}\n" for at, number in enumerate(ids(drawn))),
    ),
    "exclusive": ("txt", INTERVALS, lambda drawn: rows("{start} {end} {name}\n", drawn)),
    "inclusive": (
        "csv",
        {"columns": ["label", "start", "end"], "end": "inclusive", "first_frame": 1},
        lambda drawn: "action,start,end\r\n" + rows('"{name}",{after},{end}\r\n', drawn),
    ),
    "seconds": (
        "csv",
        {"columns": ["start", "end", "label"], "unit": "seconds"},
        lambda drawn: rows("{begin:.3f};{stop:.3f};{name}\n", drawn, 1 / 29.97).replace(".", ","),
    ),
    "npy": ("npy", {}, lambda drawn: saved(np.array(ids(drawn)))),
    "npz": ("npz", {"key": "x"}, lambda drawn: saved(x=ids(drawn), y=[0])),
    "scores": ("npy", {"class_axis": 0}, lambda drawn: saved(np.eye(4)[ids(drawn)].T)),
}
timelines = st.lists(
    st.tuples(st.sampled_from("abc."), st.sampled_from([1, 2, 3, 40, 400])), min_size=1, max_size=8
).map(lambda runs: "".join(label * length for label, length in runs))


def write_both_sides(form, truth, guess, own_mapping=False):
    ending, keys, spell = FORMATS[form]
    dataset = {"fps": 29.97, "ground_truth": {"path": f"truth/{{video}}.{ending}", **keys}}
    one_video(
        "a", spell(guess), f"v.{ending}", dataset, mapping="data/toy/mapping.txt" if own_mapping else None, **keys
    )
    return write(f"data/toy/truth/v.{ending}", spell(truth)), Path(f"ours/v.{ending}")


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=25)
@given(drawn=timelines)
def test_segments_written_in_any_format_are_read_back(form, drawn):
    write_both_sides(form, drawn, drawn[::-1], own_mapping=True)
    assert decoded() == [names(drawn), names(drawn[::-1])]


PIECES = [
    b"\n",
    b"\r",
    b" ",
    b"\t",
    b",",
    b";",
    b'"',
    b"#",
    b"-",
    b".",
    b":",
    b"0",
    b"9" * 25,
    b"e999",
    b"nan",
    b"\xff",
]
PIECES += [
    b"\0",
    b"{",
    b"}",
    b"[",
    b"]",
    b"label",
    "\ufeff\u2028\u0663\u00b2".encode(),
    b"\n\n",
    b"&a ",
    b"*a",
    b"~",
    b"/",
]


def damaged(content, random):
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(content))
        piece = random.choice([*PIECES, b"", b"", content[random.randint(0, at) : at], random.randbytes(1)])
        content = content[:at] + piece + content[at + random.choice([0, 0, 1, 3, 12, len(content)]) :]
    return content


def fuzz(files, seed, rounds):
    """How many damaged copies gave a result. Any exception but our own fails the test."""
    random, results = Random(seed), 0
    for _ in range(rounds):
        file = random.choice(files)
        whole = file.read_bytes()
        file.write_bytes(damaged(whole, random))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                (board,) = harness.run("bench.yaml").datasets
            assert all(0 <= score <= 100 for model in board.models for score in model.scores.values())
            results += 1
        except harness.InputError as error:
            assert error.problems
        file.write_bytes(whole)
    return results


@pytest.mark.parametrize("has_mapping", [True, False])
@pytest.mark.parametrize("form", FORMATS)
def test_a_damaged_label_file_gives_a_result_or_our_own_error(form, has_mapping):
    files = write_both_sides(form, "aaabb..c", "aabbb.cc")
    if not has_mapping:
        write("toy.yaml", Path("toy.yaml").read_text().replace('"mapping.txt"', "null").replace('"background"\n', ""))
    assert fuzz(files, form, 60) < 60


def test_a_damaged_setting_mapping_list_or_citation_gives_a_result_or_our_own_error():
    one_video("aaabb", lines("aabbb"))
    files = [
        write(
            "bench.yaml",
            "datasets: [toy.yaml]\nprotocol: p.yaml\ncite_from: c.csv\nmodels:\n  a:\n    path: ours\n    stride: 1\n",
        ),
        write(
            "toy.yaml",
            "fps: 15\nmapping: mapping.txt\nmerge: {x: [add, cut]}\nsplits:\n  1: splits/test.split1.bundle\n",
        ),
        write("p.yaml", "drop: [padding]\nscore_every: {toy: 2}\nedit_merges_neighbours: yes\n"),
        write("c.csv", "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\nX,toy,1,2,3,4,5,paper\n"),
        Path("data/toy/mapping.txt"),
        Path("data/toy/splits/test.split1.bundle"),
    ]
    assert 0 < fuzz(files, 0, 600) < 600
