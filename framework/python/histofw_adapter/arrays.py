"""One way to handle the arrays of NumPy, CuPy and PyTorch."""

import ctypes
import functools
import importlib
import math
import sys
from collections.abc import Sequence
from typing import Any

from .faults import Fault

# histofw's type codes, and the names that all three packages use.
TYPE_NAMES = {
    "b1": "bool",
    "B2": "bfloat16",
    "E1": "float8_e4m3fn",
    "f1": "float8_e5m2",
    **{f"f{size}": f"float{8 * size}" for size in (2, 4, 8)},
    **{f"i{size}": f"int{8 * size}" for size in (1, 2, 4, 8)},
    **{f"u{size}": f"uint{8 * size}" for size in (1, 2, 4, 8)},
}
TYPE_CODES = {name: code for code, name in TYPE_NAMES.items()} | {
    "complex64": "f4",
    "complex128": "f8",
}
# The same for Python's struct module.
STRUCT_LETTERS = dict(
    zip(
        ["b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"],
        "?bBhHiIqQefd",
        strict=True,
    )
)


def type_name(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


def is_float(array: Any) -> bool:
    return TYPE_CODES.get(type_name(array), "u")[0] in "fBE"


def numbers_of(array: Any) -> tuple[str, list[int]]:
    """The type code and the shape that the judge sees. It takes an unknown type as bytes."""
    name = type_name(array)
    if name not in TYPE_CODES:
        return "u1", [*array.shape, array.itemsize]
    return TYPE_CODES[name], [*array.shape, 2] if "complex" in name else list(array.shape)


class Package:
    """NumPy. The others differ from it in a few places."""

    name = "numpy"

    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)
        self.types: tuple[type, ...] = (self.module.ndarray,)

    def use(self, device: int | None, stream: int = 0) -> None:
        if device is not None:
            raise Fault("NumPy's arrays cannot lie on a GPU", "skipped")

    def settle(self) -> None:
        """Waits for the GPU, and gives back the memory that is not in use."""

    def seed(self, seed: int) -> None:
        self.module.random.seed(seed)

    def dtype(self, name: Any) -> Any:
        try:
            return self.module.dtype(name)
        except TypeError:
            raise Fault(f"{self.name} has no type {name}; use PyTorch", "skipped") from None

    def bytes_at(self, address: int, count: int, on_gpu: bool) -> Any:
        return self.module.frombuffer((ctypes.c_char * count).from_address(address), "uint8")

    def wrap(self, address: int, shape: Sequence[int], dtype: Any, on_gpu: bool) -> Any:
        # An empty array still needs an address.
        count = math.prod(shape) * dtype.itemsize
        memory = self.bytes_at(address, max(count, 16), on_gpu)[:count]
        return memory.view(dtype).reshape(tuple(shape))

    def address(self, array: Any) -> int:
        return int(array.__array_interface__["data"][0])

    def is_on_gpu(self, array: Any) -> bool:
        return False

    def strides(self, array: Any) -> Sequence[int]:
        return tuple(array.strides)

    def permuted(self, array: Any, order: Sequence[int]) -> Any:
        return array.transpose(order)

    def dense(self, array: Any) -> Any:
        return array if array.flags.c_contiguous else array.copy(order="C")

    def copy(self, array: Any) -> Any:
        return array.copy(order="C")

    def moved(self, array: Any, device: int | None) -> Any:
        return array

    def converted(self, array: Any, name: str) -> Any:
        return array.astype(self.dtype(name), copy=False)

    def coin_tosses(self, like: Any) -> Any:
        return self.module.random.randint(0, 2, like.shape, "uint8").astype(like.dtype)


class CuPy(Package):
    name = "cupy"

    def use(self, device: int | None, stream: int = 0) -> None:
        if device is None:
            raise Fault("CuPy needs a GPU", "skipped")
        self.module.cuda.Device(device).use()
        if stream:
            self.stream = self.module.cuda.ExternalStream(stream)
            self.stream.use()

    def settle(self) -> None:
        self.module.cuda.Device().synchronize()
        self.module.get_default_memory_pool().free_all_blocks()

    def bytes_at(self, address: int, count: int, on_gpu: bool) -> Any:
        cuda = self.module.cuda
        memory = cuda.UnownedMemory(address, count, None, cuda.Device().id)
        return self.module.ndarray(count, "uint8", cuda.MemoryPointer(memory, 0))

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def is_on_gpu(self, array: Any) -> bool:
        return True


