"""An adapter for a link game that keeps a chapter of levels in each JSON file.

tilelab playtest --format examples/adapters/kaka_link.py chapter_0.json
"""

import json

#: The pace at which a time limit becomes a move limit.
SECONDS_A_PAIR = 2
CELLS = {0: ".", 1: "?", 9: "#"}
GRAVITY = {0: "none", 2: "up", 3: "down", 4: "left", 5: "right"}
TIMED = 1


def level_of(data):
    # Tiles never fall into the map's empty border, so it becomes the ring around the board.
    border, grid = data.get("shiftEdge", 2) - 1, data["map"]
    inner = [row[border : len(row) - border] for row in grid[border : len(grid) - border]]
    if sum(map(sum, inner)) != sum(map(sum, grid)):
        raise ValueError("the map's border is not empty")
    pairs = sum(row.count(1) for row in inner) // 2
    timed = data["type"] == TIMED
    limit = (
        f"The limit of {data['totalTime']} seconds is counted as {SECONDS_A_PAIR} for each pair."
        if timed
        else f"The target of {data['targetScore']} points for quick combos is left out."
    )
    return {
        "name": f"Level {data['index'] + 1}",
        "rules": "link",
        "options": {
            "gravity": GRAVITY[data.get("shiftDir", 0)],
            "ring": border > 0,
            "shuffles": pairs,  # they are free, and no game needs more than one for each pair
        },
        "colors": data["iconTypes"],
        "move_limit": data["totalTime"] // SECONDS_A_PAIR if timed else None,
        "board": [[CELLS[cell] for cell in row] for row in inner],
        "meta": {"approximations": [limit, "The game deals at random, and tilelab to be cleared."]},
    }


def read(path):
    for data in json.loads(path.read_bytes()):
        try:
            yield level_of(data)
        except (KeyError, TypeError, ValueError) as error:
            yield error  # it is reported in this level's place, and the others are still read


def write(path, levels):
    """Saves the number of kinds and the time limit."""
    chapter = json.loads(path.read_bytes())
    for data, level in zip(chapter, levels, strict=True):
        data["iconTypes"] = level.colors
        if level.move_limit != level_of(data)["move_limit"]:
            data["totalTime"] = level.move_limit * SECONDS_A_PAIR
    return json.dumps(chapter, indent=2, ensure_ascii=False) + "\n"
