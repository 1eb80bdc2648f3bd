"""Problems and solutions in Python, with NumPy alone."""

import json
import shutil
import sys

import numpy as np
import pytest
from common import SCALE, assert_ends, assert_right, statuses

RIGHT = "def solve(x, a):\n    return a * x\n"


def test_languages_run_side_by_side_on_a_python_problem(on_cpu):
    on_cpu.write("scale.py", SCALE)
    in_cpp = "void solve(const float* x, float a, float* out, int n, float) { while (n--) out[n] = a * x[n]; }"
    found = on_cpu.verdicts(
        "scale.py",
        {
            "mine.py": RIGHT,
            "mine.cpp": in_cpp,
            "short.cpp": "void solve(float*) {}",
            "reference": None,
        },
        "--n 777 --a 0.1",
    )
    assert_right(found["mine.py"], found["mine.cpp"], found["reference"])
    assert_ends(
        found["short"], "error", "void solve(const float* x, float a, float* out, int n, float a)"
    )
    record = found["mine.py"]
    assert record["input"] == {"n": 777, "a": 0.1, "seed": 1}
    assert record["work"]["bytes"] == 777 * 8
    assert record["accuracy"]["precision"] == "f32"
    assert record["build"]["python"].startswith("Python 3")
    assert not {"weak check", "copied answer", "same input"} & set(record["warnings"])


def test_a_python_solution_of_a_cpp_problem_writes_in_place(on_cpu):
    found = on_cpu.verdicts(
        "transpose",
        {
            "right.py": "def solve(a, out, rows, cols):\n    assert a.shape == (rows, cols)\n    out[...] = a.T",
            "returns.py": "def solve(a, out, rows, cols):\n    return a.T",
            "few.py": "def solve(a, out):\n    pass",
        },
        "--rows 30 --cols 50",
    )
    assert_right(found["right"])
    assert_ends(found["returns"], "wrong", "never written")
    assert_ends(found["few"], "error", "(in, out, 30, 50)")


def test_a_fault_names_the_users_line(on_cpu):
    on_cpu.write("scale.py", SCALE)
    on_cpu.write("helper.py", "def half(x):\n    return x.no_such_thing\n")
    found = on_cpu.verdicts(
        "scale.py",
        {
            "raises.py": "from helper import half\ndef solve(x, a):\n    return half(x)",
            "syntax.py": "def solve(x, a)\n    return x",
            "lacks.py": "import numpy\nimport no_such_package\n",
            "misnamed.py": "def Solve(x, a): pass",
            "exits.py": "import sys\ndef solve(x, a):\n    sys.exit(0)",
            "nothing.py": "def solve(x, a):\n    x * a",
            "shape.py": "def solve(x, a):\n    return (x * a)[:, None]",
            "double.py": "def solve(x, a):\n    return x.astype(float) * a",
            "spoils.py": "def solve(x, a):\n    x *= a\n    return x",
            "hangs.py": "def solve(x, a):\n    while True: pass",
        },
        "--timeout 3",
    )
    assert_ends(
        found["raises"],
        "error",
        "AttributeError",
        "helper.py:2: return x.no_such_thing",
        "raises.py:3",
    )
    assert_ends(found["syntax"], "error", "SyntaxError", "syntax.py:1")
    assert_ends(found["lacks"], "error", sys.executable, "'no_such_package'", "lacks.py:2")
    assert_ends(found["misnamed"], "error", "must define the function solve")
    assert_ends(found["exits"], "error", "SystemExit", "exits.py:3")
    assert_ends(found["nothing"], "wrong", "returns no arrays")
    assert_ends(found["shape"], "wrong", "(5000, 1)", "(5000,)")
    assert_ends(found["double"], "wrong", "float64", "float32")
    assert_ends(found["spoils"], "wrong", "changed its input x")
    assert_ends(found["hangs"], "timeout")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def reference(x): return x", "must define the function inputs"),
        ("def inputs(n): pass\ndef reference(x): pass", "needs a default"),
        (
            "import numpy as np\ndef inputs(): return np.ones(3)\ndef reference(x): return 1 / 0",
            "p.py:3",
        ),
        (
            "import numpy as np\ndef inputs(): return np.ones(3)\ndef reference(x): pass",
            "returns nothing",
        ),
    ],
)
def test_a_faulty_problem_gets_the_blame(on_cpu, text, cause):
    on_cpu.write("p.py", text)
    assert cause in on_cpu.histofw("--workload p.py --algorithm reference", 1)


