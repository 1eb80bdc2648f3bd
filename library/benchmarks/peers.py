"""Times histofw beside other Python libraries, and prints a line of JSON for each call.

    python peers.py gpu > gpu.jsonl      needs PyTorch and CuPy
    python peers.py cpu > cpu.jsonl      needs PyTorch, SciPy, Pillow, fast-histogram,
                                         boost-histogram and ihist
    python peers.py gpu.jsonl            prints a stored run as a Markdown table

Times are medians of wall times, the wait for the GPU included. The counts are checked first.
"""

import itertools
import json
import math
import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import histofw
import numpy as np

Call = Callable[[], Any]
RANGE = (-4, 4)


def median_ms(call: Call, wait: Call) -> float:
    times: list[float] = []
    while len(times) < 300 and (sum(times[1:]) < 0.04 or len(times) < 4) and sum(times) < 0.5:
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:] or times)


def report(name: str, hardware: str, wait: Call, calls: dict[str, Call], **more: float) -> None:
    times = {library: round(median_ms(call, wait), 5) for library, call in calls.items()}
    print(json.dumps({"call": name, "hardware": hardware, "ms": times, **more}), flush=True)


def on_gpu() -> None:
    import cupy
    import torch

    torch.manual_seed(1)
    x, y = torch.randn(2, 2**28, device="cuda")
    w = torch.rand(2**28, device="cuda")
    on_cupy = cupy.from_dlpack
    wait = torch.cuda.synchronize
    # The limit is the best rate at which anything here reads a long array.
    readers: list[Call] = [x.sum, x.max, lambda: histofw.histogram(x, 1, RANGE)]
    bytes_per_ms = x.nbytes / min(median_ms(reader, wait) for reader in readers)

    def compare(name: str, read: Sequence[Any], ours: Call, *peers: Call | None) -> None:
        """The peers are PyTorch and CuPy. Their edges are not quite NumPy's, nor their sums f64."""
        found, expected = ours(), [peer for peer in peers if peer][-1]()
        found, expected = (
            torch.from_dlpack(one[0] if isinstance(one, Sequence) else one).double().nan_to_num()
            for one in (found, expected)
        )
        assert (found.flatten() - expected.flatten()).abs().sum() < 0.1 * found.abs().sum(), name
        calls = dict(zip(["histofw", "PyTorch", "CuPy"], [ours, *peers], strict=False))
        given = {library: call for library, call in calls.items() if call}
        limit = round(sum(one.nbytes for one in read if one is not None) / bytes_per_ms, 5)
        report(name, torch.cuda.get_device_name(), wait, given, limitMs=limit)

    def floats(name: str, a: Any, bins: int) -> None:
        is_wide = a.itemsize >= 4
        compare(
            f"{name}, {bins:,} bins",
            [a],
            lambda: histofw.histogram(a, bins, RANGE),
            lambda: torch.histc(a if is_wide else a.float(), bins, *RANGE),
            (lambda: cupy.histogram(on_cupy(a), bins, RANGE)) if is_wide else None,
        )

    def weighted(bins: int, deterministic: bool) -> None:
        compare(
            f"2^28 f32 with {'deterministic ' * deterministic}weights, {bins:,} bins",
            [x, w],
            lambda: histofw.histogram(x, bins, RANGE, weights=w, deterministic=deterministic),
            None,
            lambda: cupy.histogram(on_cupy(x), bins, RANGE, weights=on_cupy(w)),
        )

    def pairs(*bins: int) -> None:
        compare(
            f"2^28 f32 pairs, {bins[0]:,} x {bins[1]:,} bins",
            [x, y],
            lambda: histofw.histogram2d(x, y, bins, (RANGE, RANGE)),
            None,
            lambda: cupy.histogram2d(on_cupy(x), on_cupy(y), bins, (RANGE, RANGE)),
        )

    def points(axes: int, bins: int, dtype: Any) -> None:
        a = x[: axes << 26].view(-1, axes).to(dtype)
        compare(
            f"2^26 points of f{8 * a.itemsize}, {bins}^{axes} bins",
            [a],
            lambda: histofw.histogramdd(a, bins, [RANGE] * axes),
            None,
            lambda: cupy.histogramdd(on_cupy(a), bins, [RANGE] * axes),
        )

    def statistic(name: str, reduction: str) -> None:
        arrays = x[: 2**26], y[: 2**26], w[: 2**26]

        def by_torch() -> Any:
            row, column = ((32 * one + 129).clamp_(0, 257).long() for one in arrays[:2])
            cells = torch.zeros(258 * 258, device="cuda")
            cells.scatter_reduce_(0, row * 258 + column, arrays[2], reduction, include_self=False)
            return cells.view(258, 258)[1:-1, 1:-1]

        compare(
            f"{name} of 2^26 f32, 256 x 256 bins",
            arrays,
            lambda: histofw.binned_statistic_2d(*arrays, name, 256, (RANGE, RANGE)),
            by_torch,
        )

    def values(bins: int, weights: Any, kind: str = "") -> None:
        a, even = torch.randint(bins, (2**27,), device="cuda"), w[2**27 :]
        if kind == "sorted ":
            a = a.sort().values
        elif kind:
            a = (even**8 * bins if kind == "skewed " else bins**even - 1).long()
        its_weights = None if weights is None else on_cupy(weights)
        compare(
            f"bincount of 2^27 {kind}i64{' with weights' * (weights is not None)}, {bins:,} bins",
            [a, weights],
            lambda: histofw.bincount(a, weights),
            lambda: torch.bincount(a, weights),
            lambda: cupy.bincount(on_cupy(a), its_weights),
        )

    def scattered(a: Any, bins: int, axis: int) -> Any:
        shape = [bins if at == axis else length for at, length in enumerate(a.shape)]
        counts = torch.zeros(shape, dtype=torch.int64, device="cuda")
        return counts.scatter_add_(axis, a, one.expand(a.shape)).movedim(axis, -1)

    def along(shape: tuple[int, int], axis: int) -> None:
        a = x[: math.prod(shape)].view(shape)
        compare(
            f"axis {axis} of {shape[0]:,} x {shape[1]:,} f32, 100 bins",
            [a],
            lambda: histofw.histogram(a, 100, RANGE, axis=axis),
            lambda: scattered((12.5 * a + 50).clamp_(0, 99).long(), 100, axis),
        )

    def of_bytes(name: str, shape: tuple[int, int], axis: int) -> None:
        a = torch.randint(256, shape, dtype=torch.uint8, device="cuda")
        compare(
            f"bincount of {name}",
            [a],
            lambda: histofw.bincount(a, minlength=256, axis=axis),
            lambda: scattered(a.long(), 256, axis),
        )

    def few_values(length: int) -> None:
        a = torch.randint(128, (length,), device="cuda")
        ones = torch.ones_like(a)
        compare(
            f"bincount of {length:,} i64 with a length, 128 bins",
            [a],
            lambda: histofw.bincount(a, length=128),
            lambda: a.new_zeros(128).scatter_add_(0, a, ones),
        )

    one = torch.ones((), dtype=torch.int64, device="cuda")
    for bins in (100, 10_000, 100_000, 300_000, 500_000):
        floats("2^28 f32", x, bins)
    for bins in (64, 500):
        floats("2^28 f16", x.half(), bins)
        floats("2^28 bf16", x.bfloat16(), bins)
    for bins, deterministic in itertools.product((100, 10_000), (False, True)):
        weighted(bins, deterministic)
    edges = np.sort(np.random.default_rng(1).uniform(*RANGE, 101)).astype(np.float32)
    placed = cupy.asarray(edges)
    compare(
        "2^28 f32, 100 uneven bins",
        [x],
        lambda: histofw.histogram(x, edges),
        None,
        lambda: cupy.histogram(on_cupy(x), placed),
    )
    for grid in ((100, 100), (640, 480), (1000, 1000)):
        pairs(*grid)
    points(3, 32, torch.float32)
    points(3, 32, torch.float64)
    points(4, 10, torch.float32)
    statistic("mean", "mean")
    statistic("max", "amax")
    for weights, bins in itertools.product((None, w[: 2**27]), (256, 50_000, 300_000, 2**21)):
        values(bins, weights)
    values(2**21, w[: 2**27], "sorted ")
    for kind, bins in itertools.product(("skewed ", "Zipf's "), (150_000, 2**21)):
        values(bins, w[: 2**27], kind)
    along((512, 262_144), 1)
    along((262_144, 512), 0)
    of_bytes("1,024 rows of 512^2 u8", (1024, 512**2), 1)
    of_bytes("the 3 channels of 2^26 pixels", (2**26, 3), 0)
    for length in (4096, 32768):
        floats(f"{length:,} f32", x[:length], 100)
        few_values(length)


