"""A score is right, or there is no score.

The same three synthetic videos are saved in many ways. Ordinary files give the clean scores, in silence. A mistake is
refused, and where a key settles it, that key gives the clean scores too.
"""

import json
import warnings
from dataclasses import dataclass, field

import numpy as np
import pytest

import harness
from harness.scoring.protocol import Protocol
from tests.inputs.test_formats import workbook
from tests.inputs.test_reader_properties import spans
from tests.inputs.test_readers import INTERVALS, saved
from tests.support import reference
from tests.support.helpers import IDS, NAMES, SCORES, ids, lines, one_video, write, write_benchmark, write_yaml


def drawn(runs):
    return "".join(run[0] * int(run[1:]) for run in runs.split())


TRUTH = {
    "u": drawn(".12 a14 .12 b18 c20 a16 b12 .16"),
    "v": drawn(".16 c12 b22 .16 a16 c14 b14 .16"),
    "w": drawn(".14 b14 a16 c18 .16 a14 c20 .16"),
}
GUESS = {
    "u": drawn(".14 a14 .12 b18 c4 a6 c10 a16 b12 .14"),
    "v": drawn(".18 c12 b22 .16 a16 c6 a6 c2 b14 .14"),
    "w": drawn(".16 b14 a16 c18 .14 b6 a10 c20 .14"),
}
GAPS = INTERVALS | {"gaps": "background"}
NO_MAPPING = {"classes": None}
NO_MAPPING_IN_IDS = {"classes": None, "background": [3]}