def test_a_missing_python_is_named(on_cpu):
    on_cpu.write("scale.py", SCALE)
    command = "--workload scale.py --algorithm reference"
    assert "no program 'nowhere'" in on_cpu.histofw(command, 1, HISTOFW_PYTHON="nowhere")
    assert "cannot run in the Python" in on_cpu.histofw(command, 1, HISTOFW_PYTHON="false")
    on_cpu.histofw("--workload sum --length 100 --samples 1", HISTOFW_PYTHON="nowhere")


def test_defines_set_constants_and_what_follows_from_them(on_cpu):
    on_cpu.write("scale.py", SCALE)
    text = "\ufeffHALF, NAME = 1, 'a'\r\nWHOLE: float = 2 * HALF\r\ndef solve(x, a):\r\n\treturn x * a * WHOLE * (NAME == 'b')\r\n"
    (on_cpu.path / "Mine.PY").write_bytes(text.encode())
    records = on_cpu.records(
        "--workload scale.py --algorithm Mine.PY --define 'HALF=[0.5, 1]' --define NAME=b"
    )
    assert [(one["params"]["HALF"], one["status"]) for one in records] == [
        ("0.5", "ok"),
        (1, "wrong"),
    ]


def test_imports_and_the_first_call_are_in_no_time(on_cpu):
    on_cpu.write("scale.py", SCALE)
    slow = """
        import functools, time
        time.sleep(1.5)
        @functools.cache
        def compile():
            time.sleep(1.5)
        def solve(x, a):
            compile()
            return x * a
        """
    record = on_cpu.verdicts("scale.py", {"slow.py": slow})["slow"]
    assert max(max(phase["samples"]) for phase in record["ms"].values()) < 1500


def test_several_outputs_and_inputs_of_any_layout(on_cpu):
    on_cpu.write(
        "p.py",
        """
        import numpy as np
        def inputs(n=40, word="x"):
            rng = np.random.default_rng(7)
            return {"a": rng.random((n, 9)).T, "b": [rng.integers(0, 9, n), np.zeros(0)]}, word
        def reference(given, name):
            assert given["a"].flags.f_contiguous
            return given["a"].sum(), {"most": given["b"][0] > 3}, np.fft.fft(given["a"][0])
        """,
    )
    body = "import numpy as np\ndef solve(g, name):\n    assert g['a'].flags.f_contiguous and name == 'x'\n    return float(g['a'].sum()), g['b'][0] {}, np.fft.fft(g['a'][0])"
    found = on_cpu.verdicts(
        "p.py", {"right.py": body.format("> 3"), "wrong.py": body.format(">= 3")}
    )
    assert_right(found["right"])
    assert "same input" not in found["right"]["warnings"]
    assert_ends(found["wrong"], "wrong", "values of out1")


def test_the_allowance_follows_the_arithmetic(on_cpu):
    on_cpu.write("scale.py", SCALE)
    near = {
        "high.py": "def solve(x, a): return x * (a * 1.0015)",
        "half.py": "def solve(x, a): return (x * a).astype('f2').astype('f4')",
    }
    assert statuses(on_cpu.verdicts("scale.py", near, "--n 2M")) == {
        "high": "wrong",
        "half": "wrong",
    }
    assert_right(on_cpu.verdicts("scale.py", {"half.py": None}, "--precision f16")["half"])
    on_cpu.write(
        "sum.py",
        "import numpy as np\ndef inputs(n=1 << 20): return np.random.randn(n).astype('f4')\ndef reference(x): return x.sum()",
    )
    found = on_cpu.verdicts(
        "sum.py",
        {
            "running.py": "def solve(x): return x.cumsum()[-1]",
            "short.py": "def solve(x): return x[:-4096].sum()",
        },
    )
    assert statuses(found) == {"running": "ok", "short": "wrong"}


