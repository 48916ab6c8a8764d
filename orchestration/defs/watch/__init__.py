"""The sensors that keep what Dagster shows true, and take up work that was cut short."""
