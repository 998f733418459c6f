import pytest

from langevo_engine import Scenario


@pytest.fixture
def small():
    return Scenario.load("unshared-mixed", {"chains": 7, "generations": 12})


@pytest.fixture
def contents():
    """Every file in a folder but the lock, with its bytes."""

    def read(folder):
        files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return read