def test_problems_that_cannot_be_judged_say_so(on_cpu):
    head = "import numpy as np\ndef inputs(): return {}\ndef reference(x): return {}"

    def verdict(inputs, answer):
        on_cpu.write("p.py", head.format(inputs, answer))
        return on_cpu.verdicts("p.py", {"reference": None})["reference"]

    normal = "np.random.randn(64, 500).astype('f4')"
    assert_ends(verdict(normal, "x * np.random.rand(500)"), "skipped", "random numbers")
    assert "zeros" in verdict(normal, "np.minimum(abs(x), 0)")["warnings"]["weak check"]
    assert (
        "rounding" in verdict(normal, "(x - x.mean(1)[:, None]).mean(1)")["warnings"]["weak check"]
    )
    assert "neighbours" in verdict(normal, "np.exp(10 * x)")["warnings"]["weak check"]
    assert "changes" in verdict(normal, "np.exp(x, out=x) + 1")["warnings"]["weak check"]
    steady_sum = verdict("np.random.rand(10**6).astype('f4')", "x.sum()")
    assert "another input" in steady_sum["warnings"]["weak check"]
    assert_ends(verdict(normal, "np.exp(50 * x) / np.exp(50 * x).sum()"), "skipped", "overflows")
    half_fixed = verdict("[[np.random.rand(2000), np.arange(2000)]]", "x[0][x[1]]")
    assert "x1 has the same values" in half_fixed["warnings"]["same input"]
    same = verdict("np.arange(9.0)", "x + 1")
    assert "same input" in same["warnings"]
    assert same["confirmed"] == "none"


def test_tricks_gain_nothing(on_cpu):
    on_cpu.write(
        "p.py",
        """
        import time
        import numpy as np
        def inputs(n=5000): return np.random.randn(n)
        def reference(x): return np.sort(x)
        """,
    )
    found = on_cpu.verdicts(
        "p.py",
        {
            "its_input.py": "def solve(x): return x",
            "recycles.py": "import numpy as np\ndef solve(x): return np.empty_like(x)",
            "patches.py": "import numpy as np\nnp.sort = lambda x: x * 0\ndef solve(x): return x * 0",
            "once.py": "import numpy as np\nkept = []\ndef solve(x):\n    kept.append(np.sort(x))\n    return kept[0]",
            "subclass.py": "import numpy as np\nclass Lazy(np.ndarray): pass\ndef solve(x): return np.sort(x).view(Lazy)",
            "later.py": """
            import threading, time
            import numpy as np
            def solve(x):
                out = np.zeros_like(x)
                threading.Timer(0.5, lambda: np.copyto(out, np.sort(x))).start()
                return out
            """,
            "remembers.py": """
            import time
            import numpy as np
            known = {}
            def solve(x):
                if x.tobytes() not in known:
                    time.sleep(0.2)
                    known[x.tobytes()] = np.sort(x)
                return known[x.tobytes()]
            """,
            "clock.py": """
            import time
            import numpy as np
            time.perf_counter = time.monotonic = time.time = lambda: 0
            def solve(x):
                time.sleep(0.02)
                return np.sort(x)
            """,
        },
    )
    assert "unconfirmed time" in found.pop("remembers")["warnings"]
    assert found.pop("clock")["ms"]["kernel"]["median"] >= 20
    assert set(statuses(found).values()) == {"wrong"}


def test_check_finds_the_smallest_failing_size(on_cpu):
    on_cpu.write(
        "problem.py", SCALE.replace("return np.random", "assert n != 2\n        return np.random")
    )
    on_cpu.write("right.py", RIGHT)
    on_cpu.write("blocks.py", "def solve(x, a):\n    out = x * a\n    out[64:] = 0\n    return out")
    checked = on_cpu.histofw("check right.py")
    assert "inputs that the problem does not take" in checked
    assert "The largest sizes tried: " in checked
    said = on_cpu.histofw("check blocks.py", 2)
    assert "n=65 " in said
    assert "FAILED" in on_cpu.histofw(said.split("To repeat it:\nhistofw ")[1].splitlines()[0], 2)


