import pytest
from support.lsp_client import LITERALS, Client


@pytest.fixture(scope="session")
def server():
    with Client() as client:
        yield client.initialize(initializationOptions={"runOutput": True})


@pytest.fixture(scope="session")
def plain_server():
    """For a client with no optional capability, other than UTF-8 positions and code action literals."""
    with Client() as client:
        general = {"positionEncodings": ["utf-8", "utf-16"]}
        yield client.initialize({"general": general, "textDocument": {"codeAction": LITERALS}})


@pytest.fixture
def client(server):
    server.unread.clear()
    yield server
    for uri in list(server.versions):
        server.close(uri)
    server.versions.clear()


@pytest.fixture
def plain_client(plain_server):
    plain_server.unread.clear()
    yield plain_server
    plain_server.close()
