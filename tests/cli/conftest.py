import pytest


@pytest.fixture(params=["integrity", "mirna", "snr", "validation", "strand", "study"])
def method_name(request):
    """Return the name of each command that runs a method and has a report."""
    return request.param
