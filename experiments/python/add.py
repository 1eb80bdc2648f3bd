# A problem that is over in microseconds, to compare histofw's clock with a profiler's.
import torch


def inputs(n=65536):
    return torch.randn(n), torch.randn(n)


def reference(a, b):
    return a + b
