"""`./run` asks before it uses sudo, whenever there is a terminal to ask at."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="./run is a shell script")

ROOT = Path(__file__).parents[1]
STAND_INS = {
    "id": "echo 1000",
    "sudo": 'echo "$@" >> sudo.log',
    "apt-get": "exit 1",
    "python-without-venv": "case $2 in *ensurepip*) exit 1 ;; esac",
}
AT_A_TERMINAL = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]


@pytest.fixture
def uses_sudo(tmp_path):
    """Runs a command on a machine that lacks venv, and says whether sudo was called."""
    for name in "run", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    for name, script in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    def run(command, typed="", python="python-without-venv"):
        settings = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHON": python}
        subprocess.run(
            command,
            input=typed.encode(),
            cwd=tmp_path,
            env=settings,
            capture_output=True,
            timeout=60,
        )
        return (tmp_path / "sudo.log").exists()

    return run


@pytest.mark.parametrize("line", ["./run solve", "echo y | ./run vertices -"])
@pytest.mark.parametrize("answer", "yn")
def test_the_answer_at_the_terminal_decides(uses_sudo, line, answer):
    assert uses_sudo([*AT_A_TERMINAL, "sh", "-c", line], f"{answer}\n") == (answer == "y")


def test_without_a_terminal_it_does_the_whole_set_up(uses_sudo):
    assert uses_sudo(["./run", "solve"])


def test_nothing_is_installed_for_a_python_that_is_too_old(uses_sudo):
    assert not uses_sudo(["./run", "solve"], python="false")
