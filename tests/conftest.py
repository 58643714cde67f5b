from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real files, which are other people's and so live outside the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data files in ../shared/data, which a clone does not include")
    return SHARED_DATA
