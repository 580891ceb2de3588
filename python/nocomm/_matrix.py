"""The value of every pair of strategies."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._convert import settings
from ._game import GameLike, native, warn_of_notes
from ._results import Heatmap

Cells = Literal["rate", "wins", "flips"]
_MATRIX_OPTIONS = ("rounds", "seed", "draws", "rows", "cols", "family", "strategy", "cells")


def _open(game: GameLike, options: dict[str, object]) -> _native.Matrix:
    own = {key: options.pop(key, None) for key in _MATRIX_OPTIONS}
    return warn_of_notes(native(game, options), depth=2).matrix(settings(**own))


def _block(matrix: _native.Matrix, start: int, end: int, cells: Cells, threads: int) -> NDArray[Any]:
    data = matrix.cells(start, end, cells != "rate", threads)
    return np.frombuffer(data, np.float64 if cells == "rate" else np.int64).reshape(end - start, -1)


def matrix(game: GameLike, *, cells: Cells = "rate", threads: int = 0, **options: object) -> NDArray[Any]:
    """Rates as floats, or with `cells="wins"` exact counts. The first player gives the rows.

    The options are those of the command line: `rounds`, `seed`, `draws`, `family`, `rows` and
    `cols` (each a `range`), `strategy` for the chessboard, and the game options.
    """
    opened = _open(game, {"cells": cells, **options})
    return _block(opened, 0, opened.shape()[0], cells, threads)


def matrix_blocks(
    game: GameLike, *, block_rows: int | None = None, cells: Cells = "rate", threads: int = 0, **options: object
) -> Iterator[NDArray[Any]]:
    """The same matrix, some whole rows at a time: by default about 32 MB of them."""
    opened = _open(game, {"cells": cells, **options})
    height, width = opened.shape()
    step = max(1, block_rows or 2**22 // width)
    return (_block(opened, start, min(start + step, height), cells, threads) for start in range(0, height, step))


def matrix_labels(game: GameLike, **options: object) -> tuple[list[str], list[str]]:
    """The names of the matrix's row and column strategies, such as `A013`."""
    return _open(game, options).labels()


def heatmap(
    game: GameLike,
    *,
    bin: Literal["mean", "max"] = "mean",
    format: Literal["png", "svg"] = "png",
    threads: int = 0,
    **options: object,
) -> Heatmap:
    """The matrix as a picture; cells that share a pixel are combined by `bin`."""
    if bin not in ("mean", "max") or format not in ("png", "svg"):
        raise ValueError("bin is 'mean' or 'max', and format is 'png' or 'svg'")
    return Heatmap(_open(game, options).heatmap(bin == "max", format == "svg", threads), format)
