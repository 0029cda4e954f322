"""What users stored with a release opens in every later one. These files are never rewritten."""

from pathlib import Path

import pytest

import exact
from proofs import checker

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("path", sorted(DATA.glob("stored-*/*.json")), ids=lambda path: path.name)
def test_a_stored_certificate_passes(path):
    assert checker.check(path.read_bytes())


@pytest.mark.parametrize("path", sorted(DATA.glob("stored-*/*.toml")), ids=lambda path: path.name)
def test_a_saved_model_loads_as_the_example_that_it_came_from(path):
    assert exact.load(path) == exact.load(Path("examples") / path.name)
