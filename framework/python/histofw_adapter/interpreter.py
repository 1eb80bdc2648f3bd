"""Stops Triton's interpreter where it would go on with garbage.

It follows any pointer, and it computes with the bits of a bfloat16 as if they were an integer.
"""

import functools
import importlib
import inspect
from typing import Any, NamedTuple

from .faults import Fault


class Tensor(NamedTuple):
    name: str
    start: int  # of the tensor
    first: int  # of its storage
    end: int
    item_bytes: int


class Launch:
    """The tensors among the arguments of the kernel that is running."""

    def __init__(self) -> None:
        self.tensors: list[Tensor] = []
        self.may_hold_pointers = False

    def begin(self, arguments: dict[str, Any]) -> None:
        self.tensors, self.may_hold_pointers = [], False
        for name, value in arguments.items():
            if not hasattr(value, "untyped_storage"):
                is_small = isinstance(value, int | float | str) and not (
                    isinstance(value, int) and value >= 1 << 32
                )
                self.may_hold_pointers |= value is not None and not is_small
                continue
            storage = value.untyped_storage()
            first, size = storage.data_ptr(), value.element_size()
            self.tensors.append(Tensor(name, value.data_ptr(), first, first + len(storage), size))
            self.may_hold_pointers |= size == 8 and not value.is_floating_point()

    def check(self, access: str, pointers: Any, mask: Any) -> None:
        import numpy as np

        addresses, wanted = np.broadcast_arrays(pointers.data, mask.data)
        outside = addresses = addresses[wanted.astype(bool)]
        for tensor in self.tensors:
            outside = outside[(outside < tensor.first) | (outside >= tensor.end)]
        # A table of pointers may lead to tensors that are not arguments.
        if outside.size == 0 or (self.may_hold_pointers and outside.size == addresses.size):
            return
        if not self.tensors or (self.may_hold_pointers and np.ptp(addresses) >= 1 << 16):
            return
        address = int(outside[0])
        near = min(self.tensors, key=lambda one: max(one.first - address, address - one.end))
        raise IndexError(
            f"the kernel {access} {near.name}[{(address - near.start) // near.item_bytes}], but "
            f"{near.name} has {(near.end - near.start) // near.item_bytes} elements; is a mask "
            "missing?"
        )


def without_bfloat16(method: Any) -> Any:
    def call(self: Any, operand: Any, *others: Any) -> Any:
        if operand.dtype.scalar.is_bf16():
            raise Fault(
                "Triton's interpreter cannot compute in bfloat16. Convert what you load with "
                ".to(tl.float32), or try float16, or use a GPU.",
                "skipped",
            )
        return method(self, operand, *others)

    return call


@functools.cache
def add_checks() -> None:
    interpreter = importlib.import_module("triton.runtime.interpreter")
    launch = Launch()
    start = interpreter.GridExecutor.__call__

    def noting_start(self: Any, *arguments: Any, **keywords: Any) -> Any:
        names = inspect.getfullargspec(self.fn).args
        launch.begin(dict(zip(names, arguments, strict=False)) | keywords)
        return start(self, *arguments, **keywords)

    def checked(method: Any, access: str, pointers_at: int, mask_at: int) -> Any:
        def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
            launch.check(access, arguments[pointers_at], arguments[mask_at])
            return method(self, *arguments, **keywords)

        return call

    interpreter.GridExecutor.__call__ = noting_start
    builder = interpreter.InterpreterBuilder
    builder.create_masked_load = checked(builder.create_masked_load, "reads", 0, 1)
    builder.create_masked_store = checked(builder.create_masked_store, "writes to", 0, 2)
    builder.create_atomic_rmw = checked(builder.create_atomic_rmw, "updates", 1, 3)
    for name in ("binary_op", "unary_op", "create_dot"):
        setattr(builder, name, without_bfloat16(getattr(builder, name)))