def rows(template="{0},{1},{2}\n", header="", *, background=True, shift=(0, 0), scale=1):
    """Spells a video as intervals."""

    def spell(frames):
        kept = [span for span in spans(frames) if background or span[2] != "background"]
        cells = [(start // scale + shift[0], end // scale + shift[1], name) for start, end, name in kept]
        return header + "".join(
            template.format(*row, at=at, id=list(NAMES.values()).index(row[2])) for at, row in enumerate(cells)
        )

    return spell


def frames(template, header=""):
    """Spells a video as a row a frame."""
    return lambda video: header + "".join(template.format(NAMES[c], at=at, id=IDS[c]) for at, c in enumerate(video))


def only(video, spell, usual=lines):
    """Spells one video in another way."""
    return lambda frames: (spell if frames in (TRUTH[video], GUESS[video]) else usual)(frames)


@dataclass
class Files:
    guess: object = lines
    model: dict = field(default_factory=dict)
    truth: object = lines
    source: dict = field(default_factory=dict)
    dataset: dict = field(default_factory=dict)
    ending: str = "txt"
    says: str = ""
    mend: dict = field(default_factory=dict)  # keys for the model, the source and the dataset

    def run(self, model=None, source=None, dataset=None):
        for video in TRUTH:
            write(f"truth/{video}.txt", self.truth(TRUTH[video]))
            write(f"pred/{video}.{self.ending}", self.guess(GUESS[video]))
        write("lengths.csv", "video,frames\n" + "".join(f"{video},{len(each)}\n" for video, each in TRUTH.items()))
        write("halves.csv", "video,frames\n" + "".join(f"{video},{len(each) // 2}\n" for video, each in TRUTH.items()))
        write("reversed.txt", "3 add\n2 boil\n1 cut\n0 background\n")
        write("from-one.txt", "1 0\n2 1\n3 2\n4 3\n")
        usual = {"root": ".", "fps": 10, "classes": list(NAMES.values()), "background": ["background"]}
        truth = given({"path": "truth/{video}.txt"} | self.source | (source or {}))
        write_yaml("toy.yaml", **given(usual | {"ground_truth": truth} | self.dataset | (dataset or {})))
        write_benchmark({"ours": given({"path": f"pred/{{video}}.{self.ending}"} | self.model | (model or {}))})
        with warnings.catch_warnings():
            warnings.simplefilter("error", harness.InputWarning)
            return harness.run("bench.yaml").leaderboard[SCORES].iloc[0].to_dict()


def given(keys):
    return {key: value for key, value in keys.items() if value is not None}


def reference_scores(guess):
    """By the frame-by-frame reference, under the default protocol."""
    videos = [(TRUTH[video], guess[video]) for video in TRUTH]
    return pytest.approx(dict(zip(SCORES, reference.scores(SCORES, videos, Protocol("mstcn")), strict=True)))


@pytest.fixture(scope="module")
def clean():
    return reference_scores(GUESS)


ORDINARY = {
    "a flag on each step": Files(truth=rows("{0},{1},{2},{id}\n", "start,end,label,mistake\n"), source=INTERVALS),
    "a step that was not done": Files(truth=lambda video: rows()(video) + "-1,-1,cut\n", source=INTERVALS),
    "a row that covers no frame": Files(lambda video: rows()(video) + "5,5,cut\n", INTERVALS),
    "a detector": Files(rows(background=False), GAPS),
    "a confidence after the name": Files(rows("{0} {1} {2} 0.9\n"), INTERVALS, dataset=NO_MAPPING),
    "a confidence after the id": Files(rows("{0},{1},{id},0.9\n"), INTERVALS),
    "a header in German": Files(rows(header="von,bis,aktion\n", background=False), GAPS),
    "a lone heading in German": Files(frames("{0}\n", "Aktion\n"), {"columns": ["label"]}),
    "a title above one column": Files(frames("{0}\n", 'My run\n""\nlabel\n'), {"columns": ["label"]}),
    "a title and a header": Files(rows(header="Made in 2024\nt0;t1;was\n", template="{0};{1};{2}\n"), GAPS),
    "a row that is commented out": Files(rows(header="#0,99,cut\n"), GAPS),
    "pandas' index as the frame": Files(frames("{at},{0}\n", ",label\n"), {"columns": ["frame", "label"]}),
    "a frame's time": Files(
        frames("{at}00,{0}\n", "frame_ms,label\n"), {"columns": ["frame", "label"], "unit": "milliseconds"}
    ),
    "one line parted by a mark": Files(lambda video: lines(video).replace("\n", "|"), {"separator": "|"}),
    "the same without the key": Files(lambda video: lines(video).strip().replace("\n", "|")),
    "half the rate": Files(lambda video: lines(video[::2]), {"align": "resample"}),
    "a formula in an unread column": Files(
        lambda video: workbook(a=[[*span, "=B1-A1"] for span in spans(video)]), INTERVALS, ending="xlsx"
    ),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_files_are_scored_in_silence(name, clean):
    assert ORDINARY[name].run() == clean


def one_hot(video):
    return np.eye(4)[ids(video)]


def twice(template, header=""):
    return lambda video: (
        header + rows(template.replace("N", "1"))(video[::-1]) + rows(template.replace("N", "2"))(video)
    )


TITLED = {
    "truth": lambda video: f"Clip{len(video)}\n" + lines(video),
    "guess": lambda video: f"Clip{len(video)}\n" + lines(video),
}
HEADER = {"model": {"header": True}}
BOTH_HEADERS = HEADER | {"source": {"header": True}}
INDEXED = {"truth": frames("{at},{0}\n"), "source": {"columns": ["label"]}, "dataset": NO_MAPPING}
MISTAKES = {
    # Classes
    "no background named": Files(
        dataset={"background": None},
        says="`background: [background]`",
        mend={"dataset": {"background": ["background"]}},
    ),
    "BG not named": Files(
        lambda video: lines(video).replace("background", "BG"),
        truth=lambda video: lines(video).replace("background", "BG"),
        dataset=NO_MAPPING | {"background": None},
        says="`background: [BG]`",
        mend={"dataset": {"background": ["BG"]}},
    ),
    "a class spelt in two ways": Files(
        truth=only("v", lambda video: lines(video).replace("cut", "Cut")),
        dataset=NO_MAPPING,
        says='"cut", "Cut" differ only in letter case',
        mend={"dataset": {"merge": {"cut": ["Cut"]}}},
    ),
    "a class under another name": Files(
        lambda video: lines(video).replace("background", "none"),
        dataset=NO_MAPPING,
        says='reading "none" as "background"',
    ),
    "a class with a stray mark": Files(
        only("v", lambda video: lines(video).replace("cut", "cut_")),
        dataset=NO_MAPPING,
        says='"cut_", and the truth has "cut"',
    ),
    "filler": Files(
        frames("{id}\n", "-100\n" * 2),
        truth=frames("{id}\n", "-100\n" * 2),
        dataset=NO_MAPPING_IN_IDS,
        says="`ignore`",
        mend={"dataset": {"ignore": [-100]}},
    ),
    "a video that is wholly ignored": Files(
        truth=only("v", lambda video: "junk\n" * len(video)),
        dataset=NO_MAPPING | {"ignore": ["junk"]},
        says="truth/v.txt: every frame is ignored",
    ),
    "ids in another order": Files(
        lambda video: " ".join(str(3 - each) for each in ids(video)),
        says="its own `mapping`",
        mend={"model": {"mapping": "reversed.txt"}},
    ),
    "a truth's ids in another order": Files(
        truth=lambda video: " ".join(str(3 - each) for each in ids(video)),
        says="Check the dataset's `mapping`",
        mend={"dataset": {"classes": None, "mapping": "reversed.txt"}},
    ),
    "scores in another order": Files(
        lambda video: saved(one_hot(video)[:, ::-1]),
        ending="npy",
        says="its own `mapping`",
        mend={"model": {"mapping": "reversed.txt"}},
    ),
    "ids from one": Files(
        lambda video: " ".join(str(each + 1) for each in ids(video)),
        truth=frames("{id}\n"),
        dataset=NO_MAPPING_IN_IDS,
        says="its own `mapping`",
        mend={"model": {"mapping": "from-one.txt", "labels": "ids"}},
    ),
    "ranks": Files(lambda video: saved(np.argsort(-one_hot(video))), ending="npy", says="as argsort"),
    "scores cast to integers": Files(
        lambda video: saved((one_hot(video) * 0.9).astype(int)), ending="npy", says="no one class has the highest score"
    ),
    "scores rounded until they tie": Files(
        lambda video: saved(np.maximum(one_hot(video), [1, 0, 0, 0])),
        ending="npy",
        says="no one class has the highest score",
    ),
    # First lines
    "a title": Files(**TITLED, dataset=NO_MAPPING, says="may be a title", mend=BOTH_HEADERS),
    "a title in a table": Files(
        **TITLED,
        model={"columns": ["label"]},
        source={"columns": ["label"]},
        dataset=NO_MAPPING,
        says="may be a title",
        mend=BOTH_HEADERS,
    ),
    "pandas' 0 on both sides": Files(
        frames("{id}\n", "0\n"), truth=frames("{id}\n", "0\n"), says="`header: true`", mend=BOTH_HEADERS
    ),
    "pandas' 0 cut to fit": Files(frames("{id}\n", "0\n"), {"align": "fit"}, says="`header: true`", mend=HEADER),
    "pandas' 0 in one file": Files(
        only("v", frames("{id}\n", "0\n")), {"align": "keep"}, says="pred/v.txt: 127 frames"
    ),
    "pandas' header as an interval": Files(
        rows("{0},{1},{id}\n", "0,1,2\n", background=False), GAPS, says="pandas' header", mend=HEADER
    ),
    "the same in floats": Files(
        rows("{0}.0,{1}.0,{id}.0\n", "0.0,1.0,2.0\n", background=False), GAPS, says="pandas' header", mend=HEADER
    ),
    "a row taken for the header": Files(
        rows(background=False), GAPS | {"header": True}, says="which is a row", mend={"model": {"header": None}}
    ),
    "a frame taken for the header": Files(
        model={"header": True, "align": "fit"}, says="which is a frame", mend={"model": {"header": None}}
    ),
    # Columns
    "an index as the label": Files(
        **INDEXED, says="skip an index with `_`", mend={"source": {"columns": ["_", "label"]}}
    ),
    "an index as the frame": Files(
        frames("{at},{at},{id}\n"),
        {"columns": ["frame", "label"]},
        says="skip an index with `_`",
        mend={"model": {"columns": ["_", "frame", "label"]}},
    ),
    "one-hot rows as the label": Files(
        lambda video: "".join(",".join(map(str, row)) + "\n" for row in one_hot(video)),
        {"columns": ["label"]},
        says="`scores`",
        mend={"model": {"columns": ["scores"]}},
    ),
    "a score as the label": Files(
        rows("{0},{1},1,{2}\n", "start,end,score,what\n"),
        INTERVALS,
        says='"score" would be read as `label`',
        mend={"model": {"columns": ["start", "end", "_", "label"]}},
    ),
    "a verb beside the label": Files(
        rows("{0},{1},add,{2}\n", "start,end,verb,label\n"),
        INTERVALS,
        says='also has "label"',
        mend={"model": {"columns": ["start", "end", "_", "label"]}},
    ),
    "a comma in a label": Files(
        truth=rows("{0},{1},hand, {2}\n", "start,end,label\n"),
        source=INTERVALS,
        dataset=NO_MAPPING,
        says="truth/u.txt:2: has more cells than the header",
    ),
    "a second word": Files(
        truth=rows("{0} {1} do {2}\n"), source=INTERVALS, dataset=NO_MAPPING, says='"do background" may be one name'
    ),
    "a number as the second word": Files(
        truth=rows("{0} {1} step {id}\n"), source=INTERVALS, dataset=NO_MAPPING, says='"step 3" may be one name'
    ),
    "empty cells": Files(
        lambda video: lines(video).replace("background", '""'),
        {"align": "resample"},
        says="pred/u.txt:1: has an empty cell",
    ),
    "empty cells in a table": Files(
        lambda video: "label\n" + lines(video).replace("background", '""'),
        {"columns": ["label"]},
        says="pred/u.txt:2: has an empty cell",
    ),
    "an empty label": Files(
        lambda video: rows("{0}\t{1}\t{2}\n")(video).replace("cut", ""), GAPS, says="Its label is empty"
    ),
    "a failed formula": Files(
        truth=lambda video: lines(video).replace("cut", "#N/A"), dataset=NO_MAPPING, says="is a formula that failed"
    ),
    "formulas never calculated": Files(
        lambda video: workbook(a=[[0, 9, "add"], ["=B1", "=A2+9", "=C1"]]),
        GAPS,
        ending="xlsx",
        says='pred/u.xlsx:2: "#FORMULA!" is a formula',
    ),
    "rows sorted as text": Files(
        lambda video: "".join(sorted(frames("{at},{0}\n")(video).splitlines(keepends=True))),
        {"columns": ["_", "label"]},
        says="goes back here",
    ),
    # Several labellings
    "two epochs": Files(
        twice("{0},{1},{2},N\n", "start,end,label,epoch\n"),
        INTERVALS | {"overlap": "later"},
        says="`where: {epoch: 1}`",
        mend={"model": {"where": {"epoch": 2}}},
    ),
    "two passes": Files(
        twice("{0},{1},{2},N\n", "start,end,label,Lauf\n"),
        INTERVALS | {"overlap": "later"},
        says="`where: {Lauf: 1}`",
        mend={"model": {"where": {"Lauf": 2}}},
    ),
    "two tiers without a header": Files(
        twice("tierN\t{0}\t{1}\t{2}\n"),
        INTERVALS | {"columns": ["_", "start", "end", "label"]},
        says="`where: {1: tier1}`",
        mend={"model": {"where": {1: "tier2"}}},
    ),
    "a file written twice": Files(
        twice("{0},{1},{2}\n"), INTERVALS | {"overlap": "earlier"}, says="label the video a second time"
    ),
    "two raters in turn": Files(
        rows("{0},{1},{2},r{id}\n", "start,end,label,rater\n"),
        INTERVALS,
        says="`where: {rater: r3}`",
        mend={"model": {"where": {"rater": ["r0", "r1", "r2", "r3"]}}},
    ),
    "rows without a rater": Files(
        lambda video: rows("{0},{1},{2},r1\n", "start,end,label,rater\n")(video).replace("cut,r1", "cut,"),
        GAPS | {"where": {"rater": "r1"}},
        says='the rows with "" under `rater`',
        mend={"model": {"where": {"rater": ["r1", ""]}}},
    ),
    "two objects in JSON": Files(
        lambda video: json.dumps([{"who": who, "rows": spans(each)} for who, each in enumerate((video[::-1], video))]),
        INTERVALS | {"rows": "*/rows", "overlap": "later"},
        ending="json",
        says="`where: {who: 0}`",
        mend={"model": {"where": {"who": 1}}},
    ),
    # Times and lengths
    "a truth that counts from one": Files(
        model={"align": "fit"},
        truth=rows(shift=(1, 0)),
        source=GAPS | {"end": "inclusive"},
        says="`first_frame: 1`",
        mend={"source": {"first_frame": 1}},
    ),
    "a model that counts from one": Files(
        rows(shift=(1, 1)), GAPS | {"align": "fit"}, says="`first_frame: 1`", mend={"model": {"first_frame": 1}}
    ),
    "inclusive ends": Files(rows(shift=(0, -1)), GAPS, says="`end: inclusive`", mend={"model": {"end": "inclusive"}}),
    "inclusive ends of a detector": Files(
        rows(shift=(0, -1), background=False), GAPS, says="`end: inclusive`", mend={"model": {"end": "inclusive"}}
    ),
    "exclusive ends": Files(
        rows(),
        GAPS | {"end": "inclusive", "overlap": "earlier"},
        says="`end: exclusive`",
        mend={"model": {"end": "exclusive"}},
    ),
    "the time of the last frame as the end": Files(
        lambda video: "".join(f"{start / 10},{(end - 1) / 10},{name}\n" for start, end, name in spans(video)),
        {"columns": ["start", "end", "label"], "unit": "seconds", "gaps": "background"},
        says="`end: inclusive`",
        mend={"model": {"end": "inclusive"}},
    ),
    "ends as frames": Files(
        rows("{1},{2}\n", "end,label\n"), {"columns": ["frame", "label"], "lasts": "next"}, says="where a label ends"
    ),
    "changes as single frames": Files(
        rows("{0},{2}\n"),
        {"columns": ["frame", "label"], "lasts": 1, "gaps": "background"},
        says="`lasts: next`",
        mend={"model": {"lasts": "next"}},
    ),
    "padding": Files(
        lambda video: lines(video.ljust(256, "a")),
        says="`align: fit` and `tolerance: 256`",
        mend={"model": {"align": "fit", "tolerance": 256}},
    ),
    "padding, resampled": Files(lambda video: lines(video.ljust(256, "a")), {"align": "resample"}, says="same rate"),
    "a run appended to another": Files(lambda video: lines(video * 2), says="If it is a second run"),
    "half the rate, hidden by gaps": Files(
        rows(scale=2, background=False), GAPS, says="`stride`", mend={"model": {"stride": 2}}
    ),
    "a third less, hidden by gaps": Files(lambda video: rows()(video[::3] * 2), GAPS, says="ends far too soon"),
    "seconds as frames": Files(rows(scale=10, background=False), GAPS, says="`unit`"),
    "a heading in another unit": Files(
        rows("{0}00,{1}00,{2}\n", "start (ms),end (ms),label\n"),
        GAPS,
        says="`unit: milliseconds`",
        mend={"model": {"unit": "milliseconds"}},
    ),
    "a half-written table": Files(
        only("v", lambda video: rows()(video[:52]), rows()), GAPS, says="pred/v.txt: 52 frames"
    ),
    "a half-written file, resampled": Files(
        only("v", lambda video: lines(video[:52])), {"align": "resample"}, says="pred/v.txt: 52 frames"
    ),
    "a file a little short, among whole ones": Files(
        only("v", lambda video: lines(video[:-12])),
        {"align": "fit"},
        says="`tolerance`",
        mend={"model": {"tolerance": 12}},
    ),
    "rows for labelled frames only": Files(
        lambda video: "".join(f"{at},{NAMES[c]}\n" for at, c in enumerate(video) if c != "."),
        {"columns": ["frame", "label"], "gaps": "background"},
        says="`lasts: 1`",
        mend={"model": {"lasts": 1}},
    ),
    "a last change that gaps would end": Files(
        rows("{0},{2}\n"),
        {"columns": ["frame", "label"], "gaps": "cut"},
        says="`lasts: next`",
        mend={"model": {"lasts": "next"}},
    ),
    "a truth that ends with its last action": Files(
        model={"align": "resample"},
        truth=rows(background=False),
        source=GAPS,
        says="`video_info`",
        mend={"dataset": {"video_info": "lengths.csv"}},
    ),
    "lengths at another rate": Files(
        model={"align": "resample"},
        truth=rows(),
        source=INTERVALS,
        dataset={"video_info": "halves.csv"},
        says="`video_info` says 60",
        mend={"dataset": {"video_info": "lengths.csv"}},
    ),
    "a truth in seconds, filled up": Files(
        truth=rows(scale=10, background=False),
        source=GAPS,
        dataset={"video_info": "lengths.csv"},
        says="the truth's `unit`",
    ),
    "a rate far from the expected": Files(
        dataset={"expect": {"seconds_a_video": 125}}, says="`fps: 10`", mend={"dataset": {"fps": 1}}
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_refused_and_its_key_gives_the_clean_scores(name, clean):
    files = MISTAKES[name]
    with pytest.raises(harness.InputError) as refusal:
        files.run()
    assert files.says in str(refusal.value)
    if files.mend:
        assert files.run(**files.mend) == clean


def translated(old, new):
    return {video: each.translate(str.maketrans(old, new)) for video, each in GUESS.items()}


@pytest.mark.parametrize(
    ("files", "guess"),
    [
        (Files(lambda video: lines(video.translate(str.maketrans("abc", "bca")))), translated("abc", "bca")),
        (Files(frames("{id}\n"), {"mapping": "reversed.txt"}), translated("abc.", ".cba")),
        (Files(only("u", lambda _: "start,end,label\n", rows(background=False)), GAPS), GUESS | {"u": drawn(".120")}),
        (Files(only("u", lambda _: "14,28,add\n", rows(background=False)), GAPS), GUESS | {"u": drawn(".14 a14 .92")}),
        (
            Files(only("v", lambda video: rows()(video[:52]), rows()), GAPS | {"tolerance": 100}),
            GUESS | {"v": GUESS["v"][:52] + drawn(".74")},
        ),
    ],
    ids=["names", "own mapping", "nothing found", "little found", "tolerance"],
)
def test_a_poor_model_is_scored(files, guess):
    assert files.run() == reference_scores(guess)


def test_a_detector_whose_only_gap_is_its_tail_is_scored():
    guess = {video: drawn(runs) for video, runs in {"u": "a60 b30 .30", "v": "c50 a60 .16", "w": "b20 c60 .48"}.items()}
    of_guess = dict(zip(GUESS.values(), guess.values(), strict=True))
    assert Files(lambda video: rows(background=False)(of_guess[video]), GAPS).run() == reference_scores(guess)


@pytest.mark.parametrize(("extra", "status", "gained"), [(0, 2, "50.0"), (100, 0, "47.1")])
def test_another_order_of_ids_is_refused_from_an_acc_of_50_and_told_below(cli, extra, status, gained):
    one_video(drawn(f"a400 b400 c400 .{400 + extra}"), " ".join(map(str, ids(drawn(f"b400 c400 b400 c400 b{extra}")))))
    assert f"0.0% of frames are right, but {gained}% would be" in cli("check", "bench.yaml", status=status).err


def test_a_class_that_only_other_videos_have_is_told_once(cli):
    files = Files(
        lambda video: lines(video).replace("cut", "knot", 2),
        dataset=NO_MAPPING | {"splits": {1: ["u"], 2: ["v", "w"]}},
        model={"splits": [1, 2]},
    )
    with pytest.raises(harness.InputWarning):
        files.run()
    assert cli("check", "bench.yaml").err.count('count as wrong: "knot"') == 1


@pytest.mark.parametrize(("truth", "guess", "acc"), [("0 0 0 1 1 1", "1 1 1 0 0 0", 0), ("a b b c c", "a a b c c", 80)])
def test_a_first_try_of_a_few_frames_is_scored(cli, truth, guess, acc):
    write("truth/v.txt", truth.replace(" ", "\n"))
    write("pred/v.txt", guess.replace(" ", "\n"))
    write_yaml("toy.yaml", root=".", ground_truth="truth")
    write_benchmark({"ours": "pred"})
    assert cli("check", "bench.yaml").err == ""
    assert harness.run("bench.yaml").leaderboard["acc"].item() == acc


def test_only_the_chosen_epoch_is_asked_about_its_ids(clean):
    for video, guess in GUESS.items():
        write(f"e1/{video}.txt", " ".join(str(3 - each) for each in ids(guess)))
        write(f"e2/{video}.txt", " ".join(map(str, ids(guess))))
    assert Files(model={"path": "e{epoch}"}).run() == clean
    with pytest.raises(harness.InputError, match="its own `mapping`"):
        Files(model={"path": "e{epoch}", "select": 1}).run()


def test_a_view_that_copies_the_truth_is_refused():
    for video in TRUTH:
        write(f"views/{video}_left.txt", lines(GUESS[video]))
        write(f"views/{video}_labels.txt", lines(TRUTH[video]))
    with pytest.raises(harness.InputError, match='the view "labels" equals the truth'):
        Files(model={"path": "views/{video}_{view}.txt"}).run()


def many_videos(side, names):
    return "".join(rows(name + ",{0},{1},{2}\n")(video) for name, video in zip(names, side.values(), strict=True))


@pytest.mark.parametrize("splits", [None, "list.txt"])
def test_a_videos_name_may_start_with_a_hash(clean, splits):
    names, keys = ["#u", "v", "w"], INTERVALS | {"columns": ["video", "start", "end", "label"]}
    write("list.txt", "#a comment\n#data/v.txt\n" + "\n".join(names))
    truth, guess = write("all.csv", many_videos(TRUTH, names)), write("ours.csv", many_videos(GUESS, names))
    assert (
        Files(model=keys | {"path": str(guess)}, source=keys | {"path": str(truth)}, dataset={"splits": splits}).run()
        == clean
    )


@pytest.mark.parametrize("other", ["U", "#u"])
def test_a_video_spelt_in_two_ways_is_refused(other):
    write("ours.csv", many_videos(GUESS, "uvw").replace("\nu,", f"\n{other},", 3))
    with pytest.raises(harness.InputError, match=f'ours.csv:2: "{other}" and "u" may be one video'):
        Files(model=GAPS | {"path": "ours.csv", "columns": ["video", "start", "end", "label"]}).run()
