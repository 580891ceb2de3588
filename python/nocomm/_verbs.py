"""Solving, counting and evaluating, and the questions that follow a value."""

import json
import math
import os
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ._convert import fraction, integer, settings
from ._game import GameLike, native, warn_of_notes
from ._results import Estimate, Evaluation, Facet, PValue, Solution


def _fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(text)
    for key in ("value", "bound", "optimal_count", "lost_count"):
        if fields.get(key) is not None:
            fields[key] = integer(fields[key]) if key.endswith("count") else fraction(fields[key])
    return fields


def solve(
    game: GameLike,
    *,
    count: bool = False,
    sure_win: bool = False,
    time_limit: float | None = None,
    symmetry: bool = True,
    threads: int = 0,
    **options: object,
) -> Solution:
    """The best value, and a strategy that reaches it; at `time_limit` seconds, the best so far and a bound."""
    own = settings(count=count, sure_win=sure_win, time_limit=time_limit, no_symmetry=not symmetry)
    return Solution(**_fields(native(game, options).solve(own, threads)))


def census(game: GameLike, *, family: str | None = None, threads: int = 0, **options: object) -> dict[Fraction, int]:
    """How many joint strategies have each value, in ascending order of value."""
    counts = warn_of_notes(native(game, options)).census(settings(family=family), threads)
    return {fraction(value): integer(count) for value, count in counts}


def evaluate(
    game: GameLike,
    strategy: Solution | Sequence[Sequence[int]] | str | os.PathLike[str],
    *,
    rounds: int | None = None,
    seed: int = 0,
    threads: int = 0,
    **options: object,
) -> Evaluation:
    """One joint strategy: a table per player, a `Solution`, a name such as `"riddler"`, or a file."""
    opened = native(game, options)
    notes: list[str] = []
    if isinstance(strategy, (str, os.PathLike)):
        strategy, notes = opened.strategy(os.fspath(strategy))
    tables = strategy.strategy if isinstance(strategy, Solution) else strategy
    fields = _fields(opened.evaluate(tables, settings(rounds=rounds, seed=seed), threads))
    if estimate := fields.get("estimate"):
        fields["estimate"] = Estimate(**{**estimate, "rate": fraction(estimate["rate"])})
    fields["notes"] = fields.get("notes", []) + notes
    return Evaluation(**fields)


def _p_value(text: str) -> PValue:
    fields = _fields(text)
    if fields["log10_p"] is None:
        fields["log10_p"] = -math.inf
    notes = tuple(fields.pop("notes", ()))
    return PValue(**fields, notes=notes)


def pvalue(
    game: GameLike,
    wins: int | None = None,
    rounds: int | None = None,
    *,
    counts: str | os.PathLike[str] | None = None,
    **options: object,
) -> PValue:
    """The probability that classical players do as well: from `wins` and `rounds`, or a CSV of `counts`."""
    if counts is not None and wins is None and rounds is None:
        return _p_value(native(game, options).p_value_of_counts(counts))
    if counts is None and wins is not None and rounds is not None:
        return _p_value(native(game, options).p_value_of_score(wins, rounds))
    raise TypeError("give wins and rounds, or counts")


def rounds_needed(
    game: GameLike, p: float | Fraction | str, rate: float | Fraction | str = 1, **options: object
) -> int:
    """The fewest rounds that reach the p-value `p` when the share `rate` of them is won."""
    exact = [str(Fraction(str(number))) for number in (p, rate)]
    return _p_value(warn_of_notes(native(game, options)).rounds_needed(*exact)).rounds


def facet(game: GameLike, *, time_limit: float | None = None, **options: object) -> Facet:
    """Whether the inequality is a facet of the local polytope, by exact rank."""
    fields = json.loads(native(game, options).facet(time_limit))
    notes = tuple(fields.pop("notes", ()))
    return Facet(**fields, notes=notes)


def no_signalling_value(game: GameLike, **options: object) -> float:
    """The best value of any no-signalling box. It is numerical, not exact."""
    return warn_of_notes(native(game, options)).no_signalling_value()
