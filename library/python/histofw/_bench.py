"""Runs the histofw command from Python."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ._function_source import plain_function, source_of
from ._records import Records, load


def bench(problem: Any, solution: Any = "reference", **keys: Any) -> Records:
    """Checks and times each solution on each problem, and gives a record for each case.

    A problem is a path, the name of a shipped one, or the pair of functions (inputs, reference).
    A solution is a path, a name such as "reference", a function, or a class like KernelBench's
    ModelNew. A list of either runs them all. The keys are those of an experiment file, and a list
    of values is swept. `output` names a folder that keeps the records and their report.

    A solution that fails is a record with its status. Bad usage raises ValueError.

    >>> histofw.bench("rmsnorm", [my_rmsnorm, "reference"], cols=[1024, 4096])
    """
    with tempfile.TemporaryDirectory(prefix="histofw-") as name:
        scratch = Path(name)
        output = Path(keys.pop("output", scratch / "results")).absolute()
        problems = [_problem_name(one, scratch) for one in _many(problem)]
        solutions = [_solution_name(one, scratch) for one in _many(solution)]
        arguments = [
            f"--set={key}={json.dumps(value, default=_plain, ensure_ascii=False)}"
            for key, value in _flat(keys)
        ]
        # JSON is YAML too.
        experiment = scratch / "bench.yaml"
        cases = [{"workload": one, "algorithm": solutions} for one in problems]
        experiment.write_text(json.dumps({"cases": cases}, ensure_ascii=False), encoding="utf-8")
        _run(["--experiment", str(experiment), "--output", str(output), *arguments], scratch)
        return load(output)


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _flat(keys: dict[str, Any]) -> list[tuple[str, Any]]:
    """defines={"BLOCK": 64} is the key defines.BLOCK."""
    groups = {key: value if isinstance(value, dict) else {"": value} for key, value in keys.items()}
    return [
        (f"{key}.{inner}".rstrip("."), value)
        for key, group in groups.items()
        for inner, value in group.items()
    ]


def _path_or_name(value: str | os.PathLike[str]) -> str:
    text = os.fspath(value)
    is_name = isinstance(value, str) and "/" not in text and "." not in text
    is_suite_folder = any(Path(text, name).exists() for name in ("challenge.py", "task.yml"))
    return text if is_name and not is_suite_folder else os.path.abspath(text)


def _write(scratch: Path, function: Any, text: str) -> str:
    name = str(getattr(function, "__name__", "solution")).strip("<>")
    taken = {file.stem.lower() for file in scratch.glob("*/*.py")}
    stem = next(
        one
        for one in (name, *(f"{name}_{at}" for at in range(2, len(taken) + 3)))
        if one.lower() not in taken
    )
    # In a folder of its own, it hides no package of its name from the others.
    file = scratch / str(len(taken)) / f"{stem}.py"
    file.parent.mkdir(parents=True)
    file.write_text(text, encoding="utf-8")
    return str(file)


def _problem_name(problem: Any, scratch: Path) -> str:
    if isinstance(problem, str | os.PathLike):
        return _path_or_name(problem)
    if function := plain_function(problem):
        # One of the two functions stands for both.
        scope = function.__globals__
        problem = (
            (problem, scope.get("reference"))
            if function.__name__ == "inputs"
            else (scope.get("inputs"), problem)
        )
    if not isinstance(problem, tuple) or len(problem) != 2 or not all(map(callable, problem)):
        raise TypeError("a problem is a path, a name, or the pair of functions (inputs, reference)")
    inputs, reference = problem
    return _write(scratch / "problems", reference, source_of(inputs=inputs, reference=reference))


def _solution_name(solution: Any, scratch: Path) -> str:
    if isinstance(solution, str | os.PathLike):
        return _path_or_name(solution)
    if not callable(solution):
        raise TypeError(
            "a solution is a path, a name, a function or a class; for several, pass a list"
        )
    is_task = getattr(solution, "__name__", "") == "custom_kernel"
    entry = "ModelNew" if isinstance(solution, type) else "custom_kernel" if is_task else "solve"
    return _write(scratch, solution, source_of(**{entry: solution}))


def _command() -> str:
    own = Path(__file__).parent / "command/bin/histofw"
    found = str(own) if own.exists() else shutil.which("histofw")
    if found is None:
        raise RuntimeError(
            "this histofw was installed without its command, and the PATH has none; "
            "docs/install.md says how to get it"
        )
    return found


def _run(arguments: list[str], scratch: Path) -> None:
    # A function may use any module that this process can import.
    paths = os.pathsep.join(
        os.path.abspath(one)
        for one in sys.path
        if not one.startswith((sys.prefix, sys.base_prefix))
    )
    variables = {"HISTOFW_PYTHON": sys.executable, **os.environ, "PYTHONPATH": paths}
    with subprocess.Popen(
        [_command(), *arguments], env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            notes = process.communicate()[1].decode(errors="replace")
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            process.communicate()
            raise
    # With 2, a case has failed, and its record says how.
    if process.returncode not in (0, 2):
        cause = notes.rpartition("histofw: ")[2].strip().replace(f"{scratch}/", "")
        raise (ValueError if process.returncode == 1 else RuntimeError)(cause)
    for line in notes.splitlines():
        if not line.startswith(("[", "Records: ", "Report: ")) and line != notes.splitlines()[-1]:
            print(line, file=sys.stderr)
