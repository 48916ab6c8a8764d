"""A running Dagster server, asked through the GraphQL interface that its own pages use."""

import os
import signal
import time
from contextlib import suppress

import psutil
import requests

from cecatlas import Atlas

LOCATION = "cecatlas.orchestration.definitions"
REPOSITORY = {"repositoryLocationName": LOCATION, "repositoryName": "__repository__"}

_ASSETS = """
query($partitions: [String!]) { assetNodes {
    assetKey { path } isMaterializable staleStatusByPartition(partitions: $partitions)
    latestMaterializationByPartition(partitions: $partitions) {
        metadataEntries {
            label ... on IntMetadataEntry { intValue } ... on TextMetadataEntry { text }
        }
    }
    assetPartitionStatuses { ... on DefaultPartitionStatuses { failedPartitions } }
} }
"""
_RUNS = """
{ runsOrError { ... on Runs { results { runId status jobName tags { key value } } } } }
"""
_LAUNCH = """
mutation($parameters: ExecutionParams!) { launchRun(executionParams: $parameters) {
    ... on LaunchRunSuccess { run { runId } } ... on Error { message }
} }
"""
_ENDED = ("SUCCESS", "FAILURE", "CANCELED")


class Server:
    def __init__(self, home, port, process):
        self.home, self.port, self.process = home, port, process
        self.site = f"http://127.0.0.1:{port}"

    def ask(self, query, **variables):
        deadline = time.monotonic() + 120
        while True:
            try:
                body = {"query": query, "variables": variables}
                answer = requests.post(f"{self.site}/graphql", json=body, timeout=120).json()
            except requests.ConnectionError:
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.5)
            else:
                assert not answer.get("errors"), answer["errors"]
                return answer["data"]

    def assets(self, partition):
        """Each asset's `status` in a partition, whether it has `failed`, and its last metadata."""
        assets = {}
        for node in self.ask(_ASSETS, partitions=[partition])["assetNodes"]:
            if node["isMaterializable"]:
                entries = (node["latestMaterializationByPartition"][0] or {}).get("metadataEntries")
                assets[node["assetKey"]["path"][0]] = {
                    "status": node["staleStatusByPartition"][0],
                    "failed": partition in node["assetPartitionStatuses"]["failedPartitions"],
                    **{e["label"]: e.get("intValue", e.get("text")) for e in entries or []},
                }
        return assets

    def unsynced(self, partition):
        return {name for name, each in self.assets(partition).items() if each["status"] == "STALE"}

    def runs(self, **wanted):
        """The runs with these fields or tags, newest first."""
        runs = [
            run | {tag["key"].rpartition("/")[2]: tag["value"] for tag in run["tags"]}
            for run in self.ask(_RUNS)["runsOrError"]["results"]
        ]
        return [run for run in runs if wanted.items() <= run.items()]

    def is_idle(self):
        return all(run["status"] in _ENDED for run in self.runs())

    def launch(self, job, partition, assets=None):
        selection = assets and [{"path": [name]} for name in assets]
        parameters = {
            "selector": REPOSITORY | {"jobName": job, "assetSelection": selection},
            "runConfigData": {"resources": {"atlas": {"config": {"workers": 1}}}},
            "executionMetadata": {"tags": [{"key": "dagster/partition", "value": partition}]},
        }
        launched = self.ask(_LAUNCH, parameters=parameters)["launchRun"]
        assert "run" in launched, launched
        return launched["run"]["runId"]

    def terminate(self, run):
        self.ask("mutation($run: String!) { terminateRun(runId: $run) { __typename } }", run=run)

    def kill(self):
        """End the server and its runs at once, as a closed terminal or a power cut does."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        for pid in (self.process.pid, *(child.pid for child in children)):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def disagreement(self, partition):
        """Say where the UI differs from `cecatlas status` and from the warehouse, if it does."""
        atlas, shown = Atlas(self.home.root), self.assets(partition)
        status = atlas.status()
        stale = set(status.stale.filter(partition=partition)["asset"])
        unsynced = {name for name, each in shown.items() if each["status"] == "STALE"}
        if fresh := {name for name in stale if shown[name]["status"] == "FRESH"}:
            return f"{fresh} are stale, and shown as fresh"
        text = " ".join(status.text.split())
        for name in unsynced - stale:
            waits = "The report waits" if name == "report" else "wait until a query"
            if name == "report" and stale:
                continue  # It follows every asset.
            has_rows = name != "problem_features" and shown[name].get("dagster/row_count")
            if waits not in text or has_rows:
                return f"{name} is shown as unsynced, and is neither stale nor waiting"
        has_failed = any(each["failed"] for each in shown.values())
        listed = [
            line for line in status.text.splitlines() if line.startswith(f"  {partition} (run")
        ]
        # Dagster does not mark the partition of a run that was cancelled.
        errors = [line for line in listed if "was stopped" not in line]
        if (has_failed and not listed) or (errors and not has_failed):
            return f"failed in the UI: {has_failed}; in the status: {listed}"
        return self._wrong_count(partition, shown)

    def _wrong_count(self, partition, shown):
        query = """
            SELECT count(*) FILTER (origin = 'study'), count(*) FILTER (origin = 'ingest'),
                (SELECT count(*) FROM ranks WHERE collection = $1),
                (SELECT count(*) FROM latent_features WHERE collection = $1)
            FROM runs JOIN collections USING (collection) WHERE collection = $1
        """
        counts = self.home.open().read(query, [partition]).row(0)
        for name, count in zip(
            ("runs", "ingested_runs", "ranks", "latent_features"), counts, strict=True
        ):
            if shown[name].get("dagster/row_count", 0) != count and not shown[name]["failed"]:
                return f"{name} has {count} rows, and shows {shown[name]}"
        return None

    def agrees(self, *partitions, seconds=300):
        """Wait until no run is going, and the sensors have made the UI agree with the status."""
        deadline = time.monotonic() + seconds
        while fault := self._first_disagreement(partitions):
            assert time.monotonic() < deadline, fault
            time.sleep(2)

    def _first_disagreement(self, partitions):
        if not self.is_idle():
            return "a run is going"
        return next(filter(None, map(self.disagreement, partitions)), None)
