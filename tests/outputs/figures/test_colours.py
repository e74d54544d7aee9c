import tracemalloc
from itertools import combinations

import numpy as np
from matplotlib.colors import to_rgb

import harness
from harness.outputs.figures.colours import SeriesStyle, colours_of, to_lab
from tests.support.helpers import write, write_yaml

# Machado, Oliveira and Fernandes (2009), for readers who lack the long-wave or the middle-wave cones.
PROTANOPIA = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
DEUTERANOPIA = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]


def test_styles_differ_in_grey_and_for_colour_blind_readers():
    styles = [SeriesStyle(number) for number in range(60)]
    assert len({(style.line["marker"], style.line["linestyle"]) for style in styles}) == 60
    assert len({style.bar["hatch"] for style in styles[:11]}) == 11
    rgb = np.array([to_rgb(style.colour) for style in styles[:8]])
    assert np.diff(np.sort(to_lab(255 * rgb[:5])[:, 0])).min() > 8  # in lightness alone
    for matrix in (PROTANOPIA, DEUTERANOPIA):
        seen = to_lab(255 * (rgb**2.2 @ np.transpose(matrix)).clip(0, 1) ** (1 / 2.2))
        assert min(np.linalg.norm(first - second) for first, second in combinations(seen, 2)) > 12


def test_colours_take_little_memory_for_thousands_of_classes_in_one_video():
    names = [f"step{number // 2}" for number in range(6000)]
    write("truth/v.txt", "\n".join(names))
    write("ours/v.txt", "\n".join([names[0], *names[:-1]]))
    write_yaml("many.yaml", name="many", root=".", ground_truth="truth")
    (dataset,) = harness.run(datasets=["many.yaml"], models={"ours": "ours"}).datasets
    tracemalloc.start()
    colours = colours_of(dataset)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * len(names)
    assert len(set(map(colours.of, names))) == 64
