from collections.abc import Callable, Sequence

version: str

class Axis:
    def __init__(self, samples: object, is_bf16: bool, /) -> None: ...
    def use_values(self, count: int, /) -> None: ...
    def use_even(
        self, count: int, low: float, high: float, edge_bytes: int, single_steps: bool, /
    ) -> None: ...
    def extend_to(self, high: float, /) -> None: ...
    def use_edges(self, edges: object, /) -> None: ...
    def write_edges(self, target: object, stream: int, /) -> None: ...
    def extremes(
        self, threads: int, stream: int, scratch: object | None, count: int, step: int, /
    ) -> tuple[float, float]: ...

def fill(
    result: object,
    axes: Sequence[Axis],
    weights: object | None,
    shape: tuple[int, int, int],
    steps: Sequence[tuple[int, int, int]],
    content: int,
    centers: object | None,
    has_flow: bool,
    add: bool,
    deterministic: bool,
    threads: int,
    stream: int,
    allocate: Callable[[int], object],
    finds_largest: bool,
    may_stop: bool,
    /,
) -> int: ...
def fill_plainly(
    result: object,
    samples: object,
    type: int,
    length: int,
    weights: object | None,
    weight_type: int,
    bins: int,
    edges: object | None,
    low: float,
    high: float,
    device: int,
    stream: int,
    threads: int,
    allocate: Callable[[int], object],
    /,
) -> None: ...
def wait(buffer: object, stream: int, /) -> None: ...
