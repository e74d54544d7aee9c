"""Benchmarks to report on, and scripts that look at the page, for every browser."""

from tests.helpers import GUESS, POOR, write_benchmark, write_dataset, write_model, write_yaml

# Each control, and what it governs.
VIEW = """() => {
  const controls = [...document.querySelectorAll("select, input")].map((control) => [control.id, control.value]);
  const parts = ["confusion", "class-table", "curves", "video-table", "video-title", "timelines"].map((id) =>
    [id, document.getElementById(id).textContent]);
  return Object.fromEntries([...controls, ...parts]);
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


def several_models(**keys):
    write_dataset(fps=2)
    write_model("epoch1", GUESS)
    write_model("epoch2", POOR)
    models = {"ours": write_model("ours"), "sweep": "epoch{epoch}/toy/split_{split}"}
    write_benchmark(models | {"part": {"path": write_model("ours"), "splits": [1]}}, **keys)


def crowded(models=12):
    """Long titles, seeds and further metrics."""
    write_dataset(fps=2)
    write_model("seed1", GUESS)
    write_model("seed2", POOR)
    title = "A_transformer_with_a_very_long_name (pretrained, and then tuned on every split) number"
    paths = ["seed{seed}/toy/split_{split}", *["seed1/toy/split_{split}"] * (models - 1)]
    rows = {f"m{index}": {"path": path, "title": f"{title} {index}"} for index, path in enumerate(paths)}
    write_benchmark(rows, metrics=["jaccard", "acc_class", "f1_75", "segment_iou", "acc_foreground"])


def two_datasets():
    """The first model lacks the second dataset."""
    other = {3: {"w1": "aabb", "w2": "bbcc"}}
    write_dataset(other)
    write_dataset()
    write_yaml(
        "other.yaml", title="Other", root="data/toy", mapping="mapping.txt", splits={3: "splits/test.split3.bundle"}
    )
    write_model("all", GUESS | other)
    models = {key: {"path": "all/toy/split_{split}", "title": key.title()} for key in ("first", "second", "third")}
    models["first"]["datasets"] = ["toy"]
    write_benchmark(models, datasets=["toy.yaml", "other.yaml"])
