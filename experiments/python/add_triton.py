# Run as a program, this prints what PyTorch's profiler reads for the kernel, with a warm cache.
import statistics

import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def add_kernel(a, b, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    tl.store(out + at, tl.load(a + at, mask=inside) + tl.load(b + at, mask=inside), mask=inside)


def solve(a, b):
    out = torch.empty_like(a)
    add_kernel[(triton.cdiv(len(a), BLOCK),)](a, b, out, len(a), BLOCK)
    return out


if __name__ == "__main__":
    for n in (2**10, 2**16, 2**20, 2**24):
        a, b = torch.randn(2, n, device="cuda")
        solve(a, b)
        with torch.profiler.profile() as profile:
            for _ in range(200):
                solve(a, b)
                torch.cuda.synchronize()
        times = [event.device_time for event in profile.events() if event.name == "add_kernel"]
        print(f"n={n}: {statistics.median(times):.2f} us")
