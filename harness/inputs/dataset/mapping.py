"""Mapping files: a class a line, as `id name` or `name id`."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness import limits
from harness.files import read_text
from harness.inputs.formats.rows import lines_of, parse_whole_number, unquoted
from harness.problems import BadFile, quoted

_GAP = re.compile(r"[\s,;:]+")
_REMEDY = "Write a class a line, as `0 take`."


@dataclass(frozen=True)
class ClassMap:
    file: str
    names: dict[int, str]  # by id, the smallest first

    @cached_property
    def clash(self) -> str | None:
        """A name that is also the id of another class, if there is one."""
        for name in self.names.values():
            as_id = parse_whole_number(name)
            if as_id is not None and self.names.get(as_id, name) != name:
                return name
        return None


def read_mapping(file: Path, names_may_repeat: bool) -> ClassMap:
    lines = [
        (number, line.strip().strip(",;").strip())
        for number, line in enumerate(lines_of(read_text(file)), 1)
        if unquoted(line) and not line.lstrip().startswith("#")
    ]
    if len(lines) > limits.CLASSES or any(len(line) > limits.LABEL_CHARACTERS for _, line in lines):
        limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
        raise BadFile("mapping", f"is over the limit of {limit}. {_REMEDY}")
    # Where both columns are numbers, `max` keeps the first reading: the field's own `id name`.
    readings = [[(number, line, _entry(line, id_first)) for number, line in lines] for id_first in (True, False)]
    reading = max(readings, key=lambda rows: sum(entry is not None for _, _, entry in rows))

    names: dict[int, str] = {}
    seen: set[str] = set()
    for number, line, entry in reading:
        if entry is None:
            if names:  # above the first class stand titles and headers
                raise BadFile("mapping", f"{quoted(line)} is not an id and a name. {_REMEDY}", number)
            continue
        class_id, name = entry
        if class_id in names:
            raise BadFile("mapping", f"the id {class_id} is given twice. Give each class its own.", number)
        if name in seen and not names_may_repeat:
            raise BadFile("mapping", f"the class {quoted(name)} is listed twice. Keep one line.", number)
        names[class_id] = name
        seen.add(name)
    if not names:
        raise BadFile("mapping", f"holds no class with an id. {_REMEDY}")
    return ClassMap(str(file), dict(sorted(names.items())))


def _entry(line: str, id_first: bool) -> tuple[int, str] | None:
    gaps = list(_GAP.finditer(line))
    if not gaps:
        return None
    gap = gaps[0] if id_first else gaps[-1]
    left, right = unquoted(line[: gap.start()]), unquoted(line[gap.end() :])
    class_id, name = (parse_whole_number(left), right) if id_first else (parse_whole_number(right), left)
    return None if class_id is None or not name else (class_id, name)
