"""What python_driver.cpp asks: loading a solution, and calling it on the judge's arrays."""

import base64
import contextlib
import ctypes
import fcntl
import inspect
import os
import pickle
import platform
import struct
import sys
from pathlib import Path
from typing import Any

from . import calls, interpreter, modules
from .arrays import STRUCT_LETTERS, TYPE_NAMES, Package, as_array, leaves, owner, package, type_name
from .faults import Fault
from .problem import Function, Problem
from .suites import FORMATS, GpuMode, load_problem


def build_extensions_in(folder: Path) -> None:
    """PyTorch waits for ever at the lock file of a build that was stopped."""
    if "TORCH_EXTENSIONS_DIR" in os.environ:
        return
    # In a sandbox this fails, and PyTorch builds in the sandbox's own home.
    with contextlib.suppress(OSError):
        folder.mkdir(exist_ok=True)
        folder.touch()
        os.environ["TORCH_EXTENSIONS_DIR"] = str(folder)
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
        for lock in folder.glob("*/lock"):
            lock.unlink()


def value_of(argument: Any) -> Any:
    """Of a problem in C++."""
    code, raw = argument["type"], bytes(argument["bytes"])
    if code == "B2":
        code, raw = "f4", bytes(2) + raw
    return struct.unpack(STRUCT_LETTERS[code], raw)[0] if code in STRUCT_LETTERS else raw


def element_of(array: Any, kind: Package) -> tuple[list[int], Any]:
    """The shape and the type of an array of a problem in C++, whose elements may be structs."""
    fields = array["fields"]
    types = [kind.dtype(TYPE_NAMES[field["type"]]) for field in fields]
    if len(set(types)) == 1 and types[0].itemsize * len(types) == array["size"]:
        return array["shape"] + ([len(types)] if len(types) > 1 else []), types[0]
    if kind.name == "torch":
        raise Fault(f"a tensor cannot hold the structs of {array['name']}; use NumPy", "skipped")
    names = [f"f{at}" for at in range(len(fields))]
    offsets = [field["offset"] for field in fields]
    return array["shape"], kind.dtype(
        {"names": names, "formats": types, "offsets": offsets, "itemsize": array["size"]}
    )


