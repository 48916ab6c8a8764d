"""An asset's declaration as Dagster sees it: partitioned by study, counted and checked."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg
from pydantic import BaseModel, create_model

from ...models.declarations import declarations
from ...models.errors import CheckError
from .asset import ASSETS, Asset
from .refresh import State, inspect_rows, refresh
from .session import Session
from .step import Step

#: A partition is a study, with the collection of its runs, or a collection read from files.
SUBJECTS = dg.DynamicPartitionsDefinition(name="study")
#: The partition of a run that names none. It covers every collection, and no study.
ALL = "(all)"
PARTITION_TAG = "dagster/partition"
CHECK_NAME = "integrity"

warnings.filterwarnings("ignore", "Specifying a partitions_def on an Asset", dg.PreviewWarning)

#: Takes over a run whose partitions are not the session's own.
Relaunch = Callable[[dg.AssetExecutionContext, Session], None]


def dagster_asset(declared: type[Asset], relaunch: Relaunch) -> dg.AssetsDefinition:
    """Make Dagster's definition of an asset."""
    name, tables = declared.name, declared.tables
    spec = dg.AssetSpec(
        name,
        deps=declared.deps,
        description=inspect.getdoc(declared),
        group_name=declared.group,
        code_version=declared.code_version(),
        kinds={"duckdb"},
        metadata={"dagster/column_schema": _schema(tables[0])} if tables else None,
        partitions_def=SUBJECTS,
        skippable=True,
    )

    @dg.multi_asset(
        name=name,
        specs=[spec],
        check_specs=[_check_spec(declared)] if tables else None,
        config_schema=_config_schema(declared.Config) if declared.Config else None,
        required_resource_keys={"atlas"},
        can_subset=True,
    )
    def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
        session: Session = context.resources.atlas
        is_first, session.started = not session.started, True
        if partitions(context) != [session.subject or ALL]:
            if is_first:
                relaunch(context, session)
            return
        if is_first:
            for each in selected_names(context):
                ASSETS[each](Step(session)).prepare()
        config = context.op_execution_context.op_config or {}
        yield from _events(context, declared(Step(session, config, context.log)))

    return materialize


def partitions(context: dg.AssetExecutionContext) -> list[str]:
    """Name the partitions that the run was launched for."""
    is_partitioned = context.has_partition_key or context.has_partition_key_range
    return list(context.partition_keys) if is_partitioned else []


def selected_names(context: dg.AssetExecutionContext) -> list[str]:
    """Name the assets of the whole run."""
    return [key.to_user_string() for key in context.job_def.asset_layer.selected_asset_keys]


def _events(context: dg.AssetExecutionContext, asset: Asset) -> Iterator[Any]:
    if context.selected_asset_keys:
        state = refresh(asset)
        version = dg.DataVersion(state.data_version)
        yield dg.MaterializeResult(metadata=_metadata(asset, state), data_version=version)
    else:
        state = inspect_rows(asset)
    if context.selected_asset_check_keys:
        yield dg.AssetCheckResult(passed=not state.faults, metadata={"faults": state.faults})
    if state.faults:
        raise CheckError(asset.name, state.faults[0])


def _metadata(asset: Asset, state: State) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    if asset.step.notes:
        metadata["notes"] = dg.MetadataValue.json(asset.step.notes)
    if state.counts:
        metadata |= {"dagster/row_count": next(iter(state.counts.values())), "rows": state.counts}
    return metadata


def _check_spec(declared: type[Asset]) -> dg.AssetCheckSpec:
    own_rule = inspect.getdoc(declared.check) if declared.check is not Asset.check else ""
    return dg.AssetCheckSpec(
        CHECK_NAME,
        asset=declared.name,
        description=f"Keys are unique and references resolve. {own_rule}",
        blocking=True,
        partitions_def=SUBJECTS,
    )


def _config_schema(model: type[BaseModel]) -> Any:
    fields: Any = {name: (field.annotation, field) for name, field in model.model_fields.items()}
    return create_model(model.__name__, __base__=dg.Config, **fields).to_fields_dict()


def _schema(table: str) -> dg.TableSchema:
    columns = declarations()[table].__table__.columns
    return dg.TableSchema([dg.TableColumn(c.name, str(c.type), c.comment) for c in columns])
