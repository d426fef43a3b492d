"""The interface between a family's kernels and the searches, bots and environments.

A kernel table holds one level's rules and the addresses of its family's kernels. Code that works
through it sees a state only as `HEAD` and a size, so it is compiled once and serves every family.
A call by address costs about two nanoseconds. A move is an int32 code that only its family reads.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from tilelab._core.jit import Emitter, address_of, emit_call, inline, instruction
from tilelab._core.observation import OBS_BUFFER, OBS_LAYOUT
from tilelab._core.structs import Layout, Ref, Struct, copy

PLAYING, WON, OUT_OF_MOVES, STUCK, EXPLODED = range(5)

#: The fields with which every family's state begins.
HEAD_FIELDS = {
    "rng": np.uint64,
    "score": np.int64,
    "cleared": np.int64,
    "moves_played": np.int32,
    "move_limit": np.int32,  # 0 for none
    "outcome": np.int32,
    "combo": np.int32,  # waves in the last turn
    "max_combo": np.int32,
    "capped": np.int32,  # turns that hit the cap on waves
    "shuffles": np.int32,  # shuffles so far
    "extra_work": np.int32,  # the last turn's other costs, in waves; bots budget by it
}
HEAD = Layout("Head", HEAD_FIELDS)

#: A game's *stage* is how far it has come, and rises with every move. This is the highest that a
#: family's `expand` may give.
LAST_STAGE = 1024

#: A position one move on. `rank` is the final score if the game has ended, and otherwise any
#: measure by which positions of one stage compare; higher is better.
CHILD = Layout(
    "Child",
    {
        "rank": np.int64,
        "key": np.uint64,
        "move": np.int32,
        "stage": np.int16,
        "outcome": np.int16,
    },
)

#: What a beam search shares with a family's `expand`. It is zeroed before each run.
EXPANSION = Layout(
    "Expansion",
    {
        "weights": np.int64,  # the address of those of the family's evaluation
        "variant": np.int64,  # of that evaluation; 0 is the plainest
        "examined": np.int64,  # `expand` adds the number of moves that it looked at
        "cutoffs": (np.int64, LAST_STAGE + 1),  # by stage: the rank that a child must beat
        "capacities": (np.int64, LAST_STAGE + 1),  # by stage: the children kept; 0 if unknown
        "children": (CHILD, LAST_STAGE),
        "scratch": (np.int64, 100 << 10),  # the family's own memory, which lasts for the run
    },
)

#: The codes of what lies in a cell. Only the family knows their meaning, except for `HOLE_CODE`.
CELL = Layout(
    "Cell",
    dict.fromkeys(
        ("occupant", "floor", "floor_layers", "cover", "cover_layers", "carpet", "timer"), np.int32
    ),
)
#: The occupant of a hole or a wall.
HOLE_CODE = -1

#: In place of a spot that a move lacks, and of the code of a move that is not legal.
NO_SPOT = ILLEGAL = -1

_NUMBERS = types.int32[::1]

#: What each kernel takes after (rules, state). All return an int64; see the callers below.
_SLOTS: dict[str, tuple[Any, ...]] = {
    "start": (types.uint64,),
    "legal": (_NUMBERS,),
    "play": (types.int64, types.int64),
    "encode": (types.int64, types.int64),
    "end_of": (types.int64, types.int64),
    "look": (types.int64, CELL),
    "narrate": (types.int64, types.int64, types.int64),
    "random_move": (types.uint64,),
    "resample_hidden": (types.uint64,),
    "rate": (types.int64, types.uint64),
    "value": (),
    "key": (),
    "observe": (OBS_LAYOUT, OBS_BUFFER),
    "action": (OBS_LAYOUT, types.int64),
    "move_of": (OBS_LAYOUT, types.int64),
    "mask": (OBS_LAYOUT, OBS_BUFFER),
    "bound": (),
    "expand": (EXPANSION,),
    "deal": (HEAD,),
}

KERNEL_TABLE = Layout("KernelTable", dict.fromkeys(("rules", "state_size", *_SLOTS), np.int64))


def signature_of(slot: str, rules: Layout, state: Layout) -> tuple[Any, ...]:
    return rules, state, *_SLOTS[slot]


def connect(table: Struct, slot: str, entry_point: Any, rules: Layout, state: Layout) -> None:
    """Compile a family's kernel, if need be, and put its address in the table."""
    table[slot] = address_of(entry_point, signature_of(slot, rules, state))


