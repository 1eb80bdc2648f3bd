"""Binned statistics against SciPy."""

import pickle
from typing import Any

import histofw
import numpy as np
import pytest
from conftest import Kind

stats = pytest.importorskip("scipy.stats")
NAMES = ["count", "sum", "mean", "std", "min", "max"]


def assert_same(kind: Kind, found: Any, expected: Any) -> None:
    assert found._fields == expected._fields
    np.testing.assert_allclose(
        kind.get(found.statistic), expected.statistic, 1e-11, 1e-11, strict=True
    )
    for ours, theirs in zip(found[1:], expected[1:], strict=True):
        pairs = zip(ours, theirs, strict=True) if isinstance(theirs, list) else [(ours, theirs)]
        for one, other in pairs:
            np.testing.assert_array_equal(kind.get(one), other, strict=True)


@pytest.mark.parametrize("seed", range(72))
def test_statistics_are_scipys(device: Kind, seed: int) -> None:
    random = np.random.default_rng(seed)
    axes, length = int(random.integers(1, 5)), int(random.choice([1, 50, 20000]))
    points = random.integers(0, 110, (length, axes)) / 10
    # SciPy's last bin takes the first few of these.
    points[: length // 9] = 10 + 10 ** random.uniform(-9, -4, (length // 9, axes))
    points = points.astype(random.choice(["f4", "f8", "i4"]))
    values = random.normal(size=(3, length) if seed % 5 == 0 else length)
    values = (100 * values).astype(random.choice(["f4", "f8", "i2"]))
    bins = [
        int(random.integers(1, 12)) if random.random() < 0.7 else [0.3, 1, 1.1, 7, 10]
        for _ in range(axes)
    ]
    rest = NAMES[seed % 6], bins, [(1, 10)] * axes if random.random() < 0.6 else None, seed % 4 == 0
    found = histofw.binned_statistic_dd(device.put(points), device.put(values), *rest)
    assert_same(device, found, stats.binned_statistic_dd(points, values, *rest))


@pytest.mark.parametrize("name", NAMES)
def test_one_and_two_axes_with_values_that_are_not_finite(kind: Kind, name: str) -> None:
    x, y, first, second = np.random.default_rng(1).random((4, 60))
    first[:6] = np.nan, np.nan, np.inf, -np.inf, np.inf, np.nan
    with np.errstate(invalid="ignore"):
        in_line = stats.binned_statistic(x, first, name, 40)
        in_grid = stats.binned_statistic_2d(x, y, [first, second], name, [3, 4])
    x, y, first, second = map(kind.put, (x, y, first, second))
    assert_same(kind, histofw.binned_statistic(x, first, name, 40), in_line)
    assert_same(kind, histofw.binned_statistic_2d(x, y, [first, second], name, [3, 4]), in_grid)


def test_the_deviation_survives_a_large_mean(device: Kind) -> None:
    random = np.random.default_rng(1)
    x, values = random.random(10**6), 1e8 + random.normal(size=10**6)
    found = histofw.binned_statistic(device.put(x), device.put(values), "std", 2, (0, 1)).statistic
    expected = [(values[half] - 1e8).std() for half in (x < 0.5, x >= 0.5)]
    np.testing.assert_allclose(device.get(found), expected, 1e-8)


def test_a_masked_value_is_not_counted() -> None:
    values = np.ma.masked_equal([1, 2, 3], 2)
    assert histofw.binned_statistic([0, 0, 1], values, "count", 2).statistic.tolist() == [1, 1]


def test_bin_numbers_are_made_when_they_are_read() -> None:
    x = np.array([0.0, 1, 2])
    found = histofw.binned_statistic(x, None, "count", 2)
    assert "binnumber=..." in repr(found)
    x[0] = 9
    counts, _, numbers = pickle.loads(pickle.dumps(found))
    assert (counts.tolist(), numbers.tolist()) == ([1, 2], [3, 2, 2])


@pytest.mark.parametrize("statistic", ["median", np.median, len, None])
def test_other_statistics_get_the_list(statistic: Any) -> None:
    with pytest.raises(ValueError, match="count, sum, mean, std, min, max"):
        histofw.binned_statistic([1], [1], statistic)


@pytest.mark.parametrize("values", [[1], 1, None, np.ones((2, 3)), [[1, 2], [1]]])
def test_values_are_as_many_as_the_samples(values: Any) -> None:
    with pytest.raises(ValueError, match="there are 2 samples"):
        histofw.binned_statistic([1, 2], values, np.mean)
