"""A client that knows no rule: it follows a board through events alone."""


class Follower:
    def __init__(self, game):
        self.board, self.jelly, self.locks = game.board, game.jelly, game.locks
        self.covers, self.floors = game.covers, game.floors
        self.carpet, self.timers = game.carpet, game.timers
        self.score = game.score

    def apply(self, event):
        tiles, cells = event.tiles, event.cells
        if event.to:
            tiles, cells = [self.board[row][col] for row, col in cells], event.to
            timers = [self.timers[row][col] for row, col in event.cells]
            for row, col in event.cells:
                self.board[row][col], self.timers[row][col] = ".", 0
            for (row, col), timer in zip(cells, timers, strict=True):
                self.timers[row][col] = timer
        for (row, col), tile in zip(cells, tiles, strict=bool(tiles)):
            self.board[row][col] = tile
        if event.kind in ("jelly", "unlock"):
            for row, col in cells:
                (self.jelly if event.kind == "jelly" else self.locks)[row][col] -= 1
        for row, col in cells:
            if event.kind in ("cover", "floor"):
                grid = self.covers if event.kind == "cover" else self.floors
                left = int(grid[row][col][-1]) - 1
                grid[row][col] = f"{event.name}:{left}" if left else "."
            elif event.kind == "carpet":
                self.carpet[row][col] = 1
            elif event.kind == "tick":
                self.timers[row][col] -= 1
            elif event.kind in ("timer", "clear", "spread"):
                self.timers[row][col] = event.amount
        if event.kind == "score":
            self.score += event.amount

    def sees(self, game):
        return vars(self) == vars(Follower(game))