def on_cpu() -> None:
    import boost_histogram as boost
    import fast_histogram as fast
    import ihist
    import PIL.Image
    import scipy.stats
    import torch

    cores = len(os.sched_getaffinity(0))
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    random = np.random.default_rng(1)
    x, y = random.standard_normal((2, 2**26), np.float32)

    def compare(name: str, threads: int, calls: dict[str, Call]) -> None:
        torch.set_num_threads(threads)
        name += ", one thread" if threads == 1 else f", {threads} threads"
        report(name, f"{model} ({cores} cores)", lambda: None, calls)

    def by_boost(threads: int, *arrays: Any) -> Any:
        axes = [boost.axis.Regular(100, *RANGE) for _ in arrays]
        return boost.Histogram(*axes).fill(*arrays, threads=None if threads == 1 else threads)

    def floats(name: str, a: Any, threads: int) -> None:
        tensor = torch.from_numpy(a)
        calls: dict[str, Call] = {
            "histofw": lambda: histofw.histogram(a, 100, RANGE, threads=threads),
            "boost-histogram": lambda: by_boost(threads, a),
            "PyTorch": lambda: torch.histc(tensor, 100, *RANGE),
        }
        if threads == 1:
            calls["fast-histogram"] = lambda: fast.histogram1d(a, 100, RANGE)
            calls["NumPy"] = lambda: np.histogram(a, 100, RANGE)
            assert np.array_equal(calls["histofw"]()[0], calls["NumPy"]()[0])
        compare(f"{name} f32, 100 bins", threads, calls)

    def pairs(threads: int) -> None:
        ranges = (RANGE, RANGE)
        both = torch.from_numpy(np.stack([x, y], 1))
        calls: dict[str, Call] = {
            "histofw": lambda: histofw.histogram2d(x, y, 100, ranges, threads=threads),
            "boost-histogram": lambda: by_boost(threads, x, y),
            "PyTorch": lambda: torch.histogramdd(both, [100, 100], range=RANGE * 2),
        }
        if threads == 1:
            calls["fast-histogram"] = lambda: fast.histogram2d(x, y, 100, ranges)
        assert abs(calls["histofw"]()[0] - by_boost(cores, x, y).values()).sum() < 100
        compare("2^26 f32 pairs, 100 x 100 bins", threads, calls)

    def image(bits: int) -> None:
        noise = np.frombuffer(random.bytes(2**24), np.uint8 if bits == 8 else np.uint16)
        pixels = np.tile(noise & (2**bits - 1), 16).reshape(16384, -1)

        def on(threads: int) -> None:
            calls: dict[str, Call] = {
                "histofw": lambda: histofw.bincount(pixels, minlength=2**bits, threads=threads),
                "ihist": lambda: ihist.histogram(pixels, bits=bits, parallel=threads > 1),
            }
            assert np.array_equal(calls["histofw"](), calls["ihist"]())
            compare(f"256 MiB image of {bits} bits", threads, calls)

        on(1)
        on(cores)

    def statistic(name: str) -> None:
        arrays = first, second, values = tuple(random.standard_normal((3, 10**7)))
        rest = name, 256, (RANGE, RANGE)
        calls: dict[str, Call] = {
            "histofw": lambda: (
                histofw.binned_statistic_2d(first, second, values, *rest, threads=1).statistic
            ),
            "SciPy": lambda: scipy.stats.binned_statistic_2d(*arrays, *rest).statistic,
        }
        if name == "mean":  # it has no storage for a maximum
            axes = [boost.axis.Regular(256, *RANGE)] * 2
            calls["boost-histogram"] = lambda: boost.Histogram(
                *axes, storage=boost.storage.Mean()
            ).fill(*arrays[:2], sample=arrays[2])
        np.testing.assert_allclose(calls["histofw"](), calls["SciPy"](), atol=1e-12)
        compare(f"{name} of 10^7 f64, 256 x 256 bins", 1, calls)

    def channels(threads: int) -> None:
        pixels = random.integers(0, 256, (4000, 6000, 3), np.uint8)
        picture = PIL.Image.fromarray(pixels)
        calls: dict[str, Call] = {
            "histofw": lambda: histofw.bincount(pixels, axis=(0, 1), length=256, threads=threads),
            "Pillow": picture.histogram,
            "ihist": lambda: ihist.histogram(pixels, parallel=threads > 1),
        }
        assert calls["histofw"]().ravel().tolist() == calls["Pillow"]()
        compare("the 3 channels of 24 million pixels", threads, calls)

    statistic("mean")
    statistic("max")
    for threads in (1, cores):
        channels(threads)
        floats("2^26", x, threads)
        pairs(threads)
    for bits in (8, 12, 16):
        image(bits)
    floats("4,096", x[:4096], 1)


