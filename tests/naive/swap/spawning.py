"""What enters: by a spawn rule, from a queue or `refill`, as an ingredient, or at random."""

from collections import Counter, deque
from math import inf

from tests.naive.chance import share_of
from tests.naive.swap.board import KINDS, special_of


class Spawning:
    def __init__(self, game):
        self.game, level = game, game.level
        self.script = deque(level.get("refill", ()))
        self.queues = [deque(queue) for queue in level.get("queues", [()] * game.cols)]
        #: For each spawn rule, by its place: how often it has fired, and in which move it last did.
        self.fired, self.last_fired = Counter(), {}
        #: The move in which each ingredient entered.
        self.ingredients = [0] * self._count("$")
        self.last_random_move = 0

    def _count(self, text):
        """How many things like this one are on the board."""

        def kind(text):
            return self.game.piece_of(text)[0] or KINDS.get(special_of(text))

        return sum(kind(other) == kind(text) for other in self.game.at.values())

    def _fires(self, index, rule, col):
        game = self.game
        present = len(game.timers) if "timer" in rule else self._count(game.read(rule["cell"]))
        is_open = (
            col in rule.get("columns", [col])
            and self.fired[index] < rule.get("total", inf)
            and present < rule.get("max", inf)
            and game.moves - self.last_fired.get(index, -inf) >= rule.get("gap", 0)
        )
        if not is_open:
            return False
        percent = rule.get("percent", 0)
        if present < rule.get("min", 0) or percent == 100:
            return True
        return percent > 0 and game.chance.below(100) < percent

    def _rule(self, col):
        for index, rule in enumerate(self.game.level.get("spawns", ())):
            if self._fires(index, rule, col):
                self.fired[index] += 1
                self.last_fired[index] = self.game.moves
                return rule
        return {}

    def _unruled(self, col):
        game = self.game
        if listed := self.queues[col] or self.script:
            return listed.popleft()
        is_first, self.last_random_move = self.last_random_move < game.moves, game.moves
        wanted = game.level.get("ingredients")
        is_due = (
            wanted
            and is_first
            and len(self.ingredients) < wanted["total"]
            and self._count("$") < wanted["max_on_board"]
            and all(game.moves - move >= wanted["min_gap"] for move in self.ingredients)
        )
        return "$" if is_due else "?"

    def fill(self, fed):
        game = self.game
        for cell, (_, col) in fed:
            rule = self._rule(col)
            text = game.at[cell] = game.read(rule["cell"] if "cell" in rule else self._unruled(col))
            if "timer" in rule and (text == "?" or text.isdigit()):
                game.timers[cell] = rule["timer"]
            if text == "$":
                self.ingredients.append(game.moves)
        while waiting := sorted(cell for cell, _ in fed if game.at[cell] == "?"):
            numbers = game.chance.round(max(game.rows, game.cols))
            for col, row in {col: row for row, col in waiting}.items():
                game.at[row, col] = share_of(numbers[col], game.weights)
