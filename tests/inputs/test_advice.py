"""Files as pandas, spreadsheets and labelling tools save them: the right labels, or advice that leads to them."""

import pytest

from tests.inputs.test_misreads import lengths
from tests.inputs.test_readers import INTERVALS
from tests.support.helpers import decoded, names, one_video, write, write_benchmark, write_yaml

GAPS = INTERVALS | {"gaps": "background"}
SECONDS = {"columns": ["start", "end", "label"], "unit": "seconds"}


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("0,1,2\n3,5,add", GAPS),
        ("My labels\n0,1,2\n3,5,add", GAPS),
        ("sep=,\n0,1,2\n3,5,add", GAPS),
        ("0,1,2\nadd,3,5", GAPS | {"columns": ["label", "start", "end"]}),
        ("0\t1\t2\t3\nv\t3\t5\t0", GAPS | {"columns": ["_", "start", "end", "label"]}),
        ("0,1,2\n4,6,0", GAPS | {"first_frame": 1}),
        ("0,1\n3,add\n4,add", {"columns": ["frame", "label"], "gaps": "background"}),
        ("0,1\na,3\nb,3\nc,3\nd,0\ne,0", {"columns": ["_", "label"]}),
    ],
)
def test_pandas_header_is_no_row_where_the_rows_show_it(content, keys):
    one_video("...aa", content, **keys)
    assert decoded()[1] == names("...aa")


@pytest.mark.parametrize(
    ("content", "keys", "is_warned"),
    [
        ("0,1,2\n3,5,0", GAPS, True),
        ("0,1\n3,0\n4,0", {"columns": ["frame", "label"], "lasts": 1, "gaps": "background"}, True),
        ("0,1\n0,1\n1,1\n2,0\n3,0", {"columns": ["_", "label"]}, True),
        ("0,1,2\n3,5,0", GAPS | {"header": False}, False),
        ("0,1,2\n1,5,0", INTERVALS, False),
        ("0,1\n1,1\n2,1\n3,0\n4,0", {"columns": ["frame", "label"]}, False),
    ],
)
def test_pandas_header_above_ids_is_doubted(cli, content, keys, is_warned):
    one_video("...aa", content, **keys)
    assert ("may be pandas' header" in cli("check", "bench.yaml").err) == is_warned


@pytest.mark.parametrize(
    ("true", "predicted", "truth", "advice", "false_advice"),
    [
        (["1 121", "1 81"], [120, 80], INTERVALS, "no row covers frame 0. If frames count from 1", "align"),
        (["1 121", "9 81"], [120, 80], GAPS, "set `first_frame: 1` on `ground_truth`", "align"),
        (["0 2.00", "0 1.20"], [3000, 2000], SECONDS, "a minute and ten seconds as 1:10", "stride"),
        (["0 2", "0 1"], [120, 80], INTERVALS, "the truth has 1.", "stride"),
        (["0 2:00:00", "0 1:20:00"], [3000, 2000], SECONDS, "hours for minutes", "milliseconds"),
        (["0:00 1:10"], [70], {"columns": ["start", "end", "label"]}, "set `unit: seconds` instead", "align"),
    ],
)
def test_advice_names_the_cause(refused, true, predicted, truth, advice, false_advice):
    lengths(true, predicted, truth)
    message = refused()
    assert advice in message
    assert false_advice not in message


def test_a_frame_0_that_every_truth_lacks_is_doubted_even_if_lengths_agree(cli):
    lengths(["1 121", "1 81"], [121, 81], GAPS)
    assert "truth: every video's rows start at frame 1" in cli("check", "bench.yaml").err


def test_a_file_that_was_not_resampled_is_not_called_stretched(cli):
    lengths([120, 60], [120, 80], align="resample")
    assert "v0: has its truth's length, while other files" in cli("check", "bench.yaml").err


ROW = '{"clip": "v", "at": {"from": 0, "to": 5}, "step": "add"}\n'
BY_NAME = {"video": "clip", "start": "at/from", "end": "at/to", "label": "step"}


@pytest.mark.parametrize(
    ("file", "content", "keys", "message"),
    [
        ("p.jsonl", ROW, {}, 'has the keys "clip", "at/from", "at/to", "step"'),
        ("p.jsonl", ROW * 2, INTERVALS | {"columns": BY_NAME}, "p.jsonl:2: overlaps line 1"),
        (
            "p.csv",
            "v,0:00,0:02,add\n,0:02,0:05,cut",
            SECONDS | {"columns": ["video", "start", "end", "label"]},
            "Its video is empty",
        ),
    ],
)
def test_a_message_shows_what_the_file_holds(refused, file, content, keys, message):
    write_yaml("toy.yaml", root=".", fps=1, ground_truth="truth")
    write("truth/v.txt", "add\n" * 5)
    write(file, content)
    write_benchmark({"ours": {"path": file, **keys}})
    assert message in refused()
