"""A client that knows no rule: it follows a board through events alone."""


class Follower:
    def __init__(self, game):
        self.board, self.jelly, self.locks = game.board, game.jelly, game.locks
        self.score = game.score

    def apply(self, event):
        tiles, cells = event.tiles, event.cells
        if event.to:
            tiles, cells = [self.board[row][col] for row, col in cells], event.to
            for row, col in event.cells:
                self.board[row][col] = "."
        for (row, col), tile in zip(cells, tiles, strict=bool(tiles)):
            self.board[row][col] = tile
        if event.kind in ("jelly", "unlock"):
            for row, col in cells:
                (self.jelly if event.kind == "jelly" else self.locks)[row][col] -= 1
        if event.kind == "score":
            self.score += event.amount

    def sees(self, game):
        return vars(self) == vars(Follower(game))
