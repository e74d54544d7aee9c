"""Putting a command's files in the output folder. docs/output.md tells the rules to users.

1. A file that the command read is never replaced: the command is refused.
2. Only a file that we wrote, and that is as we left it, is ever overwritten or deleted. Any other is set aside.
3. A file of ours that disagrees with the new scores gets a warning.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath

from harness.atomic import staging, swap_in
from harness.errors import InputError, Log
from harness.files import file_id
from harness.outputs.folder.fingerprint import disagreement, fingerprint
from harness.outputs.folder.record import NO_DIGEST, RECORD, Written, digest_of, parts_of, read_record, record_text
from harness.results.benchmark_result import BenchmarkResult
from harness.wording import listed

Content = bytes | str | Iterator[str] | Callable[[Path], None]  # a large file comes in parts, or writes itself
Files = Mapping[str, Content]  # by path in the folder

SET_ASIDE = "set-aside"
_ADD_TO_EARLIER_FILES = ("plot", "pack")  # every other command replaces all of its own


@contextmanager
def opened(path: Path, log: Log) -> Iterator["OutputFolder"]:
    """No other command can write there meanwhile."""
    with staging(path) as stage:
        yield OutputFolder(path, stage, log)


class OutputFolder:
    def __init__(self, path: Path, stage: Path, log: Log) -> None:
        self.path, self._stage, self._log = path, stage, log
        self.notes: list[str] = []  # for the user, of what is no cause for a warning
        self.record = read_record(path)
        for each in self.record:
            each.files = {name: digest for name, digest in each.files.items() if (path / name).is_file()}
        # Without letter case, since on some disks Main.tex is main.tex.
        self._ours = {(name.casefold(), digest) for each in self.record for name, digest in each.files.items()}

    def put(
        self, command: str, files: Files, results: BenchmarkResult | None = None, spare: Collection[str] = ()
    ) -> None:
        """All or nothing. `results` are those that the files show. The command's earlier files go, but for `spare`."""
        if results and results.files_read is not self._log.files_read:
            self._log.files_read.extend(results.files_read)
        digests = {name: self._staged(name, content) for name, content in files.items()}
        earlier = [name for each in self.record if each.command == command for name in each.files]
        left_over = [name for name in earlier if name not in files and name not in spare]
        if command in _ADD_TO_EARLIER_FILES:
            left_over = []
        removed = [name for name in left_over if self._may_go(name, files)]
        renamed = {name.casefold() for name in removed}
        same = [name for name in files if name.casefold() not in renamed and self._digest(name) == digests[name]]
        changed = [name for name in files if name not in same]
        self._refuse_inputs(changed)
        aside = {name: self._free_name(name) for name in (*removed, *changed) if self._must_be_kept(name)}

        written = Written(command, digests)
        if results and command != "pack":
            written.fingerprint, written.parts = fingerprint(results), parts_of(results.configuration)
        # An edited file that stays is left on record, so that each run warns of it.
        self._record(written, dropped={*removed, *filter(self._was_read, left_over), *files})
        for name in same:
            if not ((self.path / name).is_symlink() or self._was_read(name)):
                os.replace(self._stage / name, self.path / name)  # in one step: another command may be reading it
        moved = swap_in(self._stage, self.path, [*removed, *changed, RECORD], aside)

        self._tell_of_set_aside({name: aside[name] for name in moved})
        self._tell_of_left_over(left_over, removed, files)
        self._warn_of_stale(written, left_over)

    def _staged(self, name: str, content: Content) -> str:
        if (self.path / name).is_dir():
            raise InputError(f"{self.path / name} is a folder, so it cannot be written. Choose another --output.")
        file = self._stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(file)
            return digest_of(file)
        parts: Iterable[bytes | str] = [content] if isinstance(content, bytes | str) else content
        with file.open("wb") as stream:
            stream.writelines(part.encode() if isinstance(part, str) else part for part in parts)
        return digest_of(file)

    def _digest(self, name: str) -> str | None:
        file = self.path / name
        return digest_of(file) if file.is_file() and os.access(file, os.R_OK) else None

    def _was_read(self, name: str) -> bool:
        return (self.path / name).exists() and file_id((self.path / name).stat()) in self._log.files_read

    def _must_be_kept(self, name: str) -> bool:
        """Whether something stands there that is not as we wrote it. A link is always the user's own."""
        file = self.path / name
        return file.is_symlink() or (file.exists() and (name.casefold(), self._digest(name)) not in self._ours)

    def _is_from_earlier_release(self, name: str) -> bool:
        return (name.casefold(), NO_DIGEST) in self._ours

    def _may_go(self, name: str, files: Files) -> bool:
        """Of a file that the command once wrote, and no longer does. If it was changed, it stays where it is."""
        is_renamed = name.casefold() in map(str.casefold, files)
        is_free = is_renamed or self._is_from_earlier_release(name) or not self._must_be_kept(name)
        return is_free and not self._was_read(name)

    def _refuse_inputs(self, names: Iterable[str]) -> None:
        if inputs := [self.path / name for name in names if self._was_read(name)]:
            raise InputError(
                f"{listed(inputs)}: this command read {'it' if len(inputs) == 1 else 'them'}, and would write over "
                "its own input. Nothing was written. Choose another --output."
            )

    def _free_name(self, name: str) -> str:
        wanted = PurePosixPath(SET_ASIDE, name)
        names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
        return str(next(each for each in names if not os.path.lexists(self.path / each)))

    def _record(self, written: Written, dropped: Collection[str]) -> None:
        for each in self.record:
            each.files = {name: digest for name, digest in each.files.items() if name not in dropped}
        (self._stage / RECORD).write_bytes(record_text([*self.record, written]))

    def _tell_of_set_aside(self, moved: Mapping[str, str]) -> None:
        for name, new_name in moved.items():
            if not self._is_from_earlier_release(name):
                was_ours = any(own == name.casefold() for own, _ in self._ours)
                cause = "was changed after it was written" if was_ours else "is not on record as written by tas-harness"
                text = f"{cause}, so it was set aside as {self.path / new_name}."
                self._log.warn(str(self.path / name), text, "set aside")
        if any(map(self._is_from_earlier_release, moved)):
            self.notes.append(
                f"an earlier release's files were set aside in {self.path / SET_ASIDE}, in case you had edited them."
            )

    def _tell_of_left_over(self, left_over: Sequence[str], removed: Sequence[str], files: Files) -> None:
        if kept := [name for name in left_over if name not in removed]:
            text = "this command no longer writes it, so it may be stale. It stays, since you changed or used it."
            self._log.warn(listed(self.path / name for name in kept), f"{text} Move or delete it.")
        if gone := [name for name in removed if name.casefold() not in map(str.casefold, files)]:
            self.notes.append(f"removed {listed(gone)}, which an earlier run wrote and this one does not.")

    def _warn_of_stale(self, written: Written, told: Collection[str]) -> None:
        stale: dict[tuple[str, str], list[str]] = {}
        for each in self.record:
            untold = [name for name in each.files if name not in told]
            if untold and (cause := disagreement(each.fingerprint, written.fingerprint)):
                stale.setdefault((each.command, cause), []).extend(untold)
        for (command, cause), names in stale.items():
            verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
            remedy = f"Write {them} again with `tas-harness {command}`, or give each run its own --output."
            self._log.warn(str(self.path), f"{listed(names, 3)} {verb} stale: {cause}. {remedy}")
