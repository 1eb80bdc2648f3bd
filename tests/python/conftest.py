"""Runs histofw as a user does, in a folder of its own. The script `run` puts it on the PATH."""

import csv
import json
import os
import shlex
import subprocess
import sys
import textwrap

import pytest

SKIPPED = 77


class Folder:
    def __init__(self, path, cache):
        self.path = path
        self.variables = {
            **os.environ,
            "HISTOFW_PYTHON": sys.executable,
            "XDG_CACHE_HOME": str(cache),
            "HISTOFW_IGNORE_LOAD": "1",
        }
        self.runs = 0

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"))

    def histofw(self, arguments, code=0, **variables):
        """Gives all that it printed. `code` may be several exit codes."""
        ran = subprocess.run(
            ["histofw", *shlex.split(arguments)],
            cwd=self.path,
            env=self.variables | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        assert ran.returncode in (code if isinstance(code, tuple) else (code,)), (
            ran.stdout + ran.stderr
        )
        return ran.stdout + ran.stderr

    def records(self, arguments, samples=2, **variables):
        self.runs += 1
        self.histofw(
            f"{arguments} --samples {samples} --output run{self.runs}", (0, 2), **variables
        )
        lines = (self.path / f"run{self.runs}/results.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def verdicts(self, problem, solutions, flags="", **named):
        """Writes each solution that has a text, and gives the records by name."""
        for name, text in solutions.items():
            if text is not None:
                self.write(name, text)
        records = self.records(
            f"--workload {problem} --algorithm '[{', '.join(solutions)}]' {flags}", **named
        )
        return {record["algorithm"]: record for record in records}

    def rows(self, name):
        with open(self.path / name, newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def here(tmp_path, cache):
    return Folder(tmp_path, cache)


@pytest.fixture
def on_cpu(here):
    here.variables["CUDA_VISIBLE_DEVICES"] = ""
    return here


def pytest_sessionfinish(session):
    """CTest must not show a file whose tests were all skipped as passed."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    for reason in {report.longrepr[2] for report in outcomes.get("skipped", [])}:
        print("\nskipped:", reason.removeprefix("Skipped: "))
    if outcomes.get("skipped") and not (outcomes.get("passed") or session.testsfailed):
        session.exitstatus = SKIPPED
