"""An adapter for the made-up game of docs/designer.md, which keeps a world in each JSON file."""

import json

#: `o` is a random tile, `i` one on ice, and `b` and `B` are boxes of one and two layers.
CELLS = {"o": "?", "i": "?", "#": "#", "b": "x1", "B": "x2"}


def read(path):
    for stage in json.loads(path.read_bytes())["stages"]:
        rows = stage["rows"].split()
        ice = [[int(cell == "i") for cell in row] for row in rows]
        goals = {"jelly": "i" in stage["rows"], "crates": "b" in stage["rows"].lower()}
        yield {
            "name": f"Stage {stage['id']}",
            "rules": "classic",
            "colors": 6,
            "move_limit": stage["turns"],
            "goals": {goal: "all" for goal, wanted in goals.items() if wanted},
            "board": [[CELLS[cell] for cell in row] for row in rows],
            "jelly": ice if goals["jelly"] else None,
        }


def write(path, levels):
    """Saves the move limits."""
    world = json.loads(path.read_bytes())
    for stage, level in zip(world["stages"], levels, strict=True):
        stage["turns"] = level.move_limit
    return json.dumps(world)
