# Attention in Triton that never stores the scores. Each program takes a block of queries, and goes
# through the keys with a running softmax.
import math

import torch
import triton
import triton.language as tl

QUERIES = 64  # in a block; a multiple of KEYS
KEYS = 64
WARPS = 4
STAGES = 3


@triton.jit
def add_keys(
    state,
    queries,
    k,
    v,
    rows,
    first,
    last,
    length,
    scale,
    DIM: tl.constexpr,
    WIDTH: tl.constexpr,
    KEYS: tl.constexpr,
    IS_MASKED: tl.constexpr,
):
    mixed, highest, total = state
    col = tl.arange(0, WIDTH)
    for start in range(first, last, KEYS):
        key = start + tl.arange(0, KEYS)
        places = key[:, None] * DIM + col[None, :]
        inside = col[None, :] < DIM
        if IS_MASKED:
            inside = inside & (key[:, None] < length)
        scores = tl.dot(queries, tl.trans(tl.load(k + places, mask=inside, other=0)))
        if IS_MASKED:
            scores = tl.where(key[None, :] <= rows[:, None], scores, -float("inf"))

        # A new highest score shrinks all that has been summed so far.
        new_highest = tl.maximum(highest, tl.max(scores, 1) * scale)
        shrink = tl.exp2(highest - new_highest)
        weights = tl.exp2(scores * scale - new_highest[:, None])
        values = tl.load(v + places, mask=inside, other=0)
        mixed = tl.dot(weights.to(values.dtype), values, mixed * shrink[:, None])
        total = total * shrink + tl.sum(weights, 1)
        highest = new_highest
    return mixed, highest, total


@triton.jit
def attention_kernel(
    q,
    k,
    v,
    out,
    length,
    scale,
    DIM: tl.constexpr,
    WIDTH: tl.constexpr,
    QUERIES: tl.constexpr,
    KEYS: tl.constexpr,
):
    head = tl.program_id(0).to(tl.int64) * length * DIM
    # The last queries have the most keys, so they start first.
    first_row = (tl.num_programs(1) - 1 - tl.program_id(1)) * QUERIES
    rows = first_row + tl.arange(0, QUERIES)
    col = tl.arange(0, WIDTH)
    places = head + rows[:, None] * DIM + col[None, :]
    inside = (rows[:, None] < length) & (col[None, :] < DIM)
    queries = tl.load(q + places, mask=inside, other=0)

    state = (
        tl.zeros((QUERIES, WIDTH), tl.float32),
        tl.full((QUERIES,), -float("inf"), tl.float32),
        tl.zeros((QUERIES,), tl.float32),
    )
    # Only the keys beside the block's own positions need the causal mask.
    k, v = k + head, v + head
    state = add_keys(
        state, queries, k, v, rows, 0, first_row, length, scale, DIM, WIDTH, KEYS, False
    )
    end = first_row + QUERIES
    state = add_keys(
        state, queries, k, v, rows, first_row, end, length, scale, DIM, WIDTH, KEYS, True
    )
    mixed, _, total = state
    tl.store(out + places, mixed / total[:, None], mask=inside)


def solve(q, k, v):
    heads, length, dim = q.shape
    out = torch.empty_like(q)
    # exp2 is cheaper than exp, and log2(e) in the scale makes up for it.
    scale = math.log2(math.e) / math.sqrt(dim)
    width = max(triton.next_power_of_2(dim), 16)
    grid = (heads, triton.cdiv(length, QUERIES))
    attention_kernel[grid](
        q, k, v, out, length, scale, dim, width, QUERIES, KEYS, num_warps=WARPS, num_stages=STAGES
    )
    return out
