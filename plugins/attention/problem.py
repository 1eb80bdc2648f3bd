# Causal attention: each position takes a weighted mean of the values at and before it.
import torch


def inputs(heads=32, length=4096, dim=64):
    return [torch.randn(heads, length, dim, dtype=torch.bfloat16) for _ in range(3)]


def reference(q, k, v):
    length, dim = q.shape[1:]
    scores = q @ k.transpose(1, 2) / dim**0.5
    is_later = torch.ones(length, length, dtype=torch.bool, device=q.device).triu(1)
    return scores.masked_fill(is_later, -torch.inf).softmax(-1) @ v
