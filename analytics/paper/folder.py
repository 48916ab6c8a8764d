"""Write a comparison section into a folder."""

import hashlib
import tempfile
from pathlib import Path

from ...models.errors import WarehouseError
from ...transforms.errors import InputError
from ...transforms.wording import listing
from ..report.export import FigureError, export
from ..report.folder import replace
from ..workbook import write_workbook
from . import latex, prose
from .comparison import Comparison
from .figures import section_figures
from .references import Citations, algorithm_key
from .tables import section_tables

DOCUMENT = "comparison.tex"
_RECORD = ".written"
_DOCUMENT = r"""% Compile with: pdflatex comparison; bibtex comparison;
% pdflatex comparison; pdflatex comparison
\documentclass[10pt,twocolumn]{{article}}
\usepackage[a4paper,margin=16mm,bottom=22mm]{{geometry}}
\usepackage{{booktabs,graphicx,url}}
\extrafloats{{1000}}
\setcounter{{dbltopnumber}}{{3}}
\renewcommand{{\dbltopfraction}}{{0.9}}
\renewcommand{{\textfraction}}{{0.05}}
\sloppy
\begin{{document}}
\section{{Comparison}}
\subsection{{Set-up}}
\input{{setup}}
\subsection{{Results}}
\input{{results}}

{inputs}
\clearpage
\bibliographystyle{{plain}}
\bibliography{{references}}
\end{{document}}
"""


def check_folder(folder: Path) -> None:
    """Refuse a folder that is a file, before any work is done."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} is not a folder. Name another with --out.")


def write_section(comparison: Comparison, folder: Path) -> list[str]:
    """Write the document and its parts, and return the lines that report it.

    Files of an earlier call that are no longer wanted are removed, and no others are touched.
    """
    citations, tables = Citations(), section_tables(comparison)
    figures, left_out = section_figures(comparison)
    texts = {
        "setup.tex": prose.setup(comparison, citations),
        "results.tex": prose.outcome(comparison, citations),
    }
    inputs = {f"tables/{t.name}": latex.table(t, 1 + t.name.startswith("means_")) for t in tables}
    files, failed = {}, []
    for figure in figures:
        path = f"figures/{figure.stem}"
        try:
            files |= {f"{path}.{ending}": data for ending, data in export(figure.spec).items()}
        except FigureError as error:
            failed.append(f"{figure.stem} ({error})")
            continue
        texts[f"{path}.tex"] = latex.figure(
            figure.stem, f"{path}.pdf", figure.caption, figure.columns
        )
        inputs |= {path: texts[f"{path}.tex"]} if figure.columns == 2 else {}
    texts |= {f"{path}.tex": content for path, content in inputs.items()}
    texts["references.bib"] = citations.bibliography()
    texts[DOCUMENT] = _DOCUMENT.format(inputs="\n".join(rf"\input{{{path}}}" for path in inputs))
    with tempfile.TemporaryDirectory() as scratch:
        write_workbook(tables, Path(scratch, "tables.xlsx"))
        files["tables.xlsx"] = Path(scratch, "tables.xlsx").read_bytes()
    _store(folder, files | {path: content.encode() for path, content in texts.items()})
    if failed:
        raise WarehouseError(f"These figures could not be drawn: {'; '.join(failed)}.")
    read = (name for name, origin in comparison.origins.items() if origin.kind == "files")
    if by_name := [name for name in read if algorithm_key(name) in citations.keys]:
        left_out.append(f"Check the references of {listing(by_name)}, which go by the name alone.")
    return [f"Wrote {folder / DOCUMENT}, with its tables, figures and references.", *left_out]


def _store(folder: Path, files: dict[str, bytes]) -> None:
    """Replace an earlier section. A file that the user wrote or edited is kept as `.bak`."""
    record = folder / _RECORD
    lines = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
    earlier = dict(line.split(" ", 1)[::-1] for line in lines)
    for name in earlier.keys() | files.keys():
        path = folder / name
        if not path.is_file() or path.read_bytes() == files.get(name):
            continue
        if _digest(path.read_bytes()) == earlier.get(name):
            path.unlink()
        elif name in files:
            spare = (path.with_name(f"{path.name}{'.bak' * n}") for n in range(1, 100))
            path.rename(next(each for each in spare if not each.exists()))
    for name, content in files.items():
        replace(folder / name, content)
    replace(record, "".join(f"{_digest(data)} {name}\n" for name, data in files.items()).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
