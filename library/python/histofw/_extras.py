"""What an array may carry beside its numbers: units and masks. NumPy drops both without a word."""

import sys
from typing import Any

import numpy as np

_NUMBERS = frozenset([bool, int, float, *(np.dtype(code).type for code in "?bhilqBHILQefd")])


def package_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def unwrapped(value: Any) -> Any:
    return value.data if package_of(value) == "xarray" and hasattr(value, "dims") else value


def _attribute(value: Any, *names: str) -> Any:
    """The first that is neither a method nor a mere label."""
    # A pandas object offers the labels of its rows or columns as attributes.
    holder = getattr(value, "dtype", None) if package_of(value) == "pandas" else value
    for name in names:
        found = getattr(holder, name, None)
        if found is not None and not callable(found) and not isinstance(found, str):
            return found
    return None


def unit_of(value: Any) -> Any:
    return _attribute(value, "unit", "units", "dim")


def mask_of(value: Any) -> Any:
    """None unless it hides something."""
    if package_of(value) == "torch":  # whose masks mark what is kept
        mask = ~value.get_mask() if hasattr(value, "get_mask") else None
    else:
        mask = _attribute(value, "mask")
    if mask is None or not (mask.any() if hasattr(mask, "any") else np.any(mask)):
        return None
    return mask


def _is_transformed(value: Any) -> bool:
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(value, torch.Tensor):
        return False
    return bool(torch._C._functorch.is_batchedtensor(value))


def refuse_extras(value: Any) -> None:
    """For a value that is about to be read as bare numbers."""
    if type(value) is np.ndarray or type(value) in _NUMBERS:
        return
    if isinstance(value, list | tuple):
        if not _NUMBERS.issuperset(map(type, value)):
            for item in value:
                refuse_extras(item)
        return
    value = unwrapped(value)
    if _is_transformed(value):
        raise TypeError(
            "under torch.vmap, histogram needs a number of bins and a range of two Python numbers, "
            "and bincount needs a length. Neither takes `out` or masks, and the other functions "
            "cannot run there."
        )
    if (unit := unit_of(value)) is not None:
        raise TypeError(
            f"the units '{unit}' of a {type(value).__name__} would be lost here: "
            "pass plain numbers, with the samples, edges and range all in one unit"
        )
    if mask_of(value) is not None:
        raise TypeError(
            f"the mask of a {type(value).__name__} would be lost here: "
            "leave the masked values out, or fill them with one that is outside the bins"
        )


def refuse_other_label(samples: Any, bins: Any) -> None:
    """xarray and HDF5 name a unit in an attribute, which cannot be converted."""
    labels = [getattr(one, "attrs", {}).get("units") for one in (samples, bins)]
    if None not in labels and labels[0] != labels[1]:
        raise ValueError(f"the samples have the units '{labels[0]}', and the edges '{labels[1]}'")
