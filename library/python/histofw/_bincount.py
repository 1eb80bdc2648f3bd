"""bincount's length depends on the largest sample. Where it can, it finds that while it counts."""

from ._bins import MOST_BINS
from ._call import Call
from ._places import Array, to_numpy

NEGATIVE_SAMPLES = "bincount's samples must have no negative elements"
_LONG = 1 << 22
_LOOKS = 1 << 14


def count_values(call: Call, least_length: int, length: int | None) -> Array:
    axis = call.axes[0]
    if axis.dtype.kind not in "iu":
        raise TypeError(f"bincount needs integers, not {axis.dtype}")
    if length is not None:
        axis.use_values(length)
        return call.fill()
    if call.out is not None:
        least_length = max([least_length, *call.place.adopt_out(call.out).shape[-1:]])

    # An unsigned byte or word has so few values that each can simply get a bin.
    values = 256**axis.dtype.itemsize
    is_narrow = axis.dtype.kind == "u" and axis.dtype.itemsize <= 2
    if axis.size == 0 or (is_narrow and values <= least_length):
        axis.use_values(least_length)
        return call.fill()
    if (
        call.out is None
        and is_narrow
        and call.weights is None
        and axis.size >= 64 * values * call.rows
    ):
        axis.use_values(values)
        counts = call.place.settled(call.fill())
        totals = counts.reshape(-1, values).sum(0) if call.batch else counts
        return _cut(call, counts, max(int(to_numpy(totals).nonzero()[0][-1]) + 1, least_length))

    reports_largest = call.place.is_gpu and (axis.dtype.itemsize == 8 or call.weights is not None)
    if call.out is None and reports_largest and axis.size >= _LONG:
        highest = axis.extremes(stride=axis.size // _LOOKS | 1)[1]
        guess = max(min(highest + highest // 64 + 1, 1 << highest.bit_length()), least_length, 1)
        if guess * call.rows <= min(axis.size // 8, MOST_BINS):
            axis.use_values(guess)
            counts = call.fill(finds_largest=True)
            if call.largest < guess:
                return _cut(call, counts, max(call.largest + 1, least_length))
            if call.largest < MOST_BINS:
                axis.use_values(call.largest + 1)
                return call.fill()

    lowest, highest = axis.extremes()
    if lowest < 0:
        raise ValueError(NEGATIVE_SAMPLES)
    axis.use_values(max(highest + 1, least_length))
    return call.fill()


def _cut(call: Call, counts: Array, length: int) -> Array:
    return counts if length == counts.shape[-1] else call.place.contiguous(counts[..., :length])
