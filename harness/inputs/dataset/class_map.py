"""Classes by their ids."""

from dataclasses import dataclass
from functools import cached_property

from harness.inputs.cells import parse_whole_number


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

    def with_further_column(self, label: str) -> str | None:
        """A name that is this label and more, where every name has several words, as after a third column."""
        if parse_whole_number(label) is not None or not all(" " in name for name in self.names.values()):
            return None
        longer = [name for name in self.names.values() if name.startswith(f"{label} ") or name.endswith(f" {label}")]
        return longer[0] if len(longer) == 1 else None