def table(path: Path) -> str:
    records = [json.loads(line) for line in path.read_text().splitlines()]
    libraries = list(dict.fromkeys(library for record in records for library in record["ms"]))
    rows = [["Call", *(f"{library} ms" for library in libraries), "Against the fastest other"]]
    has_limit = "limitMs" in records[0]
    rows[0] += ["% of limit"] * has_limit
    rows.append(["---"] + ["---:"] * (len(rows[0]) - 1))
    large = []
    for record in records:
        times = record["ms"]
        speedup = min(ms for name, ms in times.items() if name != "histofw") / times["histofw"]
        cells = [f"{times[name]:.4g}" if name in times else "" for name in libraries]
        rows.append([record["call"], *cells, f"{speedup:.2f}"])
        rows[-1] += [f"{100 * record['limitMs'] / times['histofw']:.0f}"] if has_limit else []
        is_small = re.match(r"(bincount of )?(4,096|32,768) ", record["call"])
        large += [] if is_small else [math.log(speedup)]
    mean = math.exp(statistics.mean(large))
    rows.append(["geometric mean of the large calls", *[""] * len(libraries), f"{mean:.2f}"])
    rows[-1] += [""] * has_limit
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", f"Measured on {records[0]['hardware']}."])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    runs = {"gpu": on_gpu, "cpu": on_cpu}
    runs.get(sys.argv[1], lambda: print(table(Path(sys.argv[1]))))()
