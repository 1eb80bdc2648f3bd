"""dask's arrays give what the whole arrays give, and are never loaded whole."""

import tracemalloc
from typing import Any

import histofw
import numpy as np
import pytest

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")


def assert_same(found: Any, expected: Any) -> None:
    if isinstance(expected, np.ndarray):
        assert type(found) is np.ndarray
        np.testing.assert_allclose(found, expected, 1e-12, 1e-12, strict=True)
        return
    for one, other in zip(found, expected, strict=True):
        assert_same(one, other)


@pytest.mark.parametrize("dtype", ["f4", "f8", "u1", "i8"])
def test_chunks_give_what_the_whole_gives(dtype: str) -> None:
    random = np.random.default_rng(1)
    samples, weights = (9 * random.random((40, 3, 5))).astype(dtype), random.random((3, 5))
    calls: list[Any] = [
        lambda a, w: histofw.histogram(a, 7),
        lambda a, w: histofw.histogram(a, [1, 2, 5], weights=w, axis=0, flow=True),
        lambda a, w: histofw.histogram(a, 4, density=True, axis=(0, 2)),
        lambda a, w: histofw.histogram(a, 4, (0, 8), axis=1, out=np.ones((40, 5, 4), int)),
        lambda a, w: histofw.histogram(a[a > 4], 3),
        lambda a, w: histofw.histogram2d(a, a * 0.3, 3, axis=0),
        lambda a, w: histofw.histogramdd(a[:, :, 0], 3, weights=a[:, 0, 1]),
        lambda a, w: histofw.bincount(a.astype(int), w, 4, axis=2),
        lambda a, w: histofw.bincount(a.astype(int), length=4),
    ]
    chunked = da.from_array(samples, (3, 2, 4)), da.from_array(weights, 2)
    for call in calls:
        assert_same(call(*chunked), call(samples, weights))


@pytest.mark.parametrize("name", ["count", "sum", "mean", "std", "min", "max"])
def test_statistics_of_chunks(name: str) -> None:
    points, values = np.random.default_rng(1).random((2, 50, 2))
    values[7] = np.nan
    for its_values in (values[:, 0], values.T):
        chunked = da.from_array(points, 6), da.from_array(its_values, 11)
        expected = histofw.binned_statistic_dd(points, its_values, name, 5)
        assert_same(histofw.binned_statistic_dd(*chunked, name, 5), expected)


def test_objects_mean_what_they_do_in_the_whole() -> None:
    samples = np.array([10, 20, 30, 40], object)
    assert_same(histofw.histogram(da.from_array(samples, 2), 3), histofw.histogram(samples, 3))


def test_faults_are_those_of_the_whole() -> None:
    with pytest.raises(ValueError, match="range is not finite"):
        histofw.histogram(da.from_array(np.array([1, 2, np.nan]), 1))
    with pytest.raises(ValueError, match="negative"):
        histofw.bincount(da.arange(-1, 9, chunks=2))
    out = np.zeros(3, int)
    with pytest.raises(ValueError, match="out must be"):
        histofw.bincount(da.arange(9, chunks=2), out=out)
    assert not out.any()


def test_few_chunks_are_in_memory_at_once() -> None:
    samples = da.random.default_rng(1).random(1 << 24, chunks=1 << 18)
    tracemalloc.start()
    with dask.config.set(scheduler="synchronous"):
        assert histofw.histogram(samples)[0].sum() == samples.size
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < samples.nbytes / 4
