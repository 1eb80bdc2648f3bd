"""From the arguments `bins` and `range` to the edges that NumPy would use."""

import math
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._layout import as_line
from ._places import Array, Place, to_numpy

MOST_BINS = 2**30
NO_FINITE_RANGE = "the autodetected range is not finite: pass a range to leave out NaN and inf"
_F32, _F64 = np.dtype(np.float32), np.dtype(np.float64)
_EXACT = 2**53  # a double holds every integer below this
_SUBSTITUTES = {"bool": "uint8", "bfloat16": "float32"}
_FLOAT_NAMES = {2: "float16", 4: "float32", 8: "float64"}


def check_bin_count(count: int) -> None:
    if count > MOST_BINS:
        raise ValueError(f"{count} bins are too many; the limit is 2^30")


def count_or_edges(bins: Any) -> int | NDArray[Any]:
    if type(bins) is not int:
        array = to_numpy(bins)
        if array.ndim != 0:
            return array
        if array.dtype.kind not in "iub":
            raise TypeError(f"`bins` must be an integer or an array of edges, not {bins!r}")
        bins = array.item()
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    return int(bins)


def pair_of(value: Any, form: str) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise ValueError(f"`range` must be {form}, not {reprlib.repr(value)}") from None
    return first, second


class Axis:
    """One array of samples, which _native can read, and its bins."""

    def __init__(self, place: Place, samples: Array, type_name: str, threads: int) -> None:
        self.place = place
        self.samples = samples
        self.size = math.prod(samples.shape)
        self.dtype = np.dtype(_SUBSTITUTES.get(type_name, type_name))
        self.threads = threads
        self.is_bf16 = type_name == "bfloat16"
        self.native = _native.Axis(place.export(samples), self.is_bf16)
        self.count = 0
        self.edges: Array = None
        self.limits: NDArray[Any] | None = None  # what SciPy compares samples with

    def extremes(self, stride: int = 1) -> tuple[Any, Any]:
        """Of every `stride`-th sample."""
        place, native = self.place, self.native
        line = as_line(self.samples.shape, place.strides(self.samples))
        if line is None:
            dense = place.export(place.contiguous(self.samples))
            native, line = _native.Axis(dense, self.is_bf16), (self.size, 1)
        scratch = place.scratch(16) if place.is_gpu else None
        count, step = -(-line[0] // stride), line[1] * stride
        return native.extremes(self.threads, place.stream, scratch, count, step)

    def use_values(self, count: int) -> None:
        check_bin_count(count)
        self.count = count
        self.native.use_values(count)

    def estimate(self, method: str, range: Any) -> int:
        """The number of bins that one of NumPy's named methods chooses."""
        samples = to_numpy(self.place.cast(self.samples, self.dtype.name))
        bounds = None if range is None else _bounds(range, None)
        return len(np.histogram_bin_edges(samples, method, bounds)) - 1

    def use(self, bins: int | NDArray[Any], range: Any, pair_type: np.dtype[Any] | None) -> None:
        """As numpy.histogram does, or numpy.histogramdd for points of `pair_type`."""
        if not isinstance(bins, int):
            return self._use_edges(bins, pair_type)
        self.count = bins
        return self._use_even(*self._outer_edges(range, pair_type), pair_type)

    def use_as_scipy(self, bins: int | NDArray[Any], range: Any, common: np.dtype[Any]) -> None:
        """Its edges have the samples' `common` type, and its last bin reaches a little further."""
        edge_type = _inexact(common)
        if isinstance(bins, int):
            low, high = self._outer_edges(
                None if range is None else [*map(float, _bounds(range, _F64))], _F64
            )
            edges = np.linspace(low, high, bins + 1, dtype=edge_type)
        else:
            edges = bins.astype(edge_type)
        if edges.ndim != 1 or edges.size < 2 or not (edges[:-1] < edges[1:]).all():
            raise ValueError(f"`bins` must give two or more edges that increase as {edge_type}")
        self.limits = np.append(edges[:-1], _rounds_to_last_edge(edges)).astype(_F64)
        if not isinstance(bins, int):
            return self._use_limits(edges, self.limits)
        self.count = bins
        self.native.use_even(bins, float(low), float(high), edge_type.itemsize, False)
        self.native.extend_to(self.limits[-1])
        self.edges = self.place.adopt(edges)
        return None

    def _outer_edges(self, range: Any, pair_type: np.dtype[Any] | None) -> tuple[Any, Any]:
        if range is not None:
            low, high = _bounds(range, pair_type)
        elif self.size == 0:
            low, high = 0, 1
        else:
            low, high = map((self.dtype if pair_type is None else pair_type).type, self.extremes())
        if not (math.isfinite(low) and math.isfinite(high)):
            if range is None:
                raise ValueError(NO_FINITE_RANGE)
            raise ValueError(f"supplied range of [{low}, {high}] is not finite")
        if low > high:
            raise ValueError("max must be larger than min in range parameter.")
        return (low - 0.5, high + 0.5) if low == high else (low, high)

    def _use_even(self, low: Any, high: Any, pair_type: np.dtype[Any] | None) -> None:
        # numpy.linspace works in the bounds' type. numpy.histogram then casts to the samples'.
        if type(low) in (int, float) and type(high) in (int, float):
            steps, edge_type = _F64, self.dtype if pair_type is None else _F64
            is_regular = True
        else:
            steps = _inexact(np.result_type(low, high))
            edge_type = np.result_type(low, high, self.dtype) if pair_type is None else steps
            is_regular = steps in (_F32, _F64) and all(
                self._as_compared(bound) == float(steps.type(bound)) == float(bound)
                for bound in (low, high)
            )
        edge_type = _inexact(edge_type)
        if edge_type.itemsize > 8:
            raise TypeError(f"a range of {edge_type} is not supported")

        # NumPy tests samples against the bounds themselves, which the outer edges may only be near.
        is_long = self.dtype.kind in "iu" and self.dtype.itemsize == 8
        is_wide = is_long and max(abs(float(low)), abs(float(high))) >= _EXACT
        if is_regular and not is_wide:
            size = min(steps.itemsize, edge_type.itemsize)
            try:
                self.native.use_even(self.count, float(low), float(high), size, steps == _F32)
            except ValueError as error:
                if pair_type is None:
                    raise ValueError(f"{error}{_advice(size)}") from None
            else:
                return self._write_edges(edge_type)

        with np.errstate(all="ignore"):
            edges = np.linspace(low, high, self.count + 1, dtype=edge_type)
        advice = _advice(min(steps.itemsize, edge_type.itemsize))
        if not np.isfinite(edges).all():
            raise ValueError(f"the range [{low}, {high}] is not finite in its edges' type{advice}")
        # numpy.histogram2d lets neighbours be equal.
        if not (np.less if pair_type is None else np.less_equal)(edges[:-1], edges[1:]).all():
            raise ValueError(f"Too many bins for data range: {self.count} do not fit{advice}")
        if pair_type is not None:
            return self._use_edges(edges, pair_type)
        if is_wide and (integers := _integer_limits(edges, low, high, self.dtype)) is not None:
            return self._use_limits(edges, integers)
        limits = edges.astype(_F64)
        # A bound that is rounded to the samples' type can pass inner edges.
        limits[0], last = self._as_compared(low), self._as_compared(high)
        limits[-1] = last if last >= limits[-2] else limits[-1]
        return self._use_limits(edges, np.maximum(limits, limits[0]))

    def _as_compared(self, bound: Any) -> float:
        """Rounded as NumPy does to compare it with the samples, but never to infinity."""
        with np.errstate(over="ignore"):
            rounded = float(_inexact(np.result_type(bound, self.dtype)).type(bound))
        return rounded if math.isfinite(rounded) else float(bound)

    def _write_edges(self, edge_type: np.dtype[Any]) -> None:
        place = self.place
        self.edges = place.empty((self.count + 1,), _FLOAT_NAMES[max(edge_type.itemsize, 4)])
        self.native.write_edges(place.export(self.edges), place.stream)
        if edge_type.itemsize == 2:
            self.edges = place.cast(self.edges, "float16")

    def _use_edges(self, edges: NDArray[Any], pair_type: np.dtype[Any] | None) -> None:
        if edges.ndim != 1 or edges.size == 0:
            raise ValueError("`bins` must be 1d and hold an edge, when an array")
        if edges.dtype.name == "bfloat16":
            edges = edges.astype(_F32)
        if edges.dtype.kind not in "iufb" or edges.dtype.itemsize > 8:
            raise TypeError(f"edges of type {edges.dtype} are not supported")
        if not (edges[:-1] <= edges[1:]).all():
            raise ValueError("`bins` must increase monotonically and hold no NaN, when an array")
        edges = edges.astype(edges.dtype.newbyteorder("="), order="C")
        common = np.result_type(edges, self.dtype if pair_type is None else pair_type)
        is_wide = common.kind in "iu" and max(-int(edges[0]), int(edges[-1])) >= _EXACT
        needs_integers = is_wide and self.dtype.itemsize == 8
        self._use_limits(edges, edges.astype(self.dtype if needs_integers else _F64, copy=False))

    def _use_limits(self, edges: NDArray[Any], limits: NDArray[Any]) -> None:
        """The caller gets `edges`, and samples are compared with `limits`."""
        self.count = len(edges) - 1
        self.edges = self.place.adopt(edges)
        placed = self.edges if limits is edges else self.place.adopt(limits)
        self.native.use_edges(self.place.export(placed))


def _rounds_to_last_edge(edges: NDArray[Any]) -> Any:
    """The largest number that equals it, when both are rounded to a millionth of the least bin."""
    last, narrowest = edges[-1], np.diff(edges).min()
    if not (np.isfinite(last) and np.isfinite(narrowest)):
        return last
    decimals = int(-np.log10(narrowest)) + 6
    with np.errstate(all="ignore"):
        rounded = np.around(last, decimals)
        halfway = edges.dtype.type(float(rounded) + 0.5 * np.float64(10) ** -decimals)
        near = halfway + np.arange(-8, 9, dtype=edges.dtype) * np.spacing(halfway)
        return near[np.around(near, decimals) == rounded].max(initial=last)


def _advice(edge_bytes: int) -> str:
    return "" if edge_bytes == 8 else ". A range of two numpy.float64 gives 64-bit edges"


def _bounds(range: Any, pair_type: np.dtype[Any] | None) -> tuple[Any, Any]:
    """Two Python or NumPy numbers, whose types decide the type of the edges."""
    form = "(low, high)" if pair_type is None else "(low, high) for each of x and y, or of the axes"
    low, high = pair_of(range, form)
    return _number(low), _number(high)


def _number(value: Any) -> Any:
    if type(value) is float or (type(value) is int and abs(value) < 2**63):
        return value
    if isinstance(value, int):
        return value if 0 <= value < 2**64 else float(value)
    number = to_numpy(value)
    if number.dtype.name == "bfloat16":
        number = number.astype(_F32)
    if number.ndim != 0 or number.dtype.kind not in "iuf":
        raise TypeError(f"a range must hold two real numbers, not {value!r}")
    return number[()]


def _inexact(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.kind == "f" else _F64


def _integer_limits(
    edges: NDArray[Any], low: Any, high: Any, dtype: np.dtype[Any]
) -> NDArray[Any] | None:
    """NumPy keeps the integers from low to high, and only then rounds them to doubles."""

    def first_at_or_above(edge: float) -> int:
        middle = (math.floor(math.nextafter(edge, -math.inf)) + math.ceil(edge)) // 2
        return middle if float(middle) >= edge else middle + 1

    integer = (int, np.integer)
    first = int(low) if isinstance(low, integer) else first_at_or_above(float(low))
    last = first_at_or_above(math.nextafter(float(high), math.inf)) - 1
    last = int(high) if isinstance(high, integer) else last
    limits = [first, *(max(first_at_or_above(edge), first) for edge in edges[1:-1].tolist()), last]
    known = np.iinfo(dtype)
    if limits[-2] > known.max or last < known.min:
        return None  # the type cannot hold them
    return np.array([min(max(limit, known.min), known.max) for limit in limits], dtype)
