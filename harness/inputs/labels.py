"""From a label as it was written to the number of its class. Class names stop here."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unicodedata import normalize

from harness import limits
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import FAILED_FORMULA, FORMULA_REMEDY, nfc, parse_number, parse_whole_number
from harness.inputs.headings import LABEL_HEADINGS
from harness.wording import nearest, quoted

TABLE_REMEDY = (
    "If this is a table, name its columns, such as `columns: [start, end, label]`, `[frame, label]` or `[scores]`."
)
IF_CLUSTERS = "If they are cluster ids, choose an unsupervised protocol, such as `cte` or `asot`."
FEW_FRAMES = 50  # a pattern in fewer may be chance, or a new user's first example


@dataclass(frozen=True)
class ClassMap:
    """A mapping's classes."""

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


class Labels:
    """Numbers the labels of one truth or one model.

    `ids` is the mapping by which ids are read: the model's own, or else the dataset's. Where the dataset has no mapping
    (`accepts_new_classes`), labels stand for themselves, and one that is not yet among `classes` is added.
    """

    def __init__(
        self,
        classes: Sequence[str],
        ids: ClassMap | None = None,
        *,
        accepts_new_classes: bool = True,
        written_as: str | None = None,
        is_truth: bool = False,
    ) -> None:
        self.classes = list(classes)
        self.ids, self.accepts_new_classes, self.is_truth = ids, accepts_new_classes, is_truth
        self.accepts_any_label = accepts_new_classes and ids is None
        self.has_read_ids = False  # unlike names, ids may be in another order than the dataset's
        self.names = {*classes, *(ids.names.values() if ids else ())}
        self.caches: dict[str, dict[Any, Any]] = defaultdict(dict)  # by decoder: what it made of each value it met
        self._written_as = written_as
        self._class_of_name = {name: number for number, name in enumerate(classes)}
        self._class_of_label: dict[str, int] = {}
        self._spellings = {_normalised(name): name for name in [*sorted(self.names), *classes]}

    @cached_property
    def phrases(self) -> list[str]:
        """The known names that hold a space, with accents typed in either way."""
        spaced = [name for name in self.names if " " in name]
        return sorted({*spaced, *(normalize(form, name) for name in spaced for form in ("NFC", "NFD"))})

    @cached_property
    def characters(self) -> set[str]:
        return set("".join(self.names))

    def class_of_label(self, label: str, line: PlaceInFile | None = None) -> int:
        """Return the class of a name or an id. A fault is placed at `line`."""
        if label not in self._class_of_label:
            try:
                name = self._name_of(self.canonical_spelling(label))
                if name is None and FAILED_FORMULA.fullmatch(label):
                    raise BadFile("formula", f"{quoted(label)} {FORMULA_REMEDY}")
                if name is None and not self.accepts_any_label:
                    raise self._unknown_label(label)
                self._class_of_label[label] = self.class_of_name(plain_spelling(label) if name is None else name)
            except BadFile as fault:
                fault.line = line
                raise
            self.has_read_ids |= self._written_as != "names" and parse_whole_number(label) is not None
        return self._class_of_label[label]

    def class_of_column(self, column: int) -> int:
        """Return the class of a column of scores that has no heading: that of the mapping's smallest id comes first."""
        self.has_read_ids = True
        return self.class_of_name(self._names_by_column[column])

    @cached_property
    def _names_by_column(self) -> list[str]:
        return list(self.ids.names.values()) if self.ids else []

    def canonical_spelling(self, label: str) -> str:
        """Return the label as it was first met, whichever way its accents and spaces were typed here."""
        return label if label in self._class_of_name else self._spellings.get(_normalised(label), label)

    def is_known(self, label: str) -> bool:
        label = self.canonical_spelling(label)
        return self._name_of(label) is not None or plain_spelling(label) in self._class_of_name

    def class_of_name(self, name: str, may_add: bool = False) -> int:
        """Return the class of a name. A new one is added if `may_add`, or if the dataset has no mapping."""
        name = self.canonical_spelling(name)
        if name in self._class_of_name:
            return self._class_of_name[name]
        in_other_case = [other for other in self._in_any_case(name) if other in self._class_of_name]
        if len(in_other_case) == 1:
            return self._class_of_name[in_other_case[0]]
        if not (self.accepts_new_classes or may_add):
            source = self.ids.file if self.ids else "its mapping"
            remedy = f"Rename it to one of the dataset's classes{_did_you_mean(name, self.classes)}"
            raise BadFile("label", f"{source} has the class {quoted(name)}, which the dataset lacks. {remedy}")
        if len(self.classes) >= limits.CLASSES or len(name) > limits.LABEL_CHARACTERS:
            limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
            raise BadFile("size", f"its labels pass the limit of {limit}. {TABLE_REMEDY}")
        self._class_of_name[name] = len(self.classes)
        self._spellings[_normalised(name)] = name
        self.classes.append(name)
        return self._class_of_name[name]

    def class_named_by_key(self, name: str) -> int:
        """Return the class that a key such as `gaps` names, by its name or its id. It need not be in the mapping."""
        name = self.canonical_spelling(name)
        as_id = parse_whole_number(name)
        if self.ids and name not in self.names and as_id is not None:
            name = self.ids.names.get(as_id, name)
        return self.class_of_name(name if name in self.names else plain_spelling(name), may_add=True)

    def _name_of(self, label: str) -> str | None:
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
        fitting = self._in_any_case(label)
        if len(fitting) > 1:
            choices = " or ".join(map(quoted, fitting))
            raise BadFile("label", f"the label {quoted(label)} could be {choices}. Write it in the right letter case.")
        return fitting[0] if fitting else None

    def _in_any_case(self, label: str) -> list[str]:
        """Return the known names that differ only in letter case. A truth without a mapping has none to go by."""
        if self.is_truth and self.accepts_new_classes:
            return []
        return self._names_by_lower_case.get(nfc(label).casefold(), [])

    @cached_property
    def _names_by_lower_case(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in sorted(self.names):
            names.setdefault(nfc(name).casefold(), []).append(name)
        return names

    def _unknown_label(self, label: str) -> BadFile:
        assert self.ids is not None
        is_number = parse_whole_number(label) is not None
        if looks_like_a_row(label):
            remedy = TABLE_REMEDY
        elif label.casefold() in LABEL_HEADINGS:
            remedy = "If it is a header, set `header: true`."
        elif self._written_as == ("names" if is_number else "ids"):
            remedy = f"`labels: {self._written_as}` is set: is that what these files hold?"
        elif is_number:
            remedy = f"Its ids run from {min(self.ids.names)} to {max(self.ids.names)}. "
            if self.is_truth:
                remedy += "Add the class to it; if it is filler, list it under `ignore` too."
            else:
                remedy += f"Give a model with other ids its own `mapping`. {IF_CLUSTERS}"
        else:
            remedy = "Check that these files belong to this dataset, or correct the label"
            remedy += _did_you_mean(label, self.names)
        return BadFile("label", f"the label {quoted(label)} is not in {self.ids.file}. {remedy}")


def _did_you_mean(label: str, names: Collection[str]) -> str:
    close = nearest(label[:100], sorted(names))
    return f": did you mean `{close[0]}`?" if close else "."


def _normalised(label: str) -> str:
    return nfc(label).replace("\N{NO-BREAK SPACE}", " ")


def name_in_array(value: str | bytes) -> str:
    try:
        name = (value if isinstance(value, str) else value.decode("utf-8-sig")).strip()
    except UnicodeDecodeError:
        raise BadFile("encoding", "holds names that are not UTF-8. Give them as text, or give ids.") from None
    if not name:
        raise BadFile("label", "holds an empty name. Give every frame a label.")
    return name


def plain_spelling(label: str) -> str:
    """Return one spelling for a number: 3, 03 and 3.0e+00 are the same label."""
    value = parse_whole_number(label)
    return label if value is None else str(value)


def id_order(label: str) -> tuple[bool, int, str]:
    """Return a key that sorts numbers by their value, and names after them."""
    number = parse_whole_number(label)
    return number is None, number or 0, label


def looks_like_a_row(label: str) -> bool:
    """Tell whether a line is several cells, rather than a name such as `cut tomato` or `step 2`."""
    if re.search("[\t;,]", label) or label.count("[") != label.count("]") or label.startswith("{"):
        return parse_whole_number(label) is None
    words = re.split(r"[\s|]+", label)
    are_numbers = [parse_number(word) is not None for word in words]
    repeats_its_words = len(words) > 2 and len(set(words)) <= len(words) / 2
    return len(words) > 1 and (are_numbers[0] or sum(are_numbers) > 1 or repeats_its_words)
