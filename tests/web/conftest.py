import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def address():
    """Of a server that the command itself started."""
    pytest.importorskip("fastapi")
    command = [sys.executable, "-m", "solvus", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[3]
        finally:
            server.terminate()
