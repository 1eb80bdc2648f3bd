"""Samples with units, dates or masks become bare numbers, and the answers get their units back."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._bins import pair_of
from ._extras import mask_of, package_of, unit_of, unwrapped
from ._layout import check_broadcast
from ._places import Array, is_host_array, to_numpy


class Scale:
    """One array of samples or weights, which has plain numbers. The others differ from this one."""

    unit: Any = None
    is_exact = False  # the numbers are 64-bit integers that must never become floats

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def bins(self, bins: Any, range: Any) -> tuple[Any, Any]:
        """The two arguments, for `numbers`, which this may change to suit them."""
        return bins, range

    def restore(self, numbers: Array) -> Any:
        """Edges or sums, as the caller should get them."""
        return numbers

    def per_unit(self, density: Array) -> Any:
        return density


class _Quantity(Scale):
    """Of astropy, pint or unyt."""

    def __init__(self, value: Any, unit: Any) -> None:
        super().__init__(_magnitude(value))
        self.unit = unit

    def bins(self, bins: Any, range: Any) -> tuple[Any, Any]:
        is_count = isinstance(bins, str) or (unit_of(bins) is None and _is_scalar(bins))
        if range is not None:
            range = self._converted(pair_of(range, "(low, high)"))
        return bins if is_count else self._converted(bins), range

    def _converted(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._converted(item) for item in value]
        value = unwrapped(value)
        unit = unit_of(value)
        if unit is None and str(self.unit) in ("", "dimensionless"):
            return value
        if package_of(unit) != package_of(self.unit):
            raise TypeError(
                f"the samples have the units '{self.unit}', so their edges and range need "
                f"units of {package_of(self.unit)} too"
            )
        if mask_of(value) is not None:
            raise TypeError("edges and a range cannot have a mask")
        if unit == self.unit:
            return _magnitude(value)
        if package_of(unit) == "astropy":
            return unit.to(self.unit, _magnitude(value))
        return _magnitude(value.to(self.unit))

    def restore(self, numbers: Array) -> Any:
        if package_of(self.unit) == "astropy":
            return numbers << self.unit
        if package_of(self.unit) == "pint":  # a product is refused for degrees Celsius
            return self.unit._REGISTRY.Quantity(numbers, self.unit)
        return numbers * self.unit

    def per_unit(self, density: Array) -> Any:
        return density / self.unit


def _magnitude(value: Any) -> Array:
    return value.magnitude if hasattr(value, "m_as") else np.asarray(value)


def _is_scalar(value: Any) -> bool:
    return getattr(value, "ndim", hasattr(value, "__len__")) == 0


class _Times(Scale):
    """Dates or durations, counted as ticks. NaT is the least integer, and so in no bin."""

    is_exact = True

    def bins(self, bins: Any, range: Any) -> tuple[Any, Any]:
        given = self.numbers.dtype
        self.edges = None if isinstance(bins, str) else _as_times(to_numpy(bins))
        if self.edges is None or self.edges.dtype.kind != given.kind or self.edges.ndim != 1:
            raise TypeError(f"samples of {given} need edges of that kind as `bins`")
        if np.isnat(self.edges).any():
            raise ValueError("`bins` must hold no NaT")
        common = np.result_type(given, self.edges.dtype).newbyteorder("=")
        self.numbers = _ticks(self.numbers, common)
        return _ticks(self.edges, common), None

    def restore(self, numbers: Array) -> Any:
        return np.array(self.edges)

    def per_unit(self, density: Array) -> Any:
        raise TypeError("a density of dates or durations has no unit: divide the counts yourself")


def _ticks(times: NDArray[Any], common: np.dtype[Any]) -> NDArray[Any]:
    converted = times.astype(common, copy=False)
    # NumPy wraps around where a time is too far off for the finer unit.
    if converted is not times and not np.array_equal(converted.astype(times.dtype), times, True):
        raise ValueError(f"some {times.dtype} do not fit {common}: give all times one unit")
    return converted.view(np.int64)


def _as_times(array: NDArray[Any]) -> NDArray[Any]:
    """Python's and pandas' objects for times become NumPy's. Any other array stays as it is."""
    if array.dtype.kind != "O" or array.size == 0:
        return array
    items = array.ravel().tolist()
    if any(getattr(item, "tzinfo", None) for item in items):
        raise TypeError("the times have a time zone: convert them all to UTC, and drop the zone")
    kinds: list[tuple[type, Callable[[Any], Any]]] = [
        (datetime.date, np.datetime64),
        (datetime.timedelta, np.timedelta64),
    ]
    for kind, convert in kinds:
        if all(isinstance(item, kind) for item in items):
            times = [i.to_numpy() if hasattr(i, "to_numpy") else convert(i) for i in items]
            return np.array(times).reshape(array.shape)
    return array


def _take_apart(value: Any) -> tuple[Scale, Any]:
    """A scale, and a mask or None."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return Scale(value), None
    value = unwrapped(value)
    if not is_host_array(value):
        return Scale(value), None
    if package_of(unit := unit_of(value)) in ("astropy", "unyt") or hasattr(value, "m_as"):
        scale = _Quantity(value, unit)
        mask = mask_of(value)
        if isinstance(scale.numbers, np.ma.MaskedArray):
            scale.numbers = scale.numbers.data
        return scale, mask
    mask = mask_of(value) if unit is None else None
    numbers = _as_times(to_numpy(value if mask is None else np.asarray(value)))
    return (_Times if numbers.dtype.kind in "mM" else Scale)(numbers), mask


class Scales:
    """A call's samples and weights, without those that any of their masks hides."""

    def __init__(self, samples: Sequence[Any], weights: Any, axis: object, out: Any) -> None:
        parts = [_take_apart(one) for one in samples]
        self.axes = [scale for scale, _ in parts]
        self.weights = Scale(None)
        if weights is not None:
            parts.append(_take_apart(weights))
            self.weights = parts[-1][0]
        if out is not None and self.weights.unit is not None:
            raise TypeError(f"with `out`, the weights' units '{self.weights.unit}' would be lost")
        masks = [mask for _, mask in parts if mask is not None]
        shape = np.shape(self.axes[0].numbers) if masks else None
        if shape is None or any(np.shape(one.numbers) != shape for one in self.axes):
            return  # Call names shapes that differ
        if axis is not None:
            raise TypeError(
                "a mask cannot go with `axis` or with several arrays of values: count each row by "
                "itself, or fill the masked samples with a value that is outside the bins"
            )
        is_kept = np.ones(shape, bool)
        if weights is not None:
            check_broadcast(tuple(np.shape(self.weights.numbers)), tuple(shape))
            self.weights.numbers = np.broadcast_to(self.weights.numbers, shape)
        for mask in masks:
            is_kept &= ~np.asarray(mask, bool)
        for scale, _ in parts:
            scale.numbers = scale.numbers[is_kept]

    def restore(self, answers: Sequence[Any], density: bool) -> tuple[Any, ...]:
        """Of a result and the edges of each axis."""
        result, *edges = answers
        if not density:
            result = self.weights.restore(result)
        for scale in self.axes if density else ():
            result = scale.per_unit(result)
        return result, *[scale.restore(its) for scale, its in zip(self.axes, edges, strict=True)]
