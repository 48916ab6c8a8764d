"""Matrix products on `Lanes`, for matrices stored as `layout.column_length` describes."""

from ..kernels.lanes import WIDTH, Doubles, Rows, advance, inlined, lane, load, spread
from . import layout

_column_length = inlined(layout.column_length)


@inlined
def multiply(matrix: Doubles, x: Rows, d: int, out: Rows, lone: bool) -> None:
    """Set `out` to ``matrix @ x``. Both ways add the same terms in the same order."""
    if lone:
        _multiply_lone_point(matrix, x, d, out)
    else:
        _multiply_points(matrix, x, d, out)


@inlined
def _multiply_points(matrix: Doubles, x: Rows, d: int, out: Rows) -> None:
    """Work on five rows at a time, so that no sum waits for its own last term."""
    for i in range(0, d, layout.ROW_BLOCK):
        sum0 = sum1 = sum2 = sum3 = sum4 = spread(0.0)
        for j in range(d):
            column = advance(matrix, j * _column_length(d) + i)
            sum0 += column[0] * x[j]
            sum1 += column[1] * x[j]
            sum2 += column[2] * x[j]
            sum3 += column[3] * x[j]
            sum4 += column[4] * x[j]
        out[i], out[i + 1], out[i + 2], out[i + 3], out[i + 4] = sum0, sum1, sum2, sum3, sum4


@inlined
def _multiply_lone_point(matrix: Doubles, x: Rows, d: int, out: Rows) -> None:
    """Every lane holds the same point, so the lanes are free to take a row each."""
    for i in range(0, d, layout.LONE_ROW_BLOCK):
        upper = lower = spread(0.0)
        for j in range(d):
            column = advance(matrix, j * _column_length(d) + i)
            upper += load(column) * x[j]
            lower += load(advance(column, WIDTH)) * x[j]
        for k in range(WIDTH):
            out[i + k] = spread(lane(upper, k))
            out[i + WIDTH + k] = spread(lane(lower, k))


@inlined
def apply_map(offset: Doubles, x: Rows, d: int, scratch: Rows, lone: bool) -> None:
    """Replace x by ``Ax + offset``, where A follows the offset."""
    multiply(advance(offset, d), x, d, scratch, lone)
    for i in range(d):
        x[i] = scratch[i] + offset[i]
