"""Random swap levels that use every rule."""


def random_level(rng, rows, cols, colors=None):
    """A level, as JSON data, whose coloured tiles are all left to the deal."""
    colors = colors or rng.randint(3, 9)
    rules = rng.choice(["region", "region-specials", "line", "classic"])
    options = {
        "chain": rng.choice(["breadth", "depth"]),
        "holes": rng.choice(["open", "solid"]),
        "bomb_blasts": rng.choice([1, 2]),
        "slide": rng.random() < 0.8,
        "max_waves": rng.choice([1, 3, 12, 12]),
        "move_bonus": rng.choice([0, 7]),
    }
    if rules in ("region", "line"):
        options["min_match"] = rng.choice([3, 3, 4, 5, 6])
    others = rng.sample(["#", "#", ".", "x1", "x3", "~", "$", "*"], rng.randint(0, 4))
    board = [
        [rng.choice(others) if others and rng.random() < 0.2 else "?" for _ in range(cols)]
        for _ in range(rows)
    ]
    level = {"rules": rules, "colors": colors, "options": options, "board": board}
    for name, density, allowed in (
        ("jelly", 0.4, lambda cell: cell != "#"),
        ("locks", 0.1, lambda cell: cell in "?*"),
        ("spawners", 0.3, lambda cell: cell != "#"),
        ("exits", 0.3, lambda cell: cell != "#"),
    ):
        if rng.random() < 0.35:
            most = 9 if name == "jelly" else 2 if name == "locks" else 1
            level[name] = [
                [rng.randint(1, most) * (allowed(cell) and rng.random() < density) for cell in row]
                for row in board
            ]
    goals = {
        "score": rng.randint(100, 4000),
        "colors": {str(rng.randint(1, colors)): rng.randint(1, 20)},
        **{name: rng.choice(["all", 2]) for name in ("jelly", "crates", "locks", "chocolate")},
        **{name: rng.randint(1, 3) for name in ("ingredients", "lasers", "bombs", "rainbows")},
    }
    if chosen := rng.sample(sorted(goals), rng.randint(0, 2)):
        level["goals"] = {name: goals[name] for name in chosen}
    if rng.random() < 0.5:
        level["move_limit"] = rng.randint(1, 8)
    return level


def with_specials(rng, board, density):
    """The board with some plain tiles turned into lasers and bombs."""
    return [
        [c + rng.choice("hvb") if c.isdigit() and rng.random() < density else c for c in row]
        for row in board
    ]