def _caller(slot: str) -> Callable[..., Any]:
    def call(kernel_table: Any, state: Any, *given: Any) -> tuple[Any, Emitter]:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def field(name: str) -> Any:
                return context.get_getattr(KERNEL_TABLE, name)(
                    context, builder, KERNEL_TABLE, values[0], name
                )

            kinds = (HEAD, HEAD, *_SLOTS[slot])
            arguments = [builder.inttoptr(field("rules"), values[1].type), values[1]]
            for value, kind, wanted in zip(values[2:], given, _SLOTS[slot], strict=True):
                arguments.append(context.cast(builder, value, kind, wanted))
            return emit_call(context, builder, field(slot), kinds, arguments)

        return types.int64, emit

    return instruction(call)


#: (table, state, seed): make `state` the game's start. Returns 0, or 1 if it cannot be dealt.
start = _caller("start")

#: (table, state, out): write the legal moves in a fixed order, as many as fit in `out`, and
#: return how many were written. The outcome must be PLAYING, here and for any move.
legal = _caller("legal")

#: (table, state, move, log): play a legal move, and return 0. `log` is 0, or the address of a
#: LOG. A link shuffle that would not help is refused: it returns 1, and changes nothing.
play = _caller("play")

#: (table, state, first, second): the code of the move between two spots of the board, or ILLEGAL.
#: A tap has NO_SPOT as its second, and a shuffle as both.
encode = _caller("encode")

# Three more are called only by Python and by an exported engine.
# `end_of` (rules, state, move, which): spot 0 or 1 of a move, as `encode` takes them.
# `look` (rules, state, spot, cell): fill in a zeroed CELL.
# `narrate` (rules, state, move, after, log): write the events of a move, given the address of the
# state after it. A family whose `play` writes them has none.

#: (table, state, word): the legal move that a random word picks, each equally likely.
random_move = _caller("random_move")

#: (table, state, seed): replace all that a player cannot see by chance drawn from `seed`.
resample_hidden = _caller("resample_hidden")

#: (table, state, move, word): how good a move looks without a search; higher is better. It leaves
#: the state alone, and takes its chance from `word`, never from the state.
rate = _caller("rate")

#: (table, state): how well the game stands; higher is better, and a win beats any other outcome.
value = _caller("value")

#: (table, state): a hash of all that decides the game's future, which leaves out the score
#: unless a goal needs it.
key = _caller("key")

#: (table, state, obs_layout, obs_buffer): draw what a player sees in a buffer of zeros, and write
#: `obs_layout.counts`. docs/environments.md lists both.
observe = _caller("observe")

#: (table, state, obs_layout, move): the number of a move in an environment's action space.
action = _caller("action")

#: (table, state, obs_layout, action): the code of the action's move, if `legal` lists it or it is
#: the engine's `unlisted_move`; and otherwise ILLEGAL.
move_of = _caller("move_of")

# A family may leave out the rest. Their callers then do without, more slowly or less well.

#: (table, state, obs_layout, obs_buffer): in a buffer of zeros, write 1 for each legal action.
mask = _caller("mask")

#: (table, state): a score that no line from here ends above. The outcome must be PLAYING.
bound = _caller("bound")

#: (table, state, expansion): write the children that a beam may want, and return their number.
expand = _caller("expand")

#: (table, state, request): a family's own way to deal cells. Its other kernels call this by
#: address, so that it is compiled once, and beside them. Only it knows the request's fields.
deal = _caller("deal")


@inline
def copy_state(kernel_table: Ref, target: Ref, source: Ref) -> None:
    """Overwrite `target`."""
    copy(target, source, kernel_table.state_size)
