"""histofw.bench and histofw.load, from the wheel."""

import functools
import linecache
import subprocess
import sys
from pathlib import Path
from typing import Any

import histofw
import numpy as np
import pytest

has_command = (Path(histofw.__file__).parent / "command").exists()
needs_command = pytest.mark.skipif(not has_command, reason="this wheel holds no command")

CELL = """
import functools
import numpy as np
from math import sqrt
FACTOR = 2
TABLE = np.ones(3)
x = np.zeros(1 << 24)

def inputs(n=50):
    return np.random.rand(n)

def reference(x):
    return 2 * x

class Helper:
    def times(self, x):
        return x * FACTOR * TABLE[0] * sqrt(1)

def mine(x):
    return Helper().times(x)

def closure(factor):
    return lambda x: x * factor

def twice(function):
    @functools.wraps(function)
    def wrapper(x):
        return 2 * function(x)
    return wrapper

def same(x):
    return x

in_a_loop = []
for k in (3, 2):
    def times(x, k=k):
        return x * k
    in_a_loop.append(times)
k = 5
"""


def run_cell() -> dict[str, Any]:
    """A notebook keeps a cell's text in this way."""
    linecache.cache["<cell>"] = (len(CELL), None, CELL.splitlines(keepends=True), "<cell>")
    scope: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(CELL, "<cell>", "exec"), scope)
    return scope


@needs_command
def test_functions_of_a_cell(tmp_path: Path) -> None:
    cell = run_cell()
    solutions = [cell["mine"], cell["closure"](3), "reference"]
    records = histofw.bench(
        cell["reference"], solutions, n=np.array([5, 9]), samples=1, output=tmp_path
    )
    assert [(one["algorithm"], one["status"]) for one in records] == 2 * [
        ("mine", "ok"),
        ("lambda", "wrong"),
        ("reference", "ok"),
    ]
    assert histofw.load(tmp_path) == records
    assert "<td>wrong</td>" in records._repr_html_()
    assert "5 of 5 values" in repr(records)
    pytest.importorskip("pandas")
    assert list(records.to_pandas().n) == [5, 5, 5, 9, 9, 9]


@needs_command
def test_the_function_that_was_given_is_the_one_that_is_judged() -> None:
    cell = run_cell()
    wrong_and_right = [
        *cell["in_a_loop"],
        cell["twice"](cell["mine"]),
        cell["twice"](cell["same"]),
        functools.partial(cell["times"], k=4),
        functools.partial(cell["in_a_loop"][0], k=2),
    ]
    records = histofw.bench((cell["inputs"], cell["reference"]), wrong_and_right, samples=1)
    assert [one["status"] for one in records] == ["wrong", "ok"] * 3
    with pytest.raises(ValueError, match="put it on with @"):
        histofw.bench((cell["inputs"], cell["reference"]), functools.cache(cell["mine"]))


@needs_command
def test_defines_and_bad_usage() -> None:
    cell = run_cell()
    problem = (cell["inputs"], cell["reference"])
    records = histofw.bench(problem, cell["mine"], defines={"FACTOR": [2, 3]}, samples=1)
    assert [one["status"] for one in records] == ["ok", "wrong"]
    with pytest.raises(ValueError, match="rows"):
        histofw.bench(problem, cell["mine"], rows=3)
    with pytest.raises(ValueError, match="has not kept its source"):
        histofw.bench(problem, eval("lambda x: x"))


@needs_command
def test_the_wheels_command_uses_its_own_python(tmp_path: Path) -> None:
    (tmp_path / "p.py").write_text(CELL)
    command = [
        str(Path(sys.executable).with_name("histofw")),
        "--workload",
        "p.py",
        "--algorithm",
        "reference",
        "--samples",
        "1",
    ]
    ran = subprocess.run(
        command, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert "\nOK\n" in ran.stdout, ran.stderr


def test_load_takes_files_as_they_are_saved(tmp_path: Path) -> None:
    line = '{"format": 1, "workload": "w", "algorithm": "<a>", "status": "error"}'
    file = tmp_path / "results.jsonl"
    file.write_bytes(f'\ufeff{line}\r\n\r\n{line}\r\n{{"form'.encode())
    assert len(histofw.load(tmp_path)) == 2
    assert "&lt;a&gt;" in histofw.load(file)._repr_html_()
    file.write_text(f"title\n{line}\n")
    with pytest.raises(ValueError, match="jsonl:1"):
        histofw.load(tmp_path)
    with pytest.raises(FileNotFoundError):
        histofw.load(tmp_path / "absent")
