"""Limits on what one ingest reads. The whole CEC 2017 field is 1,444 files and 13 MiB."""

from ...errors import InputError

MIB = 2**20
FILE_BYTES = 128 * MIB
ARCHIVE_BYTES = 1024 * MIB
TOTAL_BYTES = 2048 * MIB
ARCHIVE_DEPTH = 3
FILES = 200_000
CELLS = 20_000_000


def check_size(what: str, size: int, limit: int) -> None:
    """Refuse `what` if it has more than `limit` bytes."""
    if size > limit:
        raise InputError(
            f"{what} is larger than the limit of {limit / MIB:,.0f} MiB. "
            "Split it, or leave files out with --exclude."
        )


def check_cells(path: str, cells: int) -> None:
    """Refuse a file that holds too many cells."""
    if cells > CELLS:
        raise InputError(f"{path} has more than the limit of {CELLS:,} cells. Split it.")
