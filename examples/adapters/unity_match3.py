"""An adapter for a Unity match-3 game that keeps each level in a ScriptableObject's .asset file.

tilelab tune --format examples/adapters/unity_match3.py Levels/ --win-rate 0.9:0.4 --out Levels/
"""

import re

OBJECTIVE = re.compile(r"(- type: (\d+)\s+colorIndex: (\d+)\s+amount: )(\d+)")
#: By type: the table of `goals` that an objective belongs in, if any, and its name there.
GOALS = [(None, "score"), ("colors", None), (None, "jelly"), ("pieces", "choc")]
GOALS += [(None, "ingredients"), (None, "crates"), ("pieces", "egg")]
BLOCKS = {"chocolateCells": "choc", "swirlCells": "swirl", "fountainCells": "fountain"}
BLOCKS |= {"eggCells": "egg"}
APPROXIMATIONS = [
    "A special that a cascade makes may appear in another cell.",
    "Fish choose their targets as tilelab's propellers do.",
    "Some combinations of two specials clear other cells.",
]
APPROXIMATIONS_WITH = {
    "frostingCells": "Frosting is damaged by a match beside it, but not by a blast beside it.",
    "ingredientCount": "Ingredients enter one a move, in the first cell that is refilled.",
    "bombCount": "Timed tiles enter one a move, in the first cell that is refilled.",
}


def goal_of(kind, color):
    table, name = GOALS[int(kind)]
    return table, name or str(int(color) + 1)


def pieces(colors):
    hatched = [*[""] * 28, *"hhhvvvbbbbpp"]  # 70% plain, 15% lasers, 10% bombs and 5% fish
    brittle = {"hurt_by": ["hit", "cleared"]}
    eggs = [f"{color + 1}{special}" for color in range(colors) for special in hatched]
    return {
        "choc": brittle | {"spreads": True},
        "fountain": {"hurt_by": [], "source_of": "choc"},
        "swirl": brittle | {"falls": True, "stops_lasers": True},
        "egg": brittle | {"falls": True, "becomes": eggs},
    }


def read(path):
    text = path.read_text(encoding="utf-8")
    fields = dict(re.findall(r"(?m)^  (\w+):(.*(?:\n  [- ].*)*)", text))
    width, height, colors = (int(fields[key]) for key in ("width", "height", "colorCount"))

    def number(key, default=0):
        return int(fields.get(key, default))

    def cells(key):
        """Row, column and layers. The game counts y from the bottom."""
        for cell in re.findall(r"\{(.*?)\}", fields.get(key, "")):
            x, y, z, *_ = *map(int, re.findall(r"-?\d+", cell)), 1
            if not (0 <= x < width and 0 <= y < height):
                raise ValueError(f"{key}: {{{cell}}} is off the board")
            yield height - 1 - y, x, z

    board, locks = ([[cell] * width for _ in range(height)] for cell in ("?", 0))
    for row, col, layers in cells("frostingCells"):
        board[row][col] = f"x{layers}"
    for key, name in BLOCKS.items():
        for row, col, _ in cells(key):
            board[row][col] = name
    for row, col, _ in cells("lockCells"):
        locks[row][col] = 1
    jelly = [number("jellyLayers", 1) * (y < number("jellyRows")) for y in reversed(range(height))]

    goals, objectives = {}, OBJECTIVE.findall(fields["objectives"])
    if len(objectives) != fields["objectives"].count("type:"):
        raise ValueError("an objective is not a type, a colorIndex and an amount")
    for _, kind, color, amount in objectives:
        table, name = goal_of(kind, color)
        (goals.setdefault(table, {}) if table else goals)[name] = int(amount)

    entering = {"max": 2, "gap": 1, "percent": 100}
    spawns = [
        entering | {"cell": "$", "total": number("ingredientCount")},
        entering | {"timer": number("bombTimerMoves", 9), "total": number("bombCount")},
    ]
    used = {cell for row in board for cell in row} | goals.get("pieces", {}).keys()
    used |= {"choc"} if "fountain" in used else set()
    notes = [n for k, n in APPROXIMATIONS_WITH.items() if re.search("[1-9]", fields.get(k, ""))]
    yield {
        "name": fields["m_Name"].strip(),
        "rules": "classic",
        "options": {
            "square": True,
            "slide": False,
            "tile_points": number("pointsPerTile", 10),
            "wave_bonus": number("cascadeMultiplierStep", 1),
            "depth_bonus": 0,
            "move_bonus": number("movesBonusPoints"),
        },
        "colors": colors,
        "move_limit": int(fields["movesLimit"]),
        "goals": goals,
        "pieces": {name: piece for name, piece in pieces(colors).items() if name in used},
        "board": board,
        "locks": locks if any(map(any, locks)) else None,
        "jelly": [[layers] * width for layers in jelly] if any(jelly) else None,
        "spawners": [[1] * width] * height,  # every empty cell refills where it is
        "spawns": [rule for rule in spawns if rule["total"]],
        "meta": {"approximations": APPROXIMATIONS + notes},
    }


def write(path, levels):
    """Saves the move limit, the number of colours and the objectives' amounts."""
    [level] = levels
    goals = level.to_dict()["goals"]

    def objective(found):
        table, name = goal_of(found[2], found[3])
        return f"{found[1]}{(goals.get(table, {}) if table else goals).get(name, found[4])}"

    text = OBJECTIVE.sub(objective, path.read_text(encoding="utf-8"))
    for key, value in ("movesLimit", level.move_limit), ("colorCount", level.colors):
        text = re.sub(rf"(?m)^(  {key}: *)\d+", rf"\g<1>{value}", text)
    return text
