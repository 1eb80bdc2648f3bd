"""The examples of docs/python.md."""

import re
import shutil
from pathlib import Path


def test_its_commands_run(on_cpu):
    root = Path(shutil.which("histofw")).resolve().parent.parent
    page = (root / "share/doc/histofw/docs/python.md").read_text()
    for text, name in re.findall(r"```(?:python|cpp)\n((?:#|//) (\S+)\n.*?)```", page, re.S):
        on_cpu.write(name, text)
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines()
    assert len(commands) == 3
    for command in commands:
        quick = "" if " check " in command else " --samples 1"
        assert "skipped" not in on_cpu.histofw(command.removeprefix("histofw ") + quick)
