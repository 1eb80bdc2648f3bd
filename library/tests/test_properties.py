"""Seeded random calls against NumPy, with samples on and beside every edge."""

import math
from typing import Any

import histofw
import numpy as np
import pytest
from conftest import Kind
from numpy.testing import assert_array_equal
from numpy.typing import NDArray

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
TYPES = [*INTEGERS, "float16", "float32", "float64"]
Random = np.random.Generator

# The inputs overflow and round on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def random_range(random: Random, dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """Of any size and distance from zero that the type allows, in Python or NumPy numbers."""
    digits = {2: 4, 4: 37, 8: 300}[dtype.itemsize] if dtype.kind == "f" else 2.4 * dtype.itemsize
    smallest = -digits - 3 if dtype.kind == "f" else 0
    size = 10.0 ** random.uniform(*((smallest, digits) if random.random() < 0.5 else (0, 2)))
    low = size * random.uniform(-0.1 if dtype.kind == "u" else -0.5, 0.5) * random.integers(2)
    high = low + size * (0.5 if random.random() < 0.6 else 10.0 ** random.uniform(-7, 0))
    types: list[Any] = [float, float, float, int, np.float64, np.float32]
    first = types[random.integers(len(types))]
    second = first if random.random() < 0.8 else types[random.integers(len(types))]
    low, high = first(low), second(high)
    return (low, high) if low <= high and abs(float(high)) + abs(float(low)) < 1e19 else (0.1, size)


def around(random: Random, edges: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    wide = edges[np.isfinite(edges)].astype(np.float64)
    between = random.uniform(wide.min(), wide.max(), 300)
    if dtype.kind == "f":
        on = np.concatenate([wide, between]).astype(dtype)
        odd = np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, np.finfo(dtype).max], dtype)
        parts = [on, np.nextafter(on, odd[1]), np.nextafter(on, odd[2]), odd]
    else:
        known = np.iinfo(dtype)
        on = np.concatenate([edges.astype(dtype), between.astype(dtype)])
        half_gap = (np.spacing(np.abs(on.astype(np.float64))) / 2).astype(dtype)
        parts = [on + gap + dtype.type(step) for gap in (0, -half_gap) for step in (0, 1)]
        parts += [on - dtype.type(1), on - half_gap - 1, np.array([known.min, known.max], dtype)]
    return random.permutation(np.concatenate(parts))


def by_definition(samples: NDArray[Any], edges: NDArray[Any], bounds: Any) -> NDArray[Any]:
    """What numpy.histogram means to do. Its shortcut can miss by more than it allows for."""
    if bounds is not None and bounds[0] == bounds[1]:
        bounds = bounds[0] - 0.5, bounds[1] + 0.5
    kept = samples if bounds is None else samples[(samples >= bounds[0]) & (samples <= bounds[1])]
    bins = np.searchsorted(edges[1:-1], kept.astype(edges.dtype), "right")
    return np.bincount(bins, minlength=len(edges) - 1)


@pytest.mark.parametrize("name", TYPES)
def test_even_bins(device: Kind, name: str) -> None:
    dtype = np.dtype(name)
    compared = 0
    for seed in range(120):
        random = np.random.default_rng([seed, TYPES.index(name)])
        bins = int(2 ** random.uniform(0, 16 if seed % 8 == 0 else 9))
        bounds: Any = random_range(random, dtype)
        samples = around(random, np.linspace(float(bounds[0]), float(bounds[1]), bins + 1), dtype)
        if seed % 4 == 0:
            samples = samples[(samples >= bounds[0]) & (samples <= bounds[1])]
            bounds = None
        try:
            edges = np.histogram_bin_edges(samples, bins, bounds)
        except ValueError:
            edges = np.array([np.nan])
        if not np.isfinite(edges).all():
            with pytest.raises(ValueError, match=r"Too many bins|not finite"):
                histofw.histogram(device.put(samples), bins, bounds)
            continue
        more = around(random, edges, dtype)
        if bounds is None:
            more = (
                more[(more >= samples.min()) & (more <= samples.max())] if samples.size else samples
            )
        samples = np.concatenate([samples, more])
        if seed % 40 == 1:
            samples = np.resize(samples, 700_000)

        counts, found_edges = histofw.histogram(device.put(samples), bins, bounds)
        assert_array_equal(device.get(found_edges), edges, f"seed {seed}", strict=True)
        expected = by_definition(samples, edges, bounds)
        assert_array_equal(device.get(counts), expected, f"seed {seed}")
        try:
            compared += np.array_equal(np.histogram(samples, bins, bounds)[0], expected)
        except (IndexError, ValueError, OverflowError):
            continue
    assert compared > 60


