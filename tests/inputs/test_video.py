"""Which picture belongs to which label, in the videos that users have, and which videos are refused."""

import socket
import struct
from bisect import bisect_right
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import InputError
from harness.inputs.video import Video
from tests.support.helpers import library, write
from tests.support.video import HEIGHT, WIDTH, number_in, picture, write_images, write_video

VARIABLE = [*range(60), *range(60, 120, 5), *range(120, 180, 2)]
SOURCES = {
    "mp4": ("v.mp4", range(180), 30, "libx264", {}),
    "open groups": ("v.mp4", range(180), 30, "libx264", {"x264-params": "open-gop=1:b-adapt=0:bframes=2:keyint=14"}),
    "slower": ("v.mp4", range(24), 4, "libx264", {}),
    "ntsc": ("v.mp4", range(180), Fraction(30000, 1001), "libx264", {}),
    "late start": ("v.mp4", range(100, 250), 25, "libx264", {}),
    "trimmed by an edit list": ("v.mp4", range(-7, 150), 25, "libx264", {}),
    "variable": ("v.mp4", VARIABLE, 30, "libx264", {}),
    "avi": ("v.avi", range(150), 25, "mpeg4", {}),
    "avi out of order": ("v.avi", range(150), 25, "mpeg4", {"bf": "2"}),
    "avi of h264": ("v.avi", range(150), 25, "libx264", {}),
    "avi with dropped frames": ("v.avi", VARIABLE, 30, "mpeg4", {}),
    "webm": ("v.webm", range(180), 30, "libvpx-vp9", {"deadline": "realtime"}),
    "late variable webm": ("v.webm", [stamp + 91 for stamp in VARIABLE], 30, "libvpx", {"deadline": "realtime"}),
    "transport stream": ("v.mts", range(150), 25, "libx264", {}),
}


def shown(video, labels):
    return [number_in(pixels) for pixels in video.pictures(labels, (WIDTH, HEIGHT))]


@pytest.mark.parametrize("source", SOURCES)
def test_a_label_has_the_picture_on_screen_at_its_time_or_without_fps_that_of_its_number(source):
    name, stamps, rate, codec, options = SOURCES[source]
    path = write_video(name, stamps, rate, codec, **options)
    hidden = sum(stamp < 0 for stamp in stamps)
    times = [(stamp - stamps[hidden]) / Fraction(rate) for stamp in stamps]
    expected = [bisect_right(times, Fraction(label, 15) + Fraction(9, 10_000)) - 1 for label in range(90)]
    video = Video(path, 90, 15, None)
    assert shown(video, range(90)) == expected
    assert [shown(video, [label])[0] for label in range(0, 90, 4)] == expected[::4]
    assert shown(video, [3, 3, 50, 89]) == [expected[label] for label in (3, 3, 50, 89)]
    count = len(stamps) - hidden
    assert shown(Video(path, count, None, None), [1, 20, count - 1]) == [hidden + n for n in (1, 20, count - 1)]


