"""The tests use the package, the programs and the FMUs of the build in $TACTUS_BUILD."""

import os
from pathlib import Path

import pytest

BUILD = Path(os.environ["TACTUS_BUILD"])
ESPRESSO = BUILD / "examples/espresso.fmu"
SATELLITE = BUILD / "examples/satellite.fmu"
DEPOT = BUILD / "tests/fmi/depot.fmu"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
