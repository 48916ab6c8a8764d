"""Where the shipped data lies: the built-in studies, and the reference runs with their features."""

from pathlib import Path

FOLDER = Path(__file__).parent
STUDIES = FOLDER / "studies"
SHARDS = FOLDER / "shards"
