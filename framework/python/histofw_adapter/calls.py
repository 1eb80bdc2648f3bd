"""The arguments of a call, taken apart into arrays and all the rest.

The arrays go into the judge's shared memory. The rest reaches the worker as a pickle.
"""

import io
import pickle
from collections.abc import Sequence
from typing import Any

from .arrays import owner, package, package_of
from .faults import Fault


def memory_order(array: Any) -> list[int]:
    """Its axes, the slowest first, so that a transposed input stays transposed."""
    kind = owner(array)
    strides = kind.strides(array)
    order = list(range(array.ndim))
    if kind.dense(array) is not array and 0 not in strides:
        order.sort(key=lambda axis: -abs(strides[axis]))
    return order


def loses_its_strides(array: Any) -> bool:
    """True for a slice with gaps, and for an array that repeats its elements."""
    kind = owner(array)
    ordered = kind.permuted(array, memory_order(array))
    return kind.strides(kind.dense(ordered)) != kind.strides(ordered)


def take_apart(arguments: Any) -> tuple[bytes, list[Any], dict[int, int]]:
    """Gives the rest, the arrays as they lie in memory, and their indices by the originals' ids."""
    arrays: list[Any] = []
    indices: dict[int, int] = {}
    originals = []  # so that no id is used again

    class Packer(pickle.Pickler):
        def persistent_id(self, value: Any) -> Any:
            kind = package_of(value)
            if kind is None:
                return None
            order = memory_order(value)
            if id(value) not in indices:
                indices[id(value)] = len(arrays)
                originals.append(value)
                arrays.append(kind.dense(kind.permuted(value, order)))
            axes = [order.index(axis) for axis in range(value.ndim)]
            is_parameter = type(value).__name__ == "Parameter"
            return indices[id(value)], axes, is_parameter, getattr(value, "requires_grad", False)

    rest = io.BytesIO()
    try:
        Packer(rest).dump(arguments)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise Fault(f"an input cannot be handed to another process: {error}") from None
    # The class is collected late, and must not keep the arrays until then.
    taken = list(arrays)
    arrays.clear()
    originals.clear()
    return rest.getvalue(), taken, indices


class Unpacker(pickle.Unpickler):
    arrays: Sequence[Any]

    def persistent_load(self, key: Any) -> Any:
        index, axes, is_parameter, needs_gradient = key
        array = self.arrays[index]
        kind = package_of(array)
        assert kind
        if axes != sorted(axes):
            array = kind.permuted(array, axes)
        if kind.name != "torch":
            return array
        if is_parameter:
            return package("torch").module.nn.Parameter(array, needs_gradient)
        return array.detach().requires_grad_() if needs_gradient else array


def put_together(rest: bytes, arrays: Sequence[Any]) -> Any:
    unpacker = Unpacker(io.BytesIO(rest))
    unpacker.arrays = arrays
    return unpacker.load()
