"""An adapter for a tap-to-blast game that keeps one level in each JSON file.

tilelab tune --format examples/adapters/blast.py Levels/ --win-rate 0.9:0.5 --out Levels/
"""

import json

#: The game's cells that tilelab spells otherwise. The colours keep their names.
CELLS = {"rand": "?", "bo": "box:1", "s": "stone:1", "v": "vase:2", "t": "*b"}
COLORS = ["r", "g", "b", "y"]
PIECES = {"box": {}, "stone": {"hurt_by": ["hit"]}, "vase": {"layers": 2, "falls": True}}
OPTIONS = {"laser_at": 0, "bomb_at": 5, "rainbow_at": 0, "bomb_radius": 2, "combo_radius": 3}
APPROXIMATIONS = [
    "A board with no move is shuffled.",
    "Bombs that set each other off take one layer from a vase between them.",
]


def read(path):
    data = json.loads(path.read_bytes())
    width, height, grid = data["grid_width"], data["grid_height"], data["grid"]
    if len(grid) != width * height:
        raise ValueError(f"the grid has {len(grid)} cells, and not {width} × {height}")
    if unknown := set(grid) - {*CELLS, *COLORS}:
        raise ValueError(f"the grid has an unknown cell, {unknown.pop()!r}")
    cells = [CELLS.get(cell, cell) for cell in grid]
    obstacles = PIECES.keys() & {cell.partition(":")[0] for cell in cells}
    yield {
        "name": f"Level {data['level_number']}",
        "rules": "collapse",
        "options": OPTIONS,
        "colors": COLORS,
        "move_limit": data["move_count"],
        "pieces": {name: PIECES[name] for name in sorted(obstacles)},
        "goals": {"pieces": dict.fromkeys(sorted(obstacles), "all")},
        # The grid starts at the bottom row.
        "board": [cells[row * width : (row + 1) * width] for row in reversed(range(height))],
        "meta": {"approximations": APPROXIMATIONS},
    }


def write(path, levels):
    """Saves the move limit and the grid."""
    [level] = levels
    spellings = {ours: theirs for theirs, ours in CELLS.items()}
    spellings |= {ours.partition(":")[0]: theirs for ours, theirs in spellings.items()}
    data = json.loads(path.read_bytes()) if path.exists() else {"level_number": 1}
    data["grid_height"], data["grid_width"] = level.shape
    data["move_count"] = level.move_limit
    data["grid"] = [spellings.get(cell, cell) for row in reversed(level.board) for cell in row]
    return json.dumps(data)
