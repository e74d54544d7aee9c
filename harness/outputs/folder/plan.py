"""Deciding what a command's files do to those that are already in the output folder.

1. A file that the command read is never touched. If it would be replaced, the command is refused.
2. A file is overwritten or deleted only if this benchmark wrote it and nobody edited it. Any other is set aside.
3. A file that no longer holds, and that is not written again, is set aside.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError
from harness.files import file_id
from harness.outputs.folder.fingerprint import contradiction
from harness.outputs.folder.record import Written, digest_of, is_unedited
from harness.wording import listed


class Reason(NamedTuple):
    """Why a file is set aside."""

    text: str
    command: str = ""  # the one that writes it again; none for a user's own work


_NOT_OURS = Reason("is not on record as written by tas-harness")
_EDITED = Reason("was changed after it was written")


@dataclass
class Plan:
    write: list[str] = field(default_factory=list)  # without the files whose bytes would not change
    remove: list[str] = field(default_factory=list)
    set_aside: dict[str, Reason] = field(default_factory=dict)  # those of both lists of which a copy is kept


def plan_changes(
    folder: Path, record: Mapping[str, Written], new: Written, obsolete: Collection[str], inputs: Collection[int]
) -> Plan:
    """Plan to write the files of `new`, and to remove the `obsolete` ones. `inputs` are the ids of the files read."""
    plan = Plan()
    earlier_files = [name for name in record if name not in new.files and (folder / name).is_file()]
    renamed = _renamed_in_letter_case(folder, earlier_files, new.files)
    for name in earlier_files:
        outdated = _why_outdated(folder, record[name], new)
        is_unwanted = name in obsolete and is_unedited(folder / name, record[name].files[name])
        if (outdated or is_unwanted or name in renamed) and file_id(folder / name) not in inputs:
            plan.remove.append(name)
            if reason := outdated or _why_not_deleted(folder, name, record[name], new):
                plan.set_aside[name] = reason

    for name, digest in new.files.items():
        is_in_the_way = os.path.lexists(folder / name) and name not in renamed.values()
        if not is_in_the_way or digest_of(folder / name) != digest:
            plan.write.append(name)
            if is_in_the_way and (reason := _why_not_deleted(folder, name, record.get(name), new)):
                plan.set_aside[name] = reason

    targets = [folder / name for name in plan.write]
    if read := [file for file in targets if file.exists() and file_id(file) in inputs]:
        raise InputError(
            f"{listed(read)}: this command read {'it' if len(read) == 1 else 'them'}, and would write over its own "
            "input. Nothing was written. Choose another --output."
        )
    return plan


def _why_outdated(folder: Path, earlier: Written, new: Written) -> Reason | None:
    """Tell why earlier scores may not stay beside the new ones."""
    if earlier.fingerprint and new.benchmark and earlier.is_of_other_benchmark(new.benchmark):
        return _of_other_benchmark(folder, earlier)
    cause = contradiction(earlier.fingerprint, new.fingerprint)
    return Reason(cause, earlier.command_line(folder)) if cause else None


def _why_not_deleted(folder: Path, name: str, earlier: Written | None, new: Written) -> Reason | None:
    """Tell why a file that has to go must be kept."""
    if earlier is None:
        return _NOT_OURS
    if not is_unedited(folder / name, earlier.files[name]):
        return _EDITED
    return _of_other_benchmark(folder, earlier) if earlier.is_of_other_benchmark(new.benchmark) else None


def _of_other_benchmark(folder: Path, earlier: Written) -> Reason:
    return Reason("made from another benchmark, which needs an --output of its own", earlier.command_line(folder))


def _renamed_in_letter_case(folder: Path, earlier: Collection[str], new: Collection[str]) -> dict[str, str]:
    """Pair each earlier name with a new one for the same file, as Main.tex is main.tex on some disks."""
    new_names = {name.casefold(): name for name in new}
    pairs = ((name, new_names[name.casefold()]) for name in earlier if name.casefold() in new_names)
    return {name: new_name for name, new_name in pairs if digest_of(folder / name) == digest_of(folder / new_name)}
