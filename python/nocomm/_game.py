"""Games."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._convert import numbers, settings


class Game:
    """A nonlocal game, a hat game or the chessboard.

    Every constructor takes the command line's game options as keywords: `repeat`, `minimize`,
    `notation`, `axes`, `answers` and `array`.
    """

    __slots__ = ("_game",)

    def __init__(self, spec: str | os.PathLike[str], **options: object) -> None:
        """A built-in game such as `"cglmp:d=4"`, or the game in a file."""
        self._game = _native.Game.open(os.fspath(spec), settings(**options))

    @classmethod
    def _wrap(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._game = native
        return game

    @classmethod
    def from_array(cls, coefficients: ArrayLike, **options: object) -> Game:
        """A Bell inequality: `coefficients[a, b, x, y]`, or a table with its `notation`."""
        return cls._wrap(_native.Game.from_arrays(None, numbers(coefficients), settings(**options)))

    @classmethod
    def from_toqito(cls, prob_mat: ArrayLike, pred_mat: ArrayLike, **options: object) -> Game:
        """A distribution `prob_mat[x, y]` with payoffs `pred_mat[a, b, x, y]`, for any number of players."""
        return cls._wrap(_native.Game.from_arrays(numbers(prob_mat), numbers(pred_mat), settings(**options)))

    @classmethod
    def from_predicate(
        cls,
        win: Callable[..., object],
        questions: Sequence[int],
        answers: Sequence[int | Sequence[int]],
        distribution: ArrayLike | None = None,
        **options: object,
    ) -> Game:
        """The game that is won when `win(a, b, x, y)`: all answers, then all questions.

        Each player has a number of questions, and a number of answers or a list with one per question.
        """
        each = [own if isinstance(own, Sequence) else [own] * count for count, own in zip(questions, answers)]
        if len(questions) != len(answers) or [len(own) for own in each] != list(questions):
            raise ValueError("answers must give each player a number, or a list with one number per question")
        shares = None if distribution is None else numbers(distribution)
        return cls._wrap(_native.Game.from_predicate(win, [list(own) for own in each], shares, settings(**options)))

    @property
    def name(self) -> str:
        return self._game.name()

    @property
    def notes(self) -> list[str]:
        """What was rounded or assumed in reading the game."""
        return self._game.notes()

    def __repr__(self) -> str:
        return f"<nocomm.Game {self.name}>"

    def __getstate__(self) -> str:
        return self._game.save()

    def __setstate__(self, state: str) -> None:
        self._game = _native.Game.restore(state)


GameLike = Game | str | os.PathLike[str] | tuple[ArrayLike, ArrayLike] | ArrayLike


def native(game: Any, options: dict[str, object]) -> _native.Game:
    """A `Game`, a name or path, toqito's pair of arrays, or one array of coefficients."""
    if isinstance(game, Game):
        if options:
            raise TypeError(f"unexpected {', '.join(options)}: game options go where the Game is made")
        return game._game
    if isinstance(game, (str, os.PathLike)):
        return _native.Game.open(os.fspath(game), settings(**options))
    if isinstance(game, tuple) and len(game) == 2 and "notation" not in options:
        return Game.from_toqito(game[0], game[1], **options)._game
    return Game.from_array(game, **options)._game


def warn_of_notes(game: _native.Game, depth: int = 1) -> _native.Game:
    """For a result that has no place for notes. The user's code is `depth` calls above the caller."""
    for note in game.notes():
        warnings.warn(note, stacklevel=depth + 2)
    return game
