"""PyTorch, Triton's interpreter and the formats of the public suites, on the CPU."""

import formats
from common import SCALE, TRITON_SCALE, assert_ends, assert_right, needs, statuses

pytestmark = needs("torch")


def test_arrays_come_in_the_kind_that_a_solution_asks_for(on_cpu):
    on_cpu.write("scale.py", SCALE)
    lazy = "import torch\nclass Lazy(torch.Tensor): pass\ndef solve(x, a): return (x * a).as_subclass(Lazy)"
    found = on_cpu.verdicts(
        "scale.py",
        {
            "imports.py": "import numpy, torch\ndef solve(x, a): return torch.mul(x, a)",
            "annotates.py": "import numpy as np, torch\ndef solve(x: np.ndarray, a): return x.astype('f4') * a",
            "lazy.py": lazy,
            "kernel.py": "import torch\ntry:\n    import triton\nexcept ImportError:\n    pass",
        },
    )
    assert_right(found["imports"], found["annotates"])
    assert_ends(found["lazy"], "wrong", "subclass")
    assert_ends(found["kernel"], "skipped", "Triton needs a GPU")


def test_bf16_takes_any_rounding_but_no_bias(on_cpu):
    found = on_cpu.verdicts(
        "rmsnorm",
        {
            "reference": None,
            "pytorch": None,
            "high.py": "def solve(x, w):\n    y = x.float()\n    return (y * y.pow(2).mean(1, True).rsqrt() * w * 1.01).to(x.dtype)",
        },
        "--rows 64 --cols 1000",
    )
    assert statuses(found) == {"reference": "ok", "pytorch": "ok", "high": "wrong"}
    assert "weak check" not in found["reference"]["warnings"]


@needs("triton")
def test_triton_runs_in_its_interpreter(on_cpu):
    on_cpu.write("scale.py", SCALE)
    found = on_cpu.verdicts(
        "scale.py", {"mine.py": TRITON_SCALE}, "--define BLOCK=512", TRITON_INTERPRET="1"
    )
    assert_right(found["mine"])
    assert "interpreted" in found["mine"]["warnings"]


@needs("triton")
def test_the_interpreter_finds_a_missing_mask(on_cpu):
    on_cpu.write("scale.py", SCALE)
    solutions = {
        "load.py": TRITON_SCALE.replace("x + at, mask=at < n", "x + at"),
        "store.py": TRITON_SCALE.replace("* a, mask=at < n", "* a, mask=at <= n"),
    }
    found = on_cpu.verdicts("scale.py", solutions, TRITON_INTERPRET="1")
    assert_ends(found["load"], "error", "reads x[5000], but x has 5000 elements", "tl.load(x + at)")
    assert_ends(found["store"], "error", "writes to out[5000]")


@needs("triton")
def test_what_the_interpreter_cannot_do_is_named(on_cpu):
    on_cpu.write("scale.py", SCALE)
    solutions = {
        "narrow.py": TRITON_SCALE.replace("n) * a", "n).to(tl.bfloat16) * a"),
        "odd.py": TRITON_SCALE.replace("tl.program_id(0) * BLOCK", "tl.zeros([100], tl.int32)"),
        "moves.py": TRITON_SCALE.replace("empty_like(x)", "empty_like(x).cuda()"),
    }
    found = on_cpu.verdicts("scale.py", solutions, TRITON_INTERPRET="1")
    assert_ends(found["narrow"], "skipped", "cannot compute in bfloat16")
    assert_ends(found["odd"], "error", "power of 2", "tl.zeros([100]")
    assert_ends(found["moves"], "error", "make new tensors on their device")


def test_kernel_bench(on_cpu):
    on_cpu.write("level2/3_Norm.py", formats.KERNEL_BENCH)
    solutions = {
        "right.py": formats.MODEL_NEW.format(factor=1),
        "high.py": formats.MODEL_NEW.format(factor=1.01),
    }
    found = on_cpu.verdicts("level2/3_Norm.py", solutions, "--rows 70")
    assert statuses(found) == {"right": "ok", "high": "wrong"}
    assert found["right"]["input"] == {"N": 64, "n_": 64, "rows": 70, "drop": 0, "seed": 1}
    assert found["right"]["work"]["items"] == 70 * 128

    on_cpu.write("level2/4_Drop.py", formats.KERNEL_BENCH.replace("50, 0.0", "50, 0.5"))
    on_cpu.write("level1/3_Other.py", formats.KERNEL_BENCH)
    for number in (3, 4):
        on_cpu.write(f"runs/level_2_problem_{number}_sample_0_kernel.py", solutions["right.py"])
    on_cpu.histofw("suite . runs --output out --set samples=2 --against none")
    rows = {row["problem"]: row for row in on_cpu.rows("out/suite.csv")}
    assert rows["level1/3_Other"]["status"] == "missing"
    assert rows["level2/3_Norm"]["status"] in ("ok", "flagged")
    assert_ends(rows["level2/4_Drop"], "skipped", "dropout")


def test_leetgpu(on_cpu):
    problem = formats.write_challenge(on_cpu)
    found = on_cpu.verdicts(
        problem,
        {
            "adds.cpp": 'extern "C" void solve(const float* x, float* total, int n) { while (n--) *total += x[n]; }',
            "pairs.py": "import torch\ndef solve(x, total, n): total += x[: n // 2 * 2].sum()",
            "rough.py": "import torch\ndef solve(x, total, n): total += x.sum() * 1.01",
        },
    )
    assert_right(found["adds"], found["pairs"])
    assert "same input" not in found["adds"]["warnings"]
    assert_ends(found["rough"], "wrong", "LeetGPU's own check would pass")
    assert "test=1" in on_cpu.histofw(f"check pairs.py --workload {problem}", 2)


def test_gpu_mode(on_cpu):
    problem = formats.write_task(on_cpu)
    head = "import torch\nfrom task import input_t\ndef custom_kernel(data: input_t):\n    x, out = data\n"
    found = on_cpu.verdicts(
        problem,
        {
            "right.py": head + "    return torch.cumsum(x, 0, out=out)",
            "empty.py": head + "    return out",
            "reference": None,
        },
    )
    assert statuses(found) == {"right": "ok", "empty": "wrong", "reference": "ok"}
    assert found["right"]["input"]["size"] == 4000
    assert "GPU MODE's own check would refuse" in found["right"]["warnings"]["suite's check"]
    assert "OK: 2 cases passed" in on_cpu.histofw(f"check right.py --workload {problem}")


def test_the_shipped_check_in_bf16_is_not_weak(on_cpu):
    found = on_cpu.verdicts("rmsnorm", {"reference": None}, "--rows 1024")
    assert "weak check" not in found["reference"]["warnings"]
