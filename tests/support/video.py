"""Synthetic videos whose picture tells its number: twelve stripes spell it in binary, above a red floor."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from tests.support.helpers import library

WIDTH, HEIGHT, BITS = 96, 48, 12


def picture(number):
    stripes = np.repeat([255 * (number >> bit & 1) for bit in range(BITS)], WIDTH // BITS)
    pixels = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    pixels[:] = stripes[:, None]
    pixels[2 * HEIGHT // 3 :] = (255, 0, 0)
    return pixels


def number_in(pixels):
    """Read a picture of any size, which must stand upright."""
    height, width, _ = pixels.shape
    stripes = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    assert (pixels[5 * height // 6, stripes, :3] > 128).tolist() == [[True, False, False]] * BITS
    return sum(int(pixels[height // 3, x, 1] > 128) << bit for bit, x in enumerate(stripes))


def write_video(path, stamps, rate, codec="libx264", *, change=lambda pixels: pixels, muxer=None, **options):
    """Write picture i at stamps[i] / rate seconds."""
    av = library("av")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(Path(path).absolute()), "w", container_options=muxer) as container:
        options = {"g": "12", "sc_threshold": "1000000000" if codec.startswith("mpeg") else "0"} | options
        stream = container.add_stream(codec, rate=rate, options=options)
        stream.height, stream.width, _ = change(picture(0)).shape
        stream.pix_fmt, stream.codec_context.time_base = "yuv420p", 1 / Fraction(rate)
        for number, stamp in enumerate(stamps):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(change(picture(number))), format="rgb24")
            frame.pts, frame.time_base = stamp, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return Path(path)


def write_images(folder, names):
    from PIL import Image

    Path(folder).mkdir(parents=True)
    for number, name in enumerate(names):
        Image.fromarray(picture(number)).save(Path(folder, name))
    return Path(folder)
