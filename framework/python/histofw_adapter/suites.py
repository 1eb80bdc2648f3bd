"""The formats of the public suites, with what each one's harness promises a solution."""

import ast
import copy
import ctypes
import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import faults, modules
from .arrays import leaves, package
from .faults import Fault
from .problem import Function, Problem, defined_in, is_key_value


def torch() -> Any:
    return package("torch").module


def torch_device(device: int | None) -> str:
    return "cpu" if device is None else f"cuda:{device}"


def are_close(ones: list[Any], others: list[Any], absolute: float, relative: float) -> bool:
    """In pieces, since an output may fill much of the card."""
    return all(
        torch().allclose(left, right, rtol=relative, atol=absolute)
        for one, other in zip(ones, others, strict=True)
        for left, right in zip(
            one.flatten().split(1 << 26), other.flatten().split(1 << 26), strict=True
        )
    )


class KernelBench(Problem):
    """Both models are made on the CPU from one seed, and train, but with no gradients."""

    suite = "KernelBench"
    may_overwrite_inputs = True
    SEED = 42

    def load(self, manifest: Any) -> None:
        self.module = modules.load(self.source, self.keys)
        self.model: Any = None

    def defaults(self) -> dict[str, Any]:
        values = {
            name: vars(self.module).get(name) for name in modules.top_level_numbers(self.source)
        }
        return {
            name: value
            for name, value in values.items()
            if is_key_value(value) and not isinstance(value, str)
        }

    def tests(self, large: bool) -> list[dict[str, Any]]:
        return [{"seed": seed} for seed in ([6] if large else range(1, 6))]

    def inputs(self, seed: int, device: int | None) -> Sequence[Any]:
        return list(defined_in(self.module, "get_inputs")())

    def for_solution(self) -> Any:
        torch().manual_seed(self.SEED)
        return list(defined_in(self.module, "get_init_inputs")()), self.keys

    @classmethod
    def built(cls, model: Any, arguments: list[Any], device: int | None) -> Any:
        torch().set_grad_enabled(False)
        place = torch_device(device)
        arguments = [one.to(place) if torch().is_tensor(one) else one for one in arguments]
        torch().manual_seed(cls.SEED)
        return model(*arguments).to(place)

    def reference(self, device: int | None, in_f64: bool = False) -> Function:
        if self.model is None:
            self.model = self.built(self.module.Model, self.for_solution()[0], device)
        model: Function = copy.deepcopy(self.model).double() if in_f64 else self.model
        return model

    def parameter_names(self, device: int | None) -> list[str]:
        return list(inspect.signature(self.module.Model.forward).parameters)[1:]

    def passes(self, arguments: Any, outputs: list[Any], answer: Callable[[], list[Any]]) -> bool:
        tolerance = 1e-4 if outputs[0].itemsize >= 4 else 1e-2
        return are_close(answer(), outputs, tolerance, tolerance)

    @classmethod
    def solution(
        cls, source: Path, constants: dict[str, Any], given: Any, device: int | None
    ) -> Function:
        arguments, keys = given
        # A solution often repeats the problem's sizes.
        repeated = {name: keys[name] for name in modules.top_level_numbers(source) if name in keys}
        module = modules.load(source, repeated | constants)
        # Or it is a plain function, for a model with no weights.
        if hasattr(module, "solve") and not hasattr(module, "ModelNew"):
            function: Function = module.solve
        else:
            function = cls.built(defined_in(module, "ModelNew", "class"), arguments, device)
        return function


class LeetGpu(Problem):
    """A solution writes its outputs in place, and they start as zeros."""

    suite = "LeetGPU"

    def load(self, manifest: Any) -> None:
        roots = [up for up in self.source.parents if (up / "core/challenge_base.py").exists()]
        sys.path[:0] = map(str, roots[:1])
        faults.users_folders.update(root / "core" for root in roots[:1])
        if not roots and b"core.challenge_base" in self.source.read_bytes():
            raise Fault("it imports LeetGPU's folder challenges/core; copy that beside its folder")
        # The references assert their types, which would rule out a run in float64.
        self.module = modules.load(self.source, {}, keeps_asserts=False)
        defined_in(self.module, "Challenge", "class")

    def challenge(self, device: int | None) -> Any:
        made = self.module.Challenge()
        made.device = torch_device(device)
        return made

    def defaults(self) -> dict[str, Any]:
        return {"test": "performance"}

    def tests(self, large: bool) -> list[dict[str, Any]]:
        if large:
            return [{}]
        count = len(self.challenge(None).generate_functional_test())
        return [{"test": "example"}, *({"test": str(number + 1)} for number in range(count))]

    def inputs(self, seed: int, device: int | None) -> Sequence[Any]:
        challenge = self.challenge(device)
        name = self.keys.get("test", "performance").lower()
        if name in ("performance", "example"):
            test = getattr(challenge, f"generate_{name}_test")()
        else:
            tests = challenge.generate_functional_test()
            if not name.isdecimal() or not 1 <= int(name) <= len(tests):
                raise Fault(f"test takes performance, example, or a number from 1 to {len(tests)}")
            test = tests[int(name) - 1]
        arguments = []
        for parameter, (_, direction) in challenge.get_solve_signature().items():
            value = self.made(test[parameter], challenge.device)
            arguments.append(torch().zeros_like(value) if direction == "out" else value)
        return arguments

    @staticmethod
    def made(value: Any, device: str) -> Any:
        """A test may only describe a tensor."""
        kind = type(value).__name__
        if kind not in ("RandTensor", "RandnTensor", "RandIntTensor", "FullTensor", "OutTensor"):
            return value
        tensor = torch().zeros(value.shape, dtype=getattr(torch(), value.dtype), device=device)
        if kind == "RandTensor":
            return tensor.uniform_(value.low, value.high)
        if kind == "RandnTensor":
            return tensor.normal_(value.mean, value.std)
        if kind == "RandIntTensor":
            return tensor.random_(value.low, value.high)
        return tensor.fill_(value.value) if kind == "FullTensor" else tensor

    def reference(self, device: int | None, in_f64: bool = False) -> Function:
        function: Function = self.challenge(device).reference_impl
        return function

    def parameter_names(self, device: int | None) -> list[str]:
        return list(self.challenge(device).get_solve_signature())

    def signature(self) -> list[tuple[str, str]]:
        parameters = self.challenge(None).get_solve_signature().values()
        return [(direction, self.type_code(kind)) for kind, direction in parameters]

    @staticmethod
    def type_code(kind: Any) -> str:
        """Of a number, or of what a pointer points to. Empty for any other type."""
        inner = getattr(kind, "_type_", None)
        kind = inner if isinstance(inner, type) else kind
        letter = getattr(kind, "_type_", None)
        if not isinstance(letter, str):
            return ""
        family = (
            "f" if letter in "fd" else "b" if letter == "?" else "i" if letter.islower() else "u"
        )
        return f"{family}{ctypes.sizeof(kind)}"

    def passes(self, arguments: Any, outputs: list[Any], answer: Callable[[], list[Any]]) -> bool:
        challenge = self.challenge(None)
        return are_close(outputs, answer(), challenge.atol, challenge.rtol)


