"""The Devil's chessboard as it is played."""

from __future__ import annotations

import json
from collections.abc import Iterable

from . import _native
from ._convert import result
from ._results import Messages


def _natural(number: int) -> int:
    if number < 0:
        raise ValueError(f"{number} is negative; squares are numbered from 0")
    return number


def chessboard_encode(heads: Iterable[int], target: int, *, squares: int = 64) -> int:
    """The square to flip so that the board names `target`. `heads` are the squares that show heads, from 0."""
    return _native.chessboard_encode(_natural(squares), list(map(_natural, heads)), _natural(target))


def chessboard_decode(heads: Iterable[int], *, squares: int = 64) -> int:
    """The square that a board names. `heads` are the squares that show heads, from 0."""
    return _native.chessboard_decode(_natural(squares), list(map(_natural, heads)))


def chessboard_messages(squares: int, *, must_flip: bool = False, time_limit: float = 60, threads: int = 0) -> Messages:
    """The most messages that one flip surely gets through. After `time_limit` seconds the bounds may differ."""
    return result(Messages, json.loads(_native.chessboard_messages(_natural(squares), must_flip, time_limit, threads)))
