"""A small problem in the format of each public suite."""

KERNEL_BENCH = """
    import torch
    from torch import nn

    class Model(nn.Module):
        def __init__(self, width, drop):
            super().__init__()
            self.layer = nn.Linear(width, 2 * width)
            self.norm = nn.BatchNorm1d(2 * width)
            self.drop = nn.Dropout(drop)

        def forward(self, x):
            return self.drop(self.norm(self.layer(x)))

    N = n = 8 * 8
    rows, drop = 50, 0.0
    shape = (rows, N)

    def get_inputs():
        return [torch.rand(*shape)]

    def get_init_inputs():
        return [N, drop]
    """

MODEL_NEW = """
    import torch

    class ModelNew(torch.nn.Module):
        def __init__(self, width, drop):
            super().__init__()
            self.layer = torch.nn.Linear(width, 2 * width)

        def forward(self, x):
            assert self.training and not torch.is_grad_enabled()
            y = x @ self.layer.weight.T
            x.zero_()
            return (y - y.mean(0)) / (y.var(0, correction=0) + 1e-5).sqrt() * {factor}
    """

CHALLENGE_BASE = """
    class ChallengeBase:
        def __init__(self, device="cuda"):
            self.device = device

    class RandTensor:
        def __init__(self, shape):
            self.shape, self.low, self.high, self.dtype = shape, 0.0, 1.0, "float32"
    """

CHALLENGE = """
    import ctypes
    import torch
    from core.challenge_base import ChallengeBase, RandTensor

    class Challenge(ChallengeBase):
        atol = rtol = 0.05

        def reference_impl(self, values, total, count):
            assert values.dtype == torch.float32
            total[0] = values.sum()

        def get_solve_signature(self):
            floats = ctypes.POINTER(ctypes.c_float)
            return {"values": (floats, "in"), "total": (floats, "out"), "count": (ctypes.c_size_t, "in")}

        def case(self, count):
            return {"count": count, "values": RandTensor((count,)), "total": torch.empty(1, device=self.device)}

        def generate_example_test(self):
            return self.case(4)

        def generate_functional_test(self):
            return [self.case(1), self.case(33)]

        def generate_performance_test(self):
            torch.manual_seed(0)
            return self.case(4096)
    """

TASK = {
    "task.yml": """
        files:
          - {"name": "submission.py", "source": "@SUBMISSION@"}
          - {"name": "task.py", "source": "task.py"}
          - {"name": "utils.py", "source": "../utils.py"}
          - {"name": "reference.py", "source": "reference.py"}
        tests:
          - {"size": 7, "seed": 11}
          - {"size": 100, "seed": 12}
        benchmarks:
          - {"size": 1000, "seed": 13}
          - {"size": 4000, "seed": 14}
        """,
    "task.py": "input_t = output_t = object",
    "../utils.py": "import torch\nPLACE = 'cuda' if torch.cuda.is_available() else 'cpu'",
    "reference.py": """
        import torch
        from utils import PLACE

        def generate_input(size, seed):
            generator = torch.Generator(PLACE).manual_seed(seed)
            return torch.randn(size, generator=generator, device=PLACE), torch.empty(size, device=PLACE)

        def ref_kernel(data):
            return data[0].double().cumsum(0)

        def check_implementation(data, output):
            return torch.equal(output.double(), ref_kernel(data)), ""
        """,
}


def write_challenge(folder):
    folder.write("challenges/core/challenge_base.py", CHALLENGE_BASE)
    folder.write("challenges/easy/1_total/challenge.py", CHALLENGE)
    return "challenges/easy/1_total"


def write_task(folder):
    for name, text in TASK.items():
        folder.write(f"tasks/scan_py/{name}", text)
    return "tasks/scan_py"
