"""Writes the folder of MATLAB code with which the interpreter starts."""

import re
import shutil
from pathlib import Path

_HERE = Path(__file__).parent
# These draw, or wait for a person. Their replacements do nothing, and return an empty handle.
_SILENT = """
    addpoints animatedline annotation area axes axis bar barh box boxplot caxis cla clc clf close
    colorbar colormap contour contour3 contourf drawnow errorbar figure fill fplot gca gcf get
    getframe grid hist3 histogram hold imagesc imshow kbhit keyboard legend light line loglog mesh
    meshc msgbox patch pause pcolor plot plot3 print quiver rectangle saveas savefig scatter
    scatter3 semilogx semilogy set sgtitle shading shg stairs stem subplot surf surfc text title
    uiwait view waitbar waitforbuttonpress xlabel xlim xticks ylabel ylim yticks zlabel zlim
"""
_DOES_NOTHING = "function varargout = {}(varargin)\nvarargout = repmat({{struct()}}, 1, nargout);\n"


def write_support(folder: Path, keeps_seed: bool) -> None:
    """Write `cecatlas_serve.m` and the two folders that it puts on the path.

    `first` replaces functions of the interpreter, and `last` supplies those that it may lack.

    Args:
        keeps_seed: Whether the optimiser is kept from seeding the generators. It slows `rand`.
    """
    shutil.copyfile(_HERE / "cecatlas_serve.m", folder / "cecatlas_serve.m")
    first = {name: _DOES_NOTHING.format(name) for name in _SILENT.split()}
    first |= _functions("unattended.m")
    if keeps_seed:
        first |= _functions("kept_seed.m")
    for name, functions in ("first", first), ("last", _functions("toolbox.m")):
        (folder / name).mkdir()
        for function, text in functions.items():
            (folder / name / f"{function}.m").write_text(text, encoding="ascii")


def _functions(file: str) -> dict[str, str]:
    """Split a file into its functions, since MATLAB finds only one in each file."""
    text = (_HERE / file).read_text(encoding="ascii")
    return {f[1]: f[0] for f in re.finditer(r"(?ms)^function [^(]*?(\w+)\(.*?^end\n", text)}
