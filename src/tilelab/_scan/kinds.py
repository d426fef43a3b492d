"""Grouping tiles into kinds, by average linkage on the evidence that two are alike."""

import heapq
from collections.abc import Iterator

import numpy as np

from tilelab._scan.grids import Array

#: A choice whose logit lies nearer to 0 than this is doubtful.
SURE = 3.0
#: One pair counts for no more than this, so that it cannot outvote the rest.
_MOST_EVIDENCE = 9.0
#: A kind's variants are mostly few, so two large groups need this much.
_LARGE_JOINS = 2.0


class Kinds:
    """Groups of tiles, each named by one of them. Those that are likely alike start joined."""

    def __init__(self, count: int, pairs: Array, logits: Array) -> None:
        self.members = {tile: [tile] for tile in range(count)}
        self.doubtful = np.zeros(count, bool)
        #: For two groups, the sum and the number of the logits between their tiles.
        self._links: dict[int, dict[int, tuple[float, int]]] = {tile: {} for tile in range(count)}
        logits = logits.clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)
        for (one, other), logit in zip(pairs.tolist(), logits.tolist(), strict=True):
            self._links[one][other] = self._links[other][one] = logit, 1
        self._join_likely()

    def _join_likely(self) -> None:
        """The likeliest two first."""
        queue = [(-logit, one, other) for logit, one, other in self.neighbours() if logit > 0]
        heapq.heapify(queue)
        while queue:
            against, one, other = heapq.heappop(queue)
            if not {one, other} <= self.members.keys() or self.evidence(one, other) != -against:
                continue  # a join has outdated it
            smaller = min(len(self.members[one]), len(self.members[other]))
            if smaller > 3 and -against < _LARGE_JOINS:
                continue
            kept = self.join(one, other)
            for near in self._links[kept]:
                if (logit := self.evidence(kept, near)) > 0:
                    heapq.heappush(queue, (-logit, kept, near))

    def evidence(self, one: int, other: int) -> float:
        """The mean logit that two groups are one kind."""
        total, count = self._links[one].get(other, (-_MOST_EVIDENCE, 1))
        return total / count

    def neighbours(self) -> Iterator[tuple[float, int, int]]:
        """Each two groups that were compared, with the evidence."""
        for one, links in self._links.items():
            yield from ((self.evidence(one, other), one, other) for other in links if one < other)

    def doubt(self, one: int, other: int) -> None:
        """Doubt whether two groups are one kind. The smaller is then the one that may be wrong."""
        self.doubtful[min(self.members[one], self.members[other], key=len)] = True

    def join(self, one: int, other: int) -> int:
        """Returns the name of the whole."""
        if self.evidence(one, other) < SURE:
            self.doubt(one, other)
        gone, kept = sorted((one, other), key=lambda group: len(self.members[group]))
        self.members[kept] += self.members.pop(gone)
        for near, (total, count) in self._links.pop(gone).items():
            del self._links[near][gone]
            if near != kept:
                before, known = self._links[kept].get(near, (0.0, 0))
                self._links[kept][near] = self._links[near][kept] = before + total, known + count
        return kept

    def labels(self) -> Array:
        labels = np.empty(len(self.doubtful), int)
        for group, tiles in self.members.items():
            labels[tiles] = group
        return labels
