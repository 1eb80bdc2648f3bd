# Divides each row by its root mean square, and multiplies each column by a weight.
import torch


def inputs(rows=16384, cols=4096):
    return torch.randn(rows, cols, dtype=torch.bfloat16), torch.randn(cols, dtype=torch.bfloat16)


def reference(x, weight):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * weight
