"""Falling along chains, sliding, and leaving by exits."""

from tests.naive.chance import in_spot_order

STEPS = {"v": (1, 0), "^": (-1, 0), "<": (0, -1), ">": (0, 1)}


class Settling:
    def __init__(self, game):
        self.game = game
        self.flow = dict.fromkeys(game.at, "v") | game.written("flow")
        self.portals = {tuple(entry): tuple(exit) for entry, exit in game.level.get("portals", ())}
        following = {cell: self._downstream(cell) for cell in game.at}
        following = {a: b for a, b in following.items() if b and b not in self.portals.values()}
        following |= self.portals
        self.chains = [[cell] for cell in game.at if cell not in following.values()]
        for chain in self.chains:
            while chain[-1] in following:
                chain.append(following[chain[-1]])
        self.spawners, self.exits = (
            set(game.written(key)) if key in game.level else {chain[end] for chain in self.chains}
            for key, end in (("spawners", 0), ("exits", -1))
        )

    def _downstream(self, cell):
        game, (down, across) = self.game, STEPS[self.flow[cell]]
        for n in range(1, 2 if game.options["holes"] == "solid" else max(game.rows, game.cols)):
            if (other := (cell[0] + n * down, cell[1] + n * across)) in game.at:
                return None if STEPS[self.flow[other]] == (-down, -across) else other
        return None

    def segments(self):
        found = []
        for chain in self.chains:
            found.append([])
            for cell in chain:
                if self.game.fixed(cell):
                    found.append([])
                else:
                    found[-1].append(cell)
        return found

    def _drop(self, segment):
        occupied = [cell for cell in segment if self.game.at[cell] != "."]
        for source, target in zip(reversed(occupied), reversed(segment), strict=False):
            if source != target:
                self.game.exchange(source, target)

    def _fed(self, segments):
        """Each empty cell that a spawner feeds, with that spawner, in the order of filling."""
        fed = {}
        for segment in segments:
            spawner = None
            for cell in segment:
                spawner = cell if cell in self.spawners else spawner
                if spawner and self.game.at[cell] == ".":
                    fed.setdefault(spawner, []).insert(0, cell)
        return [(cell, spawner) for spawner in in_spot_order(fed) for cell in fed[spawner]]

    def _is_leaving(self, cell):
        block = self.game.loose_block(cell)
        return block and block.exits and cell in self.exits

    def _slide(self, segments):
        game, targets = self.game, []
        for segment in segments:
            for cell in reversed(segment):
                if self.flow[cell] != "v" or cell in self.portals:
                    break
                if game.at[cell] == ".":
                    targets.append(cell)
        for row, col in sorted(targets, key=lambda cell: (-cell[0], cell[1])):
            for source in ((row - 1, col - 1), (row - 1, col + 1)):
                if (
                    game.movable(source)
                    and self.flow[source] == "v"
                    and not self._is_leaving(source)
                ):
                    game.exchange(source, (row, col))
                    return True
        return False

    def settle(self):
        game, segments = self.game, self.segments()
        while True:
            for segment in segments:
                self._drop(segment)
            game.spawning.fill(self._fed(segments))
            if game.options["slide"] and self._slide(segments):
                continue
            if not (leaving := game.cells(self._is_leaving)):
                return
            for cell in leaving:
                game.done[game.block(cell).goal or game.block(cell)] += 1
                game.put(cell, ".")
