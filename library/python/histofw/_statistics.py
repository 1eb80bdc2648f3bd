"""A statistic of the values in each bin, from a pass or two over them."""

import functools
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from ._bins import count_or_edges
from ._call import Call, Content, thread_limit
from ._chunks import Chunks, are_chunked
from ._extras import refuse_other_label
from ._places import Array, Place, place_of
from ._scales import Scales

_NAMES = ("count", "sum", "mean", "std", "min", "max")
# SciPy takes these functions for the names too.
_FUNCTIONS = {getattr(np, name): name for name in _NAMES[1:]}


def name_of(statistic: Any) -> str:
    name = _FUNCTIONS.get(statistic) if callable(statistic) else statistic
    if not isinstance(name, str) or name not in _NAMES:
        raise ValueError(f"the statistic {statistic!r} is none of these: {', '.join(_NAMES)}")
    return name


def _from_passes(name: str, place: Place, fill: Callable[..., Array], has_means: bool) -> Array:
    if name in ("sum", "min", "max"):
        return fill({"sum": Content.SUMS, "min": Content.MINIMA, "max": Content.MAXIMA}[name])
    counts = functools.cache(lambda: place.cast(fill(Content.COUNTS), "float64"))
    if name == "count":
        return counts()

    def means(centers: Array = None) -> Array:
        with np.errstate(invalid="ignore"):  # an empty bin gives NaN
            if has_means:
                return fill(Content.MEANS, centers)
            return fill(Content.SUMS, centers) / counts()

    # Squares of the values themselves would drown a small deviation.
    return means() if name == "mean" else means(means()) ** 0.5


class Binned:
    """Samples with their bins, and one array of values or several rows of them."""

    def __init__(
        self,
        samples: Sequence[Any],
        values: Any,
        bins: Sequence[Any],
        ranges: Sequence[Any],
        threads: int | None,
    ) -> None:
        if isinstance(values, list | tuple) and values and hasattr(values[0], "__dlpack__"):
            place = place_of(samples[0])
            with place.scope() or nullcontext():
                rows = [place.adopt(one) for one in values]
                if any(place.type_name(one) == "bfloat16" for one in rows):
                    rows = [place.cast(one, "float64") for one in rows]
                values = place.module.stack(rows)
        repeats = rows_of(values)
        self.scales = scales = Scales(samples, values, -1 if repeats else None, None)
        each = zip(scales.axes, bins, ranges, strict=True)
        bins, ranges = zip(*[scale.bins(*given) for scale, *given in each], strict=True)
        self.place = place = place_of(scales.axes[0].numbers)
        with place.scope() or nullcontext():
            self.call = Call(
                place,
                scales,
                -1 if repeats else None,
                None,
                threads,
                repeats=repeats,
                role="values",
            )
            self.call.use(
                [count_or_edges(its_bins) for its_bins in bins], ranges, "binned_statistic"
            )

    def fill(self, content: Content, centers: Array = None) -> Array:
        return self.place.settled(self.call.fill(content, centers))

    def numbers(self, expands: bool) -> Array:
        """Each sample's bin as SciPy numbers them, with one more bin at each end of each axis."""
        place, found = self.place, []
        module = place.module
        with place.scope() or nullcontext():
            for axis in self.call.axes:
                limits = axis.edges if axis.limits is None else place.adopt(axis.limits)
                samples = place.contiguous(place.cast(axis.samples, place.type_name(limits)))
                below = module.searchsorted(limits[:-1], samples, side="right")
                found.append(place.cast(below, "int64") + ~(samples <= limits[-1]))
            if expands and len(found) > 1:
                return place.answer(module.stack(found))
            flat = found[0]
            for axis, numbers in zip(self.call.axes[1:], found[1:], strict=True):
                flat = flat * (axis.count + 2) + numbers
            return place.answer(flat)


def rows_of(values: Any) -> tuple[int, ...]:
    """Empty for a single array of values."""
    if isinstance(values, list | tuple):
        return (len(values),) if values and hasattr(values[0], "__len__") else ()
    return tuple(getattr(values, "shape", ())[:-1])