class GpuMode(Problem):
    """A solution gets one argument, which is its own copy, and can import the task's modules."""

    suite = "GPU MODE"
    may_overwrite_inputs = True

    def load(self, manifest: Any) -> None:
        self.task = manifest["task"] if isinstance(manifest["task"], dict) else {}
        self.files = {}
        for file in self.task.get("files") or []:
            path = self.source.parent / file["source"]
            if (
                file["name"].endswith(".py")
                and file["source"] != "@SUBMISSION@"
                and file["name"] != "eval.py"
            ):
                self.files[file["name"].removesuffix(".py")] = path.read_text(encoding="utf-8-sig")
        if "reference" not in self.files or not self.cases("benchmarks"):
            raise Fault("task.yml must list reference.py under files, and have tests or benchmarks")
        if modules.literal(self.task.get("multi_gpu")):
            raise Fault("the task needs several GPUs, and a Python solution gets one")
        modules.install(self.files, self.source.parent)
        self.module = importlib.import_module("reference")

    def cases(self, kind: str) -> list[dict[str, Any]]:
        listed = self.task.get(kind) or self.task.get("tests") or []
        return [{name: modules.literal(value) for name, value in case.items()} for case in listed]

    def defaults(self) -> dict[str, Any]:
        """Those of the last benchmark, which is the one that a leaderboard ranks by default."""
        last = self.cases("benchmarks")[-1]
        return {
            name: value for name, value in last.items() if name != "seed" and is_key_value(value)
        }

    def tests(self, large: bool) -> list[dict[str, Any]]:
        known = {"seed", *self.defaults()}
        cases = self.cases("benchmarks" if large else "tests")
        return [{name: value for name, value in case.items() if name in known} for case in cases]

    def inputs(self, seed: int, device: int | None) -> Sequence[Any]:
        keys = self.cases("benchmarks")[-1] | self.keys
        # Some tasks add the seed to their values, and a large one would swamp those.
        if "seed" in keys:
            keys["seed"] = seed % (1 << 17)
        return [defined_in(self.module, "generate_input")(**keys)]

    def reference(self, device: int | None, in_f64: bool = False) -> Function:
        function: Function = defined_in(self.module, "ref_kernel")
        return function

    def stored_answer(self, arguments: Any, answer: Any) -> Any:
        """A reference may answer in float64 where the task passes a buffer of float32."""
        buffer = leaves(arguments)[-1]
        are_floats = all(
            torch().is_tensor(one) and one.is_floating_point() for one in (buffer, answer)
        )
        if are_floats and buffer.shape == answer.shape and not buffer.any():
            return answer.to(buffer.dtype)
        return answer

    def passes(self, arguments: Any, outputs: list[Any], answer: Callable[[], list[Any]]) -> bool:
        verdict = self.module.check_implementation(
            arguments[0], outputs[0] if len(outputs) == 1 else tuple(outputs)
        )
        # An older task gives only its complaint.
        return bool(verdict[0]) if isinstance(verdict, tuple) else not verdict

    def for_solution(self) -> Any:
        return self.files, self.source.parent

    @classmethod
    def solution(
        cls, source: Path, constants: dict[str, Any], given: Any, device: int | None
    ) -> Function:
        modules.install(*given)
        function: Function = defined_in(modules.load(source, constants), "custom_kernel")
        return function


FORMATS: dict[str, type[Problem]] = {
    one.suite: one for one in (Problem, KernelBench, LeetGpu, GpuMode)
}


def load_problem(manifest: Any, keys: dict[str, Any]) -> Problem:
    source = Path(manifest["source"])
    if source.suffix.lower() != ".py":
        return GpuMode(manifest, keys)
    defined = {
        getattr(statement, "name", "") for statement in ast.parse(source.read_bytes(), source).body
    }
    if "Challenge" in defined:
        return LeetGpu(manifest, keys)
    is_model = "Model" in defined and "inputs" not in defined
    return (KernelBench if is_model else Problem)(manifest, keys)
