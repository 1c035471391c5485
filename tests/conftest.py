import os
from pathlib import Path

import pytest
from hypothesis import settings

from solvus.cli.main import main

# On a busy machine, PyTorch's threads spend minutes waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and return the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def run(capsys):
    """Run the command, and return its exit status, output and messages."""

    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command
