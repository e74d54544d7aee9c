"""From a label as it was written to the number of its class. Class names stop here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from unicodedata import normalize

from harness import limits
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import nfc, parse_number, parse_whole_number
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.headings import LABEL_HEADINGS
from harness.wording import nearest, quoted

TABLE_REMEDY = (
    "If this is a table, name its columns, such as `columns: [start, end, label]`, `[frame, label]` or `[scores]`."
)
IF_CLUSTERS = "If they are cluster ids, choose an unsupervised protocol, such as `cte` or `asot`."


class Labels:
    """Numbers the labels of one source.

    `ids` is the mapping by which its ids are read: the model's own, else the dataset's. Where the dataset has no
    mapping (`is_open`), labels stand for themselves, and one that is not yet among `classes` is added.
    """

    def __init__(
        self,
        classes: Sequence[str],
        ids: ClassMap | None = None,
        *,
        is_open: bool = True,
        written_as: str | None = None,
        is_truth: bool = False,
    ) -> None:
        self.classes = list(classes)
        self.ids, self.is_open, self.is_truth = ids, is_open, is_truth
        self.is_free = is_open and ids is None  # any label at all would be taken
        self._written_as = written_as
        self._numbers = {name: index for index, name in enumerate(classes)}
        self.names = {*classes, *(ids.names.values() if ids else ())}
        self._known: dict[str, int] = {}
        self.learnt: dict[str, dict[Any, Any]] = defaultdict(dict)  # by decoder: what it made of each value it met
        self._spellings = {_typed(name): name for name in [*sorted(self.names), *classes]}

    @cached_property
    def phrases(self) -> list[str]:
        """The known names that hold a space, with accents typed in either way."""
        spaced = [name for name in self.names if " " in name]
        return sorted({*spaced, *(normalize(form, name) for name in spaced for form in ("NFC", "NFD"))})

    @cached_property
    def characters(self) -> set[str]:
        return set("".join(self.names))

    def index(self, label: str, line: PlaceInFile | None = None) -> int:
        """A fault is placed at `line`."""
        if label not in self._known:
            try:
                name = self._name(self.spelt(label))
                if name is None and not self.is_free:
                    raise self._unknown(label)
                self._known[label] = self.of_name(plain_spelling(label) if name is None else name)
            except BadFile as fault:
                fault.line = line
                raise
        return self._known[label]

    def spelt(self, label: str) -> str:
        """The label as it was first met, whichever way its accents and spaces were typed here."""
        return label if label in self._numbers else self._spellings.get(_typed(label), label)

    def knows(self, label: str) -> bool:
        label = self.spelt(label)
        return self._name(label) is not None or plain_spelling(label) in self._numbers

    def of_name(self, name: str, may_add: bool = False) -> int:
        name = self.spelt(name)
        if name in self._numbers:
            return self._numbers[name]
        fitting = [] if self.is_truth and self.is_open else self._by_case.get(nfc(name).casefold(), [])
        if len(own := [other for other in fitting if other in self._numbers]) == 1:
            return self._numbers[own[0]]
        if not (self.is_open or may_add):
            source = self.ids.file if self.ids else "its mapping"
            remedy = f"Rename it to one of the dataset's classes{self._did_you_mean(name, self.classes)}"
            raise BadFile("label", f"{source} has the class {quoted(name)}, which the dataset lacks. {remedy}")
        if len(self.classes) >= limits.CLASSES or len(name) > limits.LABEL_CHARACTERS:
            limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
            raise BadFile("size", f"its labels pass the limit of {limit}. {TABLE_REMEDY}")
        self._numbers[name] = len(self.classes)
        self._spellings[_typed(name)] = name
        self.classes.append(name)
        return self._numbers[name]

    def named(self, name: str) -> int:
        """The class that a key such as `gaps` names, by its name or else its id. It need not be in the mapping."""
        name = self.spelt(name)
        as_id = parse_whole_number(name)
        if self.ids and name not in self.names and as_id is not None:
            name = self.ids.names.get(as_id, name)
        return self.of_name(name if name in self.names else plain_spelling(name), may_add=True)

    def _name(self, label: str) -> str | None:
        as_id = parse_whole_number(label)
        if self.ids and as_id is not None:
            if self._written_as is None and self.ids.clash is not None:
                raise BadFile(
                    "numbers",
                    f"{self.ids.file} has {self.ids.clash} as one class's name and as another's id, so numbers are "
                    "ambiguous. Say which these files hold: `labels: names` or `labels: ids`.",
                )
            if self._written_as != "names" and as_id in self.ids.names:
                return self.ids.names[as_id]
        if self.ids and self._written_as == "ids":
            return None
        for spelling in (label, plain_spelling(label)):
            if spelling in self.names:
                return spelling
        fitting = [] if self.is_truth and self.is_open else self._by_case.get(nfc(label).casefold(), [])
        if len(fitting) > 1:
            choices = " or ".join(map(quoted, fitting))
            raise BadFile("label", f"the label {quoted(label)} could be {choices}. Write it in the right letter case.")
        return fitting[0] if fitting else None

    @cached_property
    def _by_case(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in sorted(self.names):
            names.setdefault(nfc(name).casefold(), []).append(name)
        return names

    def _unknown(self, label: str) -> BadFile:
        assert self.ids is not None
        if self.is_truth and (name := self.ids.with_further_column(label)):
            text = f"has the class {quoted(name)}, but the truth has {quoted(label)}. If the rest is another column,"
            remedy = "say so: `mapping: {path: ..., columns: [id, name, _]}`, in the file's order."
            return BadFile("mapping", f"{text} {remedy}", culprit=self.ids.file)
        if looks_like_a_row(label):
            remedy = TABLE_REMEDY
        elif label.casefold() in LABEL_HEADINGS:
            remedy = "If it is a header, set `header: true`."
        elif self._written_as and (parse_whole_number(label) is None) == (self._written_as == "ids"):
            remedy = f"`labels: {self._written_as}` is set: is that what these files hold?"
        elif parse_whole_number(label) is not None:
            ids = list(self.ids.names)
            remedy = f"Its ids run from {ids[0]} to {ids[-1]}. "
            remedy += (
                "Add the class to it."
                if self.is_truth
                else f"Give a model with other ids its own `mapping`. {IF_CLUSTERS}"
            )
        else:
            remedy = "Check that these files belong to this dataset, or correct the label"
            remedy += self._did_you_mean(label, self.names)
        return BadFile("label", f"the label {quoted(label)} is not in {self.ids.file}. {remedy}")

    @staticmethod
    def _did_you_mean(label: str, names: Sequence[str] | set[str]) -> str:
        close = nearest(label[:100], sorted(names))
        return f": did you mean `{close[0]}`?" if close else "."


def name_in_array(value: str | bytes) -> str:
    try:
        name = (value if isinstance(value, str) else value.decode("utf-8-sig")).strip()
    except UnicodeDecodeError:
        raise BadFile("encoding", "holds names that are not UTF-8. Give them as text, or give ids.") from None
    if not name:
        raise BadFile("label", "holds an empty name. Give every frame a label.")
    return name


def _typed(label: str) -> str:
    return nfc(label).replace("\N{NO-BREAK SPACE}", " ")


def plain_spelling(label: str) -> str:
    """One spelling for a number: 3, 03 and 3.0e+00 are the same label."""
    value = parse_whole_number(label)
    return label if value is None else str(value)


def looks_like_a_row(label: str) -> bool:
    """Whether a line is several cells rather than a name such as `cut tomato` or `step 2`."""
    words = label.split()
    if re.search("[\t;,]", label) or label.count("[") != label.count("]") or label.startswith("{"):
        return parse_whole_number(label) is None
    numbers = [parse_number(word) is not None for word in words]
    repeats = len(words) > 2 and len(set(words)) <= len(words) / 2
    return len(words) > 1 and (numbers[0] or sum(numbers) > 1 or repeats)
