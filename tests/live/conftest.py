import pytest

from tests.live.site import new_site


@pytest.fixture
def site(tmp_path):
    with new_site(tmp_path, GOLDSMITH_LEASE_SECONDS="3") as site:
        yield site
