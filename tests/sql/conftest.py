import pytest

import cecatlas


@pytest.fixture
def atlas(home, open_home):
    open_home(home)
    return cecatlas.open(home.root, workers=1)


@pytest.fixture
def new_home(tmp_path):
    """An atlas whose home does not exist."""
    return cecatlas.Atlas(tmp_path / "nowhere")
