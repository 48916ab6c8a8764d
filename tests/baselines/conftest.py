import json
import shutil

import polars as pl
import pytest

import cecatlas
from cecatlas import data
from cecatlas.orchestration.actions.baselines import making


@pytest.fixture
def atlas(home, open_home):
    open_home(home)
    return cecatlas.open(home.root, workers=1)


@pytest.fixture
def edit_shard(tmp_path, monkeypatch):
    """Ship only a copy of one shard of CEC 2022 at 100 D, and change its rows or its origin."""
    name = "shards/baselines-cec2022-100d/cec2022-d10/DE.parquet"
    file = tmp_path / name
    file.parent.mkdir(parents=True)
    shutil.copy(data.FOLDER / name, file)
    monkeypatch.setattr(data, "FOLDER", tmp_path)

    def edit(*columns, **origin):
        changed = json.loads(pl.read_parquet_metadata(file)["origin"]) | origin
        rows = pl.read_parquet(file.read_bytes()).with_columns(*columns)
        rows.write_parquet(file, metadata={"origin": json.dumps(changed)})
        making.make_index()
        return file

    return edit
