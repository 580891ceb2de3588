import pickle
from fractions import Fraction

import numpy as np
import pytest

import nocomm

RANDOM = np.random.default_rng(7)


@pytest.mark.parametrize("minimize", [False, True])
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((4, 4), {"notation": "correlator"}),
        ((7, 2), {"notation": "correlator"}),
        ((2, 3, 2), {"notation": "correlator"}),
        ((18, 18), {"notation": "correlator"}),
        ((4, 3), {"notation": "correlator-marginals"}),
        ((5, 4), {"notation": "collins-gisin", "answers": [3, 2]}),
        ((2, 3, 4, 2), {}),
        ((2, 2, 3, 2, 1, 2), {}),
    ],
)
def test_a_stack_gives_what_a_loop_does(shape, options, minimize):
    games = RANDOM.integers(-9, 10, (12, *shape))
    solved = nocomm.solve_many(games, minimize=minimize, **options)
    assert len(solved) == 12 and solved.values.dtype == np.int64
    for index, coefficients in enumerate(games):
        game = nocomm.Game.from_array(coefficients, minimize=minimize, **options)
        strategy = [tables[index].tolist() for tables in solved.strategies]
        assert solved.values[index] == nocomm.solve(game).value == nocomm.evaluate(game, strategy).value


def test_floats_of_any_scale_and_integers_past_64_bits():
    games = RANDOM.normal(size=(9, 4, 4)) * 10.0 ** np.arange(-20, 25, 5).reshape(-1, 1, 1)
    signs = 1 - 2 * (np.arange(16)[:, None] >> np.arange(4) & 1)
    expected = np.abs(signs @ games).sum(axis=2).max(axis=1)
    assert nocomm.solve_many(games, notation="correlator").values == pytest.approx(expected, rel=1e-14, abs=0)

    huge = np.full((1, 2, 2), 2**62 + 1)
    for minimize, sign in ((False, 1), (True, -1)):
        value = nocomm.solve_many(huge, notation="correlator", minimize=minimize).values[0]
        assert value == sign * (2**64 + 4)


def test_an_empty_stack_and_a_pickle():
    solved = pickle.loads(pickle.dumps(nocomm.solve_many(np.zeros((0, 3, 2), int), notation="correlator")))
    assert [tables.shape for tables in solved.strategies] == [(0, 3), (0, 2)]


@pytest.mark.parametrize(
    ("games", "options", "cause"),
    [
        (np.ones((3, 4, 4)), {}, "give their notation"),
        (np.ones((3, 4, 4)), {"notation": "corelator"}, "did you mean"),
        (np.ones((3, 4, 4)), {"notation": "collins-gisin", "answers": 3}, "does not fit"),
        ([[[1.0]], [[np.nan]]], {"notation": "correlator"}, "game 1"),
        ([[[Fraction(1, 3)]]], {"notation": "correlator"}, "fractions"),
    ],
)
def test_bad_input_is_refused(games, options, cause):
    with pytest.raises(ValueError, match=cause):
        nocomm.solve_many(games, **options)
