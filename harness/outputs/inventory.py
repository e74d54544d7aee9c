"""What `check` found, in a few lines."""

from harness.results.adjustments import described
from harness.results.benchmark_result import BenchmarkResult
from harness.wording import counted, in_prose, printable


def inventory(results: BenchmarkResult) -> str:
    lines = []
    for dataset in results.datasets:
        size, splits = dataset.size, counted(len(dataset.splits), "split")
        found = [
            counted(size.videos, "video"),
            counted(size.frames, "frame"),
            counted(size.classes, "class", "classes"),
        ]
        sizes = in_prose([f"{videos:,}" for videos in dataset.splits.values()])
        lines.append(f"{dataset.name}: {', '.join(found)}, {splits} (of {sizes} videos)")
        if text := described(dataset.adjustments):
            lines.append(f"  truth: {text}")
        for model in dataset.models:
            videos = sum(len(split.videos) for split in model.seeds[0].splits)
            found = [f"{counted(videos, 'video')} in {len(model.split_names)} of {splits}"]
            if model.has_seeds:
                found.append(counted(len(model.seeds), "seed"))
            if epochs := {each.epoch for seed in model.seeds for each in seed.epochs}:
                found.append(counted(len(epochs), "epoch"))
            adjusted = described(model.adjustments)
            counting = ", counting every seed" if len(model.seeds) > 1 else ""
            lines.append(f"  {model.name}: {', '.join(found)}" + (f"; {adjusted}{counting}" if adjusted else ""))
    warnings = f", but {counted(len(results.warnings), 'warning')}" if results.warnings else ""
    return "\n".join(map(printable, [*lines, f"No problems found{warnings}."]))
