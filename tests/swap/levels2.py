"""Random version 2 levels, as JSON data, that mix every rule."""

from tests.naive.swap import Swap
from tests.swap.levels import random_level

#: Some are the words of built-in pieces, which a level is free to use.
NAMES = ["vase", "Box", "ivy", "owl", "crate", "jelly", "plain", "h", "lock", "egg", "tin", "箱"]
CAUSES = ["hit", "beside", "cleared"]


def some(rng, chance, **keys):
    """Each key, with the given chance."""
    return {key: value for key, value in keys.items() if rng.random() < chance}


def _options(rng, rules):
    options = {
        "chain": rng.choice(["breadth", "depth"]),
        "holes": rng.choice(["open", "solid"]),
        "slide": rng.random() < 0.7,
        "shuffle": rng.random() < 0.9,
        "max_waves": rng.choice([1, 2, 6, 12]),
        "specials": rng.random() < 0.75,
        "boosters": rules == "collapse" or rng.random() < 0.5,
        "start": rng.choice(["refuse", "refuse", "cascade"]),
    }
    for name in ("tile_points", "wave_bonus", "depth_bonus", "layer_points", "special_points"):
        options |= some(rng, 0.3, **{name: rng.choice([0, 3, 25, 1_000_000])})
    options |= some(rng, 0.3, move_bonus=7)
    if rules == "collapse":
        options["min_match"] = rng.choice([2, 2, 2, 3, 4, 6])
    elif not options["specials"]:
        options["min_match"] = rng.choice([3, 3, 4, 5])
    if rules in ("collapse", "region", "region-specials"):
        sizes = [0, 3, 4, 5, 6, 8]
        options |= some(
            rng, 0.4, **{f"{s}_at": rng.choice(sizes) for s in ("laser", "bomb", "rainbow")}
        )
    else:
        options["square"] = rng.random() < 0.6
    if not options["boosters"] and rng.random() < 0.4:
        return options | {"bomb_blasts": 2, "bomb_radius": 1, "combo_radius": 2}
    radii = some(rng, 0.4, bomb_radius=rng.choice([1, 2, 3, 8]), combo_radius=rng.randint(1, 8))
    return options | radii | {"bomb_blasts": 1}


def _piece(rng, colors):
    kind = rng.choice(["block"] * 6 + ["lock", "shell", "ice", "floor"])
    piece = {"kind": kind, "layers": rng.choice([1, 1, 2, 3, 9])}
    if kind != "floor":
        piece |= some(rng, 0.5, hurt_by=rng.sample(CAUSES, rng.randint(0, 3)))
        piece |= some(rng, 0.2, color=rng.randint(1, colors))
    if kind == "block":
        size = rng.choice([[1, 2], [2, 1], [2, 2], [2, 3], [4, 4]])
        falls = {"falls": True}
        piece |= rng.choice([{}, falls, falls | {"exits": True}, {"spreads": True}, {"size": size}])
        piece |= some(rng, 0.15, endless=True) | some(rng, 0.3, stops_lasers=True)
    return piece