def _arrays_in(values: Any) -> Sequence[Any]:
    return values if isinstance(values, list | tuple) and rows_of(values) else [values]


def _check_lengths(samples: Sequence[Any], values: Any) -> None:
    """Values would be broadcast as weights are, and SciPy does not do that."""
    shapes = [
        (len(one),) if isinstance(one, list | tuple) else tuple(getattr(one, "shape", ()))
        for one in [samples[0], *_arrays_in(values)]
    ]
    if len(shapes[0]) != 1:
        raise ValueError(
            f"the samples of an axis must have one dimension, not the shape {shapes[0]}"
        )
    for shape in shapes[1:]:
        # dask may not know a length yet, and Chunks then compares them.
        are_known = all(isinstance(length, int) for length in (*shape, *shapes[0]))
        if not 1 <= len(shape) <= 2 or (are_known and shape[-1] != shapes[0][0]):
            raise ValueError(
                f"there are {shapes[0][0]} samples, so the values must be as many, or rows of as "
                f"many; their shape is {shape}"
            )


def binned(
    samples: Sequence[Any],
    values: Any,
    statistic: Any,
    bins: Sequence[Any],
    ranges: Sequence[Any],
    threads: int | None,
) -> tuple[Any, list[Any], Callable[[bool], Any]]:
    """The statistic, the edges, and a function that finds each sample's bin."""
    name, repeats = name_of(statistic), rows_of(values)
    if name == "count" and (repeats or not np.ma.is_masked(values)):
        values = None
    else:
        _check_lengths(samples, values)
    for its_samples, its_bins in zip(samples, bins, strict=True):
        refuse_other_label(its_samples, its_bins)
    has_chunks = are_chunked(*samples, *_arrays_in(values))
    if has_chunks:
        rows = [] if values is None else list(values) if repeats else [values]
        whole, fill, numbers = _in_chunks(samples, rows, bool(repeats), bins, ranges, threads)
    else:
        whole = Binned(samples, values, bins, ranges, threads)
        fill, numbers = whole.fill, whole.numbers
    place, scales = whole.place, whole.scales
    with place.scope() or nullcontext():
        result = _from_passes(name, place, fill, not (has_chunks or place.is_gpu))
        if name == "count" and repeats:
            result = place.module.stack([result] * repeats[0])
        edges = [axis.edges for axis in whole.call.axes]
        result, *edges = scales.restore([*map(place.answer, [result, *edges])], False)
    return result, edges, numbers


def _in_chunks(
    samples: Sequence[Any],
    rows: Sequence[Any],
    are_several: bool,
    bins: Sequence[Any],
    ranges: Sequence[Any],
    threads: int | None,
) -> tuple[Binned, Callable[..., Array], Callable[[bool], Array]]:
    """One with no samples, which has the edges, and the two functions for all the chunks."""
    chunks = Chunks(samples, rows)
    ranges = chunks.ranges(bins, ranges, np.float64)

    def of(*arrays: Array) -> Binned:
        own, values = arrays[: len(samples)], list(arrays[len(samples) :])
        its_values = (values if are_several else values[0]) if values else None
        return Binned(own, its_values, bins, ranges, thread_limit(threads) or 1)

    def maxima(*arrays: Array) -> Array:
        """A NaN among the values must win, and that of an empty bin must not."""
        chunk = of(*arrays)
        return np.where(chunk.fill(Content.COUNTS) > 0, chunk.fill(Content.MAXIMA), -np.inf)

    def fill(content: Content, centers: Array = None) -> Array:
        if content == Content.MAXIMA:
            return np.where(
                fill(Content.COUNTS) > 0, chunks.reduce(maxima, None, np.maximum), np.nan
            )
        combine = np.fmin if content == Content.MINIMA else np.add
        return chunks.reduce(lambda *arrays: of(*arrays).fill(content, centers), None, combine)

    def numbers(expands: bool) -> Array:
        def join(first: Array, second: Array) -> Array:
            return np.concatenate([first, second], -1)

        return chunks.reduce(lambda *arrays: of(*arrays).numbers(expands), None, join)

    return of(*chunks.without_samples(None)), fill, numbers
