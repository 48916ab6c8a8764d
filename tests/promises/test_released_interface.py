"""A program written against the last release keeps working."""

import inspect
import json
import pkgutil

import pytest
import typer

from cecatlas.orchestration.cli import build_app


@pytest.fixture(scope="module")
def interface(last_release):
    return json.loads((last_release / "interface.json").read_text())


def test_each_python_name_keeps_its_parameters_in_order(interface, subtests):
    for name, released in interface["python"].items():
        with subtests.test(name):
            value = pkgutil.resolve_name(name)
            if released:
                parameters = inspect.signature(value).parameters
                assert [each for each in parameters if each in released] == released


def test_each_released_call_is_still_accepted(last_release, subtests):
    for name, released in json.loads((last_release / "signatures.json").read_text()).items():
        with subtests.test(name):
            signature = inspect.signature(pkgutil.resolve_name(name))
            unnamed = [each for each in released["positional"] if each not in released["by_name"]]
            required = {*released["required"]}
            signature.bind(
                *(each for each in unnamed if each in required),
                **dict.fromkeys(required - {*unnamed}),
            )
            further = ["any_other_name"] if released["more_keywords"] else []
            signature.bind(*unnamed, **dict.fromkeys([*released["by_name"], *further]))
            by_position = signature.bind_partial(*released["positional"]).arguments
            assert by_position == {each: each for each in released["positional"]}


def test_each_command_keeps_its_flags(interface, subtests):
    root = typer.main.get_command(build_app())
    for words, released in interface["flags"].items():
        with subtests.test(words):
            command, context = root, typer.Context(root)
            for word in words.split():
                command = command.get_command(context, word)
            options = command.get_params(typer.Context(command))
            flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
            assert set(released) <= flags


def test_dagster_keeps_its_names(interface):
    from cecatlas.orchestration.definitions import defs

    repository = defs.get_repository_def()
    assets = {key.to_user_string() for key in repository.asset_graph.get_all_asset_keys()}
    present = {
        "assets": assets,
        "jobs": set(repository.job_names),
        "sensors": {sensor.name for sensor in repository.sensor_defs},
        "schedules": {schedule.name for schedule in repository.schedule_defs},
    }
    for kind, released in interface["dagster"].items():
        assert set(released) <= present[kind], kind
