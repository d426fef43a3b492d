"""Progress toward a level's goals."""

from tilelab._core.jit import inline
from tilelab._core.structs import Ref
from tilelab._swap.layout import SCORE


@inline
def still_needed(state: Ref, goal: Ref) -> int:
    done = state.score if goal.tally == SCORE else state.tally[goal.tally]
    return int(max(0, goal.amount - done))


@inline
def goals_met(rules: Ref, state: Ref) -> bool:
    needed = 0
    for index in range(rules.goal_count):
        needed |= still_needed(state, rules.goals[index])
    return needed == 0