class GpuBytes:
    def __init__(self, address: int, count: int) -> None:
        self.__cuda_array_interface__ = {
            "shape": (count,),
            "typestr": "|u1",
            "data": (address, False),
            "version": 2,
        }


class Torch(Package):
    name = "torch"

    def __init__(self) -> None:
        self.module = importlib.import_module(self.name)
        self.types = (self.module.Tensor, self.module.nn.Parameter)

    def use(self, device: int | None, stream: int = 0) -> None:
        cuda = self.module.cuda
        if device is None:
            return
        if not cuda.is_available():
            raise Fault(
                f"the PyTorch of {sys.executable} cannot use this machine's GPU; to run on the "
                "CPU, set CUDA_VISIBLE_DEVICES to nothing",
                "skipped",
            )
        cuda.set_device(device)
        if stream:
            cuda.set_stream(cuda.ExternalStream(stream))

    def settle(self) -> None:
        cuda = self.module.cuda
        if cuda.is_initialized():
            cuda.synchronize()
            if cuda.memory_reserved() - cuda.memory_allocated() > 1 << 30:
                cuda.empty_cache()

    def seed(self, seed: int) -> None:
        self.module.manual_seed(seed)

    def dtype(self, name: Any) -> Any:
        return getattr(self.module, name)

    def bytes_at(self, address: int, count: int, on_gpu: bool) -> Any:
        if on_gpu:
            return self.module.as_tensor(GpuBytes(address, count), device="cuda")
        memory = (ctypes.c_char * count).from_address(address)
        return self.module.frombuffer(memory, dtype=self.module.uint8)

    def wrap(self, address: int, shape: Sequence[int], dtype: Any, on_gpu: bool) -> Any:
        # torch.compile would guard on the bytes that a view has as its base.
        view = super().wrap(address, shape, dtype, on_gpu)
        return view.new_empty(0).set_(view.untyped_storage(), 0, view.shape, view.stride())

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def is_on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def strides(self, array: Any) -> Sequence[int]:
        return tuple(array.stride())

    def permuted(self, array: Any, order: Sequence[int]) -> Any:
        return array.permute(tuple(order))

    def dense(self, array: Any) -> Any:
        if array.is_contiguous() and not (array.is_conj() or array.is_neg()):
            return array
        return array.resolve_conj().resolve_neg().contiguous()

    def copy(self, array: Any) -> Any:
        return array.detach().clone(memory_format=self.module.contiguous_format)

    def moved(self, array: Any, device: int | None) -> Any:
        return array.detach().to("cpu" if device is None else f"cuda:{device}")

    def converted(self, array: Any, name: str) -> Any:
        return array.to(self.dtype(name))

    def coin_tosses(self, like: Any) -> Any:
        return self.module.empty_like(like).bernoulli_(0.5)


@functools.cache
def package(name: str) -> Package:
    return {"numpy": Package, "cupy": CuPy, "torch": Torch}[name]()


def imported_packages() -> list[Package]:
    return [package(name) for name in ("torch", "cupy", "numpy") if name in sys.modules]


def package_of(value: Any) -> Package | None:
    """None unless it is an array."""
    return next((one for one in imported_packages() if isinstance(value, one.types)), None)


def owner(array: Any) -> Package:
    found = package_of(array)
    assert found
    return found


def leaves(value: Any) -> list[Any]:
    """What nested tuples, lists and dicts hold, apart from None."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, tuple | list):
        return [leaf for part in value for leaf in leaves(part)]
    return [] if value is None else [value]


def as_array(value: Any, usual: Package) -> Any:
    """A plain number becomes an array with no axes."""
    if package_of(value):
        return value
    if hasattr(value, "__array_interface__") or isinstance(value, int | float | complex):
        return usual.module.asarray(value)
    raise Fault(f"it returns a {type(value).__name__}, which is no array and no number", "wrong")
