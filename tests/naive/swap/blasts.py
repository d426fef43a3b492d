"""Steps 1 to 3 of a wave: which cells are hit, and how."""

from collections import Counter, deque

from tests.naive.swap.board import KINDS, color_of, neighbors, special_of
from tests.naive.swap.goals import unmet_goals
from tests.naive.swap.moves import has_own_blast


def fuses(game):
    return game.cells(lambda cell: game.at[cell][0] == "@")


def commonest_color(game, cells):
    counts = Counter(filter(None, map(game.color, cells)))
    return min(counts, key=lambda color: (-counts[color], color), default=None)


class Blasts:
    """`moved` holds the cells of the move, with `to` last; after wave 1 it is empty."""

    def __init__(self, game, groups, moved):
        self.game, self.options, self.unmet = game, game.options, unmet_goals(game)
        #: The depth of each cell that is hit.
        self.hit = {cell: 0 for group in groups for cell in group}
        #: The cells that give their neighbours the cause `beside`.
        self.shaking = set(self.hit)
        self.painted = {cell for group in groups if group & game.carpet for cell in group}
        self.new_fuses, self.spent = {}, set()
        pair = moved if len(moved) == 2 and has_own_blast(game, *moved) else ()
        if pair:
            self.convert(*(game.at[cell] for cell in pair))
            self.spend(pair)
        elif self.options["boosters"]:
            self.hit.update(dict.fromkeys(filter(game.loose_special, moved), 0))
        self.nothing_fires = [game.at[cell] for cell in pair] == ["*", "*"]
        first = sorted([*filter(self.fires, self.hit), *fuses(game)])
        waiting = deque((cells, 1) for cells in [pair, *((cell,) for cell in first)] if cells)
        while waiting:
            cells, self.depth = waiting.popleft()
            before, origin = set(self.hit), cells[-1]
            self.carpeting = origin in game.carpet or origin in self.painted
            (self.fire if len(cells) == 1 else self.combine)(*cells)
            fresh = sorted(self.hit.keys() - before)
            later = [((cell,), self.depth + 1) for cell in fresh if self.fires(cell)]
            if self.options["chain"] == "breadth":
                waiting.extend(later)
            else:
                waiting.extendleft(reversed(later))

    def fires(self, cell):
        return self.game.loose_special(cell) and cell not in self.spent and not self.nothing_fires

    def convert(self, *texts):
        """Choose the colour that a swapped rainbow takes, and make its tiles like the partner."""
        if texts.count("*") == 1:
            game, other = self.game, max(texts)
            color = color_of(other) or commonest_color(game, game.cells(game.loose_plain))
            self.rainbow_color, kind = color, special_of(other)
            plain = list(filter(game.loose_plain, game.of_color(color)))
            for index, cell in enumerate(plain if kind else ()):
                game.at[cell] += "hv"[index % 2] if kind in "hv" else kind

    def spend(self, pair):
        game = self.game
        has_rainbow = any(game.at[cell] == "*" for cell in pair)
        self.spent = {cell for cell in pair if not (has_rainbow and game.color(cell))}
        self.hit.update(dict.fromkeys(self.spent, 0))
        game.done.update(KINDS[special_of(game.at[cell])] for cell in self.spent)
        if game.carpet.intersection(pair):
            self.painted.update(pair)

    def strike(self, area):
        """Hit an area, and return the cells that were not hit before."""
        fresh = {cell for cell in area if cell in self.game.at and cell not in self.hit}
        self.hit.update(dict.fromkeys(fresh, self.depth))
        if self.carpeting:
            self.painted |= fresh
        return fresh

    def strike_color(self, color):
        self.shaking |= self.strike(self.game.of_color(color))

    def square(self, center, reach):
        row, col = center
        return self.game.cells(lambda cell: max(abs(cell[0] - row), abs(cell[1] - col)) <= reach)

    def rays(self, start, kind):
        for step in (1, -1):
            for n in range(max(self.game.rows, self.game.cols)):
                row, col = start
                yield (cell := (row, col + n * step) if kind == "h" else (row + n * step, col))
                if (block := self.game.loose_block(cell)) and block.stops_lasers:
                    break

    def area(self, center, kind):
        if kind == "b":
            return self.square(center, self.options["bomb_radius"])
        return self.rays(center, kind)

    def would_damage(self, cell):
        """The pieces that the cause `hit` alone would damage in a cell."""
        game = self.game
        pieces = [game.covers.get(cell, [None])[0], game.loose_block(cell)]
        if not game.fixed(cell):
            pieces.append(game.floors.get(cell, [None])[0])
        return [piece for piece in pieces if piece and "hit" in piece.hurt_by]

    def serves_a_goal(self, cell):
        if any((piece.goal or piece) in self.unmet for piece in self.would_damage(cell)):
            return True
        is_bare = not self.game.fixed(cell) and cell not in self.game.carpet
        return self.carpeting and "carpet" in self.unmet and is_bare

    def target(self):
        game = self.game
        for test in (
            self.serves_a_goal,
            self.would_damage,
            lambda cell: game.loose_plain(cell) and game.color(cell) in self.unmet,
            game.loose_plain,
        ):
            if cells := [cell for cell in game.cells(test) if cell not in self.hit]:
                return game.chance.random_cell(cells)
        return None

    def fly(self, origin, propeller, flights=1, load=None):
        if not color_of(propeller):
            self.strike(neighbors(origin))
        for _ in range(flights):
            if target := self.target():
                self.strike(self.area(target, load) if load else [target])

    def fire(self, cell):
        game, text = self.game, self.game.at[cell]
        if not (kind := special_of(text)):
            self.strike(self.square(cell, 2 if text == "@5" else 1))
            return
        game.done[KINDS[kind]] += 1
        if kind == "*":
            self.strike_color(commonest_color(game, game.at.keys() - self.hit.keys()))
        elif kind == "p":
            self.fly(cell, text)
        else:
            self.strike(self.area(cell, kind))
        if kind == "b" and self.options["bomb_blasts"] == 2:
            self.new_fuses[cell] = "@3"

    def combine(self, source, to):
        game = self.game
        first, second = sorted((game.at[source], game.at[to]), key=lambda t: "*pb".find(t[-1]) % 4)
        kinds = special_of(first), special_of(second)
        if kinds == ("*", "*"):
            self.strike(game.at)
        elif kinds[0] == "*":
            self.strike_color(self.rainbow_color)
        elif kinds == ("p", "p"):
            self.fly(to, first, flights=3)
        elif kinds[0] == "p":
            self.fly(to, first, load=kinds[1])
        elif kinds == ("b", "b"):
            self.strike(self.square(to, self.options["combo_radius"]))
            if self.options["bomb_blasts"] == 2:
                self.new_fuses[to] = "@5"
        else:
            for offset in (-1, 0, 1) if kinds[0] == "b" else (0,):
                self.strike(self.rays((to[0] + offset, to[1]), "h"))
                self.strike(self.rays((to[0], to[1] + offset), "v"))
