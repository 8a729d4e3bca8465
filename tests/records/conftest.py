import pytest

from records.cheap import CheapLab


@pytest.fixture
def lab(tmp_path):
    return CheapLab(tmp_path)
