import ast
import tomllib
from pathlib import Path

import dagster as dg
import pytest

from cecatlas import sql
from cecatlas.models.tables import all_tables
from cecatlas.orchestration.definitions import defs
from cecatlas.orchestration.defs.graph import all_assets

ROOT = Path(__file__).parents[2]
LAYERS = ["orchestration", "analytics", "models", "sql", "migrations", "transforms", "data"]


def test_the_definitions_load_with_descriptions_checks_and_partitions():
    dg.Definitions.validate_loadable(defs)
    graph = defs.resolve_asset_graph()
    nodes = {key.to_user_string(): graph.get(key) for key in graph.get_all_asset_keys()}
    assert all(node.description for node in nodes.values())
    assert all(node.is_partitioned for node in nodes.values())
    assets = {name: node for name, node in nodes.items() if node.is_materializable}
    assert nodes.keys() - assets.keys() == {f"inputs/{name}" for name in assets}
    assert {name for name, node in assets.items() if not node.check_keys} == {"report"}
    assert all(node.code_version for node in assets.values())


def test_every_table_is_written_and_checked_by_an_asset():
    declared = {table for asset in all_assets().values() for table in asset.tables}
    own_records = {"units", "changes", "changed_results", "ranking_history"}
    assert {table.__tablename__ for table in all_tables()} - declared == own_records


def test_every_folder_of_source_is_packaged():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    own_data = {
        file
        for package, patterns in settings["package-data"].items()
        if package in settings["packages"]
        for pattern in patterns
        for file in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
    }
    files = [
        file
        for layer in LAYERS
        for file in (ROOT / layer).rglob("*.*")
        if "__pycache__" not in file.parts and file not in own_data
    ]
    folders = {".".join(["cecatlas", *file.parent.relative_to(ROOT).parts]) for file in files}
    assert {"cecatlas", *folders} == set(settings["packages"])
    assert {f"*{file.suffix}" for file in files} <= {"*.py", *settings["package-data"]["*"]}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    above = set(LAYERS[: LAYERS.index(layer)])
    banned = above | ({"dagster"} if above else set())
    banned |= {"duckdb"} if layer == "transforms" else set()
    for file in (ROOT / layer).rglob("*.py"):
        depth = len(file.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(file.read_text())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.level in (0, depth):
                names = [node.module] if node.module else [alias.name for alias in node.names]
            assert not banned & {name.partition(".")[0] for name in names}, file


@pytest.mark.parametrize("name", sql.examples())
def test_an_example_query_runs(warehouse, name):
    assert warehouse.read(sql.examples()[name]).columns
