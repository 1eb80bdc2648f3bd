"""histofw suite."""

import pytest
from common import SCALE

RIGHT = "def solve(x, a):\n    return a * x\n"
QUICK = "--set samples=2 --against reference"


@pytest.fixture
def folders(on_cpu):
    slow = SCALE.replace("return x * a", "__import__('time').sleep(0.02)\n        return x * a")
    for name, text in {"a/1_scale": slow, "a/10_scale": SCALE, "b/1_scale": SCALE}.items():
        on_cpu.write(
            f"problems/{name}.py",
            text.replace("n=5000", "n=3").replace("randn(n)", "randn(100 * n)"),
        )
    on_cpu.write("problems/notes.py", "print('no problem')")
    on_cpu.write("solutions/a/1_scale.py", RIGHT)
    on_cpu.write("solutions/a/1_SCALE_second.py", "def solve(x, a): return x")
    on_cpu.write("solutions/10_scale/=try.py", "import os\ndef solve(x, a): os.abort()")
    on_cpu.write("solutions/10_scale/other.cpp", "void solve(")
    on_cpu.write("solutions/10_scale/plot.py", "print('no attempt')")
    on_cpu.write("solutions/1_scale.py", RIGHT)
    return on_cpu


def outcomes(folder):
    return {
        (row["problem"], row["solution"]): row["status"].replace("flagged", "ok")
        for row in folder.rows("out/suite.csv")
    }


EXPECTED = {
    ("a/1_scale", "a/1_scale.py"): "ok",
    ("a/1_scale", "a/1_SCALE_second.py"): "wrong",
    ("a/10_scale", "10_scale/=try.py"): "crashed",
    ("a/10_scale", "10_scale/other.cpp"): "compileError",
    ("b/1_scale", ""): "missing",
}


def test_it_goes_past_failures_and_resumes(folders):
    command = f"suite problems solutions --output out {QUICK}"
    said = folders.histofw(command + " --set unknown=1")
    assert "define no solution, and are left out: 1_scale.py, 10_scale/plot.py" in said
    assert "no problem that ran has the key 'unknown'" in said
    assert outcomes(folders) == EXPECTED
    page = (folders.path / "out/suite.html").read_text()
    assert "right, and faster than reference" in page
    assert "it does not compile" in page
    right = next(row for row in folders.rows("out/suite.csv") if row["solution"] == "a/1_scale.py")
    if right["ms"] and right["referenceMs"]:
        assert float(right["speedup"]) == pytest.approx(
            float(right["referenceMs"]) / float(right["ms"]), rel=0.01
        )

    assert "add --resume" in folders.histofw(command, 1)
    folders.write("solutions/a/1_SCALE_second.py", RIGHT)
    again = folders.histofw(command + " --set unknown=1 --resume")
    assert [
        line.split(", ")[1].split(":")[0] for line in again.splitlines() if line.startswith("[")
    ] == ["a/1_SCALE_second.py"]
    assert outcomes(folders) == EXPECTED | {("a/1_scale", "a/1_SCALE_second.py"): "ok"}
    folders.histofw("report out")


def test_shares_add_up(folders):
    command = f"suite problems solutions --output out {QUICK} --resume"
    folders.histofw(command + " --shard 2/2")
    assert outcomes(folders)["a/1_scale", "a/1_scale.py"] == "notRun"
    folders.histofw(command + " --shard 1/2")
    assert outcomes(folders) == EXPECTED
    script = folders.histofw(f"submit {command} --jobs 9 --dryRun")
    assert "suite problems solutions --set=samples=2 --against=reference" in script
    assert '--shard "$SLURM_ARRAY_TASK_ID/3"' in script


def test_a_faulty_problem_stops_no_other(folders):
    folders.write("problems/a/1_scale.py", "def inputs(): 1 / 0\ndef reference(): pass")
    folders.histofw("suite problems reference --output out --set samples=2", 2)
    assert list(outcomes(folders).values()) == ["notRun", "ok", "ok"]
    assert "ZeroDivisionError" in folders.rows("out/suite.csv")[0]["message"]


def test_wrong_folders_are_refused(folders):
    assert "has no problem" in folders.histofw("suite solutions problems --output out", 1)
    folders.write("others/x.py", RIGHT)
    assert "has the name of one problem" in folders.histofw("suite problems others --output out", 1)
    assert not (folders.path / "out").exists()
