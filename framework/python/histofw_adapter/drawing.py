"""The surroundings in which a problem makes its inputs."""

import contextlib
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .arrays import imported_packages
from .problem import Problem


def seed_all(seed: int, device: int | None) -> None:
    random.seed(seed)
    for one in imported_packages():
        if one.name != "cupy" or device is not None:
            one.seed(seed)


@contextlib.contextmanager
def shifted_seeds(seed: int) -> Iterator[None]:
    """A problem that sets a fixed seed of its own still gives other values for another seed."""

    def shifted(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(own: Any = None, **named: Any) -> Any:
            own = named.pop("seed", own)
            if own is None:
                own = random.getrandbits(32)
            return function((own + seed - 1) % (1 << 32) if isinstance(own, int) else own, **named)

        return call

    places = [("torch", "manual_seed"), ("numpy.random", "seed"), ("numpy.random", "default_rng")]
    originals = [
        (sys.modules[module], name, getattr(sys.modules[module], name))
        for module, name in places
        if module in sys.modules
    ]
    for module, name, function in originals:
        setattr(module, name, shifted(function))
    try:
        yield
    finally:
        for module, name, function in originals:
            setattr(module, name, function)


@contextlib.contextmanager
def torch_defaults(device: int | None) -> Iterator[None]:
    torch = sys.modules.get("torch")
    if torch is None:
        yield
        return
    unwritten = {torch.empty, torch.empty_like, torch.empty_strided, torch.Tensor.new_empty}

    # Memory that the judge has used before may hold a right answer.
    class Zeroed(torch.overrides.TorchFunctionMode):  # type: ignore[misc, name-defined]
        def __torch_function__(
            self, function: Any, types: Any, arguments: Any = (), named: Any = None
        ) -> Any:
            made = function(*arguments, **(named or {}))
            if function in unwritten:
                made.untyped_storage().fill_(0)
            return made

    with Zeroed(), contextlib.nullcontext() if device is None else torch.device("cuda", device):
        yield


def draw(problem: Problem, seed: int, device: int | None) -> Sequence[Any]:
    """A GPU draws gigabytes a thousand times as fast, but not every problem's code runs there."""

    def attempt(usual_device: int | None) -> Sequence[Any]:
        seed_all(seed, device)
        with shifted_seeds(seed), torch_defaults(usual_device):
            return problem.inputs(seed, device)

    if device is not None:
        with contextlib.suppress(TypeError, RuntimeError):
            try:
                return attempt(device)
            except RuntimeError as error:
                if "out of memory" in str(error):
                    raise MemoryError(error) from None
                raise
    return attempt(None)