@pytest.mark.parametrize(("turns", "matrix"), [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phones_video_stands_upright(turns, matrix):
    path = write_video("v.mp4", range(30), 15, change=lambda pixels: np.rot90(pixels, turns))
    content = bytearray(path.read_bytes())
    at = content.index(b"tkhd") + 44  # the track's matrix, which is how a phone says how it was held
    content[at : at + 20] = struct.pack(">5i", *(value << 16 for value in (*matrix[:2], 0, *matrix[2:])))
    video = Video(write(path, bytes(content)), 30, 15, None)
    assert (video.size, shown(video, [0, 21])) == ((WIDTH, HEIGHT), [0, 21])


def test_a_tag_in_an_old_encoding_does_no_harm():
    content = write_video("v.avi", range(30), 15, "mpeg4").read_bytes()
    assert shown(Video(write("v.avi", content.replace(b"Lavf", b"K\xfcch")), 30, 15, None), [21]) == [21]


def test_pixels_that_are_not_square_keep_the_pictures_shape():
    path = write_video("v.mp4", range(30), 15, change=lambda pixels: pixels[:, ::2], **{"x264-params": "sar=2/1"})
    assert Video(path, 30, 15, None).size == (WIDTH, HEIGHT)


@pytest.mark.parametrize("pattern", ["{}.png", "S1_C2_img_{:05}.jpg", "frame{}_cam2.PNG"])
@pytest.mark.parametrize("numbers", [range(30), range(1, 751, 25)])
def test_in_a_folder_label_i_has_picture_i(pattern, numbers):
    folder = write_images("v", map(pattern.format, numbers))
    for other in ("._1.png", "Thumbs.db", "cover.png"):
        write(folder / other, "not a frame")
    assert shown(Video(folder, 32, 15, None), [0, 2, 10, 29, 31]) == [0, 2, 10, 29, 29]


def test_a_photos_orientation_is_followed():
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(picture(5))).save(write("v/1.jpg", b""), exif=exif)
    assert shown(Video(Path("v"), 1, None, None), [0]) == [5]


@pytest.mark.parametrize(
    ("labels", "fps", "start", "says"),
    [
        (120, 10, None, ""),
        (80, 10, None, ""),
        (121, 10, None, "lasts 10.0 s, but its labels end at 12.1 s"),
        (79, 10, None, "lasts 10.0 s, but its labels end at 7.9 s"),
        (100, 30, None, "lasts 10.0 s, but its labels end at 3.3 s"),
        (70, None, None, "has 100 pictures, but its labels need 70"),
        (30, 10, 0, ""),
        (30, 10, 95, "lasts 10.0 s, but its labels end at 12.5 s"),
    ],
)
def test_a_video_of_another_length_is_refused(labels, fps, start, says):
    path = write_video("v.mp4", range(100), 10)
    if says:
        with pytest.raises(InputError, match=f"v.mp4: {says}"):
            Video(path, labels, fps, start)
    else:
        assert shown(Video(path, labels, fps, start), [labels - 1]) == [min(labels - 1, 99)]


def test_a_long_video_may_differ_by_a_fiftieth():
    path = write_video("v.mp4", range(300), 1)
    assert shown(Video(path, 305, 1, None), [304]) == [299]
    with pytest.raises(InputError, match=r"lasts 300\.0 s"):
        Video(path, 307, 1, None)


@pytest.mark.parametrize(
    ("numbers", "labels", "says"),
    [
        (range(30), 47, "has 30 pictures, but its labels need 47"),
        (range(30), 13, "has 30 pictures, but its labels need 13"),
        ([1, 2, 4, 5], 4, "4.png follows 2.png"),
        (["a1", "a2", "b1", "b2"], 4, "b1.png follows a1.png"),
        ([], 4, "holds no numbered images"),
    ],
)
def test_a_folder_with_other_pictures_is_refused(numbers, labels, says):
    with pytest.raises(InputError, match=says):
        Video(write_images("v", [f"{number}.png" for number in numbers]), labels, 1, None)


@pytest.mark.parametrize(
    ("name", "codec", "muxer"),
    [
        ("v.mp4", "libx264", None),
        ("v.mp4", "libx264", {"movflags": "faststart"}),
        ("v.avi", "mpeg4", None),
        ("v.webm", "libvpx", None),
    ],
)
def test_a_file_that_is_cut_off_is_refused_even_where_its_length_would_pass(name, codec, muxer):
    content = write_video(name, range(50), 25, codec, muxer=muxer).read_bytes()
    with pytest.raises(InputError, match=f"{name}: (is cut off|cannot be read)"):
        Video(write(name, content[: int(0.8 * len(content))]), 50, 25, None)


@pytest.mark.parametrize("content", [b"", b"not a video\n" * 100])
def test_what_is_no_picture_is_refused_by_name(content):
    library("av")
    with pytest.raises(InputError, match=r"v\.mp4: cannot be read as a video"):
        Video(write("v.mp4", content), 10, 1, None)
    write(write_images("v", ["1.png", "2.png"]) / "2.png", content)
    with pytest.raises(InputError, match=r"2\.png: is not an image"):
        shown(Video(Path("v"), 2, 1, None), [1])


def test_damage_within_a_file_is_refused():
    content = bytearray(write_video("v.mp4", range(100), 25, muxer={"movflags": "faststart"}).read_bytes())
    content[-1500:-500] = bytes(1000)
    with pytest.raises(InputError, match=r"v\.mp4: "):
        shown(Video(write("v.mp4", bytes(content)), 100, 25, None), range(100))


def test_only_the_named_local_file_is_opened():
    write_video("other.mp4", range(10), 1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/v.mp4"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{address}\n#EXT-X-ENDLIST\n"
        lists = [write("v.m3u8", playlist), write("v.mp4", "ffconcat version 1.0\nfile other.mp4\n")]
        for path in (Path(address), Path("concat:other.mp4"), *lists):
            with pytest.raises(InputError, match=r"no such video|cannot be read as a video"):
                Video(path, 10, 1, None)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
