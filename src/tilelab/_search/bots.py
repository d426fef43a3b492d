"""The built-in bots, which choose a move in any family.

They play fair: every position that they try has first had its hidden state resampled, so that its
refills come from the bot's own chance and never from the game's.
"""

from typing import Any

import numpy as np
from numba import types

from tilelab._core import kernel_table as slots
from tilelab._core.jit import address_of, call, entry, inline, noinline
from tilelab._core.kernel_table import HEAD, KERNEL_TABLE, PLAYING, copy_state
from tilelab._core.rng import below, derive, draw
from tilelab._core.structs import Layout, Ref, Struct, local, view
from tilelab._engine.base import Engine
from tilelab._game.game import Game, position_of, refuse_if_over
from tilelab._level.model import Level, Move, resolved
from tilelab._search.bot_names import BOTS, parse_bot

RANDOM, GREEDY, EXPERT, PLAYER = range(4)
#: Each move of a game gets chance of its own: a bot's seed, plus the moves played shifted by this.
TURN_SHIFT = 40

#: `scratch_state` and `trial` are the addresses of two spare states.
BOT = Layout(
    "Bot",
    {
        "rng": np.uint64,
        "kind": np.int64,
        "choose": np.int64,  # the address of its kind's entry, so that no other is compiled
        "skill": np.float64,  # of the player, from 0 to 1
        "budget": np.int64,  # of the expert: the waves that it may simulate for one choice
        "horizon": np.int64,  # of a playout: how many greedy moves follow a candidate
        "work": np.int64,  # waves simulated so far
        "scratch_state": np.int64,
        "trial": np.int64,
    },
)

#: A look at the legal moves ends after this many waves, which only a huge or endless board needs.
_LONGEST_LOOK = 40_000
#: How often a player of no skill takes the second best of the moves that it noticed.
_MISJUDGED = 0.25
#: A player who thinks ahead starts no playout after this many waves.
_THOUGHT = 100
_MOST_CANDIDATES = 16
_CANDIDATES = Layout(
    "Candidates",
    {"moves": (np.int32, _MOST_CANDIDATES), "totals": (np.float64, _MOST_CANDIDATES)},
)


@inline
def play_counted(kernels: Ref, bot: Ref, trial: Ref, move: int) -> None:
    """Play a move, and add its cost to the bot's work."""
    slots.play(kernels, trial, move, 0)
    bot.work += trial.combo + trial.extra_work


@noinline
def _rating(kernels: Ref, bot: Ref, state: Ref, move: int, chance: Any) -> int:
    """The family's own opinion of a move, or else the value of one sample of its result."""
    if kernels.rate:
        bot.work += 1
        return int(slots.rate(kernels, state, move, chance))
    scratch_state = view(bot.scratch_state, HEAD)
    copy_state(kernels, scratch_state, state)
    slots.resample_hidden(kernels, scratch_state, chance)
    play_counted(kernels, bot, scratch_state, move)
    return int(slots.value(kernels, scratch_state))


@noinline
def _greedy_move(kernels: Ref, bot: Ref, state: Ref, codes: Any, chance: Any) -> int:
    """The move with the best rating; among equals, one at random."""
    best = best_rating = equals = 0
    look_ends = bot.work + _LONGEST_LOOK
    for index in range(slots.legal(kernels, state, codes)):
        if bot.work > look_ends:
            break
        rating = _rating(kernels, bot, state, codes[index], chance)
        if index == 0 or rating > best_rating:
            best, best_rating, equals = index, rating, 1
        elif rating == best_rating:
            equals += 1
            if below(bot, equals) == 0:
                best = index
    return np.int64(codes[best])  # type: ignore[return-value]


@noinline
def _rank(candidates: Ref, at: int, move: int, total: float) -> None:
    """Insert a move among the first `at` candidates, which are best first."""
    while at > 0 and candidates.totals[at - 1] < total:
        if at < _MOST_CANDIDATES:
            candidates.moves[at] = candidates.moves[at - 1]
            candidates.totals[at] = candidates.totals[at - 1]
        at -= 1
    if at < _MOST_CANDIDATES:
        candidates.moves[at], candidates.totals[at] = move, total


