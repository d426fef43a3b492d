"""Version 2 levels that, between them, hold everything that can be drawn."""

from tilelab import Level

PIECES = Level(
    name="Pieces",
    rules="modern",
    colors=4,
    move_limit=12,
    pieces={
        "vase": {"layers": 2, "falls": True},
        "mailbox": {"endless": True},
        "safe": {"size": [2, 2], "layers": 6, "hurt_by": ["hit"]},
        "duck": {"falls": True, "exits": True, "hurt_by": []},
        "crate": {"color": "2", "becomes": "*p"},
        "mould": {"spreads": True},
        "pillar": {"stops_lasers": True, "layers": 3},
        "chain": {"kind": "lock"},
        "honey": {"kind": "shell"},
        "冰": {"kind": "ice", "layers": 2},
        "jelly": {"kind": "floor"},
    },
    goals={"pieces": {"vase": "all", "mailbox": 30, "jelly": "all"}, "propellers": 9},
    board=[
        "?       ?    ?  duck ?  ?      ?",
        "?       vase *p ?    ?  *h     ?",
        "?       ?    ?  ?    ?  ?      ?",
        "*b      ?    ?  ?    *  ?      pillar",
        "?       ?    ?  ?    ?  ?      ?",
        "safe    safe ?  ?    ?  crate  x2",
        "safe    safe ?  ?    ?  mould  mailbox",
    ],
    covers=[". . . . . . ."] * 2 + ["chain honey . . . 冰 冰:1"] + [". . . . . . ."] * 4,
    floors=[". . . . . . ."] * 4 + ["jelly jelly:2 . . . . ."] + [". . . . . . ."] * 2,
)
FLOW = Level(
    name="Flow",
    rules="modern",
    colors=4,
    move_limit=12,
    goals={"carpet": "all", "ingredients": 1},
    board=["? ? ? $ ? ?"] + ["? ? ? ? ? ?"] * 5,
    flow=["v v v v ^ ^"] * 4 + ["v v v > ^ ^", "v v > > > ^"],
    portals=[[[5, 0], [0, 1]], [[0, 5], [0, 3]]],
    carpet=["0 0 0 0 0 0"] * 5 + ["1 1 1 0 0 0"],
    timers=["0 0 0 0 0 0"] * 2 + ["0 12 0 0 9 0"] + ["0 0 0 0 0 0"] * 3,
    spawns=[{"timer": 8, "percent": 10}],
)
COLLAPSE = Level(rules="collapse", size=(6, 6), move_limit=12, start_specials=["bomb", "propeller"])
#: Its written tiles match at the start.
CASCADING = Level(
    rules="classic",
    options={"start": "cascade"},
    move_limit=8,
    board=["? ? ? ? ? ?"] * 5 + ["1 1 1 ? ? ?"],
    jelly=["0 0 0 0 0 0"] * 5 + ["1 1 1 0 0 1"],
)
#: Every move but the one that clears the timed tile loses.
TIMED = Level(
    rules="collapse",
    board=["1 1 2 2", "3 4 3 4"],
    timers=["1 0 0 0", "0 0 0 0"],
    move_limit=5,
)
