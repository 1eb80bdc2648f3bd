"""Fast, exact histograms of NumPy, PyTorch, CuPy and JAX arrays, on the CPU and the GPU.

The counts are NumPy's for the same call. They are int64, or float64 with weights, and come in the
samples' kind of array on the same device. Beyond NumPy's arguments, the functions take:

axis: count along these axes only, and give a histogram for each index of the others.
out: earlier counts, which are added to and returned. Pass their edges or their range too.
threads: the most CPU threads to use. None is all the cores that the process may use.
deterministic: sums of weights have the same bits on every run, on the CPU and on the GPU.

`bench` checks and times kernels with the histofw command, and `load` reads its results.
"""

import operator
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from . import _native
from ._bench import bench
from ._bincount import count_values
from ._bins import count_or_edges, pair_of
from ._call import Call, plain_histogram
from ._extras import refuse_other_label
from ._places import place_of
from ._records import Records, load
from ._scales import Scales

__all__ = ["Records", "bench", "bincount", "histogram", "histogram2d", "load"]
__version__: str = _native.version

_NO_SCOPE = nullcontext()


def histogram(
    a: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = False,
    weights: Any = None,
    axis: int | Sequence[int] | None = None,
    *,
    out: Any = None,
    threads: int | None = None,
    deterministic: bool = False,
) -> tuple[Any, Any]:
    """The counts and the edges, as numpy.histogram gives them. All rows share the edges."""
    if weights is None and axis is None and out is None and not density:
        place = place_of(a)
        with place.scope() or _NO_SCOPE:
            if result := plain_histogram(place, a, bins, range, threads):
                return result
    return _histogram([a], [bins], [range], density, weights, axis, out, threads, deterministic)


def histogram2d(
    x: Any,
    y: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = False,
    weights: Any = None,
    *,
    out: Any = None,
    threads: int | None = None,
    deterministic: bool = False,
) -> tuple[Any, Any, Any]:
    """The counts, the x edges and the y edges, as numpy.histogram2d gives them."""
    is_sequence = hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0
    length = len(bins) if is_sequence and not isinstance(bins, str) else None
    if length == 1:
        raise ValueError("`bins` must be a number, edges, or one of those for each of x and y")
    each = bins if length == 2 else [bins] * 2
    ranges = (None, None) if range is None else pair_of(range, "a range for each of x and y")
    return _histogram([x, y], each, ranges, density, weights, None, out, threads, deterministic)


def _histogram(
    samples: Sequence[Any],
    bins: Sequence[Any],
    ranges: Sequence[Any],
    density: bool | None,
    weights: Any,
    axis: int | Sequence[int] | None,
    out: Any,
    threads: int | None,
    deterministic: bool,
) -> tuple[Any, ...]:
    for its_samples, its_bins in zip(samples, bins, strict=True):
        refuse_other_label(its_samples, its_bins)
    scales = Scales(samples, weights, axis, out)
    each = zip(scales.axes, bins, ranges, strict=True)
    bins, ranges = zip(*[scale.bins(*given) for scale, *given in each], strict=True)
    place = place_of(scales.axes[0].numbers)
    with place.scope() or _NO_SCOPE:
        call = Call(place, scales, axis, out, threads, deterministic)
        if len(bins) == 1 and isinstance(bins[0], str):
            if weights is not None:
                raise TypeError("the number of bins cannot be estimated for weighted samples")
            bins = [call.axes[0].estimate(bins[0], ranges[0])]
        call.use([count_or_edges(its_bins) for its_bins in bins], ranges)
        return scales.restore(call.histogram(bool(density)), bool(density))


def bincount(
    x: Any,
    weights: Any = None,
    minlength: int = 0,
    axis: int | Sequence[int] | None = None,
    *,
    out: Any = None,
    threads: int | None = None,
    deterministic: bool = False,
) -> Any:
    """How often each integer from 0 on occurs, as numpy.bincount gives it."""
    minlength = operator.index(minlength)
    if minlength < 0:
        raise ValueError("'minlength' must not be negative")
    if isinstance(x, list | tuple) and len(x) == 0:
        x = np.empty(0, np.int64)
    scales = Scales([x], weights, axis, out)
    if (unit := scales.axes[0].unit) is not None and str(unit) not in ("", "dimensionless"):
        raise TypeError(f"bincount needs plain integers, not ones with the units '{unit}'")
    place = place_of(scales.axes[0].numbers)
    with place.scope() or _NO_SCOPE:
        call = Call(place, scales, axis, out, threads, deterministic)
        return scales.weights.restore(call.answer(count_values(call, minlength)))
