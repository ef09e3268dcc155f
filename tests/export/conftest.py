import pytest
from field_guide import build_field_guide

from refinedoc_loaders import parse


@pytest.fixture(scope="session")
def guide():
    return parse(build_field_guide(), name="guide.pdf")
