"""A client that knows no rule: it follows a game's grids through events alone."""

GRIDS = ("board", "jelly", "locks", "covers", "floors", "carpet", "timers")


def peeled(text):
    name, layers = text.rsplit(":", 1)
    return "." if layers == "1" else f"{name}:{int(layers) - 1}"


class Follower:
    def __init__(self, game):
        self.grids, self.score = {name: getattr(game, name) for name in GRIDS}, game.score

    def _write(self, name, cells, values):
        for (row, col), value in zip(cells, values, strict=True):
            self.grids[name][row][col] = value

    def _read(self, name, cells):
        return [self.grids[name][row][col] for row, col in cells]

    def apply(self, event):
        cells = event.cells
        if event.to:
            for name, blank in ("board", "."), ("timers", 0):
                moved = self._read(name, cells)
                self._write(name, cells, [blank] * len(cells))
                self._write(name, event.to, moved)
        if event.tiles:
            self._write("board", cells, event.tiles)
        changes = {
            "jelly": ("jelly", lambda layers: layers - 1),
            "unlock": ("locks", lambda layers: layers - 1),
            "cover": ("covers", peeled),
            "floor": ("floors", peeled),
            "carpet": ("carpet", lambda _: 1),
            "timer": ("timers", lambda _: event.amount),
            "tick": ("timers", lambda timer: timer - 1),
            "clear": ("timers", lambda _: 0),
            "spread": ("timers", lambda _: 0),
        }
        if event.kind in changes:
            name, change = changes[event.kind]
            self._write(name, cells, list(map(change, self._read(name, cells))))
        if event.kind == "score":
            self.score += event.amount

    def sees(self, game):
        return vars(self) == vars(Follower(game))
