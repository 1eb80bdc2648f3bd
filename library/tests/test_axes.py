"""Any number of axes, in any layout, against NumPy."""

import doctest
import tracemalloc
from typing import Any

import histofw
import numpy as np
import pytest
from conftest import Kind
from numpy.typing import NDArray

TYPES = ["float32", "float64", "float16", "int32", "uint8", "int16", "int64"]


def draw(random: np.random.Generator, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Many of them lie on an edge, and some outside."""
    numbers = random.integers(0, 45, shape) / 4
    return (numbers + random.random(shape) * (random.random(shape) < 0.5)).astype(dtype)


@pytest.mark.parametrize("seed", range(40))
def test_histogramdd_is_numpys(device: Kind, seed: int) -> None:
    random = np.random.default_rng(seed)
    axes = seed % 8 + 1
    points = draw(random, (int(random.choice([0, 1, 700, 30000])), axes), random.choice(TYPES))
    most = max(int(2000 ** (1 / axes)), 2)
    bins: Any = [
        int(random.integers(1, most + 1))
        if random.random() < 0.7
        else np.sort(random.integers(0, 41, most) / 4)
        for _ in range(axes)
    ]
    ranges: Any = [(1, 10) if random.random() < 0.6 else None for _ in range(axes)]
    weights = random.integers(-5, 9, len(points)).astype("f4") if seed % 3 == 0 else None
    counts, edges = np.histogramdd(points, bins, ranges, weights=weights)
    sample = device.put(points) if seed % 5 else [device.put(one.copy()) for one in points.T]
    found = histofw.histogramdd(sample, bins, ranges, weights=weights)
    np.testing.assert_array_equal(device.get(found[0]), counts)
    for ours, theirs in zip(found[1], edges, strict=True):
        np.testing.assert_array_equal(device.get(ours), theirs, strict=True)


def test_densities_of_points(kind: Kind) -> None:
    points = np.random.default_rng(1).random((500, 3))
    bins: Any = [2, [0, 0.1, 1], 4]
    found = histofw.histogramdd(kind.put(points), bins, density=True)[0]
    np.testing.assert_allclose(kind.get(found), np.histogramdd(points, bins, density=True)[0])


def test_lists_of_points_and_their_faults() -> None:
    assert histofw.histogramdd([1, 2, 2], 2)[0].tolist() == [1, 2]
    assert histofw.histogramdd([[0, 1, 1], [0, 0, 1]], 2)[0].tolist() == [[1, 0], [1, 1]]
    for sample, bins, words in [
        (np.zeros((3, 1000)), 2, "1000 axes, and the limit is 8"),
        (np.zeros((3, 2, 2)), 2, "a row for each point"),
        (np.zeros((9, 3)), [2, 2], "each of 3 axes"),
        (np.zeros((9, 8)), 100, "too many"),
        ([[1, 2], [1, 2], [1]], 2, "differ in shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            histofw.histogramdd(sample, bins)


def by_rows(samples: NDArray[Any], weights: Any, axis: tuple[int, ...], edges: Any) -> NDArray[Any]:
    ends = range(-len(axis), 0)
    weights = np.moveaxis(
        np.broadcast_to(1 if weights is None else weights, samples.shape), axis, ends
    )
    samples = np.moveaxis(samples, axis, ends).astype("f8")
    kept = samples.shape[: -len(axis)]
    rows = [np.histogram(samples[at], edges, weights=weights[at])[0] for at in np.ndindex(kept)]
    return np.reshape(rows, (*kept, -1))


@pytest.mark.parametrize("seed", range(60))
def test_any_axes_of_any_view(device: Kind, seed: int) -> None:
    random = np.random.default_rng(seed)
    shape = tuple(int(one) for one in random.choice([1, 2, 3, 4, 17, 64], random.integers(2, 5)))
    shape = (20001, 3) if seed % 10 == 0 else (2, 5000, 4) if seed % 10 == 1 else shape
    whole = draw(random, shape, TYPES[seed % 7])
    cut = tuple(slice(None, None, 2 if random.random() < 0.15 else 1) for _ in shape)
    axis = tuple(int(one) for one in random.permutation(len(shape))[: random.integers(1, 3)])
    axis = (len(shape) - 2,) if seed % 10 < 2 else axis
    samples = whole[cut]
    spread = [length if random.random() < 0.6 else 1 for length in samples.shape][seed % 2 :]
    weights = random.integers(0, 9, spread).astype("f8") if seed % 4 == 3 else None
    bounds = (1, 9) if seed % 3 else None
    counts, edges = histofw.histogram(device.put(whole)[cut], 8, bounds, weights=weights, axis=axis)
    expected_edges = np.histogram_bin_edges(samples, 8, bounds)
    np.testing.assert_array_equal(device.get(edges), expected_edges)
    np.testing.assert_array_equal(
        device.get(counts), by_rows(samples, weights, axis, expected_edges)
    )


@pytest.mark.parametrize("bounds", [None, (-3, 5), (np.float64(-3), np.float64(5))])
def test_very_many_bins_of_a_long_input(device: Kind, bounds: Any) -> None:
    """Every sample lies on an edge or beside one."""
    edges = np.histogram_bin_edges(np.array([-3, 5], "f4"), 100_003, bounds).astype("f4")
    near = np.concatenate([edges, np.nextafter(edges[1:], -9), np.nextafter(edges[:-1], 9)])
    near = np.random.default_rng(1).permutation(near)
    found = histofw.histogram(device.put(np.tile(near, 50)), 100_003, bounds)[0]
    np.testing.assert_array_equal(device.get(found), 50 * np.histogram(near, 100_003, bounds)[0])


@pytest.mark.parametrize("bins", [2, 64, 301])
def test_every_half_finds_its_bin(device: Kind, bins: int) -> None:
    samples = np.arange(1 << 16, dtype="u2").view("f2")
    counts, edges = histofw.histogram(device.put(samples), bins, (-4, 4))
    expected_edges = np.linspace(-4, 4, bins + 1, dtype="f2")
    np.testing.assert_array_equal(device.get(edges), expected_edges, strict=True)
    finite = samples[np.isfinite(samples)].astype("f8")
    assert device.get(counts).tolist() == np.histogram(finite, expected_edges)[0].tolist()


def test_the_channels_of_images(kind: Kind) -> None:
    images = np.random.default_rng(1).integers(0, 256, (2, 304, 301, 3), np.uint8)
    expected = by_rows(images, None, (1, 2), np.arange(257))
    np.testing.assert_array_equal(
        kind.get(histofw.bincount(kind.put(images), axis=(1, 2))), expected
    )


def test_views_are_read_in_place() -> None:
    samples = np.ones((1 << 16, 4, 8), np.float32)
    tracemalloc.start()
    for axis in (0, 1, (0, 1), (1, 2)):
        histofw.histogram(samples[:4096] if axis in (1, (1, 2)) else samples, 1, axis=axis)
    histofw.histogram(samples, 2, weights=np.ones((4, 8)), axis=0)
    histofw.histogramdd(samples.reshape(-1, 4), 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < samples.nbytes / 16


def test_pairs_take_an_axis(kind: Kind) -> None:
    x, y = np.random.default_rng(1).random((2, 300, 3))
    bounds = [(0, 1), (0, 1)]
    found = histofw.histogram2d(kind.put(x), kind.put(y), [2, 5], bounds, True, axis=0)[0]
    expected = [np.histogram2d(x[:, at], y[:, at], [2, 5], bounds, True)[0] for at in range(3)]
    np.testing.assert_allclose(kind.get(found), expected)


def test_a_mask_hides_broadcast_weights() -> None:
    samples = np.ma.array([[0, 1], [1, 1]], mask=[[False, False], [False, True]])
    assert histofw.bincount(samples, [2, 3]).tolist() == [2, 5]
    assert histofw.bincount(samples.data, np.ma.array([2, 3], mask=[True, False])).tolist() == [
        0,
        6,
    ]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("bins", [4, [2, 3, 7.5, 8]])
def test_flow_keeps_the_samples_outside(device: Kind, dtype: str, bins: Any) -> None:
    samples = draw(np.random.default_rng(1), (600000,), dtype)
    if samples.dtype.kind == "f":
        samples[:3] = np.nan, np.inf, -np.inf
    inside, edges = np.histogram(samples.astype("f8"), bins, (2, 8))
    found = histofw.histogram(device.put(samples), bins, (2, 8), flow=True)
    assert device.get(found[0]).tolist() == [(samples < 2).sum(), *inside, (samples > 8).sum()]
    assert device.get(found[1]).tolist() == edges.tolist()


def test_flow_of_wide_integers_rows_and_weights() -> None:
    big = 2**60 + np.array([[-1, 0, 2, 3]])
    found = histofw.histogram(big, big[0, 1:3], weights=[1, 2, 4, 8], axis=1, flow=True)
    assert found[0].tolist() == [[1, 6, 8]]
    with pytest.raises(ValueError, match="no density"):
        histofw.histogram([1], density=True, flow=True)


def test_a_length_ignores_the_samples_outside_it(kind: Kind) -> None:
    samples = kind.put(np.array([-1, 0, 2, 2, 3, 2**40]))
    assert kind.get(histofw.bincount(samples, length=3)).tolist() == [1, 0, 2]
    assert kind.get(histofw.bincount(samples, 0.5, length=3)).tolist() == [0.5, 0, 1]
    assert kind.get(histofw.bincount(samples, length=0)).tolist() == []
    with pytest.raises(ValueError, match="negative"):
        histofw.bincount(samples, length=-1)


@pytest.mark.parametrize(
    "name", [one for one in histofw.__all__ if one.startswith(("bin", "hist"))]
)
def test_the_docstrings_example(name: str) -> None:
    (example,) = doctest.DocTestFinder().find(getattr(histofw, name), globs=dict(vars(histofw)))
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted > 0
    assert outcome.failed == 0
