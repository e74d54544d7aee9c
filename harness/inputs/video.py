"""The pictures that belong to a video's labels, from a video file or a folder of numbered images."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.errors import InputError
from harness.files import open_binary

Picture = NDArray[np.uint8]  # rows, columns and RGB
Size = tuple[int, int]  # width and height

_IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
_FOLDER_RATE = 25.0  # of a film of images whose dataset has no `fps`
# FFmpeg gets an open file, and may open nothing else. So a playlist cannot send it to an address or another file.
_ONLY_THIS_FILE = {"protocol_whitelist": "none", "format_whitelist": "mov,avi,matroska,mpegts,mpeg,asf,flv,ogg,mxf"}
_ROUNDING = 0.0009  # in seconds: WebM rounds times to the millisecond
_MAY_END_EARLY = 0.1  # in seconds, and one picture more, before the end that its header gives
_GET_IT_AGAIN = "Copy or download it again."


def require_pyav() -> None:
    if find_spec("av") is None:
        raise InputError('video files need PyAV. Install it with: pip install "tas-harness[video]"')


class Video:
    """A video that fits its labels. Label i belongs to the picture on screen at i / fps, or else to picture i."""

    def __init__(self, path: Path, labels: int, fps: float | None, start: int | None) -> None:
        """Open and check it. Where the labels cover only a part of the video, `start` is that part's first frame."""
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise InputError(f"{path}: there is no such video or folder. Correct `video_file`, which starts at --root.")
        self._source = source = _ImageFolder(path) if path.is_dir() else _VideoFile(path)
        self._start, self.size = start or 0, source.size
        self.label_rate = fps or source.rate  # labels a second
        self._times = source.times if fps and isinstance(source, _VideoFile) else None
        self.rate = self.label_rate if self._times is None else source.rate  # pictures a second

        has, needs = source.count / self.rate, (self._start + labels) / self.label_rate  # in seconds
        allowed = max(0.02 * needs, 2 if isinstance(source, _VideoFile) else 16 / self.rate)
        if needs - has > allowed + 1e-6 or (has - needs > allowed + 1e-6 and start is None):
            if self._times is None:
                lengths = f"has {source.count:,} pictures, but its labels need {self._start + labels:,}"
            else:
                lengths = f"lasts {has:.1f} s, but its labels end at {needs:.1f} s"
            remedy = (
                "give one picture for each label" if path.is_dir() else "that the dataset's `fps` is the labels' rate"
            )
            raise InputError(f"{path}: {lengths}. Check that it is the right video, and {remedy}.")

    def pictures(self, positions: Iterable[float], size: Size) -> Iterator[Picture]:
        """Yield the picture at each position, which counts labels and never falls. Past the end, the last one stays."""
        return self._source.read(map(self._number_at, positions), size)

    def _number_at(self, position: float) -> int:
        if self._times is None:
            return min(int(self._start + position), self._source.count - 1)
        return int(np.searchsorted(self._times, (self._start + position) / self.label_rate + _ROUNDING, "right")) - 1


class _ImageFolder:
    rate = _FOLDER_RATE

    def __init__(self, path: Path) -> None:
        numbered = sorted(
            (numbers, file)
            for file in path.glob("[!.]*")
            if file.suffix.lower() in _IMAGE_ENDINGS and (numbers := list(map(int, re.findall(r"\d+", file.stem))))
        )
        if not numbered:
            raise InputError(
                f"{path}: holds no numbered images, such as 00001.jpg. Give their folder, or a video file."
            )
        # Every 5th frame may have been saved, but a missing or an extra image would shift all that follow it.
        steps = [[b - a for a, b in zip(one, other, strict=False)] for (one, _), (other, _) in pairwise(numbered)]
        usual = min(filter(any, steps), default=None)
        for step, ((_, before), (_, after)) in zip(steps, pairwise(numbered), strict=True):
            if step != usual:
                text = f"its images are not evenly numbered: {after.name} follows {before.name}."
                raise InputError(f"{path}: {text} Add those that are missing, and remove those of other videos.")
        self._files, self.count = [file for _, file in numbered], len(numbered)
        height, width, _ = self._image(self._files[0]).shape
        self.size = width, height

    def read(self, numbers: Iterable[int], size: Size) -> Iterator[Picture]:
        for number, repeats in groupby(numbers):
            picture = self._image(self._files[number], size)
            yield from (picture for _ in repeats)

    @staticmethod
    def _image(file: Path, size: Size | None = None) -> Picture:
        from PIL import Image, ImageOps  # slow to import

        try:
            with (
                open_binary(file) as stream,
                Image.open(stream, formats=["JPEG", "PNG", "BMP", "WEBP", "TIFF"]) as image,
            ):
                upright = (ImageOps.exif_transpose(image) or image).convert("RGB")
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            raise InputError(f"{file}: is not an image that can be read. {_GET_IT_AGAIN}") from None
        return np.asarray(ImageOps.pad(upright, size) if size else upright)


