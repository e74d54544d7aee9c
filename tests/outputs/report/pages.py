"""Benchmarks to report on, and scripts that look at the page, for every browser."""

import subprocess

from tests.support.helpers import GUESS, POOR, TRUTH, write_benchmark, write_dataset, write_model, write_yaml

# Each control, and what it governs.
VIEW = """() => {
  const controls = [...document.querySelectorAll("select, input")].map((control) => [control.id, control.value]);
  const ids = "leaderboard confusion groups by-class lengths curves video-table video-title timelines".split(" ");
  const parts = ids.map((id) => [id, document.getElementById(id).textContent.replaceAll("\\n", "")]);
  const unfolded = [...document.querySelectorAll("details")].map((details) => details.open);
  return Object.fromEntries([...controls, ...parts, ["unfolded", unfolded]]);
}"""
IS_SEEN = """(node) => {
  const { left, top, bottom } = node.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => node.contains(document.elementFromPoint(left + 9, y)));
}"""
# The cells that reach past the window or their own edges, and the figures that are broken over lines.
CUT_OFF = """() => [...document.querySelectorAll(".fitted :is(th, td), .figures span")].filter((cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell.firstChild ?? cell);
  const box = range.getBoundingClientRect();
  const isBroken = cell.matches("td.number, span") && !/ to /.test(cell.textContent) && box.height > 25;
  return box.right > Math.min(document.documentElement.clientWidth, cell.getBoundingClientRect().right + 1) || isBroken;
}).map((cell) => cell.textContent)"""


def rows(page, place):
    """The text of each cell of a table's body."""
    cells = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\\s+/g, ' ')))"
    return page.locator(f"{place} tbody:not(.divider) tr").evaluate_all(cells)


def first_column(page, place):
    return page.locator(f"{place} tbody th").evaluate_all("(cells) => cells.map((cell) => cell.dataset.value)")


def bars(page):
    return page.locator(".track p > :first-child").all_text_contents()


def focused(page):
    return page.evaluate("document.activeElement.id || document.activeElement.textContent")


def address_of(page):
    return "#" + page.url.partition("#")[2]


def printed_pages(program, file):
    done = subprocess.run([program("pdftotext"), "-raw", file, "-"], capture_output=True, text=True, check=True)
    return done.stdout.split("\f")


def several_models():
    """`sweep` ends at a poor epoch, and `part` has only the first split."""
    write_dataset(fps=2, groups={"head": ["add", "cut", "background"], "tail": ["boil"]})
    write_model("epoch1", GUESS)
    write_model("epoch2", POOR)
    models = {"ours": write_model("ours"), "sweep": "epoch{epoch}/toy/split_{split}"}
    write_benchmark(models | {"part": {"path": write_model("ours"), "splits": [1]}}, metrics=["jaccard"])


def crowded(models=8):
    """Long titles, seeds and further metrics."""
    write_dataset(fps=2)
    write_model("seed1", GUESS)
    write_model("seed2", POOR)
    title = "A_transformer_with_a_very_long_name (pretrained, and then tuned on every split) number"
    paths = ["seed{seed}/toy/split_{split}", *["seed1/toy/split_{split}"] * (models - 1)]
    rows = {f"m{index}": {"path": path, "title": f"{title} {index}"} for index, path in enumerate(paths)}
    write_benchmark(rows, metrics=["jaccard", "acc_class", "f1_75", "segment_iou", "acc_foreground"])


def two_crowded():
    crowded(models=2)


def two_datasets():
    """The first model has two seeds, and lacks the second dataset."""
    other = {3: {"w1": "aabb", "w2": "bbcc"}}
    write_dataset(other)
    write_dataset()
    write_yaml(
        "other.yaml",
        title="Other",
        root="data/toy",
        mapping="mapping.txt",
        background=[],
        splits={3: "splits/test.split3.bundle"},
    )
    write_model("all", GUESS | other)
    write_model("seed1", GUESS)
    write_model("seed2", POOR)
    models = {key: {"path": "all/toy/split_{split}", "title": key.title()} for key in ("first", "second", "third")}
    models["first"] |= {"path": "seed{seed}/toy/split_{split}", "datasets": ["toy"]}
    write_benchmark(models, datasets=["toy.yaml", "other.yaml"])


def many_videos():
    """Three pages of videos, whose names make the pages differ in height in a narrow window."""
    names = [
        f"v{number}" + "_with_a_name_that_takes_two_lines_in_a_narrow_window" * (number > 12) for number in range(25)
    ]
    truth, guess, poor = ({1: dict.fromkeys(names, side[1]["v1"])} for side in (TRUTH, GUESS, POOR))
    write_dataset(truth)
    write_benchmark({"ours": write_model("ours", guess), "base": write_model("base", poor)})


def many_models():
    """More than a page of paper holds, with names that could break at a hyphen."""
    write_dataset()
    paths = [write_model("good"), write_model("poor", POOR)]
    models = {f"transformer{number}-b": paths[number % 2] for number in range(24)}
    write_benchmark(models, metrics=["jaccard", "acc_class", "f1_75", "segment_iou", "acc_foreground"])
