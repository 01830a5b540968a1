import pytest

from phraseweave.core.workspace.library import Library
from phraseweave.core.workspace.workspace import Workspace


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "home")


@pytest.fixture
def workspace(library):
    return Workspace.of(library, "mine")
