"""The swap rules, cell by cell, for levels that leave nothing to chance.

Refills come from the level's script. Where the rules call for other chance (chocolate, shuffles,
recolouring), `play` stops short, and the test checks the engine's choice.
"""

from collections import Counter, deque

PRESETS = {
    "region": {"match": "region"},
    "region-specials": {"match": "region", "specials": True},
    "line": {"match": "line"},
    "classic": {"match": "line", "specials": True, "bomb_blasts": 2},
}
DEFAULTS = {
    "min_match": 3,
    "specials": False,
    "bomb_blasts": 1,
    "chain": "breadth",
    "holes": "open",
    "slide": True,
    "shuffle": True,
    "max_waves": 1000,
    "move_bonus": 0,
}
USED = {"h": "lasers", "v": "lasers", "b": "bombs", "*": "rainbows"}


def neighbours(cell):
    row, col = cell
    return [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]


def colour_of(text):
    """Colours here are single digits."""
    return text[0] if text[0].isdigit() else None


def special_of(text):
    return text[-1] if text[-1] in "hvb*" else None


def is_tile(text):
    return text == "*" or colour_of(text) is not None


class Swap:
    def __init__(self, level):
        self.options = {**DEFAULTS, **PRESETS[level["rules"]], **level.get("options", {})}
        self.rows, self.cols = len(level["board"]), len(level["board"][0])
        self.load(level["board"])
        self.jelly, self.locks = self._layer(level.get("jelly")), self._layer(level.get("locks"))
        self.spawners = (
            set(self._layer(level["spawners"])) if "spawners" in level else self._ends(-1)
        )
        self.exits = set(self._layer(level["exits"])) if "exits" in level else self._ends(1)
        self.script = deque(level.get("refill", ()))
        self.goals, self.move_limit = level.get("goals", {}), level.get("move_limit")
        self.done = Counter()
        self.score = self.moves = 0
        self.outcome = "playing"

    def load(self, board):
        """`at` holds the playable cells, in reading order."""
        self.at = {
            (row, col): str(text)
            for row, line in enumerate(board)
            for col, text in enumerate(line)
            if text != "#"
        }

    def _layer(self, grid):
        return Counter({cell: n for cell in self.at if grid and (n := grid[cell[0]][cell[1]])})

    def _ends(self, step):
        reach = 1 if self.options["holes"] == "solid" else self.rows
        return {
            (row, col)
            for row, col in self.at
            if not any((row + step * n, col) in self.at for n in range(1, reach + 1))
        }

    def grid(self, values, default):
        return [[values.get((r, c), default) for c in range(self.cols)] for r in range(self.rows)]

    def fixed(self, cell):
        return self.locks[cell] > 0 or self.at[cell][0] in "x~"

    def movable(self, cell):
        return cell in self.at and self.at[cell] != "." and not self.fixed(cell)

    def colour(self, cell):
        return colour_of(self.at.get(cell, "#"))

    def loose_special(self, cell):
        return not self.locks[cell] and special_of(self.at[cell])

    def loose_plain(self, cell):
        return not self.locks[cell] and self.at[cell].isdigit()

    # Groups

    def runs(self):
        for row, col in self.at:
            for down, across in ((0, 1), (1, 0)):
                colour = self.colour((row, col))
                if colour and self.colour((row - down, col - across)) != colour:
                    run = []
                    while (
                        self.colour(cell := (row + down * len(run), col + across * len(run)))
                        == colour
                    ):
                        run.append(cell)
                    if len(run) >= self.options["min_match"]:
                        yield set(run)

    def groups(self):
        if self.options["match"] == "line":
            parts = self.runs()
        else:
            parts = [
                {cell, other}
                for cell in self.at
                for other in neighbours(cell)[2:]
                if self.colour(cell) and self.colour(cell) == self.colour(other)
            ]
        merged = []
        for part in parts:
            joined = part.union(*(group for group in merged if group & part))
            merged = [group for group in merged if not group & part] + [joined]
        return [group for group in merged if len(group) >= self.options["min_match"]]

    # Moves

    def _exchange(self, a, b):
        self.at[a], self.at[b] = self.at[b], self.at[a]

    def _combine(self, a, b):
        first, second = self.at[a], self.at[b]
        if special_of(first) and special_of(second):
            return True
        return "*" in (first, second) and is_tile(first) and is_tile(second)

    def legal_moves(self):
        moves = []
        for a in self.at:
            for b in neighbours(a)[2:]:
                if self.movable(a) and self.movable(b):
                    self._exchange(a, b)
                    if self._combine(a, b) or any({a, b} & group for group in self.groups()):
                        moves.append((a, b))
                    self._exchange(a, b)
                    if self.at[a][-1] in "hvb" and self.at[b][-1] in "hvb":
                        moves.append((b, a))
        return sorted(moves)

    def play(self, move):
        """Play a turn, up to the point where chance takes over."""
        self._exchange(*move)
        self.moves += 1
        score, cleared, chocolate = self.score, self.done["tiles"], self.done["chocolate"]
        waves, capped = 0, False
        while waves == 0 or self.groups() or self._fuses():
            if waves == self.options["max_waves"]:
                capped = True
                self.at.update(dict.fromkeys(self._fuses(), "."))
                self._settle()
                break
            waves += 1
            self._wave(waves, move if waves == 1 else ())
            self._settle()
        if self.goals and self._goals_hold():
            self.outcome = "won"
            if self.move_limit:
                self.score += self.options["move_bonus"] * (self.move_limit - self.moves)
        elif self.moves == self.move_limit:
            self.outcome = "out_of_moves"
        self.chocolate_spreads = self.outcome != "won" and chocolate == self.done["chocolate"]
        gained = {"score": self.score - score, "cleared": self.done["tiles"] - cleared}
        return {**gained, "waves": waves, "capped": capped}

    def prey(self):
        """The cells that chocolate may take."""
        return {
            cell
            for cell, text in self.at.items()
            if is_tile(text) and not self.locks[cell] and "~" in map(self.at.get, neighbours(cell))
        }

    def _goals_hold(self):
        left = {
            "jelly": self.jelly.total(),
            "locks": self.locks.total(),
            "crates": sum(text[0] == "x" for text in self.at.values()),
            "chocolate": sum(text == "~" for text in self.at.values()),
        }
        done = Counter(self.done, score=self.score)
        wanted = {**self.goals.get("colors", {}), **self.goals}
        wanted.pop("colors", None)
        return all(left[key] == 0 if n == "all" else done[key] >= n for key, n in wanted.items())

    # A wave

    def _fuses(self):
        return [cell for cell, text in self.at.items() if text[0] == "@"]

    def _square(self, centre, reach):
        return [c for c in self.at if max(abs(c[0] - centre[0]), abs(c[1] - centre[1])) <= reach]

    def _cross(self, centre, reach):
        return [c for c in self.at if min(abs(c[0] - centre[0]), abs(c[1] - centre[1])) <= reach]

    def _of_colour(self, colour):
        return [cell for cell in self.at if self.colour(cell) == colour]

    def _own_blast(self, swap):
        """Convert tiles if need be. Return the spent cells and the area, or None."""
        if not swap or not self._combine(*swap):
            return None
        to, texts = swap[1], [self.at[cell] for cell in swap]
        if texts == ["*", "*"]:
            return set(swap), list(self.at)
        if "*" in texts:
            partner = texts[1 - texts.index("*")]
            cells = self._of_colour(colour_of(partner))
            if special_of(partner):
                for index, cell in enumerate(filter(self.loose_plain, list(cells))):
                    self.at[cell] += "b" if partner[-1] == "b" else "hv"[index % 2]
            return {swap[texts.index("*")]}, cells
        bombs = sum(text[-1] == "b" for text in texts)
        return set(swap), self._square(to, 2) if bombs == 2 else self._cross(to, bombs)

    def _area(self, cell, hit):
        text = self.at[cell]
        if text == "*":
            counts = Counter(self.colour(c) for c in self.at if c not in hit and self.colour(c))
            return self._of_colour(min(counts, key=lambda k: (-counts[k], k))) if counts else []
        if text[-1] in "hv":
            axis = "hv".index(text[-1])
            return [other for other in self.at if other[axis] == cell[axis]]
        return self._square(cell, 2 if text == "@5" else 1)

    def _fire(self, groups, swap):
        """Return each hit cell's depth, the cells that shake their neighbours, and new fuses."""
        hit = {cell: 0 for group in groups for cell in group}
        shaking, fuses = set(hit), {}
        texts = [self.at[cell] for cell in swap]
        spent, area = self._own_blast(swap) or (set(), None)
        hit.update(dict.fromkeys(spent, 0))
        self.done.update(USED[special_of(self.at[cell])] for cell in spent)
        leaves_fuses = self.options["bomb_blasts"] == 2
        if leaves_fuses and [text[-1] for text in texts] == ["b", "b"]:
            fuses[swap[1]] = "@5"

        def fires(cell):
            return self.loose_special(cell) and cell not in spent and texts != ["*", "*"]

        waiting = deque((c, 1) for c in self.at if (c in hit and fires(c)) or c in self._fuses())
        if area is not None:
            waiting.appendleft((None, 1))
        while waiting:
            cell, depth = waiting.popleft()
            fresh = [c for c in (area if cell is None else self._area(cell, hit)) if c not in hit]
            hit.update(dict.fromkeys(fresh, depth))
            if texts.count("*") == 1 if cell is None else self.at[cell] == "*":
                shaking.update(fresh)
            if cell is not None and (special := special_of(self.at[cell])):
                self.done[USED[special]] += 1
                if special == "b" and leaves_fuses:
                    fuses[cell] = "@3"
            later = [(c, depth + 1) for c in fresh if fires(c)]
            if self.options["chain"] == "breadth":
                waiting.extend(later)
            else:
                waiting.extendleft(reversed(later))
        return hit, shaking, fuses

    def _special_for(self, group):
        height, width = (len({cell[axis] for cell in group}) for axis in (0, 1))
        if self.options["match"] == "line":
            rainbow = any(len(run) >= 5 and run <= group for run in self.runs())
            bomb = height > 1 and width > 1
        else:
            rainbow, bomb = len(group) >= 7, len(group) >= 5
        colour = self.colour(min(group))
        if rainbow or bomb:
            return "*" if rainbow else colour + "b"
        return colour + ("v" if width > height else "h") if len(group) == 4 else None

    def _wave(self, number, swap):
        groups, old_fuses = self.groups(), self._fuses()
        hit, shaking, placed = self._fire(groups, swap)
        for group in groups if self.options["specials"] else ():
            places = set(filter(self.loose_plain, group))
            if places and (special := self._special_for(group)):
                placed[min(places & set(swap) or places, key=lambda c: (-c[0], c[1]))] = special
        for cell, text in list(self.at.items()):
            if text[0] in "x~":
                if cell in hit or shaking.intersection(neighbours(cell)):
                    self.done["chocolate" if text == "~" else "crates"] += 1
                    self.at[cell] = "." if text in ("~", "x1") else f"x{int(text[1]) - 1}"
            elif cell in hit and self.locks[cell]:
                self.locks[cell] -= 1
                self.done["locks"] += 1
            elif cell in hit:
                if self.jelly[cell]:
                    self.jelly[cell] -= 1
                    self.done["jelly"] += 1
                if is_tile(text):
                    self.at[cell] = "."
                    self.done.update(["tiles", colour_of(text)])
                    self.score += 10 * number * (1 + hit[cell])
        self.at.update(dict.fromkeys(old_fuses, "."))
        self.at.update(placed)

    # Settling

    def _segments(self):
        """Each from its top down; by columns, and in a column from the lowest up."""
        for col in range(self.cols):
            segments = [[]]
            for row in range(self.rows):
                cell = row, col
                if cell in self.at and not self.fixed(cell):
                    segments[-1].append(cell)
                elif cell in self.at or self.options["holes"] == "solid":
                    segments.append([])
            yield from reversed(segments)

    def _leaving(self, cell):
        return self.at[cell] == "$" and cell in self.exits

    def _slide(self):
        for row, col in sorted(self.at, key=lambda cell: (-cell[0], cell[1])):
            for source in ((row - 1, col - 1), (row - 1, col + 1)):
                if self.at[row, col] == "." and self.movable(source) and not self._leaving(source):
                    self._exchange(source, (row, col))
                    return True
        return False

    def _settle(self):
        while True:
            for segment in self._segments():
                kept = [self.at[cell] for cell in segment if self.at[cell] != "."]
                empty = len(segment) - len(kept)
                self.at.update(zip(segment, ["."] * empty + kept, strict=True))
                for index in reversed(range(empty)):
                    if self.spawners.intersection(segment[: index + 1]):
                        self.at[segment[index]] = str(self.script.popleft())
            if self.options["slide"] and self._slide():
                continue
            leaving = list(filter(self._leaving, self.at))
            if not leaving:
                return
            self.at.update(dict.fromkeys(leaving, "."))
            self.done["ingredients"] += len(leaving)
