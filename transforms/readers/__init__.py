"""Readers of result files: files in, results and polars frames out."""

from .files.sources import Download
from .options import Options
from .reading import Reading, read_results

__all__ = ["Download", "Options", "Reading", "read_results"]
