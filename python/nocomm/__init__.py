"""Exact, proved and fast exploration of cooperative games without communication.

>>> import nocomm
>>> nocomm.solve("magic-square").value
Fraction(8, 9)

Every function takes a `Game`, a built-in name, a path, an array of coefficients, or toqito's
`(prob_mat, pred_mat)`. Bad input raises `ValueError`, with the command line's message.
"""

from ._game import Game
from ._matrix import heatmap, matrix, matrix_blocks, matrix_labels
from ._native import __version__
from ._results import Estimate, Evaluation, Facet, Heatmap, PValue, Solution
from ._verbs import census, evaluate, facet, no_signalling_value, pvalue, rounds_needed, solve

__all__ = [
    "Estimate",
    "Evaluation",
    "Facet",
    "Game",
    "Heatmap",
    "PValue",
    "Solution",
    "__version__",
    "census",
    "evaluate",
    "facet",
    "heatmap",
    "matrix",
    "matrix_blocks",
    "matrix_labels",
    "no_signalling_value",
    "pvalue",
    "rounds_needed",
    "solve",
]

# Pickles then name the package, not the private module that a class happens to be in.
for _public in (Estimate, Evaluation, Facet, Game, Heatmap, PValue, Solution):
    _public.__module__ = __name__
