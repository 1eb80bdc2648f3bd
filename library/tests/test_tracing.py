"""torch.compile and torch.vmap."""

from typing import Any

import histofw
import numpy as np
import pytest
from conftest import Kind, make_kind

torch = pytest.importorskip("torch")


@pytest.fixture(params=["torch_cpu", "torch_cuda"])
def tensors(request: pytest.FixtureRequest) -> tuple[Any, Any]:
    kind: Kind = make_kind(request.param)
    samples, weights = torch.randn(2, 4, 30, 5, generator=torch.Generator().manual_seed(1))
    return kind.put(samples.numpy()), kind.put(weights.numpy())


def counts_of(samples: Any, weights: Any) -> list[Any]:
    values = (3 * samples).long()
    return [
        histofw.bincount(values, length=4) + 1,
        histofw.bincount(values, weights, axis=-2, length=6),
        *histofw.histogram(samples, 8, (-2, 2)),
        *histofw.histogram(samples.half(), 3, (-1, 2), weights=weights[0], axis=0, flow=True),
        *histofw.histogram(values, 3, [0, 2.5], density=True),
    ]


def test_compile_has_no_graph_break(tensors: tuple[Any, Any]) -> None:
    backend = "inductor" if tensors[0].is_cuda else "aot_eager"
    compiled = torch.compile(counts_of, fullgraph=True, backend=backend)
    torch.testing.assert_close(compiled(*tensors), counts_of(*tensors))
    shorter = [one[:, :17] for one in tensors]
    torch.testing.assert_close(compiled(*shorter), counts_of(*shorter))


@pytest.mark.parametrize("in_dims", [(0, 0), (1, 1), (0, None), (None, 0)])
def test_vmap_counts_each_by_itself(tensors: tuple[Any, Any], in_dims: Any) -> None:
    given = [one if at is not None else one[0] for one, at in zip(tensors, in_dims, strict=True)]
    found = torch.vmap(counts_of, in_dims)(*given)
    for row in range(len(found[0])):
        pairs = zip(given, in_dims, strict=True)
        own = [one if at is None else one.select(at, row) for one, at in pairs]
        torch.testing.assert_close([one[row] for one in found], counts_of(*own))


def test_vmap_changes_no_meaning() -> None:
    values = torch.tensor([[0, 1], [0, 1]])
    assert torch.vmap(lambda a: histofw.bincount(a, 0.1, length=1))(values).tolist() == [[0.1]] * 2
    refused: list[tuple[Any, str]] = [
        (lambda a: histofw.histogram(a, 2, (np.float64(0), np.float64(1))), "two Python numbers"),
        (lambda a: histofw.bincount(a, np.ma.masked_equal([1, 2], 1), length=2), "masks"),
        (lambda a: histofw.bincount(a), "needs a length"),
        (lambda a: histofw.bincount(a, axis=-2, length=2), "out of bounds"),
        (lambda a: histofw.bincount(a, values, length=2), "more axes"),
    ]
    for call, words in refused:
        with pytest.raises((TypeError, ValueError), match=words):
            torch.vmap(call)(values)


def test_compile_leaves_other_calls_as_they_are() -> None:
    def call(samples: Any) -> Any:
        return histofw.histogram(samples + 1, 3)[0] + histofw.bincount(samples.long())

    samples = torch.tensor([0.0, 1, 2, 2])
    assert torch.compile(call, backend="eager")(samples).tolist() == [2, 2, 4]


def test_a_length_and_a_range_never_wait() -> None:
    make_kind("torch_cuda")
    values = torch.arange(50000, device="cuda") % 7
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        counts = histofw.bincount(values, length=3)
        few, edges = histofw.histogram(values[:14], 2, (0, 8))
    values += 2
    graph.replay()
    assert (counts.tolist(), few.tolist(), edges.tolist()) == ([0, 0, 7143], [4, 10], [0, 4, 8])