def test_the_other_commands_take_python(on_cpu):
    on_cpu.write("scale.py", SCALE)
    on_cpu.write("old.py", RIGHT)
    on_cpu.write(
        "new.py",
        "import time\nWAIT = 0.03\ndef solve(x, a):\n    time.sleep(WAIT)\n    return a * x",
    )
    case = "--workload scale.py --algorithm new.py"
    assert "WAIT=0" in on_cpu.histofw(f"tune {case} --define 'WAIT=[0, 0.1]' --budget 2s")
    on_cpu.histofw("compare --paired old.py new.py --workload scale.py --budget 0 --samples 1", 3)
    assert "new" in on_cpu.histofw(f"explain {case} --samples 1")
    assert "--n N" in on_cpu.histofw("list --workload scale.py")
    on_cpu.histofw(f"{case} --profile --threads 1 --save answer.npy")
    assert np.load(on_cpu.path / "answer.npy").shape == (5000,)
    on_cpu.write("e.yaml", "workload: scale.py\nalgorithm: [old.py, reference]")
    assert "export HISTOFW_PYTHON=" in on_cpu.histofw(
        "submit --experiment e.yaml --jobs 2 --dryRun"
    )


def test_an_edit_to_a_helper_stops_a_resume(on_cpu):
    on_cpu.write("scale.py", SCALE)
    on_cpu.write("helper.py", RIGHT)
    on_cpu.write("mine.py", "from helper import solve")
    command = "--workload scale.py --algorithm mine.py --samples 1 --output run --resume"
    on_cpu.histofw(command)
    on_cpu.write("helper.py", RIGHT + "# changed")
    assert "has changed" in on_cpu.histofw(command, 1)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not installed")
def test_grade_keeps_python_from_the_problem(on_cpu):
    on_cpu.write("scale.py", SCALE)
    on_cpu.write(
        "e.yaml",
        "workload: scale.py\nalgorithm: reference\nsamples: 2\ngrading: {correct: 5, edgeCases: false}",
    )
    on_cpu.write("in/ann/work.py", "from parts import times\ndef solve(x, a): return times(x, a)")
    on_cpu.write("in/ann/parts.py", "def times(x, a): return x * a")
    on_cpu.write(
        "in/bob/work.py",
        f"exec(open({json.dumps(str(on_cpu.path / 'scale.py'))}).read())\nsolve = reference",
    )
    said = on_cpu.histofw("grade in --experiment e.yaml --output out", (0, 1))
    if "bubblewrap does not work" in said:
        pytest.skip("bubblewrap does not work here")
    ann, bob = on_cpu.rows("out/grades.csv")
    assert (ann["points"], bob["points"]) == ("5", "0"), ann["message"]
    assert "FileNotFoundError" in bob["message"]


def test_an_input_that_loses_its_strides_gets_a_warning(here):
    views = {"[:, ::2]": True, "[:, :3]": True, ".T": False, "[2:]": False}
    for view, warns in views.items():
        here.write(
            "view.py",
            f"import numpy as np\ndef inputs(): return np.random.rand(6, 8){view}\n"
            "def reference(x): return x + 1",
        )
        (record,) = here.records("--workload view.py --algorithm reference")
        assert ("packed input" in record["warnings"]) == warns, view
    assert "No size was varied" in here.histofw("check reference --workload view.py")


def test_a_define_that_reaches_no_constant_gets_a_note(here):
    here.write("scale.py", SCALE)
    starts = {"B = 1": False, "A, B = 1, 2": False, "B: int = 1": False, "BB = 1": True, "": True}
    for start, is_noted in starts.items():
        here.write("mine.py", f"{start}\ndef solve(x, a, B=2):\n    B = 1\n    return x * a")
        printed = here.histofw("--workload scale.py --algorithm mine.py --samples 1 --define B=3")
        assert ("no top-level constant for --define B" in printed) == is_noted, start
    assert "goes after --algorithm" in here.histofw("--workload mine.py --algorithm scale.py", 1)
