"""A problem's inputs for one set of keys, with their answers."""

import base64
import contextlib
import itertools
import pickle
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from . import calls, changes
from .arrays import (
    STRUCT_LETTERS,
    as_array,
    leaves,
    numbers_of,
    owner,
    package_of,
    type_name,
)
from .drawing import draw
from .faults import Fault
from .problem import Problem

C_TYPES = {
    "b1": "bool",
    "f4": "float",
    "f8": "double",
    "f2": "__half",
    "B2": "__nv_bfloat16",
    "E1": "__nv_fp8_e4m3",
    "f1": "__nv_fp8_e5m2",
    "i4": "int",
}


def c_type(code: str) -> str:
    return C_TYPES.get(code) or f"std::{'u' * (code[0] == 'u')}int{8 * int(code[1])}_t"


def as_bytes(array: Any) -> Any:
    return array.reshape(-1).view(owner(array).dtype("uint8"))


@dataclass
class Values:
    inputs: list[Any]
    answer: list[Any]
    probed: list[Any] | None = None


class Input:
    """One set of keys. Its arrays are the inputs, and then the outputs that are returned."""

    def __init__(self, problem: Problem, seed: int, device: int | None) -> None:
        self.problem = problem
        self.seed = seed
        self.device = device
        arguments = draw(problem, seed, device)
        self.rest, inputs, indices = calls.take_apart(arguments)
        if not inputs:
            raise Fault("its inputs have no array")
        self.kind = owner(inputs[0])
        if any(owner(array) is not self.kind for array in inputs):
            raise Fault("its inputs are arrays of several packages; use one")
        self.device = None if self.kind.name == "numpy" else device
        inputs = self.placed(inputs)
        self.layout = self.layout_of(arguments, inputs)
        # Each argument is the index of an array, or a value.
        self.signature = problem.signature()
        self.parameters = [
            (name, indices.get(id(leaf)), None if package_of(leaf) else leaf)
            for name, leaf in self.named(arguments)
        ]
        directions = zip(self.signature, self.parameters, strict=True) if self.signature else ()
        self.in_place = {
            index: direction
            for (direction, _), (_, index, _) in directions
            if index is not None and direction != "in"
        }
        self.packed = [
            name
            for name, leaf in self.named(arguments)
            if not problem.suite and package_of(leaf) and calls.loses_its_strides(leaf)
        ]
        del arguments

        self.overwritten = set(range(len(inputs)))
        self.first: Values | None = self.try_reference(inputs)

    def named(self, arguments: Sequence[Any]) -> Iterator[tuple[str, Any]]:
        names = itertools.chain(
            self.problem.parameter_names(self.device), (f"input{at}" for at in itertools.count())
        )
        for name, argument in zip(names, arguments, strict=False):
            parts = [argument] if self.signature else leaves(argument)
            for at, part in enumerate(parts):
                yield name if len(parts) == 1 else f"{name}{at}", part

    def placed(self, arrays: list[Any]) -> list[Any]:
        moved = [self.kind.moved(array, self.device) for array in arrays]
        return [self.kind.copy(one) if self.kind.address(one) % 16 else one for one in moved]

    @staticmethod
    def layout_of(arguments: Sequence[Any], inputs: list[Any]) -> Any:
        """What a second input must share with the first. A whole number may be a size."""
        return [(one.shape, one.dtype) for one in inputs], [
            one for one in leaves(arguments) if isinstance(one, int)
        ]

    def try_reference(self, inputs: list[Any]) -> Values:
        """Finds out which inputs it writes, and whether its answer depends on them alone."""
        copies = [self.kind.copy(one) for one in inputs]
        answer = self.call_reference(copies)
        same = getattr(self.kind.module, "equal" if self.kind.name == "torch" else "array_equal")
        self.overwritten = {
            at
            for at, copy in enumerate(copies)
            if at in self.in_place or not same(as_bytes(copy), as_bytes(inputs[at]))
        }
        addresses = {self.kind.address(one) for one in answer}
        self.buffers = {at for at in self.overwritten if self.kind.address(copies[at]) in addresses}
        self.outputs = [
            (numbers_of(one), tuple(one.shape), type_name(one), one.nbytes) for one in answer
        ]
        samples = [
            self.kind.copy(changes.sample(one)) for one in answer if "complex" not in type_name(one)
        ]
        del copies, answer

        answer = self.answer_to(inputs)
        again = [changes.sample(one) for one in answer if "complex" not in type_name(one)]
        if any(map(changes.differ_widely, samples, again)):
            raise Fault(
                "the reference gives another answer each time that it gets the same input, so no "
                "solution can be checked. It uses random numbers, as dropout does in training "
                "mode, or it keeps a state.",
                "skipped",
            )
        return Values(inputs, answer)

    def call_reference(self, inputs: list[Any], in_f64: bool = False) -> list[Any]:
        arguments = calls.put_together(self.rest, inputs)
        function = self.problem.reference(self.device, in_f64)
        result = function(*arguments)
        if self.in_place:
            return [inputs[index] for index in self.in_place]
        try:
            answer = [
                as_array(one, self.kind)
                for one in leaves(self.problem.stored_answer(arguments, result))
            ]
        except Fault as fault:
            raise Fault(fault.message.replace("it returns", "its reference returns")) from None
        if not answer:
            raise Fault(
                "its reference returns nothing; it must return its answer, even if that is an "
                "input which it has changed"
            )
        answer = [
            one if owner(one) is self.kind else self.kind.module.asarray(one) for one in answer
        ]
        return self.placed([self.kind.dense(one) for one in answer])

    def answer_to(self, inputs: list[Any], in_f64: bool = False) -> list[Any]:
        copies = [
            self.kind.copy(one) if at in self.overwritten else one for at, one in enumerate(inputs)
        ]
        answer = self.call_reference(copies, in_f64)
        # A model may return its own state, and change that in its next call.
        return [self.kind.copy(one) if one.nbytes < 1 << 28 else one for one in answer]

    def fits(self, answer: list[Any]) -> bool:
        return [tuple(one.shape) for one in answer] == [shape for _, shape, _, _ in self.outputs]

    def values(self, seed: int) -> Values:
        """Those of the first seed, if another gives other shapes."""
        if self.first and seed == self.seed:
            first, self.first = self.first, None
            return first
        arguments = draw(self.problem, seed, self.device)
        inputs = self.placed(calls.take_apart(arguments)[1])
        is_alike = self.layout_of(arguments, inputs) == self.layout
        del arguments
        if is_alike and self.fits(answer := self.answer_to(inputs)):
            return Values(inputs, answer)
        if seed == self.seed:
            raise Fault("the shapes of its inputs or outputs change, even with the same seed")
        return self.values(self.seed)

    def exact_answer(self, values: Values) -> list[Any] | None:
        torch = sys.modules.get("torch")
        usual = torch.get_default_dtype() if torch else None
        try:
            if torch:
                torch.set_default_dtype(torch.float64)
            exact = self.answer_to([changes.widened(one) for one in values.inputs], in_f64=True)
        finally:
            if torch:
                torch.set_default_dtype(usual)
        if not self.fits(exact):
            return None
        if any(map(changes.has_lost_numbers, values.answer, exact)):
            raise Fault(
                "the reference gives NaN where its run in float64 gives a number. It overflows on "
                "this input, so no solution can be checked.",
                "skipped",
            )
        return list(map(changes.narrowed, exact, values.answer))

    def slots_of(self, answer: list[Any], inputs: int) -> list[int | None]:
        """The address of each array's right values."""
        addresses = [self.kind.address(one) for one in answer]
        if not self.in_place:
            return [*[None] * inputs, *addresses]
        written = dict(zip(self.in_place, addresses, strict=True))
        return [written.get(at) for at in range(inputs)]

    def describe(self, keys: dict[str, Any]) -> Any:
        assert self.first
        inputs = self.first.inputs
        names = {index: name for name, index, _ in reversed(self.parameters)}
        arrays = []
        for at, array in enumerate(inputs):
            is_scratch = self.problem.may_overwrite_inputs or at in self.overwritten
            role = "inout" if at in self.in_place else "scratch" if is_scratch else "input"
            code, shape = numbers_of(array)
            arrays.append(
                {"name": names.get(at, f"input{at}"), "role": role, "type": code, "shape": shape}
            )
        returned = [] if self.in_place else self.outputs
        for at, ((code, shape), _, _, _) in enumerate(returned):
            name = "out" if len(returned) == 1 else f"out{at}"
            arrays.append({"name": name, "role": "output", "type": code, "shape": shape})

        unread = self.buffers - {
            at for at, direction in self.in_place.items() if direction == "inout"
        }
        traffic = sum(one.nbytes for at, one in enumerate(inputs) if at not in unread) + sum(
            size for *_, size in self.outputs
        )
        call = {
            "suite": self.problem.suite,
            "package": self.kind.name,
            "rest": self.rest,
            "inputs": [(tuple(one.shape), type_name(one)) for one in inputs],
            "outputs": [(shape, name) for _, shape, name, _ in returned],
            "keys": self.problem.keys,
            "given": self.problem.for_solution(),
        }
        return {
            "suite": self.problem.suite,
            "onGpu": self.device is not None,
            "arrays": arrays,
            "arguments": self.c_arguments(arrays, len(inputs), keys),
            "traffic": traffic,
            "packed": self.packed,
            "unreturned": [
                arrays[at]["name"]
                for at in sorted(self.overwritten - self.buffers)
                if not self.problem.suite
            ],
            "call": base64.b64encode(pickle.dumps(call)).decode(),
        }

    def c_arguments(self, arrays: list[Any], inputs: int, keys: dict[str, Any]) -> list[Any]:
        """For C++: the inputs, the outputs and the keys, unless the suite says otherwise."""
        parameters = self.parameters + [
            (one["name"], at, None) for at, one in enumerate(arrays) if at >= inputs
        ]
        if not self.signature:
            parameters += [(name, None, value) for name, value in keys.items()]
        stated = [code for _, code in self.signature] if self.signature else [""] * len(parameters)
        real = "f8" if any(one["type"] == "f8" for one in arrays) else "f4"
        arguments = []
        for (name, index, value), code in zip(parameters, stated, strict=True):
            if index is not None:
                own = arrays[index]["type"]
                code = code if code[1:] == own[1:] and own[0] in "iu" else own
                const = arrays[index]["role"] in ("input", "scratch")
                declaration = f"{'const ' * const}{c_type(code)}* {name}"
                arguments.append(
                    {"array": index, "type": f"{'c' * const}{code}*", "declaration": declaration}
                )
                continue
            value = value.item() if hasattr(value, "__array_interface__") else value
            if not isinstance(value, int | float):
                continue
            whole = "b1" if isinstance(value, bool) else "i4" if abs(value) < 1 << 31 else "i8"
            code = code or (real if isinstance(value, float) else whole)
            with contextlib.suppress(struct.error, OverflowError, KeyError):
                packed = struct.pack(STRUCT_LETTERS[code], value)
                arguments.append(
                    {"type": code, "bytes": list(packed), "declaration": f"{c_type(code)} {name}"}
                )
        return arguments
