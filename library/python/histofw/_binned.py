"""The public functions for binned statistics, and their results."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from ._points import bins_of_each, bins_of_pair, columns_of, length_of, range_of_each
from ._statistics import binned


class _Result(Sequence[Any]):
    """It acts as SciPy's named tuple does, but its last field is made only when it is read."""

    _fields: ClassVar[tuple[str, ...]]
    statistic: Any

    def __init__(self, known: Sequence[Any], find_numbers: Callable[[], Any]) -> None:
        vars(self).update(zip(self._fields[:-1], known, strict=True))
        self._find_numbers = find_numbers

    @functools.cached_property
    def binnumber(self) -> Any:
        return self._find_numbers()

    def __len__(self) -> int:
        return len(self._fields)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(getattr(self, name) for name in self._fields[index])
        return getattr(self, self._fields[index])

    def __getstate__(self) -> dict[str, Any]:
        return self._asdict()

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        known = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields[:-1])
        return f"{type(self).__name__}({known}, binnumber=...)"


class BinnedStatisticResult(_Result):
    _fields = ("statistic", "bin_edges", "binnumber")
    bin_edges: Any


class BinnedStatistic2dResult(_Result):
    _fields = ("statistic", "x_edge", "y_edge", "binnumber")
    x_edge: Any
    y_edge: Any


def binned_statistic(
    x: Any,
    values: Any,
    statistic: Any = "mean",
    bins: Any = 10,
    range: Any = None,
    *,
    threads: int | None = None,
) -> BinnedStatisticResult:
    """A statistic of the values whose samples fall in each bin, as in scipy.stats.

    Args:
        x: The samples, as a NumPy, PyTorch, CuPy, JAX or dask array, or a list.
        values: One for each sample. With a list or rows of such arrays, each gets a row of the
            result. For "count" it may be None.
        statistic: "count", "sum", "mean", "std", "min" or "max". In an empty bin, the first two are
            0 and the others NaN.
        bins: The number of even bins, or their edges.
        range: The first and the last edge. The default is the least and the greatest sample.
        threads: The most CPU threads. The default is all the cores that the process may use.

    Returns:
        A result with the fields `statistic`, `bin_edges` and `binnumber`. The last has each
        sample's bin, counted from 1. It is computed from the samples when it is first read, and
        unpacking the result reads it.

    Example:
        >>> binned_statistic([1, 1, 3], [10, 20, 5], "mean", bins=2).statistic
        array([15.,  5.])
    """
    each = bins_of_each(bins, 1) if length_of(bins) == 1 else [bins]
    ranges = range if length_of(range) == 1 else [range]
    result, edges, numbers = binned([x], values, statistic, each, ranges, threads)
    return BinnedStatisticResult([result, *edges], lambda: numbers(False))


def binned_statistic_2d(
    x: Any,
    y: Any,
    values: Any,
    statistic: Any = "mean",
    bins: Any = 10,
    range: Any = None,
    expand_binnumbers: bool = False,
    *,
    threads: int | None = None,
) -> BinnedStatistic2dResult:
    """A statistic of the values in each bin of a grid, as in scipy.stats.

    Args:
        x, y: The two coordinates of each sample.
        bins: A number of bins or their edges, for both coordinates or as a pair.
        range: The first and the last edge for each, as ((left, right), (bottom, top)).
        expand_binnumbers: Gives `binnumber` a row for each coordinate, in place of one flat index.
        values, statistic, threads: As for binned_statistic.

    Returns:
        A result with the fields `statistic`, `x_edge`, `y_edge` and `binnumber`.

    Example:
        >>> binned_statistic_2d([0, 0, 1], [0, 0, 1], [3, 4, 5], "max", bins=2).statistic
        array([[ 4., nan],
               [nan,  5.]])
    """
    each = bins_of_pair(bins), range_of_each(range, 2)
    result, edges, numbers = binned([x, y], values, statistic, *each, threads)
    return BinnedStatistic2dResult([result, *edges], lambda: numbers(expand_binnumbers))


def binned_statistic_dd(
    sample: Any,
    values: Any,
    statistic: Any = "mean",
    bins: Any = 10,
    range: Any = None,
    expand_binnumbers: bool = False,
    *,
    threads: int | None = None,
) -> BinnedStatisticResult:
    """A statistic of the values at points of 1 to 8 coordinates, as in scipy.stats.

    Args:
        sample, bins, range: As for histogramdd.
        values, statistic, threads: As for binned_statistic.
        expand_binnumbers: As for binned_statistic_2d.

    Returns:
        A result with the fields `statistic`, `bin_edges` and `binnumber`. The edges are a list
        with an array for each coordinate.

    Example:
        >>> import numpy as np
        >>> points = np.array([[0, 0, 0], [0, 0, 0], [1, 1, 1]])
        >>> float(binned_statistic_dd(points, [1, 3, 9], "std", bins=2).statistic[0, 0, 0])
        1.0
    """
    columns = columns_of(sample)
    each = bins_of_each(bins, len(columns)), range_of_each(range, len(columns))
    result, edges, numbers = binned(columns, values, statistic, *each, threads)
    return BinnedStatisticResult([result, edges], lambda: numbers(expand_binnumbers))
