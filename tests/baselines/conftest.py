import json
import shutil

import polars as pl
import pytest

import cecatlas
from cecatlas.data import SHARDS


@pytest.fixture
def atlas(home, open_home):
    open_home(home)
    return cecatlas.open(home.root, workers=1)


@pytest.fixture
def edit_shard(tmp_path, monkeypatch):
    """Ship a copy of CEC 2022's runs at 100 D, and change one file's rows or its origin."""
    study = "baselines-cec2022-100d"
    shutil.copytree(SHARDS / study, tmp_path / "shards" / study)
    monkeypatch.setattr(
        "cecatlas.orchestration.actions.baselines.shipped.SHARDS", tmp_path / "shards"
    )

    def edit(name, *columns, **origin):
        file = tmp_path / "shards" / study / name
        changed = json.loads(pl.read_parquet_metadata(file)["origin"]) | origin
        rows = pl.read_parquet(file.read_bytes()).with_columns(*columns)
        rows.write_parquet(file, metadata={"origin": json.dumps(changed)})
        return file

    return edit
