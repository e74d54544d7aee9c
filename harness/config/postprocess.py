"""A model's `postprocess`."""

from harness.config.validation import Step, converted
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import quoted, suggestion

STEP_NAMES = ("diffact-purge", "diffact-mode", "asrf-relabel")
Steps = tuple[tuple[str, int], ...]  # each one's name, and its number of frames


def read_steps(model: Section, log: Log) -> Steps:
    given, place = model.get("postprocess") or [], model.place("postprocess")
    steps = []
    for step in given if isinstance(given, list) else [given]:
        if not isinstance(step, Section) or len(step) != 1:
            remedy = "Write one as {diffact-mode: 15}, and several as a list: [{diffact-mode: 15}, {diffact-purge: 3}]."
            log.error(place, f"each step of `postprocess` is one name with a number of frames. {remedy}")
        elif (name := next(iter(step))) not in STEP_NAMES:
            log.error(place, f"`postprocess` has no step {quoted(name)}. {suggestion(name, STEP_NAMES)}")
        elif frames := converted(step, name, Step, log):
            steps.append((name, frames))
    return tuple(steps)