def random_edges(random: Random, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
    low, high = map(float, random_range(random, dtype))
    places = [random.random(count), np.geomspace(1e-9, 1, count), random.random(count) ** 30]
    edges = low + (high - low) * places[random.integers(3)]
    edges = np.sort(edges.astype(random.choice([dtype.name, "float64", "float32", "int64"])))
    if edges.dtype.kind == "f" and random.random() < 0.3:
        edges = np.concatenate([[-np.inf], edges, [np.inf]]).astype(edges.dtype)
    return edges if np.isfinite(edges).any() else np.arange(3)


@pytest.mark.parametrize("name", TYPES)
def test_given_edges(device: Kind, name: str) -> None:
    for seed in range(60):
        random = np.random.default_rng([seed, TYPES.index(name)])
        edges = random_edges(random, np.dtype(name), 2 + int(2 ** random.uniform(0, 15)))
        samples = around(random, edges, np.dtype(name))
        if seed % 30 == 1:
            samples = np.resize(samples, 600_000)
        counts, found_edges = histofw.histogram(device.put(samples), edges)
        assert_array_equal(device.get(found_edges), edges, strict=True)
        # NumPy's AVX-512 sort of f16 leaves some arrays out of order.
        expected, _ = np.histogram(samples.astype("float32" if name == "float16" else name), edges)
        assert_array_equal(device.get(counts), expected, f"seed {seed}")


def test_pairs(device: Kind) -> None:
    for seed in range(250):
        random = np.random.default_rng(seed)
        bins, bounds, samples = [], [], []
        for name in ("float32",) * 2 if seed % 3 == 0 else random.choice(TYPES, 2):
            dtype, count = np.dtype(name), int(2 ** random.uniform(0, 9))
            low, high = random_range(random, dtype)
            is_even = random.random() < 0.7
            edges = np.linspace(low, high, count + 1) if is_even else random_edges(random, dtype, 9)
            near = np.resize(around(random, edges, dtype), 4000)
            is_found = is_even and random.random() < 0.3
            samples.append(np.where(abs(near) < 6e4, near, dtype.type(1)) if is_found else near)
            bins.append(count if is_even else edges)
            bounds.append(None if is_found else (low, high))
        weights = random.integers(-9, 9, 4000).astype(np.float32) if seed % 2 else None
        expected = np.histogram2d(*samples, bins, bounds, weights=weights)  # type: ignore[call-overload]
        x, y = map(device.put, samples)
        if not all((edges[:-1] <= edges[1:]).all() for edges in expected[1:]):
            with pytest.raises(ValueError, match=r"Too many bins|not finite"):
                histofw.histogram2d(x, y, bins, bounds, weights=weights)
            continue
        found = histofw.histogram2d(x, y, bins, bounds, weights=weights)
        for ours, theirs in zip(found, expected, strict=True):
            assert_array_equal(device.get(ours), theirs, f"seed {seed}")


@pytest.mark.parametrize("name", INTEGERS)
def test_bincount(device: Kind, name: str) -> None:
    for seed in range(16):
        random = np.random.default_rng([seed, TYPES.index(name)])
        top = min(int(2 ** random.uniform(0, 18)), np.iinfo(name).max)
        length = 4_300_000 if seed < 3 else int(2 ** random.uniform(0, 17))
        samples = random.integers(top // (1 + seed % 2 * 9), size=length, endpoint=True).astype(
            name
        )
        samples[length // 3] = top
        weights = random.integers(9, size=length).astype(np.float32) if seed % 3 == 2 else None
        least = int(random.integers(2) * random.integers(2 * top + 1))
        counts = histofw.bincount(device.put(samples), weights, least)
        expected = np.bincount(samples.astype(np.int64), weights, least)
        assert_array_equal(device.get(counts), expected, f"seed {seed}", strict=True)


def test_rows(device: Kind) -> None:
    shapes = [(3, 700_000), (40, 30_000), (5000, 7), (1, 9), (0, 5), (4, 0), (6, 5, 300)]
    for seed, shape in enumerate(shapes * 3):
        random = np.random.default_rng(seed)
        samples = random.integers(200, size=shape).astype(["uint8", "float32", "int16"][seed % 3])
        weights = random.integers(9, size=shape).astype(np.float64) if seed % 2 else None
        counts, _ = histofw.histogram(
            device.put(samples), 50, (0, 200), weights=weights, axis=-1, deterministic=seed % 4 == 1
        )
        rows = math.prod(shape[:-1])
        bins = np.arange(rows).repeat(shape[-1]) * 50 + samples.ravel().astype(int) // 4
        expected = np.bincount(bins, None if weights is None else weights.ravel(), rows * 50)
        assert_array_equal(device.get(counts), expected.reshape(*shape[:-1], 50), f"seed {seed}")


@pytest.mark.parametrize("name", ["float32", "float64"])
def test_deterministic_sums(device: Kind, name: str) -> None:
    random = np.random.default_rng(1)
    samples = random.integers(60, size=1_200_000)
    scales = 10.0 ** np.linspace(-30, 30, 60)
    weights = (random.normal(size=samples.size) * scales[samples]).astype(name)
    expected = histofw.bincount(samples, weights, threads=1, deterministic=True)
    for threads in (2, 3):
        order = random.permutation(samples.size)
        shuffled = device.put(samples[order]), device.put(weights[order])
        sums = histofw.bincount(*shuffled, threads=threads, deterministic=True)
        assert device.get(sums).tobytes() == expected.tobytes()
    exact = [math.fsum(weights[samples == value].tolist()) for value in range(60)]
    np.testing.assert_allclose(expected, exact, rtol=1e-15 if name == "float64" else 0)
