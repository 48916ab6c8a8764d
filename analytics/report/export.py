"""Drawing a figure into files. Worker processes import this, so it stays light."""

import json
import re

# A group of marks that is not empty. After an error of its own, Vega returns a picture without any.
_DRAWN = re.compile(r"role-mark[^>]*(?<!/)><(?!/g>)")


class FigureError(Exception):
    """A figure could not be drawn. The argument says why."""


def export(spec: str) -> dict[str, bytes]:
    """Return the SVG and the PDF of a Vega-Lite specification, by suffix. Nothing is fetched.

    Raises:
        FigureError: If the library refuses it, or draws none of its marks.
    """
    import vl_convert

    try:
        svg = vl_convert.vegalite_to_svg(json.loads(spec), allowed_base_urls=[])
        files = {"svg": svg.encode(), "pdf": vl_convert.svg_to_pdf(svg)}
    except ValueError as error:
        raise FigureError(" ".join(str(error).split())[:200]) from None
    if not _DRAWN.search(svg):
        raise FigureError("none of its marks was drawn")
    return files


def try_export(spec: str) -> dict[str, bytes] | str:
    """Return the files, or else why there are none, so that one figure holds up no other."""
    try:
        return export(spec)
    except FigureError as error:
        return str(error)
