import pytest
from town import Town


@pytest.fixture
def town(tmp_path):
    town = Town(tmp_path)
    yield town
    if town.process:
        town.stop()
