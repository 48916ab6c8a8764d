"""`doe2vec train` and `import`: making an encoder the one that a home's studies use."""

from collections.abc import Callable

from ...transforms.doe2vec import Encoder, install_encoder
from ..home import Home
from ..result import Result

_ERRORS = (
    "Mean squared error on {held_out:,} held-out functions: {reconstruction_error:.5f}, "
    "against {mean_error:.5f} for their mean."
)


def install(home: Home, make: Callable[[], Encoder]) -> Result:
    """Make the home first, so that a bad one is refused before a long training."""
    home.root.mkdir(parents=True, exist_ok=True)
    encoder = make()
    path = install_encoder(encoder, home.root)
    lines = [f"Saved {encoder.name} as {path}. Studies in this home use it from their next run."]
    if "held_out" in encoder.details:
        lines.append(_ERRORS.format_map(encoder.details))
    return Result("\n".join(lines))
