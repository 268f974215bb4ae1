import pytest

from mlir_lsp.project import cache, includes


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, and no installed MLIR unless it asks for one."""
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv(includes.INSTALLED_VARIABLE, "")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path
