import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    folder = tmp_path / "a fólder"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("TUNE_DB", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def python():
    """Runs a script in a new process, and gives what it printed."""

    def run(script, *args, status=0):
        with open("script.py", "w") as file:
            file.write(script)
        done = subprocess.run([sys.executable, "script.py", *args], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout.strip()

    return run
