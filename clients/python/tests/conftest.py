import pytest

import kibitzer


@pytest.fixture
def engine():
    with kibitzer.Engine.spawn() as engine:
        yield engine


@pytest.fixture(params=["process", "websocket"])
def opener(request):
    """Opens an Engine or an AsyncEngine, over each transport in turn."""
    if request.param == "process":
        return lambda kind: kind.spawn()
    url = request.getfixturevalue("url")
    return lambda kind: kind.connect(url)
