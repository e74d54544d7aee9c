"""The text of the benchmark file, and of the dataset files, that `init` writes for a survey."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from harness.inputs.checkouts.datasets import FoundDataset
from harness.inputs.checkouts.known import Keys
from harness.inputs.checkouts.survey import Models, Survey

_COMMENTS = {
    "background": "classes that Edit and F1 leave out: check this",
    "warning": "remove it once that is done",
    "select": "`last`, a number, best-validation, best-shared or best-per-split",
}


def dataset_keys(dataset: FoundDataset, survey: Survey) -> Keys:
    """Return a dataset's keys, with its folder unless the benchmark's `data` leads there."""
    is_usual = dataset.folder.parent == survey.data and not dataset.truth.dataset.root
    return dataset.keys | ({} if is_usual else {"root": dataset.folder.as_posix()})


def draft(
    file: str, survey: Survey, scoring: Keys, reason: str, refused: Collection[tuple[str, str]]
) -> dict[str, str]:
    """Return each file's text by its name. A model that is `refused` on a dataset stands in a comment there."""
    models, left_out = _only(survey.models, refused, keep=False), _only(survey.models, refused, keep=True)
    files, references = {}, {}
    for name, dataset in survey.datasets.items():
        if any(name in by_dataset for by_dataset in models.values()):
            keys = dataset_keys(dataset, survey)
            references[name] = name if keys.keys() == {"extends"} else f"{name}.yaml"
            if references[name] != name:
                files[references[name]] = "\n".join([*_lines(keys, _COMMENTS), ""])
    settings = {"data": survey.data.as_posix(), "datasets": list(references.values()), **scoring}
    if survey.warning:
        settings["warning"] = survey.warning
    lines = [
        "# Paths start at the folder in which `tas-harness init` was run. From elsewhere, name it with --root.",
        *_lines(settings, _COMMENTS | {"protocol": reason}),
        "# cite: [MS-TCN, ASFormer]  # published rows to show beside yours",
        "models:  # rename them as you like",
        *_model_lines(models, survey, references),
    ]
    if left_out:
        lines.append("# These could not be scored as they stand:")
        lines += [f"#{line}" for line in _model_lines(left_out, survey, ())]
    return files | {file: "\n".join([*lines, ""])}


def _only(models: Models, pairs: Collection[tuple[str, str]], *, keep: bool) -> Models:
    chosen: Models = {}
    for model, by_dataset in models.items():
        for dataset, keys in by_dataset.items():
            if ((model, dataset) in pairs) == keep:
                chosen.setdefault(model, {})[dataset] = keys
    return chosen


def _model_lines(models: Models, survey: Survey, all_datasets: Collection[str]) -> Iterator[str]:
    comments = _COMMENTS | {"splits": "not all of them, so this row is not ranked"}
    for model, by_dataset in models.items():
        needed = {}
        for dataset, keys in by_dataset.items():
            has_all = len(keys["splits"]) == len(survey.datasets[dataset].truth.splits)
            needed[dataset] = {key: value for key, value in keys.items() if not (key == "splits" and has_all)}
        first, *others = needed.values()
        if any(keys != first for keys in others):
            first = {"datasets": needed}
        elif needed.keys() != set(all_datasets):
            first = first | {"datasets": list(needed)}
        yield from (f"  {line}" for line in _lines({model: first}, comments))


def _lines(keys: Mapping[str, Any], comments: Mapping[str, str]) -> Iterator[str]:
    """Write keys as YAML. The library's own writer cannot add comments."""
    for key, value in keys.items():
        if isinstance(value, dict):
            yield f"{_scalar(key)}:"
            yield from (f"  {line}" for line in _lines(value, comments))
        else:
            text = f"[{', '.join(_scalar(item, '') for item in value)}]" if isinstance(value, list) else _scalar(value)
            yield f"{_scalar(key)}: {text}" + (f"  # {comments[key]}" if key in comments else "")


def _scalar(value: object, plain_marks: str = "{}") -> str:
    if isinstance(value, str) and re.fullmatch(rf"[\w/.][\w./{plain_marks}-]*", value) and value.lower() != "null":
        return value
    return json.dumps(value, ensure_ascii=False)
