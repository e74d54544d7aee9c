"""What lies on disk beside the files that a path finds, and was perhaps meant too."""

import os
import re
from collections.abc import Sequence

from harness.errors import Log
from harness.inputs.cells import nfc
from harness.inputs.formats import FOLDER_ENDINGS, FORMATS, LABEL_ENDINGS, refusal
from harness.inputs.locate.paths import Locator, stem_of, video_in_folder
from harness.inputs.locate.patterns import has_ending, parts_of, regex_of
from harness.wording import listed, nearest

_NOT_VIDEOS = ("readme", "license", "licence", "mapping")
_COMPARED_NAMES = 2000


def check_listing(locator: Locator, log: Log) -> None:
    """Where the files alone say which videos there are, none may drop out unseen."""
    videos = locator.videos()
    for path, fault in locator.walk.faults.items():
        log.bad_file(path, fault)
    _check_cuts(locator, log)
    left = [path for path in _unmatched(locator, videos) if _may_hold_labels(locator.full(path))]
    left += [path for video in videos for path in locator.index[nfc(video)] if path not in locator.candidates(video)]
    if left:
        names = listed(path.removeprefix(locator.prefix) for path in left)
        remedy = "If they hold videos' labels, rename them or correct the path; `splits` settles which videos count."
        log.warn(locator.shown, f"these files do not fit the path, and were left out: {names}. {remedy}")


def _unmatched(locator: Locator, videos: Sequence[str]) -> list[str]:
    """Files that would be a further video's, but for their ending or their letter case."""
    taken = {video.casefold() for video in videos}
    if not locator.names_files:
        others = [path for path, _ in locator.in_folders if not video_in_folder(path)]
        return [path for path in others if stem_of(path).casefold() not in taken]
    last = locator.open_parts[-1]
    stems = regex_of((os.path.splitext(last)[0] if has_ending(last) else last).casefold(), locator.values, {})
    unmatched = []
    for path in locator.walk.passed_over:
        if found := stems.fullmatch(nfc(stem_of(path)).casefold()):
            # In `{video}/labels.txt`, the folder names the video.
            video = found.groupdict().get("video") or os.path.basename(os.path.dirname(path)).casefold()
            unmatched += [] if video in taken else [path]
    return unmatched


def _may_hold_labels(path: str) -> bool:
    name, ending = os.path.splitext(os.path.basename(path).strip().lower())
    is_other = name in _NOT_VIDEOS or ending in (".yaml", ".yml") or os.path.isdir(path)
    return not is_other and (ending in LABEL_ENDINGS or not ending[1:].isalpha())


def _check_cuts(locator: Locator, log: Log) -> None:
    """Without a list of videos, `{video}_*` can cut a name in several ways."""
    for part in [part for part in locator.open_parts if "{video}" in part and "*" in part]:
        lazy, greedy = (regex_of(part, locator.values, {"video": shape}) for shape in (".+?", ".+"))
        paths = [nfc(match.path.removeprefix(locator.prefix)) for match in locator.matches]
        for name in (name for path in paths for name in parts_of(path)):
            short, long = lazy.fullmatch(name), greedy.fullmatch(name)
            if short and long and short["video"] != long["video"]:
                text = f"{name} may be of the video {short['video']} or {long['video']}."
                log.error(locator.shown, f"{text} List the videos under `splits`.", "cut")


def advice_on(missing: Sequence[str], locator: Locator) -> str:
    """What lies there instead of the first missing video's file or, with none given, of any video's."""
    video = missing[0] if missing else ""
    names = locator.walk.names_in(locator.folder)
    for path, fault in locator.walk.faults.items():
        return f"{path} {fault.text}"
    start = rf"{re.escape(video)}(?=[-_.])" if video else r".+(?=\.)"
    alike = {name: found.end() for name in names if (found := re.match(start, name, re.IGNORECASE))}
    for name in alike:
        if refused := refusal(name):
            return f"There is {name}, but {refused.text}"
    endings = (*filter(None, FOLDER_ENDINGS), *FORMATS, ".tsv")
    readable = [name for name in alike if name.startswith(video) and name.lower().endswith(endings)]
    if readable and not locator.is_wild:
        example = os.path.join(locator.folder, "{video}" + readable[0][alike[readable[0]] :])
        views = " For several views of a video, write {view} in it." if video and len(readable) > 1 else ""
        return f"There is {listed(readable, 3)}: to read such files, end the path as in {example}.{views}"
    # A name that differs by a digit is another video's, and one that differs by a letter may be misspelt.
    digits = re.findall("[0-9]+", video)
    others = [stem_of(name) for name in names[:_COMPARED_NAMES] if re.findall("[0-9]+", stem_of(name)) == digits]
    close = nearest(video, [name for name in others if name != video], cutoff=0.96) if video else []
    return f"There is a file for {close[0]}: if that is {video} misspelt, rename it." if close else ""
