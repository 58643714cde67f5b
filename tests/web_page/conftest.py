import base64
import gzip
import json
import re

import pytest

from tests.app.test_walk import unpacked


@pytest.fixture
def unpack():
    """From a chart's or a fit's text in a saved page to its message."""
    return lambda text: json.loads(gzip.decompress(base64.b64decode(text)), object_hook=unpacked)


@pytest.fixture
def charts_in(unpack):
    return lambda page: list(map(unpack, re.findall(r'data-chart="([^"]*)"', page.decode())))
