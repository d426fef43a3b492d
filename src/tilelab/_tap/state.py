"""The structs of a tap game."""

from functools import cache

import numpy as np

from tilelab._core.kernel_table import HEAD_FIELDS
from tilelab._core.planes import Planes
from tilelab._core.structs import Layout

#: A cell holds 0 when it is empty, and otherwise its colour, from 1.
COLOR_DIGITS = 4
COLOR_SLOTS = 10

SAMEGAME, POPSTAR, TATHAM1, TATHAM2 = range(4)

#: Each scoring's code, and the `factor` and `offset` of a group's factor × (n − offset)² points.
SCORINGS = {
    "samegame": (SAMEGAME, 1, 2),
    "popstar": (POPSTAR, 5, 0),
    "tatham1": (TATHAM1, 1, 1),
    "tatham2": (TATHAM2, 1, 2),
}

#: How many tiles there are of each colour.
CENSUS = Layout("TapCensus", {"of": (np.int64, COLOR_SLOTS)})


@cache
def rules_layout(width: int) -> Layout:
    return Layout(
        f"TapRules{width}",
        {
            "authored": Planes(width, COLOR_DIGITS),
            "random_cells": Planes(width),
            # A random cell takes the first colour whose threshold is above a 32-bit draw.
            "thresholds": (np.int64, COLOR_SLOTS),
            "colors": np.int64,
            "min_group": np.int64,
            "scoring": np.int64,
            "factor": np.int64,
            "offset": np.int64,
            "network": np.int64,  # the address of the bots' weights
        },
    )


@cache
def state_layout(width: int) -> Layout:
    return Layout(f"TapState{width}", {**HEAD_FIELDS, "tiles": Planes(width, COLOR_DIGITS)})
