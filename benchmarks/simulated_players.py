"""Populations of simulated players, for `calibration.py`. None is built from the `player` bot."""

import numpy as np
from numba import njit

from tilelab._core import kernel_table as slots
from tilelab._core.kernel_table import HEAD, PLAYING, WON, copy_state
from tilelab._core.structs import Struct
from tilelab._game.families import engine_for

#: Each attempt is by a new player, whose ability is drawn from a beta distribution.
POPULATIONS = {
    "careless": "plays the best-looking move as often as its ability, and otherwise any move",
    "showy": "minds the goals as often as its ability, and otherwise clears the most tiles",
    "hasty": "takes the best of a few neighbouring moves, and may give up in a game's last third",
}
CARELESS, SHOWY, HASTY = range(3)


@njit(nogil=True)
def _word():
    return np.uint64(np.random.randint(2**62))


@njit(nogil=True)
def _move(kernels, state, trial, codes, population, ability):
    legal, is_alert = slots.legal(kernels, state, codes), np.random.random() < ability
    first, count = np.random.randint(legal), legal
    if population == CARELESS and not is_alert:
        return codes[first]
    if population == HASTY:
        count = min(legal, 1 + np.random.poisson(8 * ability))
    best, best_worth, chance = first, -np.inf, _word()
    for step in range(count):
        index = (first + step) % legal
        copy_state(kernels, trial, state)
        slots.resample_hidden(kernels, trial, chance)
        slots.play(kernels, trial, codes[index], 0)
        worth = float(slots.value(kernels, trial))
        if population == SHOWY and not is_alert:
            worth = trial.cleared + 2 * np.random.normal()
        if worth > best_worth:
            best, best_worth = index, worth
    return codes[best]


@njit(nogil=True)
def _wins(kernels, state, trial, codes, population, attempts, seed):
    np.random.seed(seed)
    wins = 0
    for _ in range(attempts):
        ability = np.random.beta(2, 2)
        slots.start(kernels, state, _word())
        patience = state.move_limit
        if population == HASTY and np.random.random() < 0.3:
            patience -= np.random.randint(1 + patience // 3)
        while state.outcome == PLAYING and state.moves_played < patience:
            slots.play(kernels, state, _move(kernels, state, trial, codes, population, ability), 0)
        wins += state.outcome == WON
    return wins


def wins(level, population, attempts, seed):
    """How many attempts at a swap level with a move limit are won."""
    engine = engine_for(level)
    kernels = engine.kernel_table("start", "legal", "play", "resample_hidden", "value")
    state, trial = (Struct(HEAD, Struct(engine.layout).bytes) for _ in range(2))
    codes = np.empty(engine.max_moves, np.int32)
    return _wins(kernels, state, trial, codes, list(POPULATIONS).index(population), attempts, seed)