class _VideoFile:
    def __init__(self, path: Path) -> None:
        """List every picture's time, which takes no decoding. Headers alone would hide a variable rate or a cut."""
        require_pyav()
        self._path = path
        with self._opened() as (container, stream):
            stamps, keys, end = list[int](), list[int](), 0.0
            for packet in container.demux():
                if (stamp := packet.dts if packet.pts is None else packet.pts) is None:
                    continue
                end = max(end, (stamp + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream_index == stream.index:
                    if packet.is_corrupt:
                        raise InputError(f"{path}: is cut off or damaged. {_GET_IT_AGAIN}")
                    if packet.is_keyframe:
                        keys.append(stamp)
                    if keys and stamp >= keys[0] and not packet.is_discard:  # no player shows the others
                        stamps.append(stamp)
            unit, pixel_shape = float(stream.time_base), float(stream.sample_aspect_ratio or 1)
            is_avi = container.format.name == "avi"
            promised = stream.frames * unit if is_avi else (container.duration or 0) / 1e6
            # AVI has no timestamps for pictures that are stored out of order, so those are counted.
            self._is_counted = is_avi and stream.codec_context.has_b_frames and stamps == sorted(stamps)
            usual_step = 1 / float(stream.guessed_rate or _FOLDER_RATE)
        self._stamps, self._keys, self.count = np.sort(stamps), np.sort(keys), len(stamps)
        if not stamps or end < promised - _MAY_END_EARLY - np.diff(self._stamps).max(initial=0) * unit:
            raise InputError(f"{path}: is cut off after {end:.1f} of its {promised:.1f} s. {_GET_IT_AGAIN}")
        self.times = (self._stamps - self._stamps[0]) * unit
        self.rate = self.count / float(self.times[-1] + usual_step)

        (first,) = self._frames([0])
        self._turns = round(first.rotation / 90) % 4  # anticlockwise
        width, height = round(first.width * pixel_shape), first.height
        self.size = (height, width) if self._turns % 2 else (width, height)

    def read(self, numbers: Iterable[int], size: Size) -> Iterator[Picture]:
        from av.video.reformatter import VideoReformatter

        reformatter, (width, height) = VideoReformatter(), size[::-1] if self._turns % 2 else size
        for frame, repeats in groupby(self._frames(numbers)):
            scaled = reformatter.reformat(frame, width, height, "rgb24", interpolation="AREA")
            picture = np.rot90(scaled.to_ndarray(), self._turns).astype(np.uint8, copy=False)
            yield from (picture for _ in repeats)

    def _frames(self, numbers: Iterable[int]) -> Iterator[Any]:
        """Yield the frames of these numbers. It seeks wherever a keyframe lies between one and the next."""
        with self._opened() as (container, stream):
            decoded = self._decoded(container, stream, 0)
            shown, (next_number, next_frame) = None, next(decoded)
            for number in numbers:
                keys = self._keys[: np.searchsorted(self._keys, self._stamps[number], "right")]
                if len(keys) and next_number < np.searchsorted(self._stamps, keys[-1]):
                    for key in keys[::-1]:  # in some formats a seek lands too late
                        container.seek(int(key), stream=stream)
                        decoded = self._decoded(container, stream, None)
                        shown, (next_number, next_frame) = None, next(decoded)
                        if next_number <= number:
                            break
                while next_number <= number:
                    shown, (next_number, next_frame) = next_frame, next(decoded)
                if shown is None:
                    raise InputError(f"{self._path}: has no picture at {self.times[number]:.1f} s. {_GET_IT_AGAIN}")
                yield shown

    def _decoded(self, container: Any, stream: Any, number: int | None) -> Iterator[tuple[int, Any]]:
        """Yield each frame with its number, and then one number past the last. After a seek, `number` is None."""
        for frame in container.decode(stream):
            if number is None and not frame.key_frame:
                continue
            if frame.is_corrupt:
                raise InputError(f"{self._path}: is damaged, so it cannot be decoded. {_GET_IT_AGAIN}")
            if number is None or not (self._is_counted or frame.pts is None):
                number = int(np.searchsorted(self._stamps, frame.pts))
            yield number, frame
            number += 1
        yield self.count, None

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        import av

        try:
            with (
                open_binary(self._path) as file,
                av.open(file, container_options=_ONLY_THIS_FILE, metadata_errors="ignore") as container,
            ):
                if not container.streams.video:
                    raise InputError(f"{self._path}: holds no pictures. Give a video file.")
                yield container, container.streams.video[0]
        except (av.FFmpegError, OSError) as error:
            text = f"cannot be read as a video ({error.strerror}). Give a whole MP4, AVI or WebM file."
            raise InputError(f"{self._path}: {text}") from None
