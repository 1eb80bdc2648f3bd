# One Triton program for each row, which reads the row once and keeps it in registers.
import torch
import triton
import triton.language as tl

VALUES_PER_THREAD = 16


@triton.jit
def rmsnorm_kernel(x, weight, out, cols, WIDTH: tl.constexpr):
    # A 32-bit offset would overflow in an array of 2^31 values.
    start = tl.program_id(0).to(tl.int64) * cols
    col = tl.arange(0, WIDTH)
    inside = col < cols
    # bf16 has only 8 bits of precision, so the arithmetic is in f32.
    row = tl.load(x + start + col, mask=inside, other=0).to(tl.float32)
    scale = tl.rsqrt(tl.sum(row * row) / cols + 1e-6)
    weights = tl.load(weight + col, mask=inside).to(tl.float32)
    tl.store(out + start + col, row * scale * weights, mask=inside)


def solve(x, weight):
    rows, cols = x.shape
    out = torch.empty_like(x)
    width = triton.next_power_of_2(cols)
    warps = min(max(width // (32 * VALUES_PER_THREAD), 1), 32)
    rmsnorm_kernel[(rows,)](x, weight, out, cols, WIDTH=width, num_warps=warps)
    return out
