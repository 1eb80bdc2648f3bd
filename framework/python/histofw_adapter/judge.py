"""What python_problem.cpp asks: a problem's keys, its inputs and their answers."""

import contextlib
import gc
import itertools
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from . import calls, changes, modules
from .arrays import imported_packages, package
from .drawing import seed_all
from .faults import Fault, explain
from .inputs import Input, Values
from .problem import Problem
from .suites import load_problem


def key_names(problem: Problem) -> dict[str, str]:
    """The problem's name for each key. Flags ignore letter case, so a second `n` becomes `n_`."""
    names: dict[str, str] = {}
    for own in problem.defaults():
        name = own
        while name.lower() in {"seed", "file", *map(str.lower, names)}:
            name += "_"
        names[name] = own
    return names


@contextlib.contextmanager
def machine_faults(device: int | None) -> Iterator[None]:
    """What this machine lacks is no fault of the problem's."""
    try:
        yield
    except Exception as error:
        text = explain(error).message
        if isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text:
            raise Fault(
                f"the problem's input and reference do not fit in memory: {text}", "skipped"
            ) from None
        if device is None and ("CUDA" in text or "NVIDIA" in text):
            raise Fault(f"the problem needs a GPU: {text}", "skipped") from None
        raise
    finally:
        for one in imported_packages():
            if device is not None or one.name != "cupy":
                one.settle()


@contextlib.contextmanager
def only_faults() -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except Exception:
        return


class Judge:
    """Each public method answers one request."""

    def __init__(self) -> None:
        # They would read as if the solution had printed them.
        warnings.simplefilter("ignore")
        self.imports = modules.Imports()
        self.input: Any = None
        self.held: dict[int, Values] = {}
        self.ids = itertools.count(1)

    def load(self, manifest: str, keys: dict[str, Any]) -> Problem:
        self.imports.forget_users()
        if torch := sys.modules.get("torch"):
            # An earlier problem may have changed these.
            torch.set_grad_enabled(True)
            torch.set_default_dtype(torch.float32)
            torch.set_float32_matmul_precision("highest")
            torch.backends.cudnn.allow_tf32 = True
        return load_problem(modules.read_manifest(manifest), keys)

    def describe(self, manifest: str) -> Any:
        problem = self.load(manifest, {})
        defaults = problem.defaults()
        source = problem.source
        is_in_folder = source.name.lower() in ("problem.py", "challenge.py", "task.yml")
        keys = [
            {
                "name": name,
                "default": defaults[own],
                "help": f"The problem's {own}",
                # A small number is more likely an axis or a stride.
                "isSize": type(defaults[own]) is int and defaults[own] > 3,
            }
            for name, own in key_names(problem).items()
        ]
        return {
            "name": source.parent.name if is_in_folder else source.stem,
            "suite": problem.suite,
            "keys": keys,
        }

    def tests(self, manifest: str, large: bool) -> Any:
        problem = self.load(manifest, {})
        names = {own: name for name, own in key_names(problem).items()}
        return [
            {names.get(own, own): value for own, value in test.items()}
            for test in problem.tests(large)
        ]

    def open(self, manifest: str, keys: dict[str, Any], device: int | None) -> Any:
        problem = self.load(manifest, {})
        defaults = problem.defaults()
        own = {own: keys.get(name, defaults[own]) for name, own in key_names(problem).items()}
        if changed := {name: value for name, value in own.items() if value != defaults[name]}:
            problem = self.load(manifest, changed)
        packages = modules.read_manifest(manifest)["packages"]
        if "cupy" not in packages and not (
            "torch" in packages and package("torch").module.cuda.is_available()
        ):
            device = None
        for name in {"torch", "cupy"} & set(packages) if device is not None else ():
            package(name).use(device)
        with machine_faults(device):
            self.input = Input(problem, keys["seed"], device)
            return self.input.describe(own)

    def close(self) -> None:
        device, self.input = self.input.device, None
        with machine_faults(device):
            gc.collect()

    def make(self, seed: int, exact: bool) -> Any:
        with machine_faults(self.input.device):
            values = self.input.values(seed)
        number = next(self.ids)
        self.held[number] = values
        if exact and self.probe(number, "exact", 1, 0):
            self.end_probe(number, adopts=True)
        given = [self.input.kind.address(one) for one in values.inputs]
        expected = self.input.slots_of(values.answer, len(given))
        return {
            "id": number,
            "given": given + [None] * (len(expected) - len(given)),
            "expected": expected,
        }

    def release(self, id: int) -> None:
        with machine_faults(self.input.device):
            del self.held[id]

    def probe(self, id: int, kind: str, share: float, seed: int) -> Any:
        values = self.held[id]
        # The reference need not take these values, and they need not fit in memory.
        with machine_faults(self.input.device), only_faults():
            seed_all(seed, self.input.device)
            if kind == "exact":
                values.probed = self.input.exact_answer(values)
            else:
                change = (
                    changes.with_a_few_halved
                    if kind == "halve"
                    else lambda one: changes.nudged(one, share)
                )
                answer = self.input.answer_to([change(one) for one in values.inputs])
                values.probed = answer if self.input.fits(answer) else None
        return values.probed and self.input.slots_of(values.probed, len(values.inputs))

    def end_probe(self, id: int, adopts: bool) -> None:
        values = self.held[id]
        with machine_faults(self.input.device):
            values.answer = values.probed if adopts and values.probed else values.answer
            values.probed = None

    def passes_in_suite(self, id: int, addresses: list[int]) -> bool | None:
        given, inputs = self.input, self.held[id].inputs
        slots = list(given.in_place) or range(len(inputs), len(addresses))
        with machine_faults(given.device), contextlib.suppress(Exception):
            outputs = [
                given.kind.wrap(
                    addresses[slot], shape, given.kind.dtype(name), given.device is not None
                )
                for slot, (_, shape, name, _) in zip(slots, given.outputs, strict=True)
            ]
            copies = [
                given.kind.copy(one) if at in given.overwritten else one
                for at, one in enumerate(inputs)
            ]
            verdict: bool | None = given.problem.passes(
                calls.put_together(given.rest, copies), outputs, lambda: given.answer_to(inputs)
            )
            return verdict
        return None
