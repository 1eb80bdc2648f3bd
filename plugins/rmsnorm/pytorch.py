# PyTorch's own fused kernel.
import torch


def solve(x, weight):
    return torch.nn.functional.rms_norm(x, weight.shape, weight, eps=1e-6)
