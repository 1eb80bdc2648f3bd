"""The changed inputs on which the judge runs a reference again, as solved_input.hpp asks."""

from typing import Any

from .arrays import is_float, owner, type_name

PIECE = 1 << 26


def sample(array: Any) -> Any:
    flat = array.reshape(-1)
    return owner(array).converted(flat[:: len(flat) >> 16 | 1], "float64")


def is_changeable(array: Any) -> bool:
    return (
        is_float(array)
        and "complex" not in type_name(array)
        and array.itemsize > 1
        and 0 not in array.shape
    )


def nudged(array: Any, share: float) -> Any:
    # Whole numbers are exact in any arithmetic, and may be indices or a mask.
    if not is_changeable(array) or not (sample(array) % 1).any():
        return array
    moved = owner(array).coin_tosses(array)
    moved *= 2 * share
    moved += 1 - share
    moved *= array
    return moved


def with_a_few_halved(array: Any) -> Any:
    if not is_changeable(array):
        return array
    changed = owner(array).copy(array)
    # The stride is prime, so that it meets every column.
    changed.reshape(-1)[1020::1021] *= 0.5
    return changed


def widened(array: Any) -> Any:
    if not is_float(array):
        return array
    return owner(array).converted(
        array, "complex128" if "complex" in type_name(array) else "float64"
    )


def narrowed(exact: Any, usual: Any) -> Any:
    """The run in float64, stored as the usual answer is, with that one's infinities."""
    if not is_changeable(usual):
        return usual
    kind = owner(usual)
    stored = kind.copy(usual)
    ours, theirs = stored.reshape(-1), exact.reshape(-1)
    for start in range(0, len(ours), PIECE):
        old = ours[start : start + PIECE]
        new = kind.converted(theirs[start : start + PIECE], type_name(usual))
        old[...] = kind.module.where(
            kind.module.isfinite(old) & kind.module.isfinite(new), new, old
        )
    return stored


def has_lost_numbers(usual: Any, exact: Any) -> bool:
    if not is_changeable(usual):
        return False
    module = owner(usual).module
    is_lost = module.isnan(usual)
    return bool(is_lost.any()) and bool(module.isfinite(exact[is_lost]).any())


def differ_widely(one: Any, other: Any) -> bool:
    """Of two samples. Atomics may change the last digits from run to run."""
    return len(one) > 0 and float(abs(one - other).max()) > 0.02 * float(abs(one).max())
