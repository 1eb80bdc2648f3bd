"""From the arguments for several axes to a list of samples, bins and ranges."""

import reprlib
from collections.abc import Sequence
from typing import Any

from ._call import MOST_AXES
from ._places import place_of


def columns_of(sample: Any) -> list[Any]:
    """As in NumPy, an array has a point in each row, and a list has an array for each axis."""
    if isinstance(sample, list | tuple):
        has_arrays = len(sample) > 0 and getattr(sample[0], "ndim", hasattr(sample[0], "__len__"))
        columns = list(sample) if has_arrays else [sample]
    else:
        sample = sample if hasattr(sample, "__getitem__") else place_of(sample).adopt(sample)
        shape: Sequence[int] = getattr(sample, "shape", (0,))
        if len(shape) > 2:
            raise ValueError(f"`sample` must have a row for each point, not the shape {shape}")
        if len(shape) == 2:
            _check_axes(shape[1])
        table = sample.iloc if hasattr(sample, "iloc") else sample
        columns = [table[:, at] for at in range(shape[1])] if len(shape) == 2 else [sample]
    _check_axes(len(columns))
    return columns


def _check_axes(count: int) -> None:
    if not 1 <= count <= MOST_AXES:
        raise ValueError(
            f"the points have {count} axes, and the limit is {MOST_AXES}. An array must have the "
            "shape (points, axes), and a list must hold an array for each axis."
        )


def length_of(bins: Any) -> int | None:
    is_sequence = hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0
    return len(bins) if is_sequence and not isinstance(bins, str) else None


def bins_of_each(bins: Any, count: int) -> Sequence[Any]:
    if length_of(bins) not in (None, count):
        raise ValueError(f"`bins` must be a number, or have an entry for each of {count} axes")
    return list(bins) if length_of(bins) else [bins] * count


def bins_of_pair(bins: Any) -> Sequence[Any]:
    if length_of(bins) == 1:
        raise ValueError("`bins` must be a number, edges, or one of those for each of x and y")
    return list(bins) if length_of(bins) == 2 else [bins] * 2


def range_of_each(ranges: Any, count: int) -> Sequence[Any]:
    if ranges is None:
        return [None] * count
    if length_of(ranges) != count:
        axes = "x and y" if count == 2 else f"{count} axes"
        raise ValueError(f"`range` must be a range for each of {axes}, not {reprlib.repr(ranges)}")
    return list(ranges)
