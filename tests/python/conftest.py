"""The tests use the package and the libraries of the build in $TACTUS_BUILD."""

import os
from pathlib import Path

import pytest
import tactus

BUILD = Path(os.environ["TACTUS_BUILD"])
EXAMPLES = BUILD / "examples"
DEVICES = BUILD / "tests/library/libdevices.so"


@pytest.fixture
def sim():
    """An empty simulation that knows the types of tests/library/devices.c."""
    with tactus.Simulation() as made:
        made.load(DEVICES)
        yield made


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