class _Maker:
    def __init__(self, rng, rows, cols):
        self.rng, self.rows, self.cols = rng, rows, cols
        self.rules = rng.choice(
            [
                "modern",
                "modern",
                "collapse",
                "collapse",
                "classic",
                "line",
                "region",
                "region-specials",
            ]
        )
        self.colors = rng.choice([2, 3, 3, 4, 4, 4, 5, 5, 6, 9])
        self.options = _options(rng, self.rules)
        names = rng.sample(NAMES, rng.choice([0, 1, 3, 5, 12]))
        self.pieces = {name: _piece(rng, self.colors) for name in names}
        self.small = self.names(lambda piece: piece["kind"] == "block" and "size" not in piece)
        self.falling = ["$", *self.names(lambda piece: "falls" in piece)]
        spreading = ["~", *self.names(lambda piece: "spreads" in piece)]
        for name in self.names(lambda piece: piece["kind"] == "block"):
            self.pieces[name] |= some(rng, 0.2, source_of=rng.choice(spreading))
        for name in self.small:
            forms = [self.plain(), self.special(), self.block(), self.block()]
            becomes = rng.choice([rng.choice(forms), rng.sample(forms, rng.randint(1, 4))])
            self.pieces[name] |= some(rng, 0.35, becomes=becomes)

    def names(self, test):
        return [name for name, piece in self.pieces.items() if test(piece)]

    def spelled(self, name):
        has_layers = name in self.pieces and self.rng.random() < 0.3
        return f"{name}:{self.rng.randint(1, 4)}" if has_layers else name

    def plain(self):
        return str(self.rng.randint(1, self.colors))

    def special(self):
        kind = self.rng.choice("hvbpp*")
        return kind if kind == "*" else ("*" if self.options["boosters"] else self.plain()) + kind

    def block(self):
        return self.spelled(self.rng.choice(["x1", "x3", "~", "$", *self.small * 2]))

    def listed(self, most):
        """For `refill` or a queue."""
        makers = [self.plain] * 8 + [
            self.special,
            lambda: self.spelled(self.rng.choice(self.falling)),
        ]
        return [self.rng.choice(makers)() for _ in range(self.rng.randint(0, most))]

    def grid(self, value):
        return [[value(row, col) for col in range(self.cols)] for row in range(self.rows)]

    def board(self):
        rng = self.rng
        makers = [lambda: "?", self.plain, self.special, self.block, lambda: "#", lambda: "."]
        odds = [
            rng.choice(choices)
            for choices in (
                [20, 20, 20, 20, 0.01],
                [0.1, 0.1, 4],
                [0, 1, 5],
                [0, 2, 5],
                [0, 0, 2],
                [0, 0, 1],
            )
        ]
        odds[1] += 20 * (odds[0] < 1)
        board = self.grid(lambda *_: rng.choices(makers, odds)[0]())
        taken = set()
        for name in self.names(lambda piece: "size" in piece) * 2:
            (height, width), text = self.pieces[name]["size"], self.spelled(name)
            top, left = rng.randrange(self.rows), rng.randrange(self.cols)
            cells = {(top + r, left + c) for r in range(height) for c in range(width)}
            if top + height <= self.rows and left + width <= self.cols and not cells & taken:
                taken |= cells
                for row, col in cells:
                    board[row][col] = text
        if all(text == "#" for row in board for text in row):
            board[0][0] = "?"
        return board

    def layers(self, twin):
        """The grids that lie over and under the board."""
        rng, found = self.rng, {}

        def scatter(key, density, blank, value):
            def at(*cell):
                return (cell in twin.at and rng.random() < density and value(cell)) or blank

            if rng.random() < 0.45:
                found[key] = self.grid(at)

        def is_free(key, cell):
            return key not in found or not found[key][cell[0]][cell[1]]

        def is_tile(cell):
            return twin.at[cell] != "." and not twin.block(cell)

        def declared(cell, kinds):
            if twin.at[cell] == "." or cell in twin.rectangles:
                kinds = kinds - {"lock", "shell"}
            names = self.names(lambda piece: piece["kind"] in kinds)
            return names and self.spelled(rng.choice(names))

        scatter("locks", 0.06, 0, lambda cell: is_tile(cell) and rng.randint(1, 2))
        scatter("jelly", 0.2, 0, lambda cell: rng.choice([1, 2, 9]))
        covers = {"lock", "shell", "ice"}
        scatter("covers", 0.2, ".", lambda c: is_free("locks", c) and declared(c, covers))
        scatter("floors", 0.4, ".", lambda c: is_free("jelly", c) and declared(c, {"floor"}))
        scatter("carpet", rng.choice([0.1, 0.7]), 0, lambda cell: 1)
        times = [2, 5, 9, 20, 40, 63]
        scatter("timers", 0.1, 0, lambda c: twin.at[c] in "?123456789" and rng.choice(times))
        for key in ("spawners", "exits"):
            if rng.random() < 0.4:
                scatter(key, 0.3, 0, lambda cell: 1)
        return found

    def flow(self, has_holes):
        rng, cut = self.rng, self.rng.randint(0, self.rows)
        way, by_col, by_row = rng.choice("^<>"), rng.choices("v^", k=32), rng.choices("<>", k=32)

        def snake(row, col):
            return "v" if col == (self.cols - 1, 0)[row % 2] else "><"[row % 2]

        patterns = [
            lambda row, col: way,
            lambda row, col: by_col[col],
            lambda row, col: by_row[row],
            lambda row, col: by_row[row] if row < cut else "v",
            lambda row, col: "v" if row < cut else "^",
            lambda row, col: "^" if row < cut else "v",
        ]
        return self.grid(rng.choice(patterns + [snake] * (not has_holes)))

    def portals(self, level, cells):
        count = min(len(cells), self.rng.randint(1, 4))
        ends = zip(self.rng.sample(cells, count), self.rng.sample(cells, count), strict=True)
        portals = [[list(entry), list(exit)] for entry, exit in ends]
        in_chains = sum(map(len, Swap({**level, "portals": portals}).settling.chains))
        return {"portals": portals} if in_chains == len(cells) else {}  # else there is a loop

    def spawn_rule(self):
        rng = self.rng
        rule = {"percent": rng.choice([0, 5, 30, 100])}
        rule |= some(
            rng, 0.4, total=rng.randint(1, 9), max=rng.randint(1, 5), gap=rng.randint(0, 3)
        )
        columns = rng.sample(range(self.cols), rng.randint(1, self.cols))
        rule |= some(rng, 0.3, min=rng.randint(0, rule.get("max", 3)), columns=columns)
        if rng.random() < 0.25:
            return rule | {"timer": rng.choice([1, 4, 12, 63])}
        name = rng.choice([self.special(), rng.choice(self.falling)])
        if (name == "$" or "exits" in self.pieces.get(name, ())) and not rule.get("gap"):
            rule["total"] = rng.randint(1, 30)
        return rule | {"cell": self.spelled(name)}

    def goals(self):
        rng = self.rng
        goals = random_level(rng, 1, 1, self.colors).get("goals", {})
        goals |= some(rng, 0.25, carpet=rng.choice(["all", 12]), propellers=rng.randint(1, 6))
        names = rng.sample(list(self.pieces), min(len(self.pieces), rng.choice([0, 1, 2, 12])))
        return goals | ({"pieces": {n: rng.choice(["all", 1, 5]) for n in names}} if names else {})

    def level(self):
        rng = self.rng
        level = {"version": 2, "rules": self.rules, "colors": self.colors, "options": self.options}
        level |= {"pieces": self.pieces, "board": self.board()}
        twin = Swap(level)
        level |= self.layers(twin)
        level |= some(rng, 0.35, flow=self.flow(len(twin.at) < self.rows * self.cols))
        if rng.random() < 0.35:
            level |= self.portals(level, list(twin.at))
        level |= some(
            rng,
            0.3,
            refill=self.listed(30),
            queues=[self.listed(6) for _ in range(self.cols)],
            spawns=[self.spawn_rule() for _ in range(rng.randint(1, 4))],
            start_specials=rng.choices(
                ["laser", "bomb", "propeller", "rainbow"], k=rng.randint(1, 4)
            ),
            weights=[rng.choice([1, 1, 2, 5]) for _ in range(self.colors)],
            ingredients={"total": 5, "max_on_board": 2, "min_gap": rng.randint(0, 2)},
            move_limit=rng.randint(1, 30),
        )
        if goals := self.goals():
            level["goals"] = goals
        if Swap(level).groups():
            self.options["start"] = "cascade"
        return level


def random_level_2(rng, rows, cols):
    """A valid level, though one with few colours may be impossible to deal."""
    return _Maker(rng, rows, cols).level()


def scarce_level(rng):
    """A small level with so few moves that deals and shuffles must plant them."""
    rules = rng.choice(["modern", "collapse", "region"])
    rows, cols = rng.randint(3, 4), rng.randint(3, 5)

    def grid(values, odds):
        return [rng.choices(values, odds, k=cols) for _ in range(rows)]

    return {
        "rules": rules,
        "colors": 9,
        "options": {"specials": False, "min_match": rng.choice([3, 4, 4, 5]), "start": "cascade"},
        "pieces": {kind: {"kind": kind} for kind in ("lock", "shell", "ice")},
        "board": grid(["?"], [1]) if rng.random() < 0.7 else grid("123456789", [1] * 9),
        "covers": grid([".", "lock", "shell", "ice"], [15, 1, 1, 1]),
    }
