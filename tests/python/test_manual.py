"""The examples of the manual."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from common import needs


def page_with_its_files(folder, name):
    """A block whose first line is a comment with a name is that file."""
    root = Path(shutil.which("histofw")).resolve().parent.parent
    page = (root / "share/doc/histofw/docs" / name).read_text()
    for text, file in re.findall(r"```(?:python|cpp|yaml)\n((?:#|//) (\S+)\n.*?)```", page, re.S):
        folder.write(file, text)
    return page


def test_the_commands_of_the_page_on_python_run(on_cpu):
    page = page_with_its_files(on_cpu, "python.md")
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines()
    assert len(commands) == 3
    for command in commands:
        quick = "" if " check " in command else " --samples 1"
        assert "skipped" not in on_cpu.histofw(command.removeprefix("histofw ") + quick)


def has_sandbox():
    return subprocess.run("bwrap --ro-bind / / true", shell=True, check=False).returncode == 0


VERDICT = re.compile(
    r"^(?:OK|FAILED|Best|\[\d/\d\] .*: (?:ok|wrong)$|The smallest failing.*)", re.M
)


@pytest.mark.parametrize(
    "name",
    [
        "tutorial.md",
        pytest.param("tutorial-triton.md", marks=needs("torch", "triton")),
        *(f"guides/{one}.md" for one in ["assignment", "compare", "grade", "suite", "sweep"]),
    ],
)
def test_a_command_gives_the_verdict_that_the_page_shows(on_cpu, name):
    if "grade" in name and not has_sandbox():
        pytest.skip("bubblewrap does not work here")
    page_with_its_files(on_cpu, "tutorial.md")
    page = page_with_its_files(on_cpu, name)
    blocks = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = [step.partition("\n") for step in re.split(r"^\$ ", blocks, flags=re.M)[1:]]
    assert steps
    for command, _, shown in steps:
        # Times are not tested, so a few small samples will do.
        brief = command.replace("2048", "256") + " --samples 6" * ("--rows" in command)
        ran = subprocess.run(
            brief,
            shell=True,
            cwd=on_cpu.path,
            env=on_cpu.variables | {"TRITON_INTERPRET": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        said = ran.stdout.replace(": flagged", ": ok")
        assert VERDICT.findall(said) == VERDICT.findall(shown), said
        assert ran.returncode in ([2] if "FAILED" in shown else [0, 3]), said
