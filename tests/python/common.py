import importlib.util
import os
import subprocess

import pytest


def needs(*packages):
    missing = [name for name in packages if not importlib.util.find_spec(name)]
    return pytest.mark.skipif(bool(missing), reason=f"this Python has no {' or '.join(missing)}")


def needs_gpu():
    has_gpu = (
        subprocess.run("nvidia-smi -L", shell=True, capture_output=True, check=False).returncode
        == 0
    )
    return pytest.mark.skipif(
        not has_gpu and "HISTOFW_TEST_REQUIRE_GPU" not in os.environ, reason="there is no GPU"
    )


def statuses(verdicts):
    return {name: record["status"] for name, record in verdicts.items()}


def assert_right(*records):
    assert [(one["algorithm"], one["message"]) for one in records if one["status"] != "ok"] == []


def assert_ends(record, status, *parts):
    assert record["status"] == status, record["message"]
    for part in parts:
        assert part in record["message"]


SCALE = """
    import numpy as np

    def inputs(n=5000, a=2.5):
        return np.random.randn(n).astype(np.float32), a

    def reference(x, a):
        return x * a
    """

TRITON_SCALE = """
    import torch
    import triton
    import triton.language as tl

    BLOCK = tl.constexpr(1024)

    @triton.jit
    def kernel(x, out, a, n):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(out + at, tl.load(x + at, mask=at < n) * a, mask=at < n)

    def solve(x, a):
        out = torch.empty_like(x)
        kernel[(triton.cdiv(len(x), BLOCK.value),)](x, out, a, len(x))
        return out
    """
