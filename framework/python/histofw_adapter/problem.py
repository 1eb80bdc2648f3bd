"""What the judge needs of a problem, and histofw's own format of one."""

import inspect
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from . import modules
from .faults import Fault

Function = Callable[..., Any]


def is_key_value(value: Any) -> bool:
    if type(value) is float:
        return math.isfinite(value)
    return type(value) in (bool, str) or (type(value) is int and abs(value) < 1 << 63)


def defined_in(module: ModuleType, name: str, what: str = "function") -> Any:
    if not callable(found := getattr(module, name, None)):
        raise Fault(f"{Path(module.__file__ or '').name} must define the {what} {name}")
    return found


class Problem:
    """A file with `inputs` and `reference`. Each suite's format overrides what differs."""

    suite: ClassVar[str] = ""
    # Whether the suite's harness lets a solution do that.
    may_overwrite_inputs: ClassVar[bool] = False

    def __init__(self, manifest: Any, keys: dict[str, Any]) -> None:
        """`keys` are those that differ from their defaults."""
        self.source = Path(manifest["source"])
        self.keys = keys
        self.load(manifest)

    def load(self, manifest: Any) -> None:
        self.module = modules.load(self.source, {})
        if hasattr(self.module, "solve") and not hasattr(self.module, "inputs"):
            raise Fault(
                f"{self.source.name} defines solve and not inputs, so it is a solution; it goes "
                "after --algorithm"
            )
        self.make_inputs = defined_in(self.module, "inputs")
        defined_in(self.module, "reference")

    def defaults(self) -> dict[str, Any]:
        """Of its keys."""
        found = {}
        for name, parameter in inspect.signature(self.make_inputs).parameters.items():
            is_optional = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if parameter.default is parameter.empty and name != "seed" and not is_optional:
                raise Fault(f"the parameter {name} of inputs needs a default, as in {name}=1024")
            if name != "seed" and is_key_value(parameter.default):
                found[name] = parameter.default
        return found

    def tests(self, large: bool) -> list[dict[str, Any]]:
        """The keys of a suite's own test cases."""
        return []

    def inputs(self, seed: int, device: int | None) -> Sequence[Any]:
        takes_seed = "seed" in inspect.signature(self.make_inputs).parameters
        made = self.make_inputs(**self.keys, **({"seed": seed} if takes_seed else {}))
        return made if isinstance(made, tuple | list) else [made]

    def reference(self, device: int | None, in_f64: bool = False) -> Function:
        function: Function = self.module.reference
        return function

    def parameter_names(self, device: int | None) -> list[str]:
        return list(inspect.signature(self.reference(device)).parameters)

    def signature(self) -> list[tuple[str, str]] | None:
        """If the outputs are written in place: each parameter's direction and type code."""
        return None

    def stored_answer(self, arguments: Any, answer: Any) -> Any:
        """The reference's answer in the type that a solution gives."""
        return answer

    def passes(
        self, arguments: Any, outputs: list[Any], answer: Callable[[], list[Any]]
    ) -> bool | None:
        """What the suite's harness would say."""
        return None

    def for_solution(self) -> Any:
        """What `solution` needs. It travels as a pickle."""
        return None

    @classmethod
    def solution(
        cls, source: Path, constants: dict[str, Any], given: Any, device: int | None
    ) -> Function:
        """Runs in the worker, which does not have the problem."""
        function: Function = defined_in(modules.load(source, constants), "solve")
        return function
