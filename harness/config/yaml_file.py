"""YAML as text, lists and mappings that remember their lines.

Scalars stay as they were typed. YAML's own guesses would make a class `no` false, and a video `010` the number 8.
"""

from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from harness import limits
from harness.errors import BadFile, Log, located
from harness.files import read_text
from harness.wording import quoted

NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
# After these keys, `Null` and `NULL` are names; only `null` is no value.
_NAME_KEYS = ("gaps", "key", "title", "background", "padding", "ignore")


class Section(dict[str, Any]):
    """A YAML mapping, which can say where each of its keys stands."""

    def __init__(self, place: str) -> None:
        super().__init__()
        self.start = place
        self.places: dict[str, str] = {}
        self.nulls: dict[str, str] = {}  # how each key without a value was typed

    def place(self, key: str) -> str:
        return self.places.get(key, self.start)

    def put(self, key: str, value: object, place: str) -> None:
        self[key], self.places[key] = value, place

    def without(self, *keys: str) -> "Section":
        copy = self.over(Section(self.start))
        for key in keys:
            copy.pop(key, None)
        return copy

    def over(self, defaults: "Section") -> "Section":
        """Return its keys, and those of `defaults` that it lacks."""
        merged = Section(self.start)
        for section in (defaults, self):
            merged.update(section)
            merged.places.update(section.places)
            merged.nulls = {key: typed for key, typed in merged.nulls.items() if key not in section} | section.nulls
        return merged


def read_yaml(file: Path, log: Log) -> Section | None:
    """Return a file's keys, or None after logging why it has none."""
    try:
        root = _compose(read_text(file, limits.YAML_BYTES))
        if not isinstance(root, yaml.MappingNode):
            raise BadFile("yaml", "holds no settings. Write them as `key: value`, one a line.")
        return _Builder(file, log).section(root, depth=0)
    except BadFile as fault:
        log.bad_file(file, fault)
        return None


def _compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        remedy = "Replace tabs and no-break spaces. Put single quotes around a value with a brace, a backslash or `: `."
        raise BadFile("yaml", f"is not valid YAML: {error.problem}. {remedy}", mark.line + 1 if mark else 0) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        cause = str(error).splitlines()[0]
        raise BadFile("yaml", f"is not valid YAML: {cause}. Remove that character.") from None
    except RecursionError:
        raise BadFile("yaml", f"is nested deeper than the limit of {limits.YAML_DEPTH}. Flatten it.") from None
    return root


class _Builder:
    """Turns PyYAML's nodes into text, lists and Sections, within the limits."""

    def __init__(self, file: Path, log: Log) -> None:
        self.file, self.log = file, log
        self.values = 0

    def value(self, node: yaml.Node, depth: int) -> object:
        self.values += 1
        line = node.start_mark.line + 1
        if self.values > limits.YAML_VALUES or depth > limits.YAML_DEPTH:
            limit = f"{limits.YAML_VALUES:,} values, {limits.YAML_DEPTH} deep"
            raise BadFile("yaml", f"expands past the limit of {limit}. Use fewer aliases, or list files.", line)
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise BadFile("yaml", f"has the tag {node.tag}, and tags are not read. Remove it, or quote it.", line)
        if isinstance(node, yaml.MappingNode):
            return self.section(node, depth)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return node.value

    def section(self, node: yaml.MappingNode, depth: int) -> Section:
        section = Section(located(self.file, node.start_mark.line + 1))
        inherited: list[object] = []
        self._refuse_cut_values(node)
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            key, value = self.value(key_node, depth + 1), self.value(value_node, depth + 1)
            if not isinstance(key, str):
                raise BadFile("yaml", "has a list or mapping as a key. Put it in quotes.", line)
            if key_node.tag == MERGE:
                inherited += value if isinstance(value, list) else [value]
            elif key in section:
                text = f"`{key}` is written twice, also at {section.place(key)}. Keep one."
                self.log.error(located(self.file, line), text)
            elif value_node.tag == NULL and not (key in _NAME_KEYS and value in ("Null", "NULL")):
                section.put(key, None, located(self.file, line))
                section.nulls[key] = str(value)
            else:
                section.put(key, value, located(self.file, line))
        for defaults in inherited:
            if not isinstance(defaults, Section):
                raise BadFile("yaml", "`<<` must be followed by a mapping's alias.", node.start_mark.line + 1)
            section = section.over(defaults)
        return section

    def _refuse_cut_values(self, node: yaml.MappingNode) -> None:
        """Refuse `{params: 1,250}`, which YAML reads as the value 1, and then a key 250 without a colon."""
        for (key, value), (stray, nothing) in pairwise(node.value if node.flow_style else ()):
            is_unquoted = isinstance(value, yaml.ScalarNode) and value.value and not value.style
            after = nothing.start_mark.buffer[stray.end_mark.pointer : nothing.start_mark.pointer]
            if is_unquoted and nothing.value == "" and ":" not in after:
                text = f"within {{ }}, a comma ends a value, so `{key.value}` is only {quoted(value.value)}."
                self.log.error(located(self.file, key.start_mark.line + 1), f"{text} Put the whole value in quotes.")