@noinline
def _playout_value(
    kernels: Ref, bot: Ref, state: Ref, move: int, horizon: int, codes: Any, chance: Any
) -> int:
    trial = view(bot.trial, HEAD)
    copy_state(kernels, trial, state)
    slots.resample_hidden(kernels, trial, chance)
    play_counted(kernels, bot, trial, move)
    for step in range(horizon):
        if trial.outcome != PLAYING:
            break
        move = _greedy_move(kernels, bot, trial, codes, derive(chance, step))
        play_counted(kernels, bot, trial, move)
    return int(slots.value(kernels, trial))


@inline
def _expert_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    """Sequential halving: play out every candidate, drop the worse half, and repeat.

    All candidates meet the same samples of chance, so luck cancels out of their comparison.
    """
    candidates = local(_CANDIDATES)
    legal, chance = slots.legal(kernels, state, codes), draw(bot)
    count, began = 0, bot.work
    while count < legal and bot.work <= began + _LONGEST_LOOK:
        rating = _rating(kernels, bot, state, codes[count], chance)
        _rank(candidates, min(count, _MOST_CANDIDATES), codes[count], float(rating))
        count += 1
    count = min(count, _MOST_CANDIDATES)
    # Every candidate is played out at least once, so on a large board the playouts must be short.
    horizon = min(bot.horizon, bot.budget // (4 * max(1, bot.work - began)))
    for index in range(count):
        candidates.totals[index] = 0.0
    while count > 1:
        round_ends = bot.work + bot.budget // 4
        while bot.work < round_ends:
            chance = draw(bot)
            for index in range(count):
                move = candidates.moves[index]
                value = _playout_value(kernels, bot, state, move, horizon, codes, chance)
                candidates.totals[index] += value
        for index in range(1, count):
            _rank(candidates, index, candidates.moves[index], candidates.totals[index])
        count = (count + 1) // 2
    return int(candidates.moves[0])


@inline
def _fraction(bot: Ref) -> float:
    """A random number from 0 up to 1."""
    return below(bot, 1 << 30) / (1 << 30)


@inline
def _turns_out_better(
    kernels: Ref, bot: Ref, state: Ref, move: int, rival: int, look_cost: int, codes: Any
) -> bool:
    """Whether a move beats its rival in a few playouts."""
    horizon = min(bot.horizon, bot.budget // (4 * look_cost))
    lead, thought_ends = 0.0, bot.work + _THOUGHT
    while bot.work < thought_ends:
        chance = draw(bot)
        lead += _playout_value(kernels, bot, state, move, horizon, codes, chance)
        lead -= _playout_value(kernels, bot, state, rival, horizon, codes, chance)
    return lead > 0


@entry
def _player_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    """Notice `legal ** skill` of the legal moves, and take the best of those, or the second best.

    Each doubling of the moves noticed adds about as much to the best of them, so with this power
    strength rises evenly with skill. Above a skill of a half, it ever more often thinks ahead to
    choose between the two.
    """
    legal, chance = slots.legal(kernels, state, codes), draw(bot)
    noticed = min(legal, int(legal**bot.skill + _fraction(bot)))
    best = second = best_rating = second_rating = 0
    began = bot.work
    for index in range(noticed):
        if bot.work > began + _LONGEST_LOOK:
            break
        at = index + below(bot, legal - index)
        move, codes[at] = codes[at], codes[index]
        rating = _rating(kernels, bot, state, move, chance)
        if index == 0:
            best, best_rating, second = move, rating, move
        elif rating > best_rating:
            best, best_rating, second, second_rating = move, rating, best, best_rating
        elif index == 1 or rating > second_rating:
            second, second_rating = move, rating
    mood = _fraction(bot)
    if mood < _MISJUDGED * (1 - bot.skill):
        return int(second)
    if best != second and 1 - mood < max(0.0, 2 * bot.skill - 1) ** 2:
        look_cost = max(1, bot.work - began)
        if _turns_out_better(kernels, bot, state, second, best, look_cost, codes):
            return int(second)
    return int(best)


@entry
def _random_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    return int(slots.random_move(kernels, state, draw(bot)))


@entry
def _best_rated_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    return _greedy_move(kernels, bot, state, codes, draw(bot))


#: By kind.
_ENTRIES = _random_move, _best_rated_move, entry(_expert_move), _player_move
#: What each takes.
SIGNATURE = KERNEL_TABLE, BOT, HEAD, types.int32[::1]


@inline
def bot_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    """The bot's move in a game that is being played. `codes` is room for the legal moves."""
    if bot.kind == RANDOM:
        return int(slots.random_move(kernels, state, draw(bot)))
    return int(call(bot.choose, kernels, bot, state, codes))


@entry
def seeded_move(kernels: Ref, bot: Ref, state: Ref, codes: Any, seed: Any) -> int:
    """The move that `choose` gives for this seed."""
    bot.rng = seed + (np.uint64(state.moves_played) << np.uint64(TURN_SHIFT))
    return bot_move(kernels, bot, state, codes)


@entry
def play_out(kernels: Ref, bot: Ref, state: Ref, codes: Any, seed: Any, most: int) -> int:
    """Play on until the game ends, or for `most` moves. Returns how many were played."""
    bot.rng, played = seed, 0
    while played < most and state.outcome == PLAYING:
        slots.play(kernels, state, bot_move(kernels, bot, state, codes), 0)
        played += 1
    return played


@entry
def hint_move(kernels: Ref, bot: Ref, state: Ref, codes: Any) -> int:
    """`bot_move` for an exported engine, which has only the greedy bot and the expert."""
    if bot.kind == GREEDY:
        return _greedy_move(kernels, bot, state, codes, draw(bot))
    return _expert_move(kernels, bot, state, codes)


def horizon_of(level: Level) -> int:
    """Refills soon hide a game's future. Without them, a playout is worth finishing."""
    return 1 if resolved(level).traits.refills else 1 << 20


def slots_for(engine: Engine, bot: str) -> list[str]:
    """Those of the kernel table that a bot calls. The slowest to compile is the last."""
    needed = ["legal", "resample_hidden", "value", *{"rate"} & set(engine.kernels), "play"]
    return ["random_move"] if bot == "random" else needed


def entry_of(bot: str) -> Any:
    return _ENTRIES[BOTS.index(parse_bot(bot)[0])]


class Player:
    """A built-in bot at one level, with its working memory. Each thread needs its own."""

    def __init__(self, engine: Engine, bot: str) -> None:
        kind, skill = parse_bot(bot)
        self.engine = engine
        self.bot = Struct(BOT)
        self.bot["kind"], self.bot["skill"] = BOTS.index(kind), skill or 0
        self.bot["budget"] = engine.expert_budget
        self.bot["horizon"] = horizon_of(engine.level)
        self._spares = Struct(engine.layout), Struct(engine.layout)
        self.bot["scratch_state"], self.bot["trial"] = (spare.address for spare in self._spares)
        self._entry = entry_of(bot)
        self.bot["choose"] = address_of(self._entry, SIGNATURE)
        self.kernel_table = engine.kernel_table(*slots_for(engine, bot))
        self.codes = np.empty(engine.max_moves, np.int32)

    def choose(self, state: Struct, seed: int) -> int:
        """The code of the bot's move. It depends on what a player can see, and on `seed`."""
        self.bot["rng"] = seed
        return int(self._entry(self.kernel_table, self.bot, Struct(HEAD, state.bytes), self.codes))


def choose(game: Game, bot: str, seed: int = 0) -> Move:
    """The move that a built-in bot would play now."""
    engine, state = position_of(game)
    player = Player(engine, bot)
    refuse_if_over(game)
    chance = seed + (int(state["moves_played"]) << TURN_SHIFT)
    return engine.decode(player.choose(state, chance % 2**64))
