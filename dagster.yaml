# Read by a plain `dagster dev` in this folder.
telemetry:
  enabled: false
nux:
  enabled: false
# The runs and the state of the assets are those of the home, as with `cecatlas dev`.
storage:
  custom:
    module: cecatlas.orchestration.runtime.shared_storage
    class: HomeStorage
    config: {}
