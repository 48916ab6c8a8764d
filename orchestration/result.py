"""What `Atlas` hands back: sentences and tables, which also show well in a notebook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from ..analytics.captioned import CaptionedTable, as_text, file_format


class Deferred(Sequence[CaptionedTable]):
    """Tables that are made when they are first looked at."""

    def __init__(self, make: Callable[[], list[CaptionedTable]]) -> None:
        self._tables = cache(make)

    def __getitem__(self, index: Any) -> Any:
        return self._tables()[index]

    def __len__(self) -> int:
        return len(self._tables())


@dataclass(frozen=True, repr=False, eq=False)
class Result(Mapping[str, pl.DataFrame]):
    """Polars frames by name, with the words that go with them.

    `result["ranking"]` and `result.ranking` are the same frame, and `list(result)` names them all.

    Attributes:
        text: What the command line prints before any table.
        tables: The tables that are shown.
        details: Further tables, which `write` includes.
        frames: Further frames, which are not meant for print.
    """

    text: str = ""
    tables: Sequence[CaptionedTable] = ()
    details: Sequence[CaptionedTable] = ()
    frames: Mapping[str, pl.DataFrame] = field(default_factory=dict)

    def write(self, path: str | Path) -> list[Path]:
        """Write the tables as .tex, .md, .xlsx or a .csv file for each, and return the files."""
        path, tables = Path(path), [*self.tables, *self.details]
        format = file_format(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if format == "xlsx":
            from ..analytics.workbook import write_workbook

            write_workbook(tables, path)
            return [path]
        if format == "csv":
            texts = {path.with_stem(f"{path.stem}_{t.name}"): as_text(t, format) for t in tables}
        else:
            texts = {path: "\n".join(as_text(table, format) for table in tables)}
        for target, text in texts.items():
            # Excel reads ± and † in a CSV file only after a byte order mark.
            target.write_text(text, encoding="utf-8-sig" if format == "csv" else "utf-8")
        return list(texts)

    def __getitem__(self, name: str) -> pl.DataFrame:
        frames = {**self.frames, **{table.name: table.rows for table in self.tables}}
        if name not in frames:
            frames = self._by_name()
        if name not in frames:
            raise KeyError(f"There is no table {name!r}. Choose from: {', '.join(frames)}.")
        return frames[name]

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name.startswith("_") or name not in self:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name())

    def __len__(self) -> int:
        return len(self._by_name())

    def __repr__(self) -> str:
        blocks = [self.text, *(as_text(table, "table").rstrip() for table in self.tables)]
        return "\n\n".join(filter(None, blocks))

    def _repr_html_(self) -> str:
        text = f'<pre style="white-space: pre-wrap">{escape(self.text)}</pre>' * bool(self.text)
        return text + "".join(as_text(table, "html") for table in self.tables)

    def _by_name(self) -> dict[str, pl.DataFrame]:
        return {**self.frames, **{t.name: t.rows for t in (*self.tables, *self.details)}}
