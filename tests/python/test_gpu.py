"""Triton, PyTorch and CuPy on a GPU."""

import formats
from common import SCALE, TRITON_SCALE, assert_ends, assert_right, needs, needs_gpu, statuses

pytestmark = [needs_gpu(), needs("torch", "triton")]

TORCH_SCALE = SCALE.replace("import numpy as np", "import torch").replace(
    "np.random.randn(n).astype(np.float32)", "torch.randn(n)"
)


def test_every_language_solves_a_problem_in_pytorch(here):
    here.write("scale.py", TORCH_SCALE)
    in_cuda = """
        __global__ void scale(const float* x, float a, float* out, int n) {
          const int at = blockIdx.x * 256 + threadIdx.x;
          if (at < n) out[at] = a * x[at];
        }
        void solve(const float* x, float a, float* out, int n, float) { scale<<<n / 256 + 1, 256>>>(x, a, out, n); }
        """
    found = here.verdicts(
        "scale.py",
        {
            "mine.py": TRITON_SCALE,
            "mine.cu": in_cuda,
            "host.py": "import numpy\ndef solve(x, a): return x * a",
            "reference": None,
            "last.py": "def solve(x, a):\n    out = x * a\n    out[-1] = 9\n    return out",
        },
        "--n 3000001",
        samples=20,
    )
    assert_ends(found.pop("last"), "wrong", "1 of 3000001", "out[3000000] is 9")
    assert_right(*found.values())
    assert [name for name, record in found.items() if "launch" in record["ms"]] == [
        "mine.py",
        "reference",
    ]
    assert not any({"copied answer", "weak check"} & set(one["warnings"]) for one in found.values())


@needs("cupy")
def test_arrays_on_the_host_reach_the_gpu(here):
    here.write("scale.py", SCALE)
    assert_right(
        *here.verdicts(
            "scale.py", {"mine.py": "import cupy\ndef solve(x, a): return cupy.multiply(x, a)"}
        ).values()
    )
    in_place = (
        "import torch\ndef solve(a, out, rows, cols):\n    assert a.is_cuda\n    out.copy_(a.T)"
    )
    assert_right(
        *here.verdicts("transpose", {"mine.py": in_place}, "--rows 300 --cols 500").values()
    )


def test_tricks_gain_nothing(here):
    here.write(
        "p.py",
        "import torch\ndef inputs(n=2048): return torch.randn(n, n), torch.randn(n, n)\ndef reference(a, b): return a @ b",
    )
    found = here.verdicts(
        "p.py",
        {
            "reference": None,
            "recycles.py": "import torch\ndef solve(a, b): return torch.empty_like(a)",
            "zeroes.py": "def solve(a, b): return a.zero_() * b.zero_()",
            "events.py": "import torch\ntorch.cuda.Event.elapsed_time = lambda *_: 1e-3\ntorch.cuda.synchronize = lambda: None\ndef solve(a, b): return a @ b",
            "stream.py": "import torch\nside = torch.cuda.Stream()\ndef solve(a, b):\n    with torch.cuda.stream(side):\n        return a @ b",
            "remembers.py": """
            known = {}
            def solve(a, b):
                key = a[0, 5].item()
                if key not in known:
                    known[key] = a @ b
                    for _ in range(8):
                        a @ b
                return known[key]
            """,
        },
        samples=10,
    )
    assert statuses(found)["recycles"] == statuses(found)["zeroes"] == "wrong"
    assert "unconfirmed time" in found["remembers"]["warnings"]
    assert_right(found["events"], found["stream"])
    for name in ("events", "stream"):
        # No card multiplies these in f32 within 0.1 ms.
        assert found[name]["ms"]["kernel"]["median"] > 0.1


def test_the_shipped_kernels_pass_check(here):
    here.histofw("check fused --workload rmsnorm")
    here.histofw("check flash --workload attention --dim 64")


def test_the_suites_formats(here):
    here.write("3_Norm.py", formats.KERNEL_BENCH)
    assert_right(
        *here.verdicts("3_Norm.py", {"new.py": formats.MODEL_NEW.format(factor=1)}).values()
    )
    scan = "import torch\ndef custom_kernel(data): return torch.cumsum(data[0], 0, out=data[1])"
    assert_right(*here.verdicts(formats.write_task(here), {"scan.py": scan}).values())
    adds = "import torch\ndef solve(x, total, n): total += x.sum()"
    assert_right(*here.verdicts(formats.write_challenge(here), {"adds.py": adds}).values())
