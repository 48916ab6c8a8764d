"""The shipped data: the built-in studies, and the reference runs with their tables and features."""

from pathlib import Path

FOLDER = Path(__file__).parent
STUDIES = FOLDER / "studies"