class Worker:
    """Each public method answers one request. Only `run` is timed."""

    def __init__(self) -> None:
        self.loaded: Any = None
        self.results: Any = None
        self.arguments: Any = ()

    def versions(self) -> str:
        names = [name for name in ("torch", "triton", "numpy") if name in sys.modules]
        known = [f"{name} {sys.modules[name].__version__}" for name in names]
        return ", ".join([f"Python {platform.python_version()}", *known])

    def begin(
        self,
        manifest: str,
        arrays: Any,
        arguments: Any,
        call: str,
        device: int | None,
        stream: int,
        returned: int,
    ) -> None:
        solution = modules.read_manifest(manifest)
        self.call = pickle.loads(base64.b64decode(call)) if call else {}
        self.on_gpu = device is not None
        is_interpreted = "triton" in solution["packages"] and not self.on_gpu
        if is_interpreted and not os.getenv("TRITON_INTERPRET"):
            raise Fault(
                "Triton needs a GPU; after export TRITON_INTERPRET=1 it runs on the CPU, slowly",
                "skipped",
            )
        usual = self.call.get("package", "numpy")
        name = usual if solution["entry"] else solution["arrays"] or usual
        for used in {name, *({"torch", "cupy"} & set(solution["packages"]) if self.on_gpu else ())}:
            # The user's own import says at which line it is missing.
            with contextlib.suppress(ModuleNotFoundError):
                package(used).use(device, stream)

        # Loading may compile, so it is done only once for all the inputs.
        needs = (
            manifest,
            self.call.get("keys") if solution["entry"] else None,
            pickle.dumps(self.call.get("given")),
        )
        if self.loaded != needs:
            self.function = self.load(solution, device)
            self.loaded = needs
        if is_interpreted and "triton" in sys.modules:
            interpreter.add_checks()
        self.kind = package(name)
        self.addresses = [array["address"] for array in arrays]
        if self.call:
            self.inputs = [(shape, self.kind.dtype(dtype)) for shape, dtype in self.call["inputs"]]
        else:
            self.inputs = [element_of(array, self.kind) for array in arrays]
            self.values = [one if isinstance(one, int) else (value_of(one),) for one in arguments]
        self.outputs = [
            (len(self.inputs) + at, shape, self.kind.dtype(dtype))
            for at, (shape, dtype) in enumerate(self.call.get("outputs", []))
        ]
        self.returned = (ctypes.c_void_p * len(arrays)).from_address(returned)
        self.ready()
        self.check_parameters([array["name"] for array in arrays])

    def load(self, solution: Any, device: int | None) -> Function:
        if self.loaded is None and "torch" in solution["packages"]:
            build_extensions_in(Path(solution["extensions"]))
        if not solution["entry"]:
            constants = {
                name: modules.literal(value) for name, value in solution["defines"].items()
            }
            form = FORMATS[self.call["suite"]] if self.call else Problem
            return form.solution(
                Path(solution["source"]), constants, self.call.get("given"), device
            )
        reference = load_problem(solution, self.call["keys"]).reference(device)
        if solution["entry"] == "reference":
            return reference
        try:
            compiled: Function = package("torch").module.compile(reference, dynamic=False)
        except ModuleNotFoundError:
            raise Fault(
                f"it needs torch.compile, and {sys.executable} has no PyTorch", "skipped"
            ) from None
        return compiled

    def check_parameters(self, names: list[str]) -> None:
        function = getattr(self.function, "forward", self.function)
        try:
            inspect.signature(function).bind(*self.arguments)
        except TypeError as error:
            if self.call:
                names = [
                    names[at] if at < len(self.inputs) else "..."
                    for at in range(len(self.arguments))
                ]
            else:
                names = [
                    names[one] if isinstance(one, int) else repr(one[0]) for one in self.values
                ]
            raise Fault(
                f"the problem calls the solution with ({', '.join(names)}), but the solution "
                f"takes ({', '.join(inspect.signature(function).parameters)}): {error}"
            ) from None
        except ValueError:  # a built-in function does not say what it takes
            return

    def ready(self) -> None:
        """A run may have reshaped its arguments in place."""
        self.results = None
        arrays = [
            self.kind.wrap(address, shape, dtype, self.on_gpu)
            for address, (shape, dtype) in zip(self.addresses, self.inputs, strict=False)
        ]
        if self.call:
            self.arguments = calls.put_together(self.call["rest"], arrays)
        else:
            self.arguments = [
                arrays[one] if isinstance(one, int) else one[0] for one in self.values
            ]

    def run(self) -> int:
        try:
            self.results = None
            result = self.function(*self.arguments)
            if self.outputs:
                self.hand_over([result] if type(result) in self.kind.types else leaves(result))
        except BaseException as error:
            self.error = error
            return 1
        return 0

    def hand_over(self, results: list[Any]) -> None:
        if len(results) != len(self.outputs):
            raise Fault(
                f"the solution returns {len(results) or 'no'} arrays or numbers, but the problem "
                f"asks for {len(self.outputs)}{'' if results else '; is a return missing?'}",
                "wrong",
            )
        for at, (slot, shape, dtype) in enumerate(self.outputs):
            result, kind = results[at], self.kind
            if type(result) not in kind.types or result.dtype != dtype:
                result = self.like_the_reference(result, self.call["outputs"][at][1])
                kind = owner(result)
            if result.shape != shape and not self.is_lone_number(result, shape):
                raise Fault(
                    f"it returns the shape {tuple(result.shape)}, and the reference returns "
                    f"{shape}",
                    "wrong",
                )
            if not self.on_gpu and kind.is_on_gpu(result):
                raise Fault("it gets arrays on the host, and returns one on the GPU", "wrong")
            results[at] = result = kind.dense(result)
            self.returned[slot] = kind.address(result) if 0 not in shape else None
        # The judge reads them from here.
        self.results = results

    def is_lone_number(self, result: Any, shape: Any) -> bool:
        """A task of GPU MODE passes a buffer of one number, where its reference returns no axis."""
        return self.call["suite"] == GpuMode.suite and {*result.shape, *shape} == {1}

    def like_the_reference(self, result: Any, dtype: str) -> Any:
        is_number = isinstance(result, int | float)
        result = as_array(result, self.kind)
        kind = owner(result)
        # It could put off its work until its values are read.
        if type(result) not in kind.types:
            raise Fault(
                f"it returns a {type(result).__name__}, which is a subclass; return a plain array",
                "wrong",
            )
        if type_name(result) != dtype and not is_number and self.call["suite"] != GpuMode.suite:
            raise Fault(
                f"it returns {type_name(result)}, and the reference returns {dtype}", "wrong"
            )
        return kind.converted(result, dtype)

    def failure(self) -> None:
        raise self.error

    def end(self) -> None:
        self.results = None
        self.arguments = ()
