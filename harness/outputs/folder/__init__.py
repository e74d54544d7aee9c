"""The output folder, through which every command writes. Nothing in it is lost or stale:

1. A file that the command read is never touched. If it would be replaced, the command is refused.
2. A file is overwritten or deleted only if this benchmark wrote it and nobody edited it. Any other is set aside.
3. A file that no longer holds, and that is not written again, is set aside.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from harness.atomic import Change, change_all, scratch_copy, staging
from harness.errors import InputError, Log
from harness.files import file_id
from harness.outputs.folder.record import (
    RECORD,
    Written,
    benchmark_key,
    contradiction,
    digest_of,
    fingerprints,
    is_unedited,
    parts_of,
    read_record,
    record_bytes,
)
from harness.results.benchmark_result import BenchmarkResult
from harness.wording import listed

Content = bytes | str | Iterator[str] | Callable[[Path], None]  # a large file comes in parts, or writes itself
Files = Mapping[str, Content]  # by path in the folder

SET_ASIDE = "set-aside"
_ADDING_COMMANDS = ("plot", "pack")  # every other command replaces all of its earlier files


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


@contextmanager
def opened(path: Path, log: Log, tell: Callable[[str], None] | None = None) -> Iterator["OutputFolder"]:
    """Open an output folder. No other command can write there meanwhile. Without `tell`, notes become warnings."""
    with staging(path) as stage:
        yield OutputFolder(path, read_record(path), tell or partial(log.warn, ""), stage, log)


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    record: dict[str, Written]  # as it was when the folder was opened
    tell: Callable[[str], None]  # gives the user a note
    _stage: Path
    _log: Log

    def put(
        self, command: str, files: Files, results: BenchmarkResult | None = None, spared: Collection[str] = ()
    ) -> None:
        """Write files that were made from `results`, all or none. The command's earlier files go, unless `spared`."""
        new = Written(command, {name: self._stage_file(name, content) for name, content in files.items()})
        origins, inputs = dict.fromkeys(files, new), self._log.files_read[:]
        if results:
            new.benchmark, new.parts = benchmark_key(results.benchmark, self.path), parts_of(results.benchmark)
            new.fingerprint, of_files = fingerprints(results, files)
            origins = {name: replace(new, fingerprint=fingerprint) for name, fingerprint in of_files.items()}
            inputs.extend(results.files_read)
        earlier = [name for name, written in self.record.items() if written.command == command]
        obsolete = set() if command in _ADDING_COMMANDS else set(earlier) - set(spared)

        plan = plan_changes(self.path, self.record, new, obsolete, inputs)
        # A file that was set aside stays on record: git may bring it back, and a narrowed run must not stand in for it.
        record = {
            name: written
            for name, written in self.record.items()
            if name not in obsolete or (name not in plan.remove and (self.path / name).exists())
        }
        new_names = self._apply(plan, record | origins)
        self._report(plan, new_names)

    def _stage_file(self, name: str, content: Content) -> str:
        """Write a file into the scratch folder, and return its digest."""
        if (self.path / name).is_dir():
            raise InputError(f"{self.path / name} is a folder, so it cannot be written. Choose another --output.")
        file = self._stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(file)
        else:
            parts: Iterable[bytes | str] = [content] if isinstance(content, bytes | str) else content
            with file.open("wb") as stream:
                stream.writelines(part.encode() if isinstance(part, str) else part for part in parts)
        return digest_of(file)

    def _apply(self, plan: Plan, record: dict[str, Written]) -> dict[str, Path]:
        """Carry out the plan, and return where the files that were set aside now are."""
        new_names: dict[str, Path] = {}
        for name in plan.set_aside:
            new_names[name] = self._free_name(name, new_names.values())
        changes = [
            *(Change(target, scratch_copy(self.path / name, self._stage)) for name, target in new_names.items()),
            *(Change(self.path / name, None) for name in plan.remove),
            *(Change(self.path / name, self._stage / name) for name in plan.write),
        ]
        if changes:  # meanwhile the record has both versions, so that after a kill each file is known for what it is
            changes.insert(0, self._record_change("both", self.record, record))
        if changes or record_bytes(record) != record_bytes(self.record):
            change_all(self._stage, [*changes, self._record_change("new", record)])
        return new_names

    def _record_change(self, label: str, *versions: Mapping[str, Written]) -> Change:
        staged = self._stage / f"{RECORD}-{label}"
        staged.write_bytes(record_bytes(*versions))
        return Change(self.path / RECORD, staged)

    def _free_name(self, name: str, taken: Collection[Path]) -> Path:
        wanted = self.path / SET_ASIDE / name
        names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
        return next(path for path in names if path not in taken and not os.path.lexists(path))

    def _report(self, plan: Plan, new_names: Mapping[str, Path]) -> None:
        outdated: dict[Reason, list[str]] = {}
        for name, reason in plan.set_aside.items():
            if reason.command:
                outdated.setdefault(reason, []).append(name)
            else:
                text = f"{reason.text}, so it was set aside as {new_names[name]}."
                self._log.warn(str(self.path / name), text, "set aside")
        for reason, names in outdated.items():
            names.sort(key=lambda name: not name.endswith((".tex", ".pdf")))  # first those at which LaTeX will stop
            self.tell(
                f"set aside {listed(names)} in {self.path / SET_ASIDE}, as {reason.text}. "
                f"For new ones, run `{reason.command}` again, as when it wrote them."
            )
        rewritten = {name.casefold() for name in plan.write}
        if deleted := [name for name in plan.remove if name not in new_names and name.casefold() not in rewritten]:
            self.tell(f"removed {listed(deleted)}, which an earlier run wrote and this one does not.")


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
