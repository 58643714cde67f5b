import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def main_module_restored(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a spawned process would rerun."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def more_data(shared_data):
    return shared_data.parent / "more-data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real files, which are other people's and so live outside the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data files in ../shared/data, which a clone does not include")
    return SHARED_DATA
