"""Times histofw beside other Python libraries, and prints a line of JSON for each call.

    python peers.py gpu > gpu.jsonl      needs PyTorch and CuPy
    python peers.py cpu > cpu.jsonl      needs PyTorch, fast-histogram, boost-histogram and ihist
    python peers.py gpu.jsonl            prints a stored run as a Markdown table

Times are medians of wall times, the wait for the GPU included. The counts are checked first.
"""

import json
import math
import os
import re
import statistics
import sys
import time
from collections.abc import Callable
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


def report(name: str, hardware: str, wait: Call, calls: dict[str, Call]) -> None:
    times = {library: round(median_ms(call, wait), 5) for library, call in calls.items()}
    print(json.dumps({"call": name, "hardware": hardware, "ms": times}), flush=True)


def on_gpu() -> None:
    import cupy
    import torch

    def compare(name: str, ours: Call, by_torch: Call | None, by_cupy: Call | None) -> None:
        found, expected = ours(), (by_cupy or by_torch or ours)()
        if isinstance(found, tuple):
            found, expected = found[0], expected[0]
        np.testing.assert_allclose(found.tolist(), expected.tolist(), rtol=tolerance, atol=slack)
        calls = {"histofw": ours, "PyTorch": by_torch, "CuPy": by_cupy}
        given = {library: call for library, call in calls.items() if call}
        report(name, torch.cuda.get_device_name(), torch.cuda.synchronize, given)

    torch.manual_seed(1)
    x, y = torch.randn(2, 2**28, device="cuda")
    w = torch.rand(2**28, device="cuda")
    cx, cy, cw = map(cupy.from_dlpack, (x, y, w))
    # CuPy's even edges are not quite NumPy's, and it sums f32 weights in f32.
    tolerance, slack = 0.02, 50

    def floats(name: str, length: int, bins: int) -> None:
        a, ca = x[:length], cx[:length]
        compare(
            f"{name} f32, {bins:,} bins",
            lambda: histofw.histogram(a, bins, RANGE),
            lambda: torch.histc(a, bins, *RANGE),
            lambda: cupy.histogram(ca, bins, RANGE),
        )

    def weighted(bins: int) -> None:
        compare(
            f"2^28 f32 with weights, {bins:,} bins",
            lambda: histofw.histogram(x, bins, RANGE, weights=w),
            None,
            lambda: cupy.histogram(cx, bins, RANGE, weights=cw),
        )

    def pairs(bins: int) -> None:
        compare(
            f"2^28 f32 pairs, {bins:,} x {bins:,} bins",
            lambda: histofw.histogram2d(x, y, bins, (RANGE, RANGE)),
            None,
            lambda: cupy.histogram2d(cx, cy, bins, (RANGE, RANGE)),
        )

    def values(bins: int, weights: Any, kind: str = "") -> None:
        a = torch.randint(bins, (2**27,), device="cuda")
        if kind:
            a = a.sort().values if kind == "sorted " else (w[2**27 :] ** 8 * bins).long()
        ca, cweights = cupy.from_dlpack(a), None if weights is None else cupy.from_dlpack(weights)
        kind += "i64" if weights is None else "i64 with weights"
        compare(
            f"bincount of 2^27 {kind}, {bins:,} bins",
            lambda: histofw.bincount(a, weights),
            lambda: torch.bincount(a, weights),
            lambda: cupy.bincount(ca, cweights),
        )

    for bins in (100, 10_000):
        floats("2^28", 2**28, bins)
        weighted(bins)
    edges = np.sort(np.random.default_rng(1).uniform(*RANGE, 101)).astype(np.float32)
    placed = cupy.asarray(edges)
    compare(
        "2^28 f32, 100 uneven bins",
        lambda: histofw.histogram(x, edges),
        None,
        lambda: cupy.histogram(cx, placed),
    )
    pairs(100)
    pairs(1000)
    tolerance, slack = 1e-9, 0
    for weights in (None, w[: 2**27]):
        for bins in (256, 50_000, 2**21):
            values(bins, weights)
    for kind in ("sorted ", "skewed "):
        values(2**21, w[: 2**27], kind)
    images = torch.randint(256, (1024, 512**2), dtype=torch.uint8, device="cuda")
    ones = torch.ones(1, 1, dtype=torch.int64, device="cuda").expand(images.shape)
    compare(
        "bincount of 1,024 rows of 512^2 u8",
        lambda: histofw.bincount(images, minlength=256, axis=1),
        lambda: ones.new_zeros(1024, 256).scatter_add_(1, images.long(), ones),
        None,
    )
    slack = 1
    floats("4,096", 4096, 100)


def on_cpu() -> None:
    import boost_histogram as boost
    import fast_histogram as fast
    import ihist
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

    for threads in (1, cores):
        floats("2^26", x, threads)
        pairs(threads)
    for bits in (8, 12, 16):
        image(bits)
    floats("4,096", x[:4096], 1)


def table(path: Path) -> str:
    records = [json.loads(line) for line in path.read_text().splitlines()]
    libraries = list(dict.fromkeys(library for record in records for library in record["ms"]))
    rows = [["Call", *(f"{library} ms" for library in libraries), "Against the fastest other"]]
    rows.append(["---"] + ["---:"] * (len(libraries) + 1))
    large = []
    for record in records:
        times = record["ms"]
        speedup = min(ms for name, ms in times.items() if name != "histofw") / times["histofw"]
        cells = [f"{times[name]:.4g}" if name in times else "" for name in libraries]
        rows.append([record["call"], *cells, f"{speedup:.2f}"])
        large += [] if record["call"].startswith("4,096") else [math.log(speedup)]
    mean = math.exp(statistics.mean(large))
    rows.append(["geometric mean of the large calls", *[""] * len(libraries), f"{mean:.2f}"])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", f"Measured on {records[0]['hardware']}."])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    runs = {"gpu": on_gpu, "cpu": on_cpu}
    runs.get(sys.argv[1], lambda: print(table(Path(sys.argv[1]))))()
